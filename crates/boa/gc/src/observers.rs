//! Reports each collection to those on the thread that ask.

use std::{
    cell::{Cell, RefCell},
    fmt,
    rc::{Rc, Weak},
    time::{Duration, Instant},
};

/// Why a collection ran.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The heap had grown enough since the last one.
    Growth,
    /// A context seemed to be over its memory limit.
    MemoryLimit,
    /// A script or the host asked for it.
    Request,
}

/// How much of the thread's heap a collection looked at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The values that were made since the last collection.
    Young,
    /// A bounded part of the search for cycles among old values.
    Step,
    /// Everything.
    Full,
}

/// What the collector has done on this thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Statistics {
    /// The number of collections, of any extent.
    pub collections: u64,
    /// The time that all of them took.
    pub total_pause: Duration,
    /// The time that the last one took.
    pub last_pause: Duration,
}

/// What the collector has done on this thread so far.
#[must_use]
pub fn statistics() -> Statistics {
    STATISTICS.get()
}

/// One pause of the collector's.
#[derive(Debug, Clone, Copy)]
pub struct Collection {
    /// When the pause began.
    pub start: Instant,
    /// How long it took.
    pub duration: Duration,
    /// Why it ran.
    pub cause: Cause,
    /// What it looked at.
    pub extent: Extent,
}

type Listener = dyn Fn(Collection);

thread_local! {
    static STATISTICS: Cell<Statistics> =
        const { Cell::new(Statistics { collections: 0, total_pause: Duration::ZERO, last_pause: Duration::ZERO }) };
    static LISTENERS: RefCell<Vec<Weak<Listener>>> = const { RefCell::new(Vec::new()) };
}

/// Hears of this thread's collections until it is dropped.
#[must_use]
pub struct Observer {
    _listener: Rc<Listener>,
}

impl Observer {
    /// `listener` is called as each collection ends. That may be inside any allocation, so it should only take a note.
    pub fn new(listener: impl Fn(Collection) + 'static) -> Self {
        let listener: Rc<Listener> = Rc::new(listener);
        LISTENERS.with_borrow_mut(|listeners| {
            listeners.retain(|listener| listener.strong_count() > 0);
            listeners.push(Rc::downgrade(&listener));
        });
        Self { _listener: listener }
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observer").finish_non_exhaustive()
    }
}

pub(crate) fn report(collection: Collection) {
    let Statistics { collections, total_pause, .. } = statistics();
    let last_pause = collection.duration;
    STATISTICS.set(Statistics {
        collections: collections + 1,
        total_pause: total_pause + last_pause,
        last_pause,
    });
    // The thread's last collection may come after the list is gone.
    let listeners = LISTENERS.try_with(|listeners| listeners.borrow().clone()).unwrap_or_default();
    listeners.iter().filter_map(Weak::upgrade).for_each(|listener| listener(collection));
}
