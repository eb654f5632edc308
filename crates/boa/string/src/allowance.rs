//! The largest single allocation that may be made for the running script.
//!
//! A memory limit is measured between a script's steps. This refuses what would pass it within one.
//! It belongs to a thread, since strings are joined and pool jobs run with no context at hand.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Anything smaller is allowed without a look at the thread's state.
const ALWAYS_ALLOWED: usize = 1 << 20;

thread_local! {
    static ACTIVE: RefCell<Allowance> = const { RefCell::new(Allowance(None)) };
}

/// A largest size, and whether anything was refused for it. Clones share that. The default allows everything.
#[derive(Debug, Clone, Default)]
pub struct Allowance(Option<Arc<Terms>>);

struct Terms {
    most: usize,
    has_refused: AtomicBool,
    /// The bytes of every [`Held`] that was made under these terms.
    held: AtomicUsize,
    on_refusal: Box<dyn Fn() + Send + Sync>,
}

impl fmt::Debug for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terms").field("most", &self.most).finish_non_exhaustive()
    }
}

impl Allowance {
    /// Allows up to `bytes` at once. `on_refusal` is called on the thread that asks for more.
    #[must_use]
    pub fn new(bytes: usize, on_refusal: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(Terms {
            most: bytes,
            has_refused: false.into(),
            held: 0.into(),
            on_refusal: Box::new(on_refusal),
        })))
    }

    /// Whether [`may_allocate`] has said no, on any thread.
    #[inline]
    #[must_use]
    pub fn has_refused(&self) -> bool {
        self.0.as_ref().is_some_and(|terms| terms.has_refused.load(Relaxed))
    }

    /// The bytes that are [`Held`] against it.
    #[must_use]
    pub fn held(&self) -> usize {
        self.0.as_ref().map_or(0, |terms| terms.held.load(Relaxed))
    }

    /// Holds this thread to the allowance until the result is dropped.
    #[inline]
    #[must_use]
    pub fn enforce(self) -> Enforced {
        Enforced(ACTIVE.replace(self))
    }
}

/// Memory that threads share. It counts for the script that made it, until the last thread lets go.
#[derive(Debug)]
pub struct Held {
    allowance: Allowance,
    bytes: AtomicUsize,
}

impl Held {
    /// No bytes yet, against the running script's allowance.
    #[must_use]
    pub fn for_running_script() -> Self {
        Self { allowance: ACTIVE.with_borrow(Allowance::clone), bytes: 0.into() }
    }

    /// Raises the count to `bytes`.
    pub fn grow_to(&self, bytes: usize) {
        let added = bytes.saturating_sub(self.bytes.fetch_max(bytes, Relaxed));
        if let Some(terms) = &self.allowance.0 {
            terms.held.fetch_add(added, Relaxed);
        }
        // The heap's alarm goes by what was taken, and this is how it hears of that.
        drop(boa_gc::ExternalBytes::new(added));
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if let Some(terms) = &self.allowance.0 {
            terms.held.fetch_sub(*self.bytes.get_mut(), Relaxed);
        }
    }
}

/// Brings the thread's earlier allowance back when it is dropped.
#[derive(Debug)]
pub struct Enforced(Allowance);

impl Drop for Enforced {
    #[inline]
    fn drop(&mut self) {
        ACTIVE.set(std::mem::take(&mut self.0));
    }
}

/// Whether `bytes` may be allocated at once. After a no, the caller fails with any error, and the script is ended.
#[inline]
#[must_use]
pub fn may_allocate(bytes: usize) -> bool {
    bytes <= ALWAYS_ALLOWED || may_allocate_large(bytes)
}

#[inline(never)]
fn may_allocate_large(bytes: usize) -> bool {
    ACTIVE.with_borrow(|active| {
        let Some(terms) = active.0.as_ref().filter(|terms| bytes > terms.most) else { return true };
        terms.has_refused.store(true, Relaxed);
        (terms.on_refusal)();
        false
    })
}
