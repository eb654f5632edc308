//! [`Trace`] for the types of the standard library and of a few collection crates.
//!
//! `Rc` has none: each of its owners would report the same handles.

use std::{
    any::TypeId,
    borrow::Cow,
    cell::{Cell, OnceCell, RefCell},
    collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque},
    marker::PhantomData,
    num::NonZero,
    path::{Path, PathBuf},
    rc::Rc,
    sync::atomic,
    time::{Duration, Instant, SystemTime},
};

use crate::{Finalize, Trace, Tracer, custom_trace, empty_trace, report_bytes};

macro_rules! without_handles {
    (@one [$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> Finalize for $type {}

        // SAFETY: it reports nothing.
        unsafe impl<$($generics)*> Trace for $type {
            empty_trace!();
        }
    };
    ($generics:tt $($type:ty),+) => {$( without_handles!(@one $generics $type); )+};
}

macro_rules! integers {
    ($($type:ty),+) => {$( without_handles!([] $type, NonZero<$type>); )+};
}

integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
without_handles!([](), bool, char, f32, f64, str, String, Rc<str>, Path, PathBuf, TypeId);
without_handles!([] Duration, Instant, SystemTime);
without_handles!([] std::fs::File, std::fs::FileType, std::net::TcpStream, std::net::UdpSocket);
without_handles!([] atomic::AtomicU8, atomic::AtomicU16, atomic::AtomicU32, atomic::AtomicU64, atomic::AtomicUsize);
without_handles!([] atomic::AtomicI8, atomic::AtomicI16, atomic::AtomicI32, atomic::AtomicI64, atomic::AtomicIsize);
without_handles!([] atomic::AtomicBool);
without_handles!([T: ?Sized] &'static T, PhantomData<T>);
without_handles!([R] fn() -> R);

/// `$parts` iterates over what the type owns, and `$bytes` is the size of its own allocation.
macro_rules! container {
    ([$($generics:tt)*] $type:ty, |$this:ident| $parts:expr $(, $bytes:expr)?) => {
        impl<$($generics)*> Finalize for $type {}

        // SAFETY: it owns its parts, and yields each once, in an order that only a change to it alters.
        unsafe impl<$($generics)*> Trace for $type {
            #[inline]
            unsafe fn trace(&self, tracer: &mut Tracer) {
                let $this = self;
                $(report_bytes(|| $bytes);)?
                // SAFETY: this is the `trace` of their owner.
                $parts.for_each(|part| unsafe { Trace::trace(part, tracer) });
            }

            unsafe fn trace_non_roots(&self) {
                let $this = self;
                $(report_bytes(|| $bytes);)?
                // SAFETY: this is the same method of their owner.
                $parts.for_each(|part| unsafe { Trace::trace_non_roots(part) });
            }

            #[inline]
            fn run_finalizer(&self) {
                let $this = self;
                $parts.for_each(|part| Trace::run_finalizer(part));
            }
        }
    };
}

container!([T: Trace, const N: usize] [T; N], |this| this.iter());
container!([T: Trace] Option<T>, |this| this.iter());
container!([T: Trace] OnceCell<T>, |this| this.get().into_iter());
container!([T: Trace + ?Sized] Box<T>, |this| std::iter::once(&**this), size_of_val::<T>(this));
container!([T: Trace] VecDeque<T>, |this| this.iter(), this.capacity() * size_of::<T>());
container!([T: Trace] BinaryHeap<T>, |this| this.iter(), this.capacity() * size_of::<T>());
container!([T: Trace] LinkedList<T>, |this| this.iter(), this.len() * size_of::<T>());
container!([T: Trace] BTreeSet<T>, |this| this.iter(), this.len() * size_of::<T>());
container!([T: Trace, S] HashSet<T, S>, |this| this.iter(), this.capacity() * size_of::<T>());
#[cfg(feature = "arrayvec")]
container!([T: Trace, const N: usize] arrayvec::ArrayVec<T, N>, |this| this.iter());

macro_rules! slice {
    ($type:ty $(, $capacity:ident)?) => {
        impl<T> Finalize for $type {}

        // SAFETY: it owns its items.
        unsafe impl<T: Trace> Trace for $type {
            #[inline]
            unsafe fn trace(&self, tracer: &mut Tracer) {
                $(report_bytes(|| self.$capacity() * size_of::<T>());)?
                // SAFETY: this is the `trace` of their owner.
                unsafe { tracer.trace_slice(self) };
            }

            unsafe fn trace_non_roots(&self) {
                $(report_bytes(|| self.$capacity() * size_of::<T>());)?
                // SAFETY: this is the same method of their owner.
                self.iter().for_each(|item| unsafe { item.trace_non_roots() });
            }

            #[inline]
            fn run_finalizer(&self) {
                self.iter().for_each(T::run_finalizer);
            }
        }
    };
}

slice!([T]);
slice!(Vec<T>, capacity);
#[cfg(feature = "thin-vec")]
slice!(thin_vec::ThinVec<T>, capacity);

macro_rules! map {
    ($type:ty, $entries:ident $(, $hasher:ident)?) => {
        impl<K, V $(, $hasher)?> Finalize for $type {}

        // SAFETY: it owns its keys and values, and yields each once, in an order that only a change to it alters.
        unsafe impl<K: Trace, V: Trace $(, $hasher)?> Trace for $type {
            custom_trace!(this, mark, {
                report_bytes(|| this.$entries() * size_of::<(K, V)>());
                for (key, value) in this {
                    mark(key);
                    mark(value);
                }
            });
        }
    };
}

map!(BTreeMap<K, V>, len);
map!(HashMap<K, V, S>, capacity, S);
map!(hashbrown::HashMap<K, V, S>, capacity, S);

/// Tuples and function pointers, of this many parts and of each smaller number.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first, $($rest),*> Finalize for ($first, $($rest),*) {}

        // SAFETY: it owns its fields.
        #[allow(non_snake_case, reason = "a field is named after its type")]
        unsafe impl<$first: Trace, $($rest: Trace),*> Trace for ($first, $($rest),*) {
            custom_trace!(this, mark, {
                let ($first, $($rest),*) = this;
                mark($first);
                $(mark($rest);)*
            });
        }

        without_handles!([R, $first, $($rest),*] fn($first, $($rest),*) -> R);
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

impl<T, E> Finalize for Result<T, E> {}

// SAFETY: it owns whichever it holds.
unsafe impl<T: Trace, E: Trace> Trace for Result<T, E> {
    custom_trace!(this, mark, {
        match this {
            Ok(value) => mark(value),
            Err(error) => mark(error),
        }
    });
}

impl<T: ToOwned + ?Sized> Finalize for Cow<'static, T> {}

// SAFETY: only the owned form is reported.
unsafe impl<T: ToOwned<Owned: Trace> + ?Sized> Trace for Cow<'static, T> {
    custom_trace!(this, mark, {
        if let Cow::Owned(value) = this {
            mark(value);
        }
    });
}

impl<T> Finalize for Cell<T> {}

// SAFETY: it owns its value.
unsafe impl<T: Trace + Default> Trace for Cell<T> {
    #[inline]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: tracing changes no cell.
        unsafe { (*self.as_ptr()).trace(tracer) };
    }

    unsafe fn trace_non_roots(&self) {
        // SAFETY: as above.
        unsafe { (*self.as_ptr()).trace_non_roots() };
    }

    #[inline]
    fn run_finalizer(&self) {
        // A finalizer may set the cell, so it must not be given a reference into it.
        let value = self.take();
        value.run_finalizer();
        self.set(value);
    }
}

impl<T: ?Sized> Finalize for RefCell<T> {}

// SAFETY: no borrow begins or ends while the collector counts and marks. So a cell that is being written is
// skipped by both passes, and the handles in it count as roots.
unsafe impl<T: Trace + ?Sized> Trace for RefCell<T> {
    #[inline]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: tracing borrows no cell for writing.
        unsafe { self.try_borrow_unguarded().into_iter().for_each(|value| value.trace(tracer)) };
    }

    unsafe fn trace_non_roots(&self) {
        // SAFETY: as above.
        unsafe { self.try_borrow_unguarded().into_iter().for_each(|value| value.trace_non_roots()) };
    }

    #[inline]
    fn run_finalizer(&self) {
        if let Ok(value) = self.try_borrow() {
            value.run_finalizer();
        }
    }
}
