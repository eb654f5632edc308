//! Limits on time. They use real time, whatever the loop's clock says.

mod activity;
mod alarm;
mod watch;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use boa_engine::Context;

use crate::context::ContextExt;
use crate::halt::{Halt, halt};
pub use activity::{Activity, current_stores, set_stores};
pub(crate) use activity::{enter_exchange, exchange_in};
pub use alarm::Alarm;
pub use watch::{Watch, WatchSwitch};

/// The command's exit code when time runs out, as `timeout` has it.
pub const TIME_LIMIT_EXIT_CODE: i32 = 124;
/// The command's exit code when memory runs out.
pub const MEMORY_LIMIT_EXIT_CODE: i32 = 125;
/// What the command prints when time runs out.
pub const TIME_LIMIT_MESSAGE: &str = "coil: the time limit was reached (--max-run-time)\n";
/// What the command prints when memory runs out.
pub const MEMORY_LIMIT_MESSAGE: &str = "coil: the memory limit was reached (--max-memory)\n";

/// How long the command waits for a blocking native call before it exits from under it.
const GRACE: Duration = Duration::from_millis(40);

/// Halts a runtime when its time is up, unless it is dropped first.
pub struct Deadline {
    alarms: Vec<Alarm>,
    /// An errand that was already sent must not strike a later call.
    _is_current: Arc<()>,
}

impl Deadline {
    /// The limit of `--max-run-time`.
    pub(crate) fn for_run(limit: Duration, context: &Context) -> io::Result<Self> {
        let mut deadline = Self::start(limit, || Halt::TimeLimit, context)?;
        let (stdio, outputs) = (context.settings().stdio.clone(), crate::diagnostics::outputs(context));
        let exit = move || {
            outputs.inspect(|outputs| outputs.write(crate::diagnostics::Occasion::END));
            stdio.report(TIME_LIMIT_MESSAGE);
            std::process::exit(TIME_LIMIT_EXIT_CODE);
        };
        if context.process().is_real
            && let Some(time) = Instant::now().checked_add(limit.saturating_add(GRACE))
        {
            deadline.alarms.push(Alarm::at(time, exit)?);
        }
        Ok(deadline)
    }

    /// The limit of a call from the host that has the whole runtime to itself. Any other is an [`Activity`].
    pub fn for_call(limit: Duration, context: &Context) -> io::Result<Self> {
        Self::start(limit, || Halt::CallTimeLimit, context)
    }

    fn start(limit: Duration, reason: fn() -> Halt, context: &Context) -> io::Result<Self> {
        let (remote, is_current) = (context.core().remote.clone(), Arc::new(()));
        let still_current = Arc::downgrade(&is_current);
        let strike = move || {
            remote
                .run(move |context| still_current.upgrade().map_or(Ok(()), |_| Err(halt(reason(), context))));
        };
        let alarm = Instant::now().checked_add(limit).map(|time| Alarm::at(time, strike)).transpose()?;
        Ok(Self { alarms: alarm.into_iter().collect(), _is_current: is_current })
    }
}
