//! `--permission`, with a folder to read and write, one to read, and one that is out of bounds.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;
use std::path::PathBuf;

use coiljs::Runtime;

use crate::code_of;

struct Confined {
    runtime: Runtime,
    top: tempfile::TempDir,
}

impl Confined {
    /// It runs in `granted`, where `out` is a link to `outside`. There, `in` is a link back.
    fn new(flags: &[&str]) -> Self {
        let top = tempfile::tempdir().unwrap();
        for folder in ["granted", "readable", "outside"] {
            fs::create_dir(top.path().join(folder)).unwrap();
            fs::write(top.path().join(folder).join("file"), "text").unwrap();
        }
        symlink("../outside", top.path().join("granted/out")).unwrap();
        symlink("../granted", top.path().join("outside/in")).unwrap();
        let grants =
            ["--permission", "--allow-fs-read=.", "--allow-fs-write=.", "--allow-fs-read=../readable"];
        let builder = Runtime::builder().cwd(top.path().join("granted")).flags(grants).flags(flags.to_vec());
        let mut runtime = builder.build().unwrap();
        runtime.eval::<()>("var fs = require('fs'), net = require('net')").unwrap();
        Self { runtime, top }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.top.path().join(name)
    }

    #[track_caller]
    fn denies(&mut self, attempts: &[&str]) {
        for attempt in attempts {
            let outcome = self.runtime.eval::<()>(attempt);
            assert!(outcome.is_err(), "{attempt} was allowed");
            assert_eq!(code_of(outcome), "ERR_ACCESS_DENIED", "{attempt}");
        }
    }

    #[track_caller]
    fn allows(&mut self, attempts: &[&str]) {
        for attempt in attempts {
            assert_eq!(
                self.runtime.eval::<()>(attempt).map_err(|error| error.to_string()),
                Ok(()),
                "{attempt}"
            );
        }
    }

    fn names(&mut self, script: &str) -> Vec<String> {
        self.runtime.eval(script).unwrap()
    }
}

#[test]
fn a_call_on_a_link_is_judged_by_the_link() {
    let mut confined = Confined::new(&[]);
    confined.denies(&[
        "fs.lstatSync('../outside/in')",
        "fs.readlinkSync('../outside/in')",
        "fs.unlinkSync('../outside/in')",
        "fs.rmSync('../outside/in')",
        "fs.lchownSync('../outside/in', -1, -1)",
        "fs.lutimesSync('../outside/in', 1, 1)",
        "fs.renameSync('../outside/in', 'moved')",
        "fs.renameSync('file', '../outside/in')",
        "fs.linkSync('../outside/in', 'hard')",
        "fs.openSync('../outside/in', fs.constants.O_NOFOLLOW)",
        "fs.lstatSync('out/')",
        "fs.lutimesSync('out/.', 1, 1)",
        "fs.rmSync('out/', { recursive: true })",
        "fs.symlinkSync('../outside/file', 'planted')",
        "fs.symlinkSync('../readable/file', 'planted')",
    ]);
    confined.allows(&[
        "fs.lstatSync('out'); fs.readlinkSync('out'); fs.lutimesSync('out', 1, 1); fs.lchownSync('out', -1, -1)",
        "fs.renameSync('out', 'moved'); fs.rmSync('moved', { recursive: true })",
        "fs.symlinkSync('file', 'own'); fs.readFileSync('../outside/in/own'); fs.unlinkSync('own')",
    ]);
    assert!(confined.path("outside/in").is_symlink() && confined.path("outside/file").exists());
}

#[test]
fn a_failed_copy_leaves_the_link_that_it_went_through() {
    let mut confined = Confined::new(&[]);
    symlink("../granted/copy", confined.path("outside/copy")).unwrap();
    confined.allows(&[
        "try { fs.copyFileSync('file', '../outside/copy', fs.constants.COPYFILE_FICLONE_FORCE) } catch {}",
    ]);
    assert!(confined.path("outside/copy").is_symlink());
}

