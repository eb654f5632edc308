//! The `coil` command.

mod allocator;
mod arguments;

use std::io::{Write, stderr};

use arguments::Invocation;
use coiljs::Runtime;

/// Node's exit code for a bad flag.
const INVALID_ARGUMENT: i32 = 9;
/// Node throws for a grant without `--permission`, and so exits as for an uncaught error.
const MISSING_PERMISSION: i32 = 1;

#[global_allocator]
static ALLOCATOR: allocator::Explaining<mimalloc::MiMalloc> = allocator::Explaining(mimalloc::MiMalloc);

fn main() {
    let Invocation { flags, args } = Invocation::from_env();
    match Runtime::builder().own_process().allow_addons().flags(flags).args(args).build() {
        // Exiting here skips freeing the heap, which the system does faster.
        Ok(mut runtime) => std::process::exit(runtime.run_main()),
        Err(error) => refuse(&error),
    }
}

fn refuse(reason: &dyn std::fmt::Display) -> ! {
    let (command, reason) = (std::env::args_os().next().unwrap_or("coil".into()), reason.to_string());
    _ = writeln!(stderr(), "{}: {reason}", command.display());
    let lacks_permission = reason.starts_with("--permission is required");
    std::process::exit(if lacks_permission { MISSING_PERMISSION } else { INVALID_ARGUMENT })
}
