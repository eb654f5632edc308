//! A TCP echo through every phase, and the behaviour of handles, watchers and the pool.

use std::cell::RefCell;
use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::rc::Rc;
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::time::Duration;

use coil_loop::{Interest, JobKind, Loop, Observer, Options, Phase, Ready, Wait, Watcher};

type Log = Vec<String>;

fn new_loop() -> Loop<Log> {
    Loop::new(Options::default()).unwrap()
}

fn run(event_loop: &Loop<Log>) -> Log {
    let mut log = Log::new();
    event_loop.run(&mut log).unwrap();
    log
}

#[derive(Default)]
struct CurrentPhase(Mutex<Option<Phase>>);

impl Observer for CurrentPhase {
    fn phase_started(&self, phase: Phase) {
        *self.0.lock().unwrap() = Some(phase);
    }
}

#[test]
fn an_echo_passes_through_every_phase() {
    let (event_loop, phase) = (new_loop(), Arc::new(CurrentPhase::default()));
    event_loop.set_observer(phase.clone());
    let note = move |what: &'static str| {
        let phase = phase.clone();
        move |log: &mut Log| log.push(format!("{}: {what}", phase.0.lock().unwrap().unwrap().name()))
    };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let server = Rc::new(listener.accept().unwrap().0);
    server.set_nonblocking(true).unwrap();

    let mut sender = client.try_clone().unwrap();
    let (inner, notes) = (event_loop.clone(), note.clone());
    event_loop.start_timer(1, move |log| {
        notes("send")(log);
        inner.on_idle(notes("stay awake"));
        inner.on_prepare(move |log| {
            notes("about to poll")(log);
            sender.write_all(b"ping").unwrap();
        });
    });
    let (inner, connection, handle) = (event_loop.clone(), server.clone(), event_loop.handle("socket"));
    let _watcher = event_loop.watch(server.as_fd(), Interest::READABLE, move |_, log| {
        let mut message = [0; 4];
        (&*connection).read_exact(&mut message).unwrap();
        (&*connection).write_all(&message).unwrap();
        note("echo")(log);
        inner.on_close(note("closed first"));
        inner.on_close(note("closed last"));
        inner.set_immediate(note("immediate"));
        inner.before_immediates(note("ahead of immediates"));
        inner.defer(note("written"));
        handle.set_active(false);
    });

    let expected = [
        "timers: send",
        "idle: stay awake",
        "prepare: about to poll",
        "poll: echo",
        "pending: written",
        "check: ahead of immediates",
        "check: immediate",
        "close: closed last",
        "close: closed first",
    ];
    assert_eq!(run(&event_loop), expected);
    let mut reply = [0; 4];
    client.read_exact(&mut reply).unwrap();
    assert_eq!(&reply, b"ping");
}

#[test]
fn unreferenced_work_does_not_keep_the_loop_alive() {
    let event_loop = new_loop();
    let handle = event_loop.handle("server");
    assert_eq!(event_loop.active_resources(), ["server"]);
    handle.set_ref(false);
    let timer = event_loop.start_timer(60_000, |log| log.push("timer".into()));
    event_loop.set_timer_ref(timer, false);
    let immediate = event_loop.set_immediate(|log| log.push("immediate".into()));
    event_loop.set_immediate_ref(immediate, false);
    assert!(run(&event_loop).is_empty());
}

#[test]
fn an_idle_loop_sleeps_until_its_timer() {
    let event_loop = new_loop();
    event_loop.start_timer(30, |_| {});
    run(&event_loop);
    assert!(event_loop.now_ms() >= 30);
    assert!(event_loop.metrics().turns <= 2, "it spun for {} turns", event_loop.metrics().turns);
}