#[test]
fn a_path_that_cannot_be_resolved_is_denied() {
    let mut confined = Confined::new(&[]);
    symlink("loop", confined.path("granted/loop")).unwrap();
    confined.denies(&[
        "fs.readFileSync('loop')",
        "fs.writeFileSync('x'.repeat(300), '')",
        // The text of this link names a folder that is gone, and a new link has taken that name.
        "fs.mkdirSync('gone'); fs.mkdirSync('a/b/c', { recursive: true });
         var fd = fs.openSync('gone'); fs.rmdirSync('gone'); fs.symlinkSync('a/b/c', 'gone (deleted)');
         fs.readFileSync(`/proc/self/fd/${fd}/../../outside/file`)",
    ]);
    confined.allows(&["fs.unlinkSync('loop')"]);

    let mut unlimited = Confined::new(&["--allow-fs-read=*"]);
    symlink("loop", unlimited.path("granted/loop")).unwrap();
    assert_eq!(code_of(unlimited.runtime.eval::<()>("fs.readFileSync('loop')")), "ELOOP");
}

#[test]
fn a_right_to_read_changes_nothing() {
    let mut confined = Confined::new(&[]);
    confined.allows(&["var theirs = fs.openSync('../readable/file'), ours = fs.openSync('file')"]);
    confined.denies(&[
        "fs.fchmodSync(theirs, 0o777)",
        "fs.fchownSync(theirs, -1, -1)",
        "fs.futimesSync(theirs, 1, 1)",
        "fs.promises.open('../readable/file').then((file) => file.chmod(0o777))",
        "fs.promises.open('../readable/file').then((file) => file.chown(-1, -1))",
        "fs.promises.open('../readable/file').then((file) => file.utimes(1, 1))",
        "fs.openSync('../readable/file', fs.constants.O_TRUNC)",
        "fs.openSync('../readable/new', fs.constants.O_CREAT)",
        "fs.linkSync('../readable/file', 'hard')",
    ]);
    confined.allows(&["fs.fchmodSync(ours, 0o600); fs.fchownSync(ours, -1, -1); fs.futimesSync(ours, 1, 1)"]);
}

#[test]
fn dots_lead_nowhere_unchecked() {
    let mut confined = Confined::new(&["--allow-fs-read=../outside/.*"]);
    confined.allows(&["fs.mkdirSync('new/../a/b', { recursive: true }); fs.symlinkSync('a/b', 'deep')"]);
    confined.denies(&[
        "fs.mkdirSync('../outside/new/../../granted/x', { recursive: true })",
        "fs.realpathSync('deep/../../outside/file')",
        "fs.readFileSync('../outside/file')",
    ]);
    assert!(!confined.path("outside/new").exists());
}

#[test]
fn walks_go_as_far_as_the_grants() {
    let mut confined = Confined::new(&[]);
    symlink("../readable", confined.path("granted/read")).unwrap();
    assert_eq!(
        confined.names("fs.readdirSync('.', { recursive: true })"),
        ["file", "out", "read", "read/file"]
    );
    let found = "Array.fromAsync(fs.promises.glob(['*/*', 'out/*'], { followSymlinks: true }))";
    assert_eq!(confined.names(found), ["read/file"]);
    let absolute = "fs.globSync(`${process.cwd()}/f*`).map((file) => file.split('/').pop())";
    assert_eq!(confined.names(absolute), ["file"]);
    confined.allows(&[
        "fs.promises.cp('../readable', 'copy', { recursive: true })",
        "fs.cpSync('../readable', '.', { recursive: true })",
    ]);
}

#[test]
fn a_folder_that_becomes_a_link_is_not_listed() {
    let mut confined = Confined::new(&[]);
    fs::create_dir_all(confined.path("granted/top/sub")).unwrap();
    confined.allows(&["var top = fs.opendirSync('top', { recursive: true, bufferSize: 1 }); top.readSync()"]);
    fs::remove_dir(confined.path("granted/top/sub")).unwrap();
    symlink("../../outside", confined.path("granted/top/sub")).unwrap();
    assert!(confined.runtime.eval::<bool>("top.readSync() === null").unwrap());
}

