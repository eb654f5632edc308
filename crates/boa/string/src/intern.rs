//! Interning: among the strings of a thread that have the same text, one is *the* interned one.
//!
//! Property names are interned, so that they compare by address. The table does not keep a string
//! alive. A string whose text was already interned remembers that twin, and so is looked up only once.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};

use hashbrown::HashTable;

use crate::hash::hash_units;
use crate::repr::{Header, Kind, Node, needs_wide_units};
use crate::{JsString, RawJsString};

const REMEMBERED_LITERALS: usize = 1024;

/// Room for the names of the builtins, so that the table does not grow during start-up.
const FIRST_CAPACITY: usize = 1700;

// The first two have no destructor, so they are there for every string, however late that is dropped.
thread_local! {
    static TABLE: RefCell<ManuallyDrop<HashTable<NonNull<Header>>>> =
        const { RefCell::new(ManuallyDrop::new(HashTable::new())) };
    /// Literals and their pinned twins. A literal is read-only, so its header cannot point at one.
    static LITERALS: [Cell<(*const Header, *mut Header)>; REMEMBERED_LITERALS] =
        const { [const { Cell::new((ptr::null(), ptr::null_mut())) }; REMEMBERED_LITERALS] };
    static PINS: Pins = const { Pins };
}

/// Lets go of the twins of literals when the thread ends.
struct Pins;

impl Drop for Pins {
    fn drop(&mut self) {
        LITERALS.with(|literals| literals.iter().for_each(|entry| entry.set((ptr::null(), ptr::null_mut()))));
        let mut pinned = Vec::new();
        TABLE.with_borrow_mut(|table| {
            table.retain(|&mut ptr| {
                let Header { kind, references, .. } = uncounted(ptr).header();
                let is_last = kind == Kind::Pinned && references == 1;
                if kind == Kind::Pinned {
                    // SAFETY: the string is on the heap, and its pin is a reference that is given up here.
                    unsafe { (*ptr.as_ptr()).kind = if is_last { Kind::Flat } else { Kind::Interned } };
                    pinned.push(JsString { ptr });
                }
                !is_last
            });
            shrink(table);
        });
    }
}

/// The string at `ptr`, which something else keeps alive.
fn uncounted(ptr: NonNull<Header>) -> ManuallyDrop<JsString> {
    ManuallyDrop::new(JsString { ptr })
}

/// The table takes bits from both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Takes a string that is being freed out of the table.
pub(crate) fn forget(ptr: NonNull<Header>, hash: u32) {
    TABLE.with_borrow_mut(|table| {
        if let Ok(entry) = table.find_entry(widen(hash), |other| *other == ptr) {
            entry.remove();
        }
        shrink(table);
    });
}

fn shrink(table: &mut HashTable<NonNull<Header>>) {
    if table.len() <= table.capacity() / 16 {
        let capacity = if table.is_empty() { 0 } else { FIRST_CAPACITY.max(2 * table.len()) };
        table.shrink_to(capacity, |other| widen(uncounted(*other).header().hash));
    }
}

/// The interned string whose units an alias points at.
pub(crate) fn twin_of_alias(alias: &Header) -> NonNull<Header> {
    // SAFETY: the units of an interned string follow its header.
    unsafe { NonNull::new_unchecked(alias.units.cast_mut()).cast::<Header>().sub(1) }
}

impl JsString {
    /// The interned string with this text.
    #[inline]
    #[must_use]
    pub fn interned(&self) -> Self {
        uncounted(self.interned_address().cast()).retain()
    }

    /// Whether this is the interned string with its text.
    #[inline(always)]
    #[must_use]
    pub fn is_interned(&self) -> bool {
        self.header().kind.is_interned()
    }

    /// The address of the [interned](Self::interned) string, which lives at least as long as `self`.
    #[inline(always)]
    #[must_use]
    pub fn interned_address(&self) -> NonNull<RawJsString> {
        if self.is_interned() { self.ptr } else { self.twin() }.cast()
    }

    #[inline(never)]
    fn twin(&self) -> NonNull<Header> {
        let header = self.header();
        if header.references == 0 {
            let (literal, twin) = LITERALS.with(|literals| literals[self.place_among_literals()].get());
            return NonNull::new(twin)
                .filter(|_| literal == self.ptr.as_ptr())
                .unwrap_or_else(|| self.pin_twin());
        }
        if matches!(header.kind, Kind::Alias | Kind::NarrowedAlias) {
            return twin_of_alias(&header);
        }
        self.link_to_twin()
    }

    fn place_among_literals(&self) -> usize {
        self.ptr.addr().get() / align_of::<Header>() % REMEMBERED_LITERALS
    }

    #[cold]
    fn pin_twin(&self) -> NonNull<Header> {
        let twin = self.find_or_add(hash_units(self.text()));
        let ptr = twin.ptr;
        if twin.header().kind != Kind::Pinned {
            // A pin that is made while the thread ends is never let go.
            let _ = PINS.try_with(|_| ());
            // SAFETY: an interned string is on the heap.
            unsafe { (*ptr.as_ptr()).kind = Kind::Pinned };
            std::mem::forget(twin);
        }
        LITERALS
            .with(|literals| literals[self.place_among_literals()].set((self.ptr.as_ptr(), ptr.as_ptr())));
        ptr
    }

    /// Interns this counted string, or makes it hold its twin.
    #[inline(never)]
    fn link_to_twin(&self) -> NonNull<Header> {
        // Hashing turns a rope into a view.
        let hash = self.hash_code();
        let Header { kind, wide, .. } = self.header();
        if kind == Kind::View {
            // SAFETY: a view is a node on the heap, and nothing borrows its `second`.
            let twin = unsafe { &mut (*self.ptr.cast::<Node>().as_ptr()).second };
            return twin.get_or_insert_with(|| self.find_or_add(hash)).ptr;
        }
        let twin = self.find_or_add(hash);
        if twin.ptr_eq(self) {
            return self.ptr;
        }
        let theirs = twin.header();
        // SAFETY: the header is on the heap. The string's own units stay, for those who have borrowed them.
        unsafe {
            let header = self.ptr.as_ptr();
            (*header).kind = if wide == theirs.wide { Kind::Alias } else { Kind::NarrowedAlias };
            ((*header).units, (*header).wide) = (theirs.units, theirs.wide);
        }
        twin.into_raw().cast()
    }

    fn find_or_add(&self, hash: u32) -> Self {
        let (text, header) = (self.text(), self.header());
        TABLE.with_borrow_mut(|table| {
            let is_twin = |other: &NonNull<Header>| {
                let other = uncounted(*other);
                other.header().hash == hash && other.text() == text
            };
            if let Some(twin) = table.find(widen(hash), is_twin) {
                return uncounted(*twin).retain();
            }
            // An interned string owns its units, and they are as narrow as they can be.
            let is_fit =
                header.kind == Kind::Flat && header.references != 0 && header.wide == needs_wide_units(text);
            let string = if is_fit { self.clone() } else { Self::allocate_copy(text) };
            // SAFETY: the string is counted, so its header is on the heap.
            unsafe { ((*string.ptr.as_ptr()).kind, (*string.ptr.as_ptr()).hash) = (Kind::Interned, hash) };
            if table.capacity() == 0 {
                **table = HashTable::with_capacity(FIRST_CAPACITY);
            }
            table.insert_unique(widen(hash), string.ptr, |other| widen(uncounted(*other).header().hash));
            string
        })
    }
}
