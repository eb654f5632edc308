//! The file descriptors that a script may use. They close when the runtime is dropped.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::sync::{Arc, Mutex};

use coil_sys::descriptors::{is_inherited, set_close_on_exec};
use coil_sys::errno::Errno;
use rustc_hash::FxHashMap;

use crate::mutex::lock;

const STANDARD: std::ops::RangeInclusive<RawFd> = 0..=2;

/// Scripts see the system's own numbers.
#[derive(Clone)]
pub struct Descriptors {
    owned: Arc<Mutex<FxHashMap<RawFd, Entry>>>,
    /// The worker whose end closes what is opened through this clone, or 0 for none.
    pub closer: u32,
    /// The command's script may also use what the process inherited.
    reaches_inherited: bool,
}

struct Entry {
    descriptor: Arc<OwnedFd>,
    closer: u32,
    /// How many sockets and servers are built on it.
    handles: u32,
}

impl Entry {
    fn new(descriptor: OwnedFd, closer: u32) -> Self {
        Self { descriptor: Arc::new(descriptor), closer, handles: 0 }
    }
}

/// A descriptor that stays open while this lives, so a pool job never meets a reused number.
#[derive(Clone, Debug)]
pub struct Descriptor(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Owned(Arc<OwnedFd>),
    /// Stream 0, 1 or 2 as the process got it. It outlives the runtime.
    Standard(RawFd),
    Unknown,
}

impl Descriptors {
    pub(super) fn new(reaches_inherited: bool) -> Self {
        Self { owned: Arc::default(), closer: 0, reaches_inherited }
    }

    /// Gives a descriptor to the script, and returns its number.
    pub fn insert(&self, descriptor: OwnedFd) -> RawFd {
        let number = descriptor.as_raw_fd();
        lock(&self.owned).insert(number, Entry::new(descriptor, self.closer));
        number
    }

    /// The descriptor that the script knows by `number`.
    pub fn get(&self, number: RawFd) -> Descriptor {
        let mut owned = lock(&self.owned);
        if !STANDARD.contains(&number) {
            self.adopt(number, &mut owned);
        }
        Descriptor(match owned.get(&number) {
            Some(entry) => Kind::Owned(entry.descriptor.clone()),
            None if self.reaches_inherited && is_inherited(number) => Kind::Standard(number),
            None => Kind::Unknown,
        })
    }

    /// Takes a descriptor out of the table, to close it.
    pub fn remove(&self, number: RawFd) -> Descriptor {
        let mut owned = lock(&self.owned);
        self.adopt(number, &mut owned);
        Descriptor(owned.remove(&number).map_or(Kind::Unknown, |entry| Kind::Owned(entry.descriptor)))
    }

    /// As [`get`](Self::get), for a handle, which calls [`release`](Self::release) when it ends.
    pub fn hold(&self, number: RawFd) -> Descriptor {
        let descriptor = self.get(number);
        lock(&self.owned).entry(number).and_modify(|entry| entry.handles += 1);
        descriptor
    }

    /// The last handle takes the descriptor out of the table. It closes once nothing uses it.
    pub fn release(&self, number: RawFd) {
        let mut owned = lock(&self.owned);
        match owned.get_mut(&number) {
            Some(entry) if entry.handles > 1 => entry.handles -= 1,
            _ => drop(owned.remove(&number)),
        }
    }

    /// Lets a descriptor outlive the worker that opened it.
    pub fn disown(&self, number: RawFd) {
        lock(&self.owned).entry(number).and_modify(|entry| entry.closer = 0);
    }

    /// Closes what the worker `thread_id` has left open.
    pub fn close_for(&self, thread_id: u32) {
        lock(&self.owned).retain(|_, entry| entry.closer != thread_id);
    }

    /// Puts an inherited descriptor in the table, which is locked.
    fn adopt(&self, number: RawFd, owned: &mut FxHashMap<RawFd, Entry>) {
        if self.reaches_inherited && !owned.contains_key(&number) && is_inherited(number) {
            // SAFETY: it is open and has no owner. With the flag set, it never passes for inherited
            // again, not even while it waits on the pool to be closed.
            let descriptor = unsafe { OwnedFd::from_raw_fd(number) };
            _ = set_close_on_exec(descriptor.as_fd());
            owned.insert(number, Entry::new(descriptor, 0));
        }
    }
}

impl Descriptor {
    /// `EBADF` if the number was not the script's to use.
    pub fn fd(&self) -> io::Result<BorrowedFd<'_>> {
        match &self.0 {
            Kind::Owned(owned) => Ok(owned.as_fd()),
            // SAFETY: it was open when it was looked up, and only the script itself can close it.
            Kind::Standard(number) => Ok(unsafe { BorrowedFd::borrow_raw(*number) }),
            Kind::Unknown => Err(Errno::BADF.into()),
        }
    }

    /// Ownership of a descriptor that was [removed](Descriptors::remove). Drop it to close it.
    /// If a job still uses it, this is a duplicate, and the original closes after the job.
    pub fn into_owned(self) -> io::Result<OwnedFd> {
        match self.0 {
            Kind::Owned(owned) => Arc::try_unwrap(owned).or_else(|shared| shared.try_clone()),
            Kind::Standard(_) | Kind::Unknown => Err(Errno::BADF.into()),
        }
    }
}
