//! Limits on time. They use real time, whatever the loop's clock says.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use boa_engine::Context;

use crate::context::ContextExt;
use crate::halt::{Halt, halt};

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
    /// Dropping this ends the thread.
    _cancel: mpsc::Sender<()>,
    /// An errand that was already sent must not strike a later call.
    _is_current: Arc<()>,
}

impl Deadline {
    /// The limit of `--max-run-time`.
    pub(crate) fn for_run(limit: Duration, context: &Context) -> io::Result<Self> {
        let (settings, outputs) = (context.settings(), crate::diagnostics::outputs(context));
        let (stdio, ends_process) = (settings.stdio.clone(), settings.process.is_real);
        Self::start(
            limit,
            || Halt::TimeLimit,
            context,
            move || {
                if ends_process {
                    outputs.inspect(|outputs| outputs.write());
                    stdio.report(TIME_LIMIT_MESSAGE);
                    std::process::exit(TIME_LIMIT_EXIT_CODE);
                }
            },
        )
    }

    /// The limit of one call from the host.
    pub fn for_call(limit: Duration, context: &Context) -> io::Result<Self> {
        Self::start(limit, || Halt::CallTimeLimit, context, || {})
    }

    fn start(
        limit: Duration,
        reason: fn() -> Halt,
        context: &Context,
        if_ignored: impl FnOnce() + Send + 'static,
    ) -> io::Result<Self> {
        let (remote, start) = (context.core().remote.clone(), Instant::now());
        let ((cancel, cancelled), is_current) = (mpsc::channel(), Arc::new(()));
        let still_current = Arc::downgrade(&is_current);
        std::thread::Builder::new().name("coil-deadline".into()).spawn(move || {
            let outlasts = |time| cancelled.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if outlasts(limit.saturating_sub(start.elapsed())) {
                remote.run(move |context| {
                    still_current.upgrade().map_or(Ok(()), |_| Err(halt(reason(), context)))
                });
                if outlasts(GRACE) {
                    if_ignored();
                }
            }
        })?;
        Ok(Self { _cancel: cancel, _is_current: is_current })
    }
}
