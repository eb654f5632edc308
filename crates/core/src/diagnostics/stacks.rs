//! Reads the running script's stack.

use boa_engine::Context;
use boa_engine::host::{CallSite, current_stack};
use coil_diagnostics::Frame;

use crate::context::ContextExt;

/// A deeper stack loses its outermost calls.
const MAX_FRAMES: usize = 128;

pub(super) fn frame(site: &CallSite) -> Frame {
    let file = site.path.as_ref().filter(|_| !site.is_native).map(|path| path.to_string_lossy().into_owned());
    Frame {
        function: site.function_name.to_std_string_lossy(),
        file: file.unwrap_or_default(),
        line: site.line,
        column: site.column,
    }
}

/// Calls in progress that the engine does not know of, innermost first.
struct ForeignFrames(Vec<Frame>);

/// Polls for an interrupt from code that is not JavaScript. A sample has its `frames` above the script's.
pub fn poll_from(frames: impl FnOnce() -> Vec<Frame>, context: &mut Context) -> boa_engine::JsResult<()> {
    if context.core().probe.get().is_some() {
        context.insert_data(ForeignFrames(frames()));
    }
    let polled = context.poll_interrupt();
    context.remove_data::<ForeignFrames>();
    polled
}

/// What [`poll_from`] was given, while it polls.
pub(super) fn foreign(context: &Context) -> impl Iterator<Item = Frame> {
    context.get_data::<ForeignFrames>().into_iter().flat_map(|frames| frames.0.iter().cloned())
}

/// Innermost first.
pub(super) fn current(context: &Context) -> Vec<Frame> {
    foreign(context).chain(current_stack(context, MAX_FRAMES).iter().map(frame)).collect()
}

/// Prints a warning and the script's stack to standard error.
pub fn warn_with_stack(warning: &str, context: &Context) {
    let thread = match context.settings().thread_id {
        0 => String::new(),
        id => format!(", thread:{id}"),
    };
    print_with_stack(&format!("(node:{}{thread}) WARNING: {warning}", std::process::id()), context);
}

/// Prints a line and the script's stack to standard error.
pub fn print_with_stack(line: &str, context: &Context) {
    let limit = context.options().process.stack_trace_limit.map_or(MAX_FRAMES, |limit| limit as usize);
    let stack: String =
        current(context).iter().take(limit).map(|frame| format!("    at {frame}\n")).collect();
    context.settings().stdio.report(&format!("{line}\n{stack}"));
}

/// `--trace-sync-io`: blocking calls are fine while a program starts, and suspect afterwards.
pub(crate) fn warn_of_sync_io(context: &Context) {
    if context.event_loop().metrics().started_at.is_some() && context.options().diagnostics.trace_sync_io {
        warn_with_stack("Detected use of sync API", context);
    }
}
