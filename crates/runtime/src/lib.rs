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
//! - [`Runtime`] evaluates text, imports modules, calls functions and drives the loop.
//! - [`Builder`] sets its environment, streams, modules, permissions and limits.
//! - Values cross through serde. [`Bytes`] cross as bytes, and a [`Value`] keeps an object for later.
//! - [`Module`] gives scripts your functions: plain, blocking or asynchronous.
//! - [`Handle`] reaches a runtime from other threads and from async code.
//! - [`Error`] tells a throw from an exit and from each limit.
//!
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

mod builder;
mod convert;
mod error;
mod handle;
mod module;
mod program;
mod runtime;
#[cfg(test)]
mod tests;
mod value;

pub use builder::Builder;
pub use coil_core::NODE_VERSION;
pub use coil_core::options::Flag;
pub use coil_diagnostics::Metrics;
pub use error::{Error, Exception};
pub use handle::{Handle, Pending};
pub use module::{HostError, Module};
pub use runtime::Runtime;
pub use value::{Bytes, Value};
