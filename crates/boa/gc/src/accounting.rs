//! How much memory the heap holds, and whose it is.

use std::{
    cell::{Cell, OnceCell},
    fmt,
    ptr::NonNull,
    rc::Rc,
};

use crate::{
    AllocationId, Finalize, GcErased, Sampler, Trace,
    collector::{self, pacing},
    empty_trace,
    header::Raw,
    inspect::{Part, show},
    memory::{self, Space},
    sampling::{self, SIZE_BITS},
};

struct Accounts {
    /// What the value that is being traced has reported.
    reported: Cell<usize>,
    /// The space of the garbage that is being dropped.
    swept: Cell<Option<NonNull<Space>>>,
    owners: Cell<usize>,
}

per_thread!(fn accounts() -> Accounts = Accounts {
    reported: Cell::new(0),
    swept: Cell::new(None),
    owners: Cell::new(0),
});

/// The memory of one [`Owner`]'s values, with the garbage that is not yet collected.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// The bytes of the values, with their properties, elements and strings.
    pub heap_bytes: usize,
    /// The bytes of their buffers.
    pub external_bytes: usize,
}

/// Tells apart the memory of contexts that share a thread.
pub struct Owner(Rc<Space>);

impl Owner {
    /// A new owner, which is now the active one.
    #[must_use]
    pub fn create() -> Self {
        accounts().owners.update(|owners| owners + 1);
        let owner = Self(Space::create());
        owner.activate();
        owner
    }

    /// Gives this owner what is allocated from now on.
    #[inline]
    pub fn activate(&self) {
        self.0.activate();
    }

    /// This owner's running totals.
    #[must_use]
    pub fn usage(&self) -> Usage {
        self.0.usage()
    }

    /// Sets or removes the one who hears of a sample of this owner's allocations.
    pub fn set_sampler(&self, sampler: Option<Rc<dyn Sampler>>) {
        sampling::set_sampler(&self.0, sampler);
    }

    /// Whether the value was made while this owner was active.
    #[must_use]
    pub fn owns(&self, value: &GcErased) -> bool {
        std::ptr::eq(memory::space_of(&value.0), &*self.0)
    }

    /// Visits this owner's values, with the garbage that is not yet found.
    ///
    /// # Safety
    ///
    /// `visit` must not make a value, and no destructor or collection may be running.
    pub unsafe fn for_each_value(&self, mut visit: impl FnMut(&GcErased)) {
        crate::release::postponing(|| {
            memory::for_each_value(|value| {
                let value = GcErased::hold(value);
                if self.owns(&value) {
                    visit(&value);
                }
            });
        });
    }

    /// Collects, and returns this owner's values that have handles outside the heap, each with how many it has.
    ///
    /// Like any collection, it does nothing while a value is being dropped.
    #[must_use]
    pub fn roots(&self) -> Option<Vec<(GcErased, u64)>> {
        let mut roots = collector::roots()?;
        roots.retain(|(value, _)| self.owns(value));
        Some(roots)
    }

    /// Has `alarm` called once, when this owner has taken about `bytes` more. What it frees is not taken off.
    ///
    /// The owner keeps the first `alarm` that it is given. That runs inside an allocation, so it should only set a flag.
    pub fn set_alarm(&self, bytes: usize, alarm: impl Fn() + Send + 'static) {
        self.0.alarm.get_or_init(|| Box::new(alarm));
        self.0.until_alarm.set(Some(bytes));
    }

    /// Whether an alarm is set, and has not yet been called.
    #[must_use]
    pub fn has_alarm(&self) -> bool {
        self.0.until_alarm.get().is_some()
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        accounts().owners.update(|owners| owners - 1);
        if self.0.sampler().is_some() {
            self.set_sampler(None);
        }
    }
}

impl fmt::Debug for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Owner").field(&self.usage()).finish()
    }
}

pub(crate) fn has_owners() -> bool {
    accounts().owners.get() != 0
}

/// The bytes of this thread's values, strings and buffers, whoever owns them.
#[must_use]
pub fn allocated_bytes() -> usize {
    let mut bytes = 0;
    Space::for_each(|space| bytes += space.heap_bytes() + space.external.get());
    bytes
}

fn change(space: &Space, count: &Cell<usize>, old: usize, new: usize) {
    count.update(|bytes| bytes.saturating_sub(old) + new);
    pacing::outside_bytes_changed(old, new);
    space.has_taken(new.saturating_sub(old));
}

/// Counts `bytes` that were allocated elsewhere for a value of the active owner. This never collects.
///
/// A [`block`](crate::block) is faster, and it and [`HeapBytes`] remember their owner.
pub fn note_allocated(bytes: usize) {
    let space = Space::active();
    change(&space, &space.noted, 0, bytes);
}

