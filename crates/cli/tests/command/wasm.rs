//! WebAssembly under the command's limits, permissions and profiler, and its cache on disk.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;

use crate::{Project, assert_mentions};

/// A project whose script has `assemble` and `run` from the conformance programs.
fn project(script: &str) -> Project {
    let project =
        Project::new(&format!("const assemble = require('./wasm.cjs'), {{ run }} = assemble; {script}"));
    project.write("wasm.cjs", include_str!("../../../../conformance/fixtures/wasm.cjs"));
    project
}

#[test]
fn the_time_limit_passes_every_handler() {
    let script = "const vm = require('vm');
        const { spin, wait } = run({ memory: { min: 1, max: 1, shared: true }, funcs: {
          spin: ['->', 'loop void try_table void 1 catch_all 0 loop void br 0 end end end'],
          wait: ['-> i32', 'i32.const 0 i32.const 0 i64.const -1 wait32 0'] } });
        for (const endless of [spin, wait])
          assemble.show('vm', () => vm.runInNewContext('endless()', { endless }, { timeout: 20 }));";
    assert_eq!(
        project(script).run(&["main.js"]).output,
        "vm throws ERR_SCRIPT_EXECUTION_TIMEOUT\n".repeat(2)
    );
}

#[test]
fn the_memory_limit_counts_memories_once_and_frees_dead_instances() {
    let run = |script: &str| project(script).run(&["--max-memory=48", "main.js"]).code;
    let grow = "funcs: { f: ['->', 'loop void i32.const 16 memory.grow drop br 0 end'] } }).f()";
    assert_eq!(run(&format!("run({{ memory: {{ min: 1 }}, {grow}")), Some(125));
    assert_eq!(run(&format!("run({{ memory: {{ min: 1, max: 9999, shared: true }}, {grow}")), Some(125));
    assert_eq!(run("const all = []; for (;;) all.push(run({ memory: { min: 64 } }))"), Some(125));
    let shared_by_many = "const memory = new WebAssembly.Memory({ initial: 400 });
        const own = new WebAssembly.Module(assemble({ memory: { min: 16 }, imports: [['f', 'func', '->']] }));
        const user = new WebAssembly.Module(assemble({ imports: [['memory', 'memory', { min: 1 }], ['f', 'func', '->']] }));
        const { f } = run({ funcs: { f: ['->', ''] } });
        for (let i = 0; i < 500; i++) {
          const ballast = new Uint8Array(200_000), { exports } = new WebAssembly.Instance(own, { env: { f } });
          new WebAssembly.Instance(user, { env: { memory, f: () => [ballast, exports] } });
        }";
    assert_eq!(run(shared_by_many), Some(0));
    let replaced = "const { table, call } = run({ table: { min: 1 }, funcs: { call: ['->', 'i32.const 0 call_indirect 0 0'] } });
        const own = new WebAssembly.Module(assemble({ memory: { min: 16 }, funcs: { f: ['->', ''] } }));
        const { take } = run({ funcs: { take: ['externref ->', ''] } });
        for (let i = 0; i < 500; i++) {
          table.set(0, new WebAssembly.Instance(own).exports.f);
          call();
          take(new Uint8Array(200_000));
        }";
    assert_eq!(run(replaced), Some(0));
}

#[test]
fn what_is_missing_says_so() {
    let script = "assemble.show('legacy', () => run({ funcs: { f: ['->', 'try void end'] } }));
        const [a, b] = [0, 1].map(() => run({ table: { min: 1 } }).table);
        assemble.show('tables', () => run({ imports: [['a', 'table', { min: 1 }], ['b', 'table', { min: 1 }]] }, { a, b }));";
    let output = project(script).run(&["main.js"]).output;
    assert_eq!(output, "legacy throws ERR_COIL_NOT_IMPLEMENTED\ntables throws ERR_COIL_NOT_IMPLEMENTED\n");
}

#[test]
fn wasi_follows_no_link_out_of_its_folder() {
    let script = "const fs = require('fs'), { WASI } = require('wasi');
        fs.mkdirSync('box'); fs.mkdirSync('outside'); fs.writeFileSync('outside/file', ''); fs.symlinkSync('../outside', 'box/out');
        const wasi = new WASI({ version: 'preview1', preopens: { '/': 'box' } }), calls = wasi.wasiImport;
        const memory = new WebAssembly.Memory({ initial: 1 });
        wasi.initialize({ exports: { memory } });
        let free = 1024;
        const at = (path) => [(free += 64), Buffer.from(memory.buffer).write(path, free)];
        const state = () => JSON.stringify([fs.readdirSync('outside'), fs.statSync('outside'), fs.statSync('outside/file')]);
        const before = (state(), state());
        for (const path of ['out/', 'out/.', 'out/file', 'out/new', '..', '../outside/', `${process.cwd()}/outside`.slice(0, 60), '/']) {
          const answers = [
            calls.path_open(3, 0, ...at(path), 0, 2n, 0n, 0, 0), calls.path_filestat_get(3, 0, ...at(path), 0),
            calls.path_filestat_set_times(3, 0, ...at(path), 0n, 0n, 5), calls.path_readlink(3, ...at(path), 0, 64, 64),
            calls.path_create_directory(3, ...at(path)), calls.path_remove_directory(3, ...at(path)),
            calls.path_unlink_file(3, ...at(path)), calls.path_symlink(...at('a'), 3, ...at(path)),
            calls.path_link(3, 1, ...at(path), 3, ...at('b')), calls.path_rename(3, ...at(path), 3, ...at('c')),
          ];
          if (answers.includes(0)) console.log(path, answers);
        }
        console.log(state() === before, fs.readdirSync('box'))";
    assert_eq!(project(script).run(&["main.js"]).output, "true [ 'out' ]\n");
}

