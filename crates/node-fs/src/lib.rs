//! `node:fs`. Most of these functions are the public ones, with no JavaScript in front of them.

mod arguments;
mod attributes;
mod directory;
mod file;
mod links;
mod stats;
mod transfer;
mod tree;
mod watch;
mod whole_file;

use std::fs::File;
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, FromRawFd};

use coil_core::native::{Descriptor, Exports, JsResult};

/// The exports of `native:fs`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    arguments::define(exports);
    attributes::define(exports);
    directory::define(exports);
    file::define(exports);
    links::define(exports);
    stats::define(exports);
    transfer::define(exports);
    tree::define(exports);
    watch::define(exports);
    whole_file::define(exports);
    Ok(())
}

/// Lends a descriptor out as a `File`, which the standard library's calls want.
fn with_file<T>(descriptor: &Descriptor, act: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
    // SAFETY: `descriptor` keeps it open during the call, and `ManuallyDrop` never closes it.
    act(&ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor.fd()?.as_raw_fd()) }))
}
