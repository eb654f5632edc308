//! A benchmark: the cost of a short-lived runtime, and whether many of them leave anything behind.

use std::fs;
use std::time::{Duration, Instant};

use coiljs::{Error, Runtime};

const RUNTIMES: u32 = 10_000;
const THREADS: u32 = 8;
const AT_ONCE: u32 = 100;
const ON_ONE_THREAD: usize = 500;

fn footprint() -> Result<String, Error> {
    let status = fs::read_to_string("/proc/self/status")?;
    let lines = status.lines().filter(|line| line.starts_with("VmRSS") || line.starts_with("Threads"));
    let figures: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    Ok(format!("{} descriptors: {}", figures.join(" "), fs::read_dir("/proc/self/fd")?.count()))
}

/// Every runtime of a thread is alive at once, and must see only its own state.
fn share_a_thread(thread: u32) -> Result<(), Error> {
    let start = |number: u32| Ok((number, Runtime::builder().env([("NUMBER", number.to_string())]).build()?));
    let mut runtimes =
        (thread..AT_ONCE).step_by(THREADS as usize).map(start).collect::<Result<Vec<_>, Error>>()?;
    for (_, runtime) in &mut runtimes {
        runtime.eval::<()>("globalThis.mine = Number(process.env.NUMBER); process.env.NUMBER = 'taken'")?;
    }
    for (number, runtime) in &mut runtimes {
        assert_eq!(runtime.eval::<u32>("require('fs/promises').stat('.').then(() => mine)")?, *number);
    }
    Ok(())
}

/// Prints the mean of each fifth of `times`.
fn print_trend(name: &str, times: &[Duration]) {
    let fifths: Vec<_> =
        times.chunks(times.len() / 5).map(|it| it.iter().sum::<Duration>() / it.len() as u32).collect();
    println!("{name} {} on one thread, the mean of each fifth: {fifths:.1?}", times.len());
}

fn crowd_a_thread() -> Result<(), Error> {
    let (mut runtimes, mut making, mut dropping) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ON_ONE_THREAD {
        let start = Instant::now();
        runtimes.push(Runtime::new()?);
        making.push(start.elapsed());
    }
    for runtime in runtimes {
        let start = Instant::now();
        drop(runtime);
        dropping.push(start.elapsed());
    }
    print_trend("making", &making);
    print_trend("dropping", &dropping);
    Ok(())
}

fn main() -> Result<(), Error> {
    // On a thread of its own, so that its heap is no part of the footprint below.
    std::thread::spawn(crowd_a_thread).join().expect("making runtimes does not panic")?;

    let start = Instant::now();
    for count in 1..=RUNTIMES {
        assert_eq!(Runtime::new()?.eval::<u32>("6 * 7")?, 42);
        if [RUNTIMES / 10, RUNTIMES].contains(&count) {
            println!("after {count}: {}", footprint()?);
        }
    }
    println!("create, evaluate and drop: {:?} each", start.elapsed() / RUNTIMES);

    let threads: Vec<_> =
        (0..THREADS).map(|thread| std::thread::spawn(move || share_a_thread(thread))).collect();
    threads.into_iter().try_for_each(|thread| thread.join().expect("a runtime saw another's state"))?;
    println!("{AT_ONCE} runtimes on {THREADS} threads kept to themselves");
    Ok(())
}
