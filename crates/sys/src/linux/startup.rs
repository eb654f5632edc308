//! Putting the process in the state that Node programs expect, whatever started it.

use std::sync::Once;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{disposition, terminal};

/// Raises the limit on descriptors, and takes charge of signals and terminal modes. It is only for a
/// runtime that speaks for the real process.
pub fn prepare() {
    static PREPARED: Once = Once::new();
    PREPARED.call_once(|| {
        raise_descriptor_limit();
        terminal::restore_at_exit();
        disposition::take_over();
    });
}

/// The usual soft limit of 1,024 is there for `select`, and is too low for a server.
fn raise_descriptor_limit() {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}
