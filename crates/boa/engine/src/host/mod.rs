//! What a runtime needs from the engine beyond Boa's own API.
//!
//! Some of it is methods on the engine's types: interrupts, the promise hook and the async context on
//! [`Context`](crate::Context), and loading without jobs on [`Module`](crate::Module).

mod bytes;
pub(crate) mod compile;
mod coverage;
pub mod heap;
mod inspect;
mod instances;
mod interrupt;
pub(crate) mod memory;
pub(crate) mod native_stack;
mod observer;
mod promise_hook;
pub(crate) mod random;
pub mod reflect;
pub(crate) mod sandbox;
mod settings;
mod stack;
mod weak;

pub use bytes::{ByteView, uint8_array};
pub use compile::{Origin, ParseError, compile_function, compile_module, compile_script};
pub use coverage::{Counting, live_functions};
pub use inspect::{
    Kind, boxed_value, global_lexicals, is_class_constructor, is_enumerable, iterator_entries, kind,
    own_non_index_keys, proxy_parts, weak_entries,
};
pub use instances::objects_inheriting;
pub(crate) use interrupt::{BLOCKING_SLICE, Interrupts};
pub use interrupt::{InterruptHandle, OnTimeout};
pub use native_stack::with_room;
pub(crate) use observer::Observation;
pub use observer::{Interests, Observer};
pub(crate) use promise_hook::PromiseHooks;
pub use promise_hook::{PromiseEvent, PromiseHook};
pub use sandbox::create_sandbox_realm;
pub use stack::{
    CallSite, ThrowSite, add_awaiters, current_stack, error_stack, find_call, frame_source_line,
    function_location,
};
pub use weak::{ObjectMap, WeakValue};

pub use boa_string::{Allowance, Enforced, may_allocate};

/// What a debugger is built on. Most of it is methods of [`Context`](crate::Context).
pub mod debug {
    pub use crate::vm::debug::*;
}

pub use crate::module::Status as ModuleStatus;
pub use crate::vm::places::{MappedSource, Place, StackReader};
