//! What the loop tells diagnostics.

use crate::JobId;

/// A step of a turn.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Phase {
    /// Timers that are due.
    Timers,
    /// Completions and errors that were deferred.
    Pending,
    /// Hooks that keep the loop from sleeping.
    Idle,
    /// Hooks that run just before the loop sleeps.
    Prepare,
    /// Ready descriptors, finished jobs and messages from other threads.
    Poll,
    /// Immediates.
    Check,
    /// Callbacks of closed handles.
    Close,
}

impl Phase {
    /// The name that Node's documentation uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Timers => "timers",
            Self::Pending => "pending",
            Self::Idle => "idle",
            Self::Prepare => "prepare",
            Self::Poll => "poll",
            Self::Check => "check",
            Self::Close => "close",
        }
    }
}

/// Watches a loop. The two methods that say so are called on a pool thread, the rest on the loop's.
#[allow(unused_variables)]
pub trait Observer: Send + Sync {
    /// A turn begins.
    fn turn_started(&self) {}
    /// A phase begins, whether or not it has work.
    fn phase_started(&self, phase: Phase) {}
    /// The loop is about to wait in the kernel.
    fn sleep_started(&self) {}
    /// The wait is over.
    fn sleep_ended(&self) {}
    /// A job joins the pool's queue.
    fn job_queued(&self, job: JobId, name: &'static str) {}
    /// On a pool thread: the job has left the queue.
    fn job_started(&self, job: JobId, thread: usize) {}
    /// On a pool thread: the job's work is done. Its callback has yet to run.
    fn job_finished(&self, job: JobId) {}
}