/// Takes back what [`note_allocated`] counted, from the owner of the garbage that is being collected or else
/// from the active one.
pub fn note_freed(bytes: usize) {
    let take_back = |space: &Space| change(space, &space.noted, bytes, 0);
    match accounts().swept.get() {
        // SAFETY: it is set only while a value of that space is being dropped.
        Some(space) => take_back(unsafe { space.as_ref() }),
        None if crate::thread::has_ended() => {}
        None => take_back(&Space::active()),
    }
}

/// Says whose value the collector is about to drop, or that it has dropped them all.
#[inline]
pub(crate) fn set_swept(value: Option<Raw>) {
    accounts().swept.set(value.map(|value| NonNull::from(memory::space_of(&value))));
}

/// Says that storage which a value [reports](report_bytes) has grown, so that a limit does not wait for the collector.
pub fn note_growth(bytes: usize) {
    let space = Space::active();
    change(&space, &space.reported, 0, bytes);
}

/// As [`note_growth`], for a list that a value has just been given. A short one can wait for the collector.
#[inline]
pub fn note_list<T>(len: usize) {
    if len * size_of::<T>() > 128 {
        note_growth(len * size_of::<T>());
    }
}

/// Says, from inside [`Trace::trace`], that the value owns `bytes` that are not counted as they come and go.
///
/// They count from when the value survives a collection until the collector finds that they are gone.
#[inline(always)]
pub fn report_bytes(bytes: impl FnOnce() -> usize) {
    accounts().reported.update(|reported| reported.wrapping_add(bytes()));
}

pub(crate) fn reported_during(pass: impl FnOnce()) -> usize {
    accounts().reported.set(0);
    pass();
    accounts().reported.get()
}

/// Counts what `trace` reports as the storage of `value`, which is alive.
#[inline(always)]
pub(crate) fn measuring<T>(value: Raw, is_first_time: bool, trace: impl FnOnce() -> T) -> T {
    accounts().reported.set(0);
    let result = trace();
    let bytes = accounts().reported.get();
    if bytes != 0 {
        let space = memory::space_of(&value);
        space.reported_again.update(|total| total + bytes);
        if is_first_time {
            space.reported.update(|total| total + bytes);
            space.has_taken(bytes);
        }
    }
    result
}

/// The collector is about to measure every live value.
pub(crate) fn begin_measuring() {
    Space::for_each(|space| space.reported_again.set(0));
}

pub(crate) fn end_measuring() {
    Space::for_each(|space| space.reported.set(space.reported_again.get()));
}

/// The size in a charge's word, and its number as a sample, which is zero unless a sampler chose it.
fn split(word: usize) -> (usize, usize) {
    (word & ((1 << SIZE_BITS) - 1), word >> SIZE_BITS)
}

/// Changes a charge, and returns its new word.
fn change_charge(space: &Space, count: &Cell<usize>, word: usize, new: usize) -> usize {
    let ((old, number), new) = (split(word), new.min((1 << SIZE_BITS) - 1));
    if old == new {
        return word;
    }
    change(space, count, old, new);
    if number == 0 && !sampling::is_on() {
        return new;
    }
    sampling::recharge(space, number, old, new) << SIZE_BITS | new
}

fn show_charge(word: usize) {
    let (bytes, number) = split(word);
    show(Part::Bytes(bytes, (number != 0).then(|| AllocationId::of_charge(number))));
}

macro_rules! charge {
    ($(#[$doc:meta])* $name:ident, $count:ident) => {
        $(#[$doc])*
        ///
        /// It counts for the owner that was active when it was first above zero, until it is dropped.
        #[derive(Default)]
        pub struct $name {
            word: Cell<usize>,
            space: OnceCell<Rc<Space>>,
        }

        impl $name {
            /// Charges the heap for `bytes`.
            #[must_use]
            pub fn new(bytes: usize) -> Self {
                let charge = Self::default();
                charge.set(bytes);
                charge
            }

            /// The bytes that are charged.
            #[must_use]
            pub fn get(&self) -> usize {
                split(self.word.get()).0
            }

            /// Changes the charge. This never collects: the next allocation does, if that is now due.
            #[inline]
            pub fn set(&self, bytes: usize) {
                let word = self.word.get();
                if word != bytes {
                    let space = self.space.get_or_init(Space::active);
                    self.word.set(change_charge(space, &space.$count, word, bytes));
                }
            }
        }

        impl Clone for $name {
            fn clone(&self) -> Self {
                Self::new(self.get())
            }
        }

        impl Drop for $name {
            #[inline]
            fn drop(&mut self) {
                self.set(0);
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.get()).finish()
            }
        }

        impl Finalize for $name {}

        // SAFETY: it holds no handles.
        unsafe impl Trace for $name {
            empty_trace!(this, show_charge(this.word.get()));
        }
    };
}

charge!(
    /// The size of a buffer that a value owns, as a part of [`Usage::external_bytes`].
    ExternalBytes,
    external
);
charge!(
    /// The size of a value's own storage in a Rust collection, as a part of [`Usage::heap_bytes`].
    HeapBytes,
    noted
);
