//! Standard streams and sockets, in the surroundings that only a parent process can set up.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Output, Stdio};

const COIL: &str = env!("CARGO_BIN_EXE_coil");

fn coil(script: &str) -> Command {
    let mut command = Command::new(COIL);
    command.args(["-e", script]).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn text_of(output: Output) -> String {
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn stdin_is_copied_whole_from_a_file_a_pipe_and_a_socket() {
    let text = "héllo\r\n".repeat(100_000);
    let copy = |input: Stdio, mut feed: Box<dyn Write + Send>| {
        let child =
            coil("process.stdin.setEncoding('utf8').pipe(process.stdout)").stdin(input).spawn().unwrap();
        let bytes = text.clone().into_bytes();
        std::thread::spawn(move || feed.write_all(&bytes));
        assert!(text_of(child.wait_with_output().unwrap()) == text);
    };

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &text).unwrap();
    copy(file.reopen().unwrap().into(), Box::new(std::io::sink()));
    let (reader, writer) = std::io::pipe().unwrap();
    copy(reader.into(), Box::new(writer));
    let (near, far) = UnixStream::pair().unwrap();
    copy(OwnedFd::from(far).into(), Box::new(near));
}

#[test]
fn a_paused_stdin_lets_the_process_end() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"first").unwrap();
    let script = "process.stdin.once('data', (chunk) => {
        console.log(`${chunk}`);
        setImmediate(() => process.stdin.pause());
        setTimeout(() => process.exit(1), 20_000).unref();
    })";
    assert_eq!(text_of(coil(script).stdin(reader).output().unwrap()), "first\n");
}

#[test]
fn stdout_reports_a_reader_that_has_gone() {
    let (_, writer) = std::io::pipe().unwrap();
    let script = "process.stdout.on('error', (error) => console.error(error.message)).write('lost')";
    assert_eq!(coil(script).stdout(writer).output().unwrap().stderr, b"write EPIPE\n");
}

#[test]
fn a_server_with_no_descriptors_left_turns_clients_away_and_then_recovers() {
    let script = "const server = require('net').createServer((socket) => {
        socket.on('error', () => {}).on('data', () => process.exit()).write('+');
    }).listen(0, '127.0.0.1', () => console.log(server.address().port));";
    let mut server = Command::new("sh")
        .args(["-c", r#"ulimit -n 32 && exec "$0" -e "$1""#, COIL, script])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let port = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let try_to_be_served = || {
        let mut client = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        client.read_exact(&mut [0]).is_ok().then_some(client)
    };

    let served: Vec<_> = std::iter::from_fn(try_to_be_served).take(32).collect();
    assert!((1..32).contains(&served.len()), "{} clients were served", served.len());
    assert!(try_to_be_served().is_none());
    for mut client in served {
        client.shutdown(std::net::Shutdown::Write).unwrap();
        client.read_to_end(&mut Vec::new()).unwrap();
    }
    try_to_be_served().expect("accepting resumes").write_all(b"exit").unwrap();
    assert!(server.wait().unwrap().success());
}

#[test]
fn every_use_of_the_network_needs_permission() {
    let script = "const [net, dgram, dns] = ['net', 'dgram', 'dns'].map(require);
    const failure = (emitter) => require('events').once(emitter, 'ready');
    Promise.allSettled([
        () => failure(net.createServer().listen(0, '127.0.0.1')),
        () => failure(net.createServer().listen('\\0coil-permission-test')),
        () => failure(net.connect(1, '127.0.0.1')),
        () => failure(net.connect(1, 'localhost')),
        () => failure(net.connect('\\0coil-permission-test')),
        () => failure(dgram.createSocket('udp4').bind(0, '127.0.0.1')),
        () => dns.promises.lookup('localhost'),
        () => dns.promises.lookupService('127.0.0.1', 1),
        () => { dns.setServers([]); return dns.promises.resolve4('site.test'); },
    ].map(async (use) => use())).then((results) => console.log(results.map(({ reason }) => reason?.code).join()));";
    let output = Command::new(COIL).args(["--permission", "-e", script]).output().unwrap();
    assert_eq!(text_of(output).trim(), ["ERR_ACCESS_DENIED"; 9].join(","));
}
