//! The choices that Node leaves to chance.

use std::io;
use std::time::Duration;

use crate::{Event, Job, Poller, Pool};

/// Makes every choice that the loop's contract leaves open. The defaults leave each to the machine.
pub trait Schedule {
    /// Decides when a job takes effect. Jobs must start in the order in which they arrive here.
    fn start_job(&self, job: Job, pool: &Pool) {
        pool.push(job);
    }

    /// Fills `events` with what this poll phase delivers, in order, waiting for up to `timeout`.
    fn poll(
        &self,
        poller: &mut Poller,
        timeout: Option<Duration>,
        events: &mut Vec<Event>,
    ) -> io::Result<()> {
        poller.wait(timeout, events)
    }

    /// Decides how much time passes before the loop starts, and after each callback.
    fn pause(&self) {}

    /// Hears of each new watcher, by the [origin](Event::origin) of its events.
    fn watching(&self, _origin: u64) {}

    /// Hears that a watcher has stopped.
    fn unwatching(&self, _origin: u64) {}

    /// How many bytes one read of a socket or pipe may take, from 1 to `capacity`.
    fn read_size(&self, capacity: usize) -> usize {
        capacity
    }
}

/// The schedule of an ordinary run.
#[derive(Debug, Default)]
pub struct PlainSchedule;

impl Schedule for PlainSchedule {}
