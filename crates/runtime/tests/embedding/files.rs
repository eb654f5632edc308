//! Modules in memory, and loading a module afresh.

use std::fs;
use std::time::Duration;

use coiljs::{Error, Files, Runtime};

use crate::{Captured, code_of};

fn program() -> Files {
    Files::from_iter([
        ("package.json", r##"{ "type": "module", "imports": { "#own": "./src/own.js" } }"##),
        (
            "./src/main.js",
            "import own from '#own'; import modern from '@scope/modern/sub'; import { old } from 'old';
             import data from '../data é.json' with { type: 'json' };
             export const all = () => [own, modern, old, data.n, import.meta.filename].join()",
        ),
        ("/src/own.js", "\u{feff}export default 'own'"),
        ("data é.json", r#"{ "n": 1 }"#),
        ("node_modules/@scope/modern/package.json", r#"{ "exports": { "./sub": { "import": "./x.mjs" } } }"#),
        ("node_modules/@scope/modern/x.mjs", "export default 'modern'"),
        ("node_modules/old/package.json", r#"{ "main": "lib" }"#),
        ("node_modules/old/lib/index.js", "module.exports = require('./names')"),
        ("node_modules/old/lib/names.js", "exports.old = require('../name')"),
        ("node_modules/old/name.json", r#""old""#),
    ])
}

#[test]
fn a_tree_in_memory_resolves_as_on_disk_and_needs_no_grant() {
    let mut runtime =
        Runtime::builder().files("/in/memory", program()).flags(["--permission"]).build().unwrap();
    let main = runtime.import("/in/memory/src/main.js").unwrap();
    assert_eq!(
        runtime.call_method::<String>(&main, "all", ()).unwrap(),
        "own,modern,old,1,/in/memory/src/main.js"
    );
    assert_eq!(code_of(runtime.import("/in/memory/src")), "ERR_UNSUPPORTED_DIR_IMPORT");
    assert_eq!(code_of(runtime.require("/in/memory/src/absent")), "MODULE_NOT_FOUND");
}

#[test]
fn a_tree_lies_in_front_of_the_disk_for_programs_and_workers() {
    let (folder, output) = (tempfile::tempdir().unwrap(), Captured::default());
    fs::write(folder.path().join("hidden.js"), "module.exports = 'disk'").unwrap();
    fs::write(folder.path().join("shown.js"), "module.exports = 'disk'").unwrap();
    let files = Files::from_iter([
        ("main.js", "new (require('node:worker_threads').Worker)('./worker.js')"),
        ("worker.js", "console.log(require('./hidden'), require('./shown'))"),
        ("hidden.js", "module.exports = 'memory'"),
    ]);
    let builder = Runtime::builder().cwd(folder.path()).files(".", files).stdout(output.clone());
    assert_eq!(builder.build().unwrap().run_file("main").unwrap(), 0);
    assert_eq!(output.text(), "memory disk\n");
}

#[cfg(feature = "typescript")]
#[test]
fn typescript_runs_from_memory() {
    let files = Files::from_iter([("a.ts", "export const twice = (n: number): number => n * 2")]);
    let handle = Runtime::builder().files("/app", files).spawn().unwrap();
    assert_eq!(handle.call::<u8>("/app/a.ts", "twice", (4,)).wait().unwrap(), 8);
}

#[test]
fn reloading_reads_a_plug_ins_own_files_again_and_keeps_other_packages() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("node_modules")).unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("node_modules/shared.js", "module.exports = globalThis.loads = (globalThis.loads ?? 0) + 1");
    write("old.cjs", "module.exports = require('./deep.json') + require('shared')");
    write(
        "plugin.mjs",
        "import old from './old.cjs'; export const run = async () => old + (await import('./late.mjs')).default",
    );
    let mut runtime = Runtime::builder().cwd(folder.path()).build().unwrap();
    for version in ["a", "b"] {
        write("deep.json", &format!("{version:?}"));
        write("late.mjs", &format!("export default {version:?}"));
        let plugin = runtime.reload("./plugin.mjs").unwrap();
        assert_eq!(
            runtime.call_method::<String>(&plugin, "run", ()).unwrap(),
            format!("{version}1{version}")
        );
    }
}

#[test]
fn calls_in_flight_finish_on_the_old_version_and_a_broken_one_is_not_taken() {
    let files = Files::new();
    let publish = |version: &str| {
        let text =
            "export const slow = () => new Promise((go) => { globalThis.go = go }).then(() => version);
            export const quick = () => (globalThis.go?.(), version);";
        files.insert("plugin.mjs", format!("const version = {version}; {text}"));
    };
    publish("1");
    let handle = Runtime::builder().files("/app", files.clone()).spawn().unwrap();
    let call = |export| handle.call::<u8>("/app/plugin.mjs", export, ());
    call("quick").wait().unwrap();
    let slow = call("slow");
    publish("2");
    let (reloaded, quick) = (handle.reload("/app/plugin.mjs"), call("quick"));
    assert!(matches!((slow.wait(), reloaded.wait(), quick.wait()), (Ok(1), Ok(()), Ok(2))));

    publish("}");
    let (reloaded, quick) = (handle.reload("/app/plugin.mjs"), call("quick"));
    assert_eq!(reloaded.wait().unwrap_err().exception().unwrap().name, "SyntaxError");
    assert_eq!(quick.wait().unwrap(), 2);
    handle.reload("node:path").wait().unwrap();
    assert_eq!(call("quick").wait().unwrap(), 2);
    assert!(files.remove("plugin.mjs"));
    assert_eq!(code_of(handle.reload("/app/plugin.mjs").wait()), "ERR_MODULE_NOT_FOUND");
}

#[test]
fn each_plug_in_that_is_reloaded_reads_a_shared_file_again() {
    let plugin = "export { version } from './shared.mjs'";
    let files = Files::from_iter([("a.mjs", plugin), ("b.mjs", plugin)]);
    let handle = Runtime::builder().files("/app", files.clone()).spawn().unwrap();
    let plugins = ["/app/a.mjs", "/app/b.mjs"];
    files.insert("shared.mjs", "export const version = () => {}");
    plugins.iter().for_each(|plugin| handle.call::<()>(plugin, "version", ()).wait().unwrap());
    for (version, plugin) in plugins.into_iter().cycle().take(5).enumerate() {
        files.insert("shared.mjs", format!("export const version = () => {version}"));
        handle.reload(plugin).wait().unwrap();
        assert_eq!(handle.call::<usize>(plugin, "version", ()).wait().unwrap(), version);
    }
}

#[test]
fn a_module_that_a_time_limit_stopped_runs_afresh_for_the_next_call() {
    let files = Files::from_iter([
        (
            "main.cjs",
            "exports.spin = (spins) => { globalThis.spins = spins };
             exports.imported = async () => (await import('./top.mjs')).n;
             exports.required = () => require('./top.mjs').n;",
        ),
        ("top.mjs", "import './slow.mjs'; export { n } from './later.mjs'"),
        ("later.mjs", "export { n } from './slow.mjs'"),
        ("slow.mjs", "while (globalThis.spins); export const n = 2"),
    ]);
    for export in ["imported", "required"] {
        let handle = Runtime::builder().files("/app", files.clone()).spawn().unwrap();
        let spin = |spins: bool| handle.call::<()>("/app/main.cjs", "spin", (spins,)).wait().unwrap();
        let load = || handle.call::<u8>("/app/main.cjs", export, ());
        spin(true);
        assert!(matches!(load().time_limit(Duration::from_millis(200)).wait(), Err(Error::TimeLimit)));
        spin(false);
        assert_eq!(load().wait().unwrap(), 2, "{export}");
    }
}

#[test]
fn the_runtime_goes_on_when_a_module_that_two_calls_import_is_stopped() {
    let main = "const gate = Promise.withResolvers();
        export const load = async () => (await gate.promise, (await import('./slow.mjs')).n);
        export const open = () => gate.resolve();";
    let slow = "if (!globalThis.hasRun) for (globalThis.hasRun = true; ; ); export const n = 2";
    let files = Files::from_iter([("main.mjs", main), ("slow.mjs", slow)]);
    let handle = Runtime::builder().files("/app", files).spawn().unwrap();
    handle.reload("/app/main.mjs").wait().unwrap();
    let load = || handle.call::<u8>("/app/main.mjs", "load", ());
    let (stopped, _other) = (load().time_limit(Duration::from_millis(500)), load());
    handle.call::<()>("/app/main.mjs", "open", ()).wait().unwrap();
    assert!(matches!(stopped.wait(), Err(Error::TimeLimit)));
    assert_eq!(load().wait().unwrap(), 2);
}
