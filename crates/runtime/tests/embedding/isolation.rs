use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::fd::AsRawFd;
use std::sync::{Arc, Mutex, mpsc};

use coiljs::{Error, Module, Runtime};

use crate::{code_of, runtime};

#[test]
fn exit_abort_and_signals_end_only_the_runtime() {
    let ending = |script| runtime().eval::<()>(script).unwrap_err().to_string();
    assert_eq!(ending("try { process.exit(3) } finally { for (;;); }"), "the script exited with code 3");
    assert_eq!(ending("process.abort()"), "the script exited with code 134");
    assert_eq!(ending("process.kill(process.pid); new Promise(() => {})"), "the script exited with code 143");
    assert_eq!(code_of(runtime().eval::<()>("process.kill(process.ppid, 0)")), "EPERM");
    let heard =
        "process.kill(process.pid, 'SIGUSR2'); new Promise((resolve) => process.on('SIGUSR2', resolve))";
    assert_eq!(runtime().eval::<String>(heard).unwrap(), "SIGUSR2");
}

#[test]
fn directory_umask_and_environment_are_the_runtimes_own() {
    let (folder, before) = (tempfile::tempdir().unwrap(), std::env::current_dir().unwrap());
    fs::create_dir(folder.path().join("inner")).unwrap();
    let mut runtime = Runtime::builder().cwd(folder.path()).build().unwrap();
    let script = "process.chdir('inner'); process.umask(0o077); process.env.COIL_SET_BY_SCRIPT = 1;
        require('fs').writeFileSync('made', ''); require('fs').statSync('made').mode & 0o777";
    assert_eq!(runtime.eval::<u32>(script).unwrap(), 0o600);
    assert!(folder.path().join("inner/made").exists());
    assert_eq!(std::env::current_dir().unwrap(), before);
    assert!(std::env::var_os("COIL_SET_BY_SCRIPT").is_none());
}

#[test]
fn the_hosts_descriptors_are_out_of_reach() {
    let secret = tempfile::tempfile().unwrap();
    for call in ["fstatSync", "closeSync", "readFileSync"] {
        assert_eq!(
            code_of(runtime().eval::<()>(&format!("require('fs').{call}({})", secret.as_raw_fd()))),
            "EBADF"
        );
    }
}

#[test]
fn dropping_closes_sockets_and_waits_for_no_job() {
    let ((release, released), (started, has_started)) = (mpsc::channel::<()>(), mpsc::channel());
    let released = Mutex::new(released);
    let host = Module::new().blocking("stuck", move |()| {
        started.send(())?;
        Ok(released.lock().unwrap().recv().is_ok())
    });
    let mut runtime = Runtime::builder().globals(host).build().unwrap();
    let script = "stuck(); const server = require('net').createServer().listen(0, '127.0.0.1');
        require('events').once(server, 'listening').then(() => server.address().port)";
    let address = ("127.0.0.1", runtime.eval::<u16>(script).unwrap());
    has_started.recv().unwrap();
    assert!(TcpStream::connect(address).is_ok());
    drop(runtime);
    assert!(TcpListener::bind(address).is_ok());
    drop(release);
}

