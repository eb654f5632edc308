//! The `coil` command.

mod allocator;
mod arguments;

use std::io::{Write, stderr};

use arguments::Invocation;
use coiljs::Runtime;

/// Node's exit code for a bad flag.
const INVALID_ARGUMENT: i32 = 9;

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
    _ = writeln!(stderr(), "coil: {reason}");
    std::process::exit(INVALID_ARGUMENT)
}
