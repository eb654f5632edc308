//! What is Coil's own about addons. The conformance programs compare the rest with Node.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use coiljs::{Builder, Error, Runtime};

use crate::{Project, assert_mentions, example};

/// Compiles one of the conformance programs' addons as `NAME.node` in the project.
fn compile(project: &Project, name: &str, flags: &[&str]) -> PathBuf {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/fixtures/addons");
    let addon = project.0.path().join(name).with_extension("node");
    let mut compiler = Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
    compiler.args(["-shared", "-fPIC", "-I"]).arg(example("cures")).args(flags);
    assert!(
        compiler
            .arg(fixtures.join(name).with_extension("c"))
            .arg("-o")
            .arg(&addon)
            .status()
            .unwrap()
            .success()
    );
    addon
}

fn host_in(project: &Project) -> Builder {
    Runtime::builder().cwd(project.0.path())
}

fn code_of(result: Result<(), Error>) -> Option<String> {
    result.unwrap_err().exception()?.code.clone()
}

#[test]
fn an_addon_that_needs_what_coil_lacks_is_refused_by_name() {
    let project =
        Project::new("try { require('./registering') } catch (e) { console.log(e.code, e.message) }");
    for (flag, parts) in [
        ("-DNEEDS=_ZN2v87Isolate10GetCurrentEv", ["V8's C++ API", "_ZN2v87Isolate10GetCurrentEv"]),
        ("-DNEEDS=node_module_register", ["C++ API", "node_module_register"]),
        ("-DNEEDS=uv_tcp_init", ["libuv", "uv_tcp_init"]),
        ("-DVERSION=11", ["version 11", "has 10"]),
    ] {
        compile(&project, "registering", &[flag]);
        let run = project.run(&["main.js"]);
        assert_mentions(&run.output, &["ERR_DLOPEN_FAILED", "registering.node", parts[0], parts[1]]);
    }
}

#[test]
fn an_unknown_symbol_hides_no_other() {
    let project = Project::new("try { require('./registering') } catch (e) { console.log(e.message) }");
    // The linker chooses the order in which the loader meets them.
    for unknown in ["absent", "nowhere", "unknown", "zero"] {
        compile(&project, "registering", &[&format!("-DNEEDS={unknown}"), "-DNEEDS_TOO=uv_tcp_init"]);
        assert_mentions(&project.run(&["main.js"]).output, &["libuv", "uv_tcp_init"]);
    }
}

#[test]
fn unknown_symbols_are_named_before_the_addon_runs() {
    let project = Project::new("console.log(require('./registering'))");
    compile(&project, "registering", &["-DNEEDS=absent", "-DNEEDS_TOO=nowhere"]);
    let run = project.run(&["main.js"]);
    assert_eq!(run.output, "native\n");
    assert_mentions(&run.errors, &["COIL_MISSING_SYMBOLS", "registering.node", ": absent, nowhere\n"]);
    compile(&project, "registering", &["-DCALLS=absent"]);
    assert_mentions(&project.run(&["main.js"]).errors, &["COIL_MISSING_SYMBOLS", ": absent\n"]);
}

#[test]
fn the_systems_zlib_stands_in_for_nodes() {
    let project = Project::new("console.log(require('./registering'))");
    compile(&project, "registering", &["-DCALLS=zlibVersion"]);
    let run = project.run(&["main.js"]);
    assert!(run.output.starts_with("1."), "{}", run.errors);
    assert_eq!(run.errors, "");
}

#[test]
fn a_library_that_was_cut_short_is_refused() {
    let project = Project::new(
        "const fs = require('fs'), whole = fs.readFileSync('registering.node'), outcomes = new Set();
         const db = new (require('node:sqlite').DatabaseSync)(':memory:', { allowExtension: true });
         for (let length = 0; length < whole.length + 500; length += 500) {
           fs.writeFileSync(`${length}.node`, whole.subarray(0, length));
           fs.writeFileSync(`extension${length}.so`, whole.subarray(0, length));
           try { db.loadExtension(`./extension${length}`) } catch (e) { outcomes.add(e.code) }
           try { outcomes.add(require(`./${length}.node`)) } catch (e) { outcomes.add(e.code) }
         }
         console.log(...outcomes)",
    );
    compile(&project, "registering", &[]);
    assert_eq!(project.run(&["main.js"]).output, "ERR_LOAD_SQLITE_EXTENSION ERR_DLOPEN_FAILED native\n");
}

