//! A benchmark: the cost of a short-lived runtime, and whether many of them leave anything behind.

use std::fs;
use std::time::Instant;

use coiljs::{Error, Runtime};

const RUNTIMES: u32 = 10_000;
const THREADS: u32 = 8;
const AT_ONCE: u32 = 100;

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

fn main() -> Result<(), Error> {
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
