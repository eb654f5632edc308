//! Timers: one first-in, first-out list for each duration, and the lists ordered by expiry.
//!
//! That makes starting a timer O(1), and it is also Node's order: an overdue list runs all its due
//! timers before the next list gets a turn.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroU64};

use rustc_hash::FxHashMap;
use slab::Slab;

use crate::{Callback, Loop};

/// Names a started timer. It is safe to use after the timer has fired.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct TimerId {
    slot: Slot,
    serial: NonZeroU64,
}

/// A place in the slab. It is narrow, since a server may have a million timers.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
struct Slot(NonZeroU32);

impl Slot {
    fn new(index: usize) -> Self {
        let number = u32::try_from(index + 1).ok().and_then(NonZeroU32::new);
        Self(number.expect("four billion timers do not fit in memory"))
    }

    #[inline]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

struct Timer<C> {
    serial: NonZeroU64,
    start: u64,
    duration: u64,
    referenced: bool,
    previous: Option<Slot>,
    next: Option<Slot>,
    callback: Callback<C>,
}

/// A list's expiry, then a serial number that keeps lists with one expiry in order of arrival.
type Rank = (u64, u64);

struct List {
    first: Slot,
    last: Slot,
    rank: Rank,
}

pub(crate) struct Timers<C> {
    timers: Slab<Timer<C>>,
    lists: FxHashMap<u64, List>,
    /// The duration of each list. A tree rather than a heap, since a list can leave from the middle.
    durations: BTreeMap<Rank, u64>,
    serial: u64,
    pub(crate) referenced: usize,
}

impl<C> Default for Timers<C> {
    fn default() -> Self {
        Self {
            timers: Slab::new(),
            lists: FxHashMap::default(),
            durations: BTreeMap::new(),
            serial: 0,
            referenced: 0,
        }
    }
}

impl<C> Timers<C> {
    fn insert(&mut self, start: u64, duration: u64, callback: Callback<C>) -> TimerId {
        self.serial += 1;
        self.referenced += 1;
        let serial = NonZeroU64::MIN.saturating_add(self.serial - 1);
        let timer = Timer { serial, start, duration, referenced: true, previous: None, next: None, callback };
        let slot = Slot::new(self.timers.insert(timer));
        if let Some(list) = self.lists.get_mut(&duration) {
            self.timers[list.last.index()].next = Some(slot);
            self.timers[slot.index()].previous = Some(list.last);
            list.last = slot;
        } else {
            let rank = (start.saturating_add(duration), serial.get());
            self.lists.insert(duration, List { first: slot, last: slot, rank });
            self.durations.insert(rank, duration);
        }
        TimerId { slot, serial }
    }

    fn find(&mut self, id: TimerId) -> Option<&mut Timer<C>> {
        self.timers.get_mut(id.slot.index()).filter(|timer| timer.serial == id.serial)
    }

    fn remove(&mut self, slot: Slot) -> Callback<C> {
        let timer = self.timers.remove(slot.index());
        self.referenced -= usize::from(timer.referenced);
        if let Some(previous) = timer.previous {
            self.timers[previous.index()].next = timer.next;
        }
        if let Some(next) = timer.next {
            self.timers[next.index()].previous = timer.previous;
        }
        let list = self.lists.get_mut(&timer.duration).expect("a timer is in the list of its duration");
        match (timer.previous, timer.next) {
            (Some(_), Some(_)) => {}
            (None, Some(next)) => list.first = next,
            (Some(previous), None) => list.last = previous,
            (None, None) => {
                self.durations.remove(&list.rank);
                self.lists.remove(&timer.duration);
            }
        }
        timer.callback
    }

    /// Moves a timer to the end of its list. The list keeps its rank, which `take_due` corrects.
    fn restart(&mut self, id: TimerId, start: u64) {
        let Some(timer) = self.find(id) else { return };
        timer.start = start;
        let (previous, duration) = (timer.previous, timer.duration);
        let Some(next) = timer.next.take() else { return };
        let list = self.lists.get_mut(&duration).expect("a timer is in the list of its duration");
        self.timers[next.index()].previous = previous;
        match previous {
            Some(previous) => self.timers[previous.index()].next = Some(next),
            None => list.first = next,
        }
        self.timers[list.last.index()].next = Some(id.slot);
        self.timers[id.slot.index()].previous = Some(list.last);
        list.last = id.slot;
    }

    /// The next callback that is due at `now`.
    pub(crate) fn take_due(&mut self, now: u64) -> Option<Callback<C>> {
        loop {
            let (&rank, &duration) = self.durations.first_key_value().filter(|(rank, _)| rank.0 <= now)?;
            let list = self.lists.get_mut(&duration)?;
            let first = list.first;
            let due = self.timers[first.index()].start.saturating_add(duration);
            if due <= now {
                return Some(self.remove(first));
            }
            self.serial += 1;
            list.rank = (due, self.serial);
            self.durations.remove(&rank);
            self.durations.insert(list.rank, duration);
        }
    }

    pub(crate) fn next_expiry(&self) -> Option<u64> {
        self.durations.first_key_value().map(|(rank, _)| rank.0)
    }
}

impl<C: 'static> Loop<C> {
    /// Runs `callback` once, in the first timers phase that starts `delay_ms` or more from now.
    /// The least delay is 1 ms. The timer keeps the loop alive.
    pub fn start_timer(&self, delay_ms: u64, callback: impl FnOnce(&mut C) + 'static) -> TimerId {
        self.start_timer_from(self.now_ms(), delay_ms, callback)
    }

    /// As [`start_timer`](Self::start_timer), counted from an earlier [`now_ms`](Self::now_ms).
    /// An interval uses this, so that the time its callback takes does not add to its period.
    pub fn start_timer_from(
        &self,
        start_ms: u64,
        delay_ms: u64,
        callback: impl FnOnce(&mut C) + 'static,
    ) -> TimerId {
        self.0.timers.borrow_mut().insert(start_ms, delay_ms.max(1), Box::new(callback))
    }

    /// Counts the timer's delay from now, which puts it behind the others with that delay.
    /// Does nothing if it has fired or was cancelled.
    pub fn restart_timer(&self, id: TimerId) {
        self.0.timers.borrow_mut().restart(id, self.now_ms());
    }

    /// Does nothing if the timer has fired or was cancelled.
    pub fn cancel_timer(&self, id: TimerId) {
        let mut timers = self.0.timers.borrow_mut();
        let callback = timers.find(id).is_some().then(|| timers.remove(id.slot));
        // What the callback owns may cancel another timer as it drops.
        drop(timers);
        drop(callback);
    }

    /// Says whether the timer keeps the loop alive.
    pub fn set_timer_ref(&self, id: TimerId, referenced: bool) {
        let mut timers = self.0.timers.borrow_mut();
        let Some(timer) = timers.find(id) else { return };
        let was_referenced = std::mem::replace(&mut timer.referenced, referenced);
        timers.referenced = timers.referenced + usize::from(referenced) - usize::from(was_referenced);
    }
}
