//! What the command inherits from its parent, and what it leaves behind.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::ptr::{null, null_mut};

const COIL: &str = env!("CARGO_BIN_EXE_coil");

fn coil(script: &str) -> Command {
    let mut command = Command::new(COIL);
    command.args(["-e", script]).env_remove("NODE_OPTIONS");
    command
}

/// The command, started by a shell after `setup`.
fn after_shell(setup: &str, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!(r#"{setup}; exec "$0" -e "$1""#), COIL, script]).env_remove("NODE_OPTIONS");
    command
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

fn check(result: i32) -> io::Result<()> {
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[test]
fn the_soft_limit_on_descriptors_rises_to_the_hard_one() {
    let script = "for (let i = 0; i < 100; i++) fs.openSync('/dev/null');
        console.log(`${child_process.execSync('ulimit -Sn')}`)";
    assert_eq!(printed(&mut after_shell("ulimit -Sn 50; ulimit -Hn 200", script)), "200");
}

fn with_signals_ignored_and_blocked(script: &str) -> Command {
    let mut command = coil(script);
    // SAFETY: the closure only makes system calls, on a set of its own.
    unsafe {
        command.pre_exec(|| {
            for signal in [libc::SIGCHLD, libc::SIGHUP, libc::SIGRTMIN() + 1] {
                libc::signal(signal, libc::SIG_IGN);
            }
            let mut all = std::mem::zeroed();
            libc::sigfillset(&raw mut all);
            check(libc::sigprocmask(libc::SIG_BLOCK, &raw const all, null_mut()))
        })
    };
    command
}

#[test]
fn inherited_signal_state_is_reset() {
    let status = "console.log(child_process.spawnSync('sh', ['-c', 'exit 3']).status)";
    assert_eq!(printed(&mut with_signals_ignored_and_blocked(status)), "3");

    let listen = "const timer = setTimeout(() => {}, 60_000);
        process.on('SIGTERM', (name) => { console.log(name); clearTimeout(timer) }).kill(process.pid)";
    assert_eq!(printed(&mut with_signals_ignored_and_blocked(listen)), "SIGTERM");

    let hang_up = with_signals_ignored_and_blocked("process.kill(process.pid, 'SIGHUP')").status().unwrap();
    assert_eq!(hang_up.signal(), Some(libc::SIGHUP));
}

#[test]
fn a_child_starts_with_no_signal_ignored_or_blocked() {
    // The C library keeps signals 32 and 33 to itself.
    let script = r"const status = `${child_process.execFileSync('cat', ['/proc/self/status'])}`;
        for (const [, bits] of status.matchAll(/Sig(?:Blk|Ign):\s(\w+)/g)) console.log(BigInt(`0x${bits}`) & ~(3n << 31n))";
    assert_eq!(printed(&mut with_signals_ignored_and_blocked(script)), "0n\n0n");
}

#[test]
fn sigusr1_does_not_end_the_process() {
    assert_eq!(printed(&mut coil("process.kill(process.pid, 'SIGUSR1'); console.log('alive')")), "alive");
}

#[test]
fn a_signal_that_nothing_listens_for_ends_the_process() {
    for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGPWR, libc::SIGTERM] {
        for before in ["", "process.on(name, Date).off(name, Date);"] {
            let script = format!(
                "const name = Object.keys(os.constants.signals).find((it) => os.constants.signals[it] === {signal});
                {before} process.kill(process.pid, name)"
            );
            let status = after_shell("ulimit -c 0", &script).status().unwrap();
            assert_eq!(status.signal(), Some(signal), "{before}");
        }
    }
}

fn without_pidfd_open(script: &str, errno: i32) -> Command {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};
    let instruction = |code: u32, jf, k| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut filter = [
        instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        instruction(BPF_JMP | BPF_JEQ | BPF_K, 1, libc::SYS_pidfd_open as u32),
        instruction(BPF_RET | BPF_K, 0, libc::SECCOMP_RET_ERRNO | errno.cast_unsigned()),
        instruction(BPF_RET | BPF_K, 0, libc::SECCOMP_RET_ALLOW),
    ];
    let mut command = coil(script);
    // SAFETY: the closure only makes system calls, and the filter outlives them.
    unsafe {
        command.pre_exec(move || {
            let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
            check(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize))?;
            check(libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER as usize, &raw const program))
        })
    };
    command
}

