//! A host with a main loop of its own, as a game has. Each frame gives the script one turn.

use std::time::Duration;

use coiljs::{Runtime, Value};

const FRAME: Duration = Duration::from_millis(16);

const SCRIPT: &str = "
    let speed = 1;
    setTimeout(() => { speed = 5; }, 80);
    (position) => position + speed
";

fn main() -> Result<(), coiljs::Error> {
    let mut runtime = Runtime::new()?;
    let update: Value = runtime.eval(SCRIPT)?;
    let mut position = 0;
    for frame in 1..=10 {
        runtime.turn(Duration::ZERO)?;
        position = runtime.call::<i32>(&update, (position,))?;
        println!("frame {frame}: at {position}");
        std::thread::sleep(FRAME);
    }
    Ok(())
}
