//! Which jobs wait for a pool thread, and which hold the threads.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use coil_loop::JobId;

use crate::causes::Causes;
use crate::place::mention;
use crate::{Site, milliseconds};

/// Jobs that keep a core busy, so that more threads than cores cannot speed them up.
const COMPUTING: [&str; 2] = ["crypto.", "zlib."];
/// No machine is so busy that a free thread takes longer to start a job.
const LONGEST_WAKE_UP: Duration = Duration::from_millis(500);

pub(crate) struct Job {
    pub(crate) name: &'static str,
    pub(crate) site: Site,
    /// When it was queued or, once it runs, when it started.
    pub(crate) since: Duration,
    pub(crate) thread: usize,
    /// Whether every thread was spoken for when it came. Otherwise it waits only for one to wake up.
    is_behind_others: bool,
    was_reported: bool,
}

impl Job {
    pub(crate) fn key(&self) -> JobKey {
        (self.name, self.site.clone())
    }

    /// How much of its wait so far is the pool's fault. Other runtimes share the pool, so a long wait always is.
    fn queueing(&self, now: Duration) -> Duration {
        let wait = now.saturating_sub(self.since);
        if self.is_behind_others || wait >= LONGEST_WAKE_UP { wait } else { Duration::ZERO }
    }

    pub(crate) fn describe(&self) -> String {
        format!("{}{}", self.name, mention(", started at ", &self.site))
    }
}

pub(crate) type JobKey = (&'static str, Site);

#[derive(Default)]
pub(crate) struct PoolWatch {
    pub(crate) threads: usize,
    pub(crate) waiting: BTreeMap<JobId, Job>,
    pub(crate) running: BTreeMap<JobId, Job>,
    pub(crate) finished: u64,
    pub(crate) total_wait: Duration,
    longest_wait: Duration,
    /// The longest wait behind other jobs since start-up.
    pub(crate) longest_queueing: Duration,
    /// Thread time, by job.
    holders: Causes<JobKey>,
}

impl PoolWatch {
    pub(crate) fn queue(&mut self, id: JobId, name: &'static str, site: Site, now: Duration) {
        let is_behind_others = self.waiting.len() + self.running.len() >= self.threads;
        self.waiting
            .insert(id, Job { name, site, since: now, thread: 0, is_behind_others, was_reported: false });
    }

    pub(crate) fn start(&mut self, id: JobId, thread: usize, now: Duration) {
        let Some(job) = self.waiting.remove(&id) else { return };
        let wait = now.saturating_sub(job.since);
        self.total_wait += wait;
        self.longest_wait = self.longest_wait.max(wait);
        self.longest_queueing = self.longest_queueing.max(job.queueing(now));
        self.running.insert(id, Job { since: now, thread, ..job });
    }

    pub(crate) fn finish(&mut self, id: JobId, now: Duration) -> Option<Job> {
        let job = self.running.remove(&id)?;
        self.finished += 1;
        self.holders.add(job.key(), now.saturating_sub(job.since), || job.describe());
        Some(job)
    }

    /// The longest that any job has waited, those still waiting included.
    pub(crate) fn longest_wait(&self, now: Duration) -> Duration {
        let oldest = self.waiting.values().next().map(|job| now.saturating_sub(job.since));
        self.longest_wait.max(oldest.unwrap_or_default())
    }

    /// The longest that a job has waited behind others, those still waiting included.
    pub(crate) fn queueing(&self, now: Duration) -> Duration {
        self.waiting.values().map(|job| job.queueing(now)).fold(self.longest_queueing, Duration::max)
    }

    /// Thread time by job, those still running included.
    pub(crate) fn holders(&self, now: Duration) -> Causes<JobKey> {
        let mut holders = self.holders.clone();
        self.running
            .values()
            .for_each(|job| _ = holders.add(job.key(), now.saturating_sub(job.since), || job.describe()));
        holders
    }

    /// The jobs that have now waited for `limit` behind other jobs. Each is returned once.
    pub(crate) fn take_overdue(&mut self, limit: Duration, now: Duration) -> Vec<JobId> {
        if self.running.is_empty() {
            return Vec::new();
        }
        let overdue = self.waiting.iter_mut().take_while(|(_, job)| now.saturating_sub(job.since) >= limit);
        overdue
            .filter_map(|(id, job)| (!std::mem::replace(&mut job.was_reported, true)).then_some(*id))
            .collect()
    }

    /// The warning for a job that is waiting.
    pub(crate) fn describe_wait(&self, job: &Job, now: Duration) -> String {
        let mut text = format!(
            "{} has waited {:.0} ms for a pool thread{}\n  {} of the pool's {} threads are held by:",
            job.name,
            milliseconds(now.saturating_sub(job.since)),
            mention("\n  started at ", &job.site),
            self.running.len(),
            self.threads,
        );
        let mut holders = Causes::default();
        self.running
            .values()
            .for_each(|job| _ = holders.add(job.key(), now.saturating_sub(job.since), || job.describe()));
        let holders = holders.ranked();
        for (_, holder) in &holders {
            _ = write!(
                text,
                "\n    {} × {}, for up to {:.0} ms",
                holder.count,
                holder.name,
                milliseconds(holder.longest)
            );
        }
        format!("{text}\n  {}", self.advice(holders.first().map_or("", |((name, _), _)| name)))
    }

    /// What to do when jobs with this name hold the pool.
    pub(crate) fn advice(&self, holder: &str) -> String {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads;
        if threads >= cores && COMPUTING.iter().any(|module| holder.starts_with(module)) {
            format!(
                "All {cores} cores are already full, so a larger UV_THREADPOOL_SIZE would let short jobs through \
                 but finish these no sooner. Run fewer of them at once, or add cores."
            )
        } else {
            format!(
                "A larger UV_THREADPOOL_SIZE than {threads} would help: this machine has {cores} cores, and the pool is the limit."
            )
        }
    }
}
