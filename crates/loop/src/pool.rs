//! The thread pool: one first-in, first-out queue and parked threads.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use crossbeam_deque::{Injector, Steal};

use crate::{Job, JobKind};

const DEFAULT_THREADS: usize = 4;
const MAX_THREADS: usize = 1024;
/// As in libuv, which foreign code counts on. Only the pages that are used take memory.
const STACK_BYTES: usize = 8 << 20;

/// Threads for blocking work. They start with the first job, and a clone shares them.
///
/// Dropping the last clone never waits: a running job finishes by itself, and its thread then ends.
#[derive(Clone)]
pub struct Pool(Arc<Owner>);

struct Owner {
    shared: Arc<Shared>,
    requested_threads: AtomicUsize,
    /// How many threads did start.
    threads: OnceLock<usize>,
}

#[derive(Default)]
struct Shared {
    /// Threads take one job at a time. Stealing batches would break the order.
    queue: Injector<Job>,
    parking: Mutex<Parking>,
    work_arrived: Condvar,
    lookups: Mutex<Lookups>,
    closed: AtomicBool,
}

#[derive(Default)]
struct Parking {
    parked: usize,
    /// A thread is on its way to the queue. It will wake the next if it leaves a job there.
    is_waking: bool,
}

#[derive(Default)]
struct Lookups {
    admitted: usize,
    waiting: VecDeque<Job>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Default for Pool {
    fn default() -> Self {
        let requested_threads = AtomicUsize::new(DEFAULT_THREADS);
        Self(Arc::new(Owner { shared: Arc::default(), requested_threads, threads: OnceLock::new() }))
    }
}

impl Pool {
    /// Asks for 1 to 1024 threads in place of 4. It has no effect once the first job has started them.
    pub fn set_size(&self, threads: usize) {
        self.0.requested_threads.store(threads.clamp(1, MAX_THREADS), Ordering::Relaxed);
    }

    /// How many jobs run at once.
    pub fn size(&self) -> usize {
        self.0.threads.get().copied().unwrap_or_else(|| self.0.requested_threads.load(Ordering::Relaxed))
    }

    /// Whether the threads have started.
    pub fn is_started(&self) -> bool {
        self.0.threads.get().is_some()
    }

    /// Queues a job.
    pub fn push(&self, job: Job) {
        let threads = *self.0.threads.get_or_init(|| self.start_threads());
        if threads == 0 {
            // The system refused every thread. Blocking the loop is better than losing the job.
            return job.run(0);
        }
        if job.kind() == JobKind::Lookup {
            let mut lookups = lock(&self.0.shared.lookups);
            if lookups.admitted >= threads.div_ceil(2) {
                return lookups.waiting.push_back(job);
            }
            lookups.admitted += 1;
        }
        self.0.shared.enqueue(job);
    }

    fn start_threads(&self) -> usize {
        let start = |index: &usize| {
            let (index, shared) = (*index, self.0.shared.clone());
            thread::Builder::new()
                .name(format!("coil-pool-{index}"))
                .stack_size(STACK_BYTES)
                .spawn(move || shared.serve(index))
                .is_ok()
        };
        (0..self.size()).take_while(start).count()
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        let _parking = lock(&self.shared.parking);
        self.shared.closed.store(true, Ordering::SeqCst);
        self.shared.work_arrived.notify_all();
    }
}

impl Shared {
    fn enqueue(&self, job: Job) {
        self.queue.push(job);
        self.wake_one();
    }

    /// Threads wake one another in a chain, so a burst of jobs costs the loop one system call.
    fn wake_one(&self) {
        let mut parking = lock(&self.parking);
        if parking.parked > 0 && !std::mem::replace(&mut parking.is_waking, true) {
            drop(parking);
            self.work_arrived.notify_one();
        }
    }

    fn serve(&self, thread: usize) {
        while !self.closed.load(Ordering::SeqCst) {
            match self.queue.steal() {
                Steal::Success(job) => self.run(job, thread),
                Steal::Retry => {}
                Steal::Empty => self.park(),
            }
        }
    }

    fn run(&self, job: Job, thread: usize) {
        if !self.queue.is_empty() {
            self.wake_one();
        }
        let kind = job.kind();
        job.run(thread);
        if kind == JobKind::Lookup {
            let mut lookups = lock(&self.lookups);
            match lookups.waiting.pop_front() {
                Some(next) => self.enqueue(next),
                None => lookups.admitted -= 1,
            }
        }
    }

    fn park(&self) {
        let mut parking = lock(&self.parking);
        if self.queue.is_empty() && !self.closed.load(Ordering::SeqCst) {
            parking.parked += 1;
            parking = self.work_arrived.wait(parking).unwrap_or_else(PoisonError::into_inner);
            parking.parked -= 1;
            parking.is_waking = false;
        }
    }
}
