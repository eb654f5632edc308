//! Blocking work, from the loop to the pool and back.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::mailbox::{Address, Letter, Mailbox, Payload};
use crate::{Loop, Observer};

/// Names a job among those of one loop. Later jobs have greater ids.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct JobId(pub u64);

/// How the pool rations threads to a job.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum JobKind {
    /// File system calls and computation.
    Ordinary,
    /// A name lookup. These can hang for seconds, so they get at most half of the threads.
    Lookup,
}

/// The job's work panicked, so it has no result.
#[derive(Debug)]
pub struct JobPanicked;

/// Work on its way to a pool thread.
pub struct Job {
    id: JobId,
    kind: JobKind,
    work: Box<dyn FnOnce() -> Payload + Send>,
    mailbox: Arc<Mailbox>,
    observer: Option<Arc<dyn Observer>>,
}

impl Job {
    /// The id that the job's [`Event`](crate::Event) will carry.
    pub fn id(&self) -> JobId {
        self.id
    }

    /// How the pool rations threads to this job.
    pub fn kind(&self) -> JobKind {
        self.kind
    }

    /// Does the work and posts its result, unless the loop has shut down meanwhile.
    pub(crate) fn run(self, thread: usize) {
        if self.mailbox.is_closed() {
            return;
        }
        self.observer.as_ref().inspect(|observer| observer.job_started(self.id, thread));
        let payload = catch_unwind(AssertUnwindSafe(self.work)).unwrap_or_else(|_| Box::new(JobPanicked));
        self.observer.as_ref().inspect(|observer| observer.job_finished(self.id));
        self.mailbox.post(Letter { address: Address::Job(self.id.0), payload });
    }
}

type OnDone<C> = Box<dyn FnOnce(Payload, &mut C)>;

/// The half of a job that stays on the loop's thread.
pub(crate) struct AwaitedJob<C> {
    pub(crate) name: &'static str,
    pub(crate) on_done: OnDone<C>,
}

impl<C: 'static> Loop<C> {
    /// Runs `work` on the pool, then `on_done` in a poll phase. The loop stays alive until then.
    pub fn submit<T: Send + 'static>(
        &self,
        name: &'static str,
        kind: JobKind,
        work: impl FnOnce() -> T + Send + 'static,
        on_done: impl FnOnce(Result<T, JobPanicked>, &mut C) + 'static,
    ) {
        let on_done = Box::new(move |payload: Payload, context: &mut C| {
            on_done(payload.downcast().map(|result| *result).map_err(|_| JobPanicked), context);
        });
        self.submit_boxed(kind, Box::new(move || Box::new(work())), AwaitedJob { name, on_done });
    }

    fn submit_boxed(&self, kind: JobKind, work: Box<dyn FnOnce() -> Payload + Send>, awaited: AwaitedJob<C>) {
        let id = JobId(self.next_serial());
        self.observe(|observer| observer.job_queued(id, awaited.name));
        self.0.jobs.borrow_mut().insert(id.0, awaited);
        let job =
            Job { id, kind, work, mailbox: self.0.mailbox.clone(), observer: self.0.observer.get().cloned() };
        self.0.schedule.start_job(job, &self.0.pool);
    }
}