#[test]
fn dropping_frees_the_heap_whatever_is_left_open() {
    let serve = |client| {
        format!(
            "new Promise((done) => require('http').createServer((request) => request.once('data', () => done()))
                .listen(0, '127.0.0.1', function () {{ const {{ port }} = this.address(); {client} }}))"
        )
    };
    let scripts = [
        "for (const name of require('module').builtinModules) try { require(name) } catch {}",
        "new MessageChannel().port1.onmessage = () => {}; new BroadcastChannel('all').onmessage = () => {}",
        "require('dgram').createSocket('udp4').bind(0, '127.0.0.1', () => {}).on('message', () => {})",
        "require('fs').watch('.', () => {}); require('fs').watchFile('.', () => {}); require('fs').opendirSync('.')",
        "require('zlib').createGzip().on('data', () => {}).write('text'); require('fs/promises').open('.')",
        "setInterval(() => {}, 9); setImmediate(() => {}); AbortSignal.timeout(9e5); process.on('SIGUSR2', () => {})",
        "new PerformanceObserver(() => {}).observe({ type: 'mark' }); require('perf_hooks').monitorEventLoopDelay().enable()",
        "globalThis.kept = require('vm').runInNewContext('() => outer', { outer: globalThis })",
        "new FinalizationRegistry(() => {}).register(globalThis, 1); new WeakRef(globalThis); import('node:os')",
        "Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0).value.then(() => {})",
        "new (require('worker_threads').Worker)('setInterval(() => {}, 9)', { eval: true })",
        "require('child_process').spawn('cat').stdout.on('data', () => {})",
        "new (require('inspector').Session)().connect(); require('coil:loop').metrics()",
    ];
    let scripts = scripts.map(|script| format!("{script}; new Promise((done) => setTimeout(done, 5))"));
    let clients = [
        "require('http').request({ host: '127.0.0.1', port, method: 'POST' }).write('half')",
        "fetch(`http://127.0.0.1:${port}`, { method: 'POST', body: 'text' })",
    ];
    let is_leaked = |script: &String| {
        let witness = Arc::new(());
        let held = witness.clone();
        let host = Module::new().function("count", move |()| Ok(Arc::strong_count(&held)));
        let builder = Runtime::builder().globals(host).env([("PATH", "/usr/bin:/bin")]);
        builder.flags(["--no-warnings"]).build().unwrap().eval::<()>(script).unwrap();
        Arc::strong_count(&witness) > 1
    };
    assert_eq!(scripts.into_iter().chain(clients.map(serve)).filter(is_leaked).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn permissions_hold_through_symbolic_links() {
    let folder = tempfile::tempdir().unwrap();
    let (allowed, secret) = (folder.path().join("allowed"), folder.path().join("secret.json"));
    fs::create_dir(&allowed).unwrap();
    fs::write(&secret, "1").unwrap();
    std::os::unix::fs::symlink(&secret, allowed.join("link.json")).unwrap();
    std::os::unix::fs::symlink("../new", allowed.join("dangling")).unwrap();
    let flags = ["--permission", "--allow-fs-read=.", "--allow-fs-write=."];
    let mut runtime = Runtime::builder().cwd(&allowed).flags(flags).build().unwrap();
    runtime.eval::<()>("var fs = require('fs'); fs.writeFileSync('own', 'text')").unwrap();
    for attempt in [
        "fs.readFileSync('../secret.json')",
        "fs.promises.readFile('link.json')",
        "require('./link.json')",
        "fs.writeFileSync('dangling', '')",
        "fs.linkSync('../secret.json', 'hard')",
        "fs.cpSync('..', 'copy', { recursive: true })",
        "require('child_process').execSync('true')",
        "new (require('worker_threads').Worker)('', { eval: true })",
        "new Promise((_, reject) => require('net').createServer().on('error', reject).listen(0, '127.0.0.1'))",
    ] {
        let result: Result<(), Error> = runtime.eval(attempt);
        assert_eq!(code_of(result), "ERR_ACCESS_DENIED", "{attempt}");
    }
    let answers = "['own', 'link.json'].map((path) => process.permission.has('fs.read', path))";
    assert_eq!(runtime.eval::<[bool; 2]>(answers).unwrap(), [true, false]);
}

#[test]
fn a_walk_ends_though_cycles_of_links_multiply() {
    const LAPS_ROUND_A_CYCLE: usize = 40;
    let folder = tempfile::tempdir().unwrap();
    for name in ["one", "two", "three"] {
        std::os::unix::fs::symlink(".", folder.path().join(name)).unwrap();
    }
    let mut runtime = Runtime::builder().cwd(folder.path()).build().unwrap();
    let count: usize = runtime.eval("require('fs').readdirSync('.', { recursive: true }).length").unwrap();
    assert_eq!(count, 3 * (1 + 3 * LAPS_ROUND_A_CYCLE));
}

#[test]
fn dropping_a_crowd_of_runtimes_takes_few_full_collections() {
    let crowd: Vec<_> = (0..64).map(|_| coiljs::Runtime::new().unwrap()).collect();
    let before = boa_gc::statistics().collections;
    drop(crowd);
    let collections = boa_gc::statistics().collections - before;
    assert!((1..16).contains(&collections), "{collections}");
}

#[test]
fn a_heap_snapshot_has_only_its_own_runtime_and_needs_fs_to_be_a_file() {
    let mut neighbour = runtime();
    neighbour.eval::<()>("globalThis.secret = { text: ['the', 'neighbour'].join('-') }; undefined").unwrap();
    let mut confined = Runtime::builder().node_modules(["v8"]).build().unwrap();
    let search = "globalThis.own = ['the', 'own'].join('-');
        const { strings } = JSON.parse(require('v8').getHeapSnapshot().read());
        ['own', 'neighbour'].map((name) => strings.includes(`the-${name}`))";
    assert_eq!(confined.eval::<Vec<bool>>(search).unwrap(), [true, false]);
    assert_eq!(code_of(confined.eval::<()>("require('v8').writeHeapSnapshot()")), "ERR_ACCESS_DENIED");
}
