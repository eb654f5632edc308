//! The structured clone algorithm, in V8's wire format.
//!
//! One [`Writer`] and one [`Reader`] serve `structuredClone`, messages between threads and `v8.serialize`.
//! They differ only in their [`WriteHost`] and [`ReadHost`], which deal with what the format leaves open.

mod format;
mod message;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

use std::cell::Cell;

use boa_engine::{JsNativeError, JsResult};

pub use message::{Marks, Message, Parcel, Portable};
pub use reader::{ReadHost, Reader};
pub use writer::{WriteHost, Writer};

/// Objects nested deeper than this are refused, as V8 refuses them when its stack runs out.
const MOST_NESTING: u32 = 10_000;

#[derive(Default)]
struct Nesting(Cell<u32>);

impl Nesting {
    fn enter<T>(&self, inner: impl FnOnce() -> JsResult<T>) -> JsResult<T> {
        let depth = self.0.get();
        if depth == MOST_NESTING {
            return Err(JsNativeError::range().with_message("Maximum call stack size exceeded").into());
        }
        self.0.set(depth + 1);
        let outcome = boa_engine::host::with_room(inner);
        self.0.set(depth);
        outcome
    }
}
