//! Who called a builtin module.

use boa_engine::host::{self, CallSite};
use coil_core::library::PATH_PREFIX;
use coil_core::native::Context;

/// No call into a builtin module is this many of its own frames deep.
const SEARCHED_FRAMES: usize = 24;

fn is_builtin(site: &CallSite) -> bool {
    site.path.as_ref().is_some_and(|path| path.starts_with(PATH_PREFIX))
}

/// The innermost call that a script made, and its depth.
fn script_call(context: &Context) -> Option<(usize, CallSite)> {
    let calls = host::current_stack(context, SEARCHED_FRAMES);
    calls.into_iter().enumerate().find(|(_, site)| !site.is_native && !is_builtin(site))
}

/// The line of source that holds the call, and the call's offset in it.
pub(super) fn line(context: &mut Context) -> Option<(String, u32)> {
    let (depth, site) = script_call(context)?;
    Some((host::frame_source_line(context, depth)?, site.column.saturating_sub(1)))
}

pub(super) fn is_in_package(context: &mut Context) -> bool {
    let path = script_call(context).and_then(|(_, site)| site.path);
    path.is_some_and(|path| path.to_string_lossy().split(['/', '\\']).any(|name| name == "node_modules"))
}

/// The line and the column of the most recent throw, unless that was in a builtin module.
pub(super) fn last_throw_position(context: &mut Context) -> Option<(u32, u32)> {
    let site = coil_core::door::uncaught::last_throw(context)?;
    (!is_builtin(&site)).then_some((site.line, site.column))
}