#[test]
fn a_profile_has_the_functions_of_a_module() {
    let script = "const { f } = run({ funcs: { f: ['i32 ->',
          'loop void local.get 0 i32.const 1 i32.sub local.set 0 local.get 0 br_if 0 end'] } });
        for (const start = Date.now(); Date.now() - start < 300; ) f(1e7);";
    let project = project(script);
    project.run(&["--cpu-prof", "--cpu-prof-name=profile", "main.js"]);
    assert_mentions(&project.read("profile"), &["wasm-function[0]", "wasm://wasm/"]);
}

#[test]
fn wasi_has_no_more_than_the_script_is_granted() {
    let script = "const { WASI } = require('wasi');
        assemble.show('created', () => {
          const wasi = new WASI({ version: 'preview1', preopens: { '/': 'box' } });
          const memory = new WebAssembly.Memory({ initial: 1 });
          wasi.initialize({ exports: { memory } });
          Buffer.from(memory.buffer).write('new');
          return wasi.wasiImport.path_open(3, 0, 0, 3, 1, 64n, 0n, 0, 8);
        })";
    let project = project(script);
    fs::create_dir(project.0.path().join("box")).unwrap();
    let run = |flags: &[&str]| {
        project.run(&[&["--permission", "--allow-fs-read=wasm.cjs"], flags, &["main.js"]].concat()).output
    };
    assert_eq!(run(&["--allow-fs-read=box"]), "created throws ERR_ACCESS_DENIED\n");
    assert_eq!(run(&["--allow-wasi"]), "created throws ERR_ACCESS_DENIED\n");
    assert_eq!(run(&["--allow-wasi", "--allow-fs-read=box"]), "created 76\n");
    assert_eq!(run(&["--allow-wasi", "--allow-fs-read=box", "--allow-fs-write=box"]), "created 0\n");
}

/// A project that compiles one module which is large enough to be kept.
struct Cached(Project);

impl Cached {
    fn new() -> Self {
        Self(project(
            "console.log(run({ funcs: { f: ['-> i32', 'i32.const 7'] }, custom: [['pad', Array(5000).fill(0)]] }).f())",
        ))
    }

    fn folder(&self) -> PathBuf {
        self.0.0.path().join("coil/wasm")
    }

    /// The entry after a run, with its inode. That changes if the module was compiled again.
    fn run(&self, flags: &[&str]) -> Option<(PathBuf, u64)> {
        let mut command = self.0.command(&[flags, &["main.js"]].concat());
        assert_eq!(command.env("XDG_CACHE_HOME", self.0.0.path()).output().unwrap().stdout, b"7\n");
        let entry = fs::read_dir(self.folder()).ok()?.next()?.unwrap();
        Some((entry.path(), entry.metadata().unwrap().ino()))
    }
}

#[test]
fn an_entry_is_used_only_while_it_is_whole_and_private() {
    let cached = Cached::new();
    let (path, mut inode) = cached.run(&[]).unwrap();
    assert_eq!(cached.run(&[]).unwrap().1, inode);
    let whole = fs::read(&path).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for (contents, mode) in [(&flipped[..], 0o600), (&whole[..100], 0o600), (&[], 0o600), (&whole, 0o666)] {
        fs::write(&path, contents).unwrap();
        fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
        let replacement = cached.run(&[]).unwrap().1;
        assert_ne!(std::mem::replace(&mut inode, replacement), replacement);
    }
}

#[test]
fn nothing_is_kept_where_that_would_be_unsafe() {
    let cached = Cached::new();
    assert_eq!(cached.run(&["--no-wasm-cache"]), None);
    assert_eq!(cached.run(&["--permission", "--allow-fs-read=*", "--allow-fs-write=*"]), None);
    fs::create_dir_all(cached.folder()).unwrap();
    fs::set_permissions(cached.folder(), Permissions::from_mode(0o777)).unwrap();
    assert_eq!(cached.run(&[]), None);
}