#[test]
fn every_way_onto_the_network_needs_its_flag() {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    let mut confined = Confined::new(&[]);
    let _unix = UnixListener::bind(confined.path("granted/socket")).unwrap();
    confined.allows(&[&format!(
        "var host = '127.0.0.1', tcpPort = {tcp_port}, udpPort = {udp_port}, dns = require('dns').promises;
         var udp = () => require('dgram').createSocket('udp4');
         var until = (event, emitter) => require('events').once(emitter, event);
         var resolver = new dns.Resolver({{ timeout: 1, tries: 1 }});
         resolver.setServers([`${{host}}:${{udpPort}}`]);"
    )]);
    confined.denies(&[
        "until('listening', net.createServer().listen(0, host))",
        "until('listening', net.createServer().listen('new'))",
        "until('connect', net.connect(tcpPort, host))",
        "until('connect', net.connect({ port: tcpPort, host, localAddress: host }))",
        "until('connect', net.connect('socket'))",
        "until('listening', udp().bind(0, host))",
        "udp().addMembership('239.255.0.1', host)",
        "dns.lookup('localhost')",
        "dns.lookupService(host, tcpPort)",
        #[cfg(feature = "dns-resolver")]
        "resolver.resolve4('name.test')",
    ]);
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    assert!(tcp.accept().is_err() && udp.recv(&mut [0]).is_err());
}

#[test]
fn a_unix_socket_needs_the_right_to_its_file() {
    let mut confined = Confined::new(&["--allow-net"]);
    let _outside = UnixListener::bind(confined.path("outside/socket")).unwrap();
    confined.denies(&[
        "net.createServer().listen('../outside/new')",
        "net.createServer().listen('../readable/new')",
        "new Promise((resolve, reject) => net.connect('out/socket', resolve).on('error', reject))",
    ]);
    confined.allows(&[
        "var server = net.createServer((peer) => peer.end()).listen('socket')",
        "new Promise((resolve, reject) => net.connect('socket', resolve).on('error', reject))",
        "fs.renameSync('file', 'socket'); server.close(); fs.statSync('socket')",
    ]);
}

#[test]
fn an_inspector_session_needs_its_flag() {
    let connect = "new (require('inspector').Session)().connect()";
    Confined::new(&[]).denies(&[connect]);
    Confined::new(&["--allow-inspector"]).allows(&[connect]);
}

#[test]
fn a_grant_that_would_mislead_is_refused() {
    let refusal =
        |flags: &[&str]| Runtime::builder().flags(flags.to_vec()).build().err().unwrap().to_string();
    assert_eq!(refusal(&["--permission", "--allow-worker=one"]), "--allow-worker does not take a value");
    assert_eq!(refusal(&["--allow-net=localhost"]), "--permission is required for --allow-net=HOST");
    for value in
        ["", "localhost:", "localhost:65536", "*.test", "http://localhost", "localhost,", ":80", "80", "a b"]
    {
        let flag = format!("--allow-net={value}");
        assert!(refusal(&["--permission", &flag]).starts_with("invalid value for --allow-net"), "{value}");
    }
    assert_eq!(refusal(&["--allow-fs-read=data"]), "--permission is required for --allow-fs-read");
}

#[test]
fn a_confined_script_can_count_objects_and_not_reach_them() {
    let mut runtime = Runtime::builder().node_modules(["v8"]).flags(["--no-warnings"]).build().unwrap();
    let count: usize = runtime.eval("class A {}; const a = new A(); require('v8').queryObjects(A)").unwrap();
    assert_eq!(count, 1);
    let refusal =
        runtime.eval::<()>("require('v8').queryObjects(Function, { format: 'summary' })").unwrap_err();
    assert_eq!(refusal.exception().unwrap().code.as_deref(), Some("ERR_ACCESS_DENIED"));
}
