//! An event loop with the phases of libuv 1.45, on `mio` and a thread pool. It knows no JavaScript.
//!
//! A [`Loop<C>`] hands a `&mut C` of its owner's choosing to every callback. It stays on one
//! thread; other threads reach it through a [`Sender`] or as jobs of the [`Pool`].
//!
//! ```
//! use coil_loop::{Loop, Options};
//!
//! let event_loop = Loop::<Vec<&str>>::new(Options::default())?;
//! event_loop.start_timer(20, |log| log.push("timer"));
//! event_loop.set_immediate(|log| log.push("immediate"));
//! event_loop.defer(|log| log.push("pending"));
//!
//! let mut log = Vec::new();
//! event_loop.run(&mut log)?;
//! assert!(log.starts_with(&["pending", "immediate"]) || log[0] == "timer");
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! It does not own sockets, files or buffers, and it runs no futures.

mod clock;
mod handle;
mod immediates;
mod jobs;
mod mailbox;
mod observer;
mod poll;
mod pool;
mod schedule;
mod simulation;
mod timers;
mod turn;
mod utilization;

pub use clock::{Clock, SystemClock};
pub use handle::{Handle, HandleState};
pub use immediates::ImmediateId;
pub use jobs::{Job, JobId, JobKind, JobPanicked};
pub use mailbox::{Receiver, Sender};
pub use mio::Interest;
pub use observer::{Observer, Phase};
pub use poll::{Event, Notifier, Poller, Ready, Watcher};
pub use pool::Pool;
pub use schedule::{PlainSchedule, Schedule};
pub use simulation::{Cause, Deviation, Fault, Listener, Plan, Seed, Simulation};
pub use timers::TimerId;
pub use turn::{Loop, Metrics, Options, Wait};
pub use utilization::Utilization;

/// Work that a phase runs once.
type Callback<C> = Box<dyn FnOnce(&mut C)>;
