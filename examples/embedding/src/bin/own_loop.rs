//! A host with a main loop of its own, as a game has. It sleeps until the next frame is due or the
//! script has work, and the runtime stays on its thread.

use std::time::Duration;

use coiljs::{Runtime, Value};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::time::{interval, sleep};

const FRAME: Duration = Duration::from_millis(16);

const SCRIPT: &str = "
    let speed = 0;
    require('node:fs/promises').stat('.').then(() => { speed = 1; });
    setTimeout(() => { speed = 5; }, 80);
    (position) => position + speed
";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), coiljs::Error> {
    let mut runtime = Runtime::builder().busy_limit(Duration::from_secs(1)).build()?;
    let update: Value = runtime.eval(SCRIPT)?;
    // SAFETY: an `OwnedFd` stays open, and the same, until it is dropped.
    let descriptor = unsafe { AsyncFd::register_with_interest(runtime.descriptor()?, Interest::READABLE) }
        .map_err(std::io::Error::from)?;
    let (mut frames, mut position) = (interval(FRAME), 0);
    while position < 30 {
        tokio::select! {
            _ = frames.tick() => {
                position = runtime.call::<i32>(&update, (position,))?;
                println!("at {position}");
            }
            ready = descriptor.readable() => ready?.clear_ready(),
            () = sleep(runtime.timeout().unwrap_or(Duration::MAX)) => {}
        }
        runtime.turn(Duration::ZERO)?;
    }
    Ok(())
}