#[test]
fn children_start_and_are_reaped_without_pidfd_open() {
    let script = "const { spawn, spawnSync } = child_process;
        const echoed = spawnSync('sh', ['-c', 'echo hi; exit 3']);
        console.log(`${echoed.stdout}`.trim(), echoed.status, fs.existsSync(`/proc/${echoed.pid}`));
        console.log(spawnSync('sleep', ['60'], { timeout: 1 }).signal);
        spawn('sh', ['-c', 'exit 4']).on('exit', (code) => {
          const sleeper = spawn('sleep', ['60']);
          sleeper.on('exit', (_, signal) => console.log(code, signal, fs.existsSync(`/proc/${sleeper.pid}`))).kill();
        })";
    for errno in [libc::ENOSYS, libc::EPERM] {
        assert_eq!(printed(&mut without_pidfd_open(script, errno)), "hi 3 false\nSIGTERM\n4 SIGTERM false");
    }
}

/// Runs the command with a new terminal as its input. Gives how it ended, and whether echo is on again.
fn on_terminal(flags: &[&str], script: &str) -> (ExitStatus, bool) {
    let (mut master, mut slave) = (0, 0);
    // SAFETY: `openpty` writes two new descriptors, which nothing else owns.
    let (_master, terminal) = unsafe {
        check(libc::openpty(&raw mut master, &raw mut slave, null_mut(), null(), null())).unwrap();
        (File::from_raw_fd(master), File::from_raw_fd(slave))
    };
    let folder = tempfile::tempdir().unwrap();
    let status = Command::new("sh")
        .args(["-c", r#"ulimit -c 0; exec "$@""#, "sh", COIL])
        .args(flags)
        .args(["-e", script])
        .current_dir(folder.path())
        .stdin(terminal.try_clone().unwrap())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    // SAFETY: zeros are a valid `termios`, and the call writes only into it.
    let mode = unsafe {
        let mut mode: libc::termios = std::mem::zeroed();
        check(libc::tcgetattr(terminal.as_raw_fd(), &raw mut mode)).unwrap();
        mode
    };
    (status, mode.c_lflag & libc::ECHO != 0)
}

#[test]
fn the_terminal_gets_its_mode_back_however_the_process_ends() {
    let (code, signal) = (|code: i32| ExitStatus::from_raw(code << 8), ExitStatus::from_raw);
    let endings: [(&[&str], &str, ExitStatus); 12] = [
        (&[], "", code(0)),
        (&[], "throw 1", code(1)),
        (&[], "process.reallyExit(2)", code(2)),
        (&[], "process.removeAllListeners('exit').exit(3)", code(3)),
        (&[], "process.execve('/bin/sh', ['sh', '-c', 'exit 4'], {})", code(4)),
        (&[], "process.abort()", signal(libc::SIGABRT)),
        (&[], "process.kill(process.pid, 'SIGINT')", signal(libc::SIGINT)),
        (&[], "process.kill(process.pid, 'SIGQUIT')", signal(libc::SIGQUIT)),
        (&[], "process.kill(process.pid, 'SIGSEGV')", signal(libc::SIGSEGV)),
        (
            &[],
            "new WebAssembly.Table({ element: 'anyfunc', initial: 1 }); process.kill(process.pid, 'SIGILL')",
            signal(libc::SIGILL),
        ),
        (&[], "process.on('SIGTERM', Date).off('SIGTERM', Date).kill(process.pid)", signal(libc::SIGTERM)),
        (&["--cpu-prof"], "process.kill(process.pid); setTimeout(Date, 60_000)", signal(libc::SIGTERM)),
        (&["--max-run-time=1000"], "fs.readSync(0, Buffer.alloc(1))", code(124)),
    ];
    for (flags, ending, expected) in endings {
        let (status, echoes) = on_terminal(flags, &format!("process.stdin.setRawMode(true); {ending}"));
        assert_eq!((status.code(), status.signal()), (expected.code(), expected.signal()), "{ending}");
        assert!(echoes, "{ending}");
    }
    let (_, echoes) =
        on_terminal(&[], "process.stdin.setRawMode(true); process.kill(process.pid, 'SIGKILL')");
    assert!(!echoes, "raw mode turns echo off, and nothing can run after SIGKILL");
}

#[test]
fn the_terminal_recovers_from_a_child_that_changed_it() {
    let (status, echoes) = on_terminal(&[], "child_process.execSync('stty -echo', { stdio: 'inherit' })");
    assert!(status.success() && echoes);
}

#[test]
fn an_inherited_descriptor_closes_once() {
    // The only thread of the pool is busy, so the first close is still waiting during the others.
    let script = "const close = (fd) => new Promise((done) => fs.close(fd, (error) => done(error?.code)));
        require('crypto').pbkdf2('', '', 20_000, 32, 'sha256', () => {});
        const closings = [close(0), close(0), close(7), close(7)];
        try { fs.closeSync(7) } catch (error) { console.log(error.code) }
        Promise.all(closings).then((codes) => console.log(codes.join()))";
    let mut command = after_shell("exec 7</dev/null", script);
    assert_eq!(printed(command.env("UV_THREADPOOL_SIZE", "1")), "EBADF\n,EBADF,,EBADF");
}

#[test]
fn a_second_socket_on_a_descriptor_is_refused_and_leaves_the_first_working() {
    let script = "const first = new net.Socket({ fd: 7, writable: false });
        try { new net.Socket({ fd: 7 }) } catch (error) { console.log(error.code) }
        console.log(fs.fstatSync(7).isFIFO());
        first.on('data', (data) => console.log(`${data}`))";
    let (reader, mut writer) = io::pipe().unwrap();
    io::Write::write_all(&mut writer, b"text").unwrap();
    drop(writer);
    assert_eq!(printed(after_shell("exec 7<&0", script).stdin(reader)), "EEXIST\ntrue\ntext");
}

#[test]
fn a_socket_does_not_close_a_number_that_the_script_closed_before_it() {
    let script = "const socket = new net.Socket({ fd: 7, writable: false });
        fs.closeSync(7);
        const files = Array.from({ length: 10 }, () => fs.openSync('/dev/null'));
        socket.destroy().on('close', () => console.log(files.every((fd) => fs.fstatSync(fd).isCharacterDevice())))";
    assert_eq!(printed(after_shell("exec 7<&0", script).stdin(Stdio::piped())), "true");
}

#[test]
fn closed_standard_streams_become_the_null_device() {
    let script = "console.log('lost'); console.error('lost');
        const links = [0, 1, 2].map((fd) => fs.readlinkSync(`/proc/self/fd/${fd}`));
        fs.writeSync(7, `${links} ${fs.readFileSync(0).length}`)";
    assert_eq!(
        printed(&mut after_shell("exec 7>&1 <&- >&- 2>&-", script)),
        "/dev/null,/dev/null,/dev/null 0"
    );
}

#[test]
fn deleting_tz_brings_back_the_zone_of_the_machine() {
    let script = "delete process.env.TZ; console.log(new Date(0).toString())";
    let own = printed(coil(script).env_remove("TZ"));
    assert_eq!(printed(coil(script).env("TZ", "Pacific/Chatham")), own);
    let ignored_rule = "console.log(new Date(0).toString())";
    assert_eq!(printed(coil(ignored_rule).env("TZ", "AAA-13BBB,M3.5.0,M10.5.0")), own);
}