#[test]
fn pool_work_has_the_addons_name_and_keeps_its_async_context() {
    let project = Project::new(
        "const storage = new (require('async_hooks').AsyncLocalStorage)();
         storage.run('mine', () => require('./threads').work(() => console.log(storage.getStore()), 0));",
    );
    compile(&project, "threads", &[]);
    assert_eq!(project.run(&["--loop-trace=trace.json", "main.js"]).output, "mine\n");
    assert_mentions(&project.read("trace.json"), &["addon threads.node"]);
}

#[test]
fn the_file_needs_a_grant_too() {
    let project = Project::new(
        "try { process.dlopen({ exports: {} }, './values.node') } catch (e) { console.log(e.code) }",
    );
    compile(&project, "values", &[]);
    assert_eq!(project.run(&["--permission", "--allow-addons", "main.js"]).output, "ERR_ACCESS_DENIED\n");
}

#[test]
fn a_host_loads_none_until_it_allows_them() {
    let project = Project::new("");
    compile(&project, "registering", &[]);
    let load = |builder: Builder| builder.build().unwrap().eval::<()>("require('./registering')");
    let in_worker = "new Promise((_, fail) => new (require('worker_threads').Worker)(
        `require('./registering')`, { eval: true, execArgv: ['--permission', '--allow-addons', '--allow-fs-read=*'] }
    ).on('error', fail))";
    for refused in [
        load(host_in(&project)),
        load(host_in(&project).allow_addons().flags(["--no-addons"])),
        load(host_in(&project).allow_addons().flags(["--permission", "--allow-fs-read=*"])),
        load(host_in(&project).flags(["--permission", "--allow-fs-read=*", "--allow-addons"])),
        host_in(&project).build().unwrap().eval(in_worker),
    ] {
        assert_eq!(code_of(refused).as_deref(), Some("ERR_DLOPEN_DISABLED"));
    }
    load(host_in(&project).allow_addons()).unwrap();
}

#[test]
fn runtimes_of_one_thread_have_an_instance_each() {
    let project = Project::new("");
    compile(&project, "lifetimes", &[]);
    let mut runtimes = ["first", "second"].map(|name| {
        let mut runtime = host_in(&project).allow_addons().build().unwrap();
        runtime.eval::<()>(&format!("require('./lifetimes').setData('{name}')")).unwrap();
        runtime
    });
    let names = runtimes.each_mut().map(|it| it.eval::<String>("require('./lifetimes').getData()").unwrap());
    assert_eq!(names, ["first", "second"]);
}

#[test]
fn a_time_limit_stops_a_script_under_an_addon_and_the_runtime_goes_on() {
    let project = Project::new("");
    compile(&project, "values", &[]);
    let mut runtime = host_in(&project).allow_addons().build().unwrap();
    runtime.eval::<()>("globalThis.addon = require('./values')").unwrap();
    runtime.set_call_time_limit(Some(Duration::from_millis(50)));
    let stopped =
        runtime.eval::<()>("try { addon.call(() => { for (;;); }) } catch {} globalThis.survived = true");
    assert!(matches!(stopped, Err(Error::TimeLimit)), "{stopped:?}");
    runtime.set_call_time_limit(None);
    assert_eq!(
        runtime.eval::<(bool, i32)>("['survived' in globalThis, addon.int32(7)]").unwrap(),
        (false, 7)
    );
}

#[test]
fn a_host_cannot_read_memory_that_an_addon_has_freed() {
    let project = Project::new("");
    compile(&project, "lifetimes", &[]);
    let mut runtime = host_in(&project).allow_addons().build().unwrap();
    let lent = runtime.eval("require('./lifetimes').lend('lent')").unwrap();
    assert_eq!(runtime.with_bytes(&lent, |bytes| bytes.to_vec()).unwrap(), b"lent");
    assert_eq!(runtime.run_file("main.js").unwrap(), 0);
    assert_eq!(runtime.with_bytes(&lent, |bytes| bytes.len()).unwrap(), 0);
}
