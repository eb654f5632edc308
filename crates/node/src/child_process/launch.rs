//! What to start, and with which descriptors.

use std::ffi::CString;
use std::io;
use std::os::fd::{OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use coil_core::diagnostics::Child;
use coil_core::native::*;
use coil_core::permission::{self, Access};
use coil_core::simulation;
use coil_sys::children::{Spawned, spawn};

/// What the child finds at one descriptor: `'ignore'`, `'pipe'`, or one of ours by its number.
#[derive(Clone, Copy)]
enum Slot {
    Nothing,
    Pipe,
    Shared(RawFd),
}

impl FromArg for Slot {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        Ok(match value.as_string() {
            Some(kind) if kind == "pipe" => Self::Pipe,
            Some(_) => Self::Nothing,
            None => Self::Shared(i32::from_arg(value, name, context)?),
        })
    }
}

impl Slot {
    /// The child's descriptor, and ours if it is a pipe.
    fn open(self, context: &Context) -> io::Result<(Option<OwnedFd>, Option<OwnedFd>)> {
        let shared = |number| match context.settings().stdio.inherited(number) {
            Some(standard) => standard.try_clone_to_owned(),
            None => context.process().descriptors.get(number).fd()?.try_clone_to_owned(),
        };
        match self {
            Self::Nothing => Ok((None, None)),
            // A standard stream that the host has replaced has no descriptor, so the script relays it.
            Self::Shared(stream @ 0..=2) if context.settings().stdio.inherited(stream).is_none() => {
                Self::Pipe.open(context)
            }
            Self::Shared(number) => Ok((Some(shared(number)?), None)),
            Self::Pipe => UnixStream::pair().map(|(theirs, ours)| (Some(theirs.into()), Some(ours.into()))),
        }
    }
}

pub(super) struct Launch {
    command: Command,
    /// Each is `NAME=value`.
    variables: Vec<CString>,
    slots: Vec<Slot>,
    is_detached: bool,
}

impl FromArg for Launch {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let options = JsObject::from_arg(value, name, context)?;
        let file = property::<String>(&options, "file", context)?;
        permission::require_for(Access::ChildProcess, file.as_ref(), context)?;
        let mut command = Command::new(file);
        if let Some((name, args)) = property::<Vec<String>>(&options, "args", context)?.split_first() {
            command.arg0(name).args(args);
        }
        let pairs: Option<Vec<String>> = property(&options, "envPairs", context)?;
        let inherited = || {
            context.process().env.entries().iter().map(|(name, value)| format!("{name}={value}")).collect()
        };
        let pairs =
            pairs.unwrap_or_else(inherited).into_iter().chain(simulation::variable_for_child(context));
        let variables = pairs.filter_map(|pair| CString::new(pair).ok()).collect();
        match property::<Option<PathArg>>(&options, "cwd", context)?.filter(|cwd| !cwd.as_os_str().is_empty())
        {
            Some(cwd) => _ = command.current_dir(cwd),
            None if !context.process().is_real => _ = command.current_dir(context.process().cwd()),
            None => {}
        }
        if let Some(user) = property::<Option<i32>>(&options, "uid", context)? {
            command.uid(user.cast_unsigned());
        }
        if let Some(group) = property::<Option<i32>>(&options, "gid", context)? {
            command.gid(group.cast_unsigned());
        }
        let is_detached = property::<JsValue>(&options, "detached", context)?.to_boolean();
        Ok(Self { command, variables, slots: property(&options, "stdio", context)?, is_detached })
    }
}

impl Launch {
    /// The child, and by position our end of each of its pipes.
    pub(super) fn start(mut self, context: &Context) -> (io::Result<Spawned>, Vec<Option<OwnedFd>>) {
        let (theirs, ours) = match self.slots.iter().map(|slot| slot.open(context)).collect() {
            Ok(ends) => ends,
            Err(error) => return (Err(error), Vec::new()),
        };
        let watched = Child::prepare(self.command.get_program(), &mut self.variables, context);
        let spawned =
            spawn(self.command, self.variables, theirs, self.is_detached, context.process().umask());
        if let (Some(watched), Ok(spawned)) = (watched, &spawned) {
            watched.started(spawned.id());
        }
        (spawned, ours)
    }
}