#[test]
fn a_capped_reader_gets_the_rest_in_later_turns() {
    let event_loop = new_loop();
    let (mut writer, reader) = UnixStream::pair().unwrap();
    reader.set_nonblocking(true).unwrap();
    writer.write_all(b"abc").unwrap();
    let (reader, slot) = (Rc::new(reader), Rc::<RefCell<Option<Watcher<Log>>>>::default());
    let (source, watcher, handle) = (reader.clone(), slot.clone(), event_loop.handle("pipe"));
    let on_ready = move |_, log: &mut Log| {
        let mut byte = [0];
        match (&*source).read(&mut byte) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => handle.set_active(false),
            _ => {
                log.push(char::from(byte[0]).into());
                watcher.borrow().as_ref().unwrap().still_ready(Ready::READABLE);
            }
        }
    };
    slot.replace(Some(event_loop.watch(reader.as_fd(), Interest::READABLE, on_ready).unwrap()));
    assert_eq!(run(&event_loop), ["a", "b", "c"]);
    assert_eq!(event_loop.metrics().turns, 4);
}

#[test]
fn work_that_keeps_deferring_lets_the_check_phase_run() {
    fn defer_for_ever(event_loop: &Loop<Log>) {
        let again = event_loop.clone();
        event_loop.defer(move |log| {
            log.push("pending".into());
            defer_for_ever(&again);
        });
    }
    let (event_loop, mut log) = (new_loop(), Log::new());
    defer_for_ever(&event_loop);
    event_loop.set_immediate(|log| log.push("check".into()));
    event_loop.turn(Wait::ForWork, &mut log).unwrap();
    assert_eq!(log, [["pending"; 9].as_slice(), &["check"]].concat());
}

#[test]
fn a_pool_of_one_keeps_the_order_and_survives_a_panic() {
    let event_loop = new_loop();
    event_loop.pool().set_size(1);
    for number in 0..50 {
        let work = move || if number == 7 { std::panic::resume_unwind(Box::new(())) } else { number };
        event_loop
            .submit("job", JobKind::Ordinary, work, |result, log| log.push(format!("{:?}", result.ok())));
    }
    let expected: Vec<_> = (0..50).map(|number| format!("{:?}", (number != 7).then_some(number))).collect();
    assert_eq!(run(&event_loop), expected);
}

#[test]
fn a_burst_of_jobs_wakes_every_thread() {
    let event_loop = new_loop();
    let threads = event_loop.pool().size();
    for _ in 0..500 {
        // A thread that slept on would leave the others at the barrier.
        let all = Arc::new(Barrier::new(threads));
        for all in vec![all; threads] {
            let work = move || _ = all.wait();
            event_loop.submit("job", JobKind::Ordinary, work, |_, log| log.push("done".into()));
        }
        assert_eq!(run(&event_loop).len(), threads);
    }
}

#[test]
fn hanging_lookups_leave_threads_for_other_jobs() {
    let event_loop = new_loop();
    let gate = Arc::new(Mutex::new(()));
    let closed = gate.lock().unwrap();
    for _ in 0..6 {
        let gate = gate.clone();
        event_loop.submit(
            "lookup",
            JobKind::Lookup,
            move || drop(gate.lock()),
            |_, log| log.push("lookup".into()),
        );
    }
    // These finish only if two threads are free at once.
    let both = Arc::new(Barrier::new(2));
    for both in [both.clone(), both] {
        event_loop.submit(
            "file",
            JobKind::Ordinary,
            move || _ = both.wait(),
            |_, log| log.push("file".into()),
        );
    }
    let mut log = Log::new();
    while log.len() < 2 {
        event_loop.turn(Wait::ForWork, &mut log).unwrap();
    }
    assert_eq!(log, ["file", "file"]);
    drop(closed);
    assert_eq!(run(&event_loop), ["lookup"; 6]);
}

#[test]
fn shutting_down_waits_for_no_job_and_starts_no_more() {
    let event_loop = new_loop();
    event_loop.pool().set_size(1);
    let ((release, released), (report, reports)) = (mpsc::channel::<()>(), mpsc::channel());
    event_loop.submit("stuck", JobKind::Ordinary, move || _ = released.recv(), |_, _| {});
    event_loop.submit("queued", JobKind::Ordinary, move || report.send(()), |_, _| {});
    event_loop.shut_down();
    drop((event_loop, release));
    assert_eq!(reports.recv_timeout(Duration::from_secs(30)), Err(mpsc::RecvTimeoutError::Disconnected));
}
