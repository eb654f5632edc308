//! Run Node.js code and npm packages inside a Rust program, without V8.
//!
//! ```
//! let mut runtime = coiljs::Runtime::new()?;
//! let name: String = runtime.eval("require('node:path').basename('/tmp/hello.txt')")?;
//! assert_eq!(name, "hello.txt");
//! # Ok::<(), coiljs::Error>(())
//! ```
//!
//! # A tour
//! - [`Builder`] sets a runtime's environment, streams, modules, [`Files`], permissions and limits.
//! - A [`Runtime`] stays on one thread. It evaluates text, imports modules, calls functions and drives the loop.
//! - A [`Handle`] reaches one from other threads and from async code, with any number of [`Call`]s and
//!   [`CallStream`]s in flight. An [`AbortSignal`] tells a script that its caller has gone.
//! - Values cross through serde. [`Bytes`] are copied, a [`Buffer`] moves, a [`Value`] keeps an object for
//!   later, and a [`Function`] keeps a callback for any thread.
//! - [`Module`] gives scripts your functions, plain, blocking or asynchronous, and a [`Class`] your types.
//!   Through a [`Scope`] they call back, and reach their runtime's state.
//! - [`Error`] tells a throw from an exit and from each limit.
//!
//! ## In a service
//! ```
//! use coiljs::{Error, Module, Runtime};
//! use std::time::Duration;
//!
//! let plugin = "
//!     import { priceOf } from 'shop';
//!     export async function total(items) {
//!         const prices = await Promise.all(items.map((item) => priceOf(item)));
//!         return prices.reduce((sum, price) => sum + price);
//!     }
//!     export async function* receipt(items) {
//!         for (const item of items) yield `${item}: ${await priceOf(item)}`;
//!     }
//!     export function spin() { for (;;); }
//! ";
//! let shop = Module::new().future("priceOf", |(item,): (String,)| async move { Ok(item.len()) });
//! let handle = Runtime::builder().module("shop", shop).source("plugin", plugin).spawn()?;
//!
//! # tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
//! // Calls overlap, and one that runs out of time fails alone.
//! let total = handle.call::<u32>("plugin", "total", (["tea", "scone"],));
//! let endless = handle.call::<()>("plugin", "spin", ()).time_limit(Duration::from_millis(20));
//! assert!(matches!(endless.await, Err(Error::TimeLimit)));
//! assert_eq!(total.await?, 8);
//!
//! let mut lines = handle.stream::<String>("plugin", "receipt", (["tea"],));
//! while let Some(line) = lines.next().await {
//!     assert_eq!(line?, "tea: 3");
//! }
//! # Ok::<(), Error>(()) })?;
//! # Ok::<(), Error>(())
//! ```
//!
//! ## On your own thread
//! ```
//! use coiljs::{Error, Runtime};
//! use std::time::Duration;
//!
//! let plugin = "
//!     import { setTimeout as sleep } from 'node:timers/promises';
//!     export async function total(prices) {
//!         await sleep(1);
//!         return prices.reduce((sum, price) => sum + price);
//!     }
//!     export function spin() { for (;;); }
//! ";
//! let mut runtime = Runtime::builder().source("plugin", plugin).build()?;
//! let plugin = runtime.import("plugin")?;
//!
//! // A promise is awaited, with the loop running meanwhile.
//! let total: f64 = runtime.call_method(&plugin, "total", ([1.5, 2.0],))?;
//! assert_eq!(total, 3.5);
//!
//! let thrown = runtime.call_method::<f64>(&plugin, "total", ()).unwrap_err();
//! assert_eq!(thrown.exception().map(|it| &*it.name), Some("TypeError"));
//!
//! runtime.set_call_time_limit(Some(Duration::from_millis(20)));
//! assert!(matches!(runtime.call_method::<()>(&plugin, "spin", ()), Err(Error::TimeLimit)));
//! # Ok::<(), Error>(())
//! ```

#![warn(missing_debug_implementations)]

mod builder;
mod calls;
mod convert;
mod driving;
mod error;
mod files;
mod host;
mod objects;
mod program;
mod promises;
mod runtime;
#[cfg(test)]
mod tests;
mod value;

pub use builder::Builder;
pub use calls::{AbortSignal, Call, CallStream, Function, Handle, Pending};
pub use coil_core::NODE_VERSION;
pub use coil_core::options::Flag;
pub use coil_diagnostics::Metrics;
pub use error::{Error, Exception};
pub use files::Files;
pub use host::{Class, HostError, Instance, Module, Scope};
pub use runtime::Runtime;
pub use value::{Buffer, Bytes, Value};
