//! `spawnSync`: feeding a child and collecting its output, with the loop standing still.

use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use coil_core::native::*;
use coil_core::simulation::pass_time;
use coil_sys::children::Spawned;
use coil_sys::descriptors::{self, Awaited};
use coil_sys::errno::Errno;
use coil_sys::sockets;

use super::describe;
use super::launch::Launch;

pub(super) struct Limits {
    timeout: Option<Duration>,
    max_output: f64,
    kill_signal: i32,
}

impl FromArg for Limits {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let limits = JsObject::from_arg(value, name, context)?;
        let timeout = property::<Option<u64>>(&limits, "timeout", context)?.filter(|&ms| ms > 0);
        Ok(Self {
            timeout: timeout.map(Duration::from_millis),
            max_output: property::<Option<f64>>(&limits, "maxBuffer", context)?
                .filter(|&max| max > 0.0)
                .unwrap_or(f64::INFINITY),
            kill_signal: property(&limits, "killSignal", context)?,
        })
    }
}

struct Pipe {
    socket: UnixStream,
    /// `None` once the child has been told that no more comes.
    unsent: Option<std::collections::VecDeque<u8>>,
    /// `None` for standard input, which is not read.
    received: Option<Vec<u8>>,
    is_reading: bool,
}

impl Pipe {
    /// `None` once there is nothing left to do.
    fn awaited(&self) -> Option<(BorrowedFd<'_>, Awaited)> {
        let (input, room) = (self.is_reading, self.unsent.is_some());
        (input || room).then(|| (self.socket.as_fd(), Awaited { input, room }))
    }

    fn send(&mut self) -> io::Result<()> {
        let Some(mut unsent) = self.unsent.take() else { return Ok(()) };
        if !unsent.is_empty() {
            match sockets::send(self.socket.as_fd(), &[io::IoSlice::new(unsent.make_contiguous())], None) {
                Ok(count) => drop(unsent.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
        }
        if unsent.is_empty() {
            _ = self.socket.shutdown(Shutdown::Write);
        } else {
            self.unsent = Some(unsent);
        }
        Ok(())
    }

    fn receive(&mut self, space: &mut [u8]) {
        let Some(received) = self.received.as_mut().filter(|_| self.is_reading) else { return };
        match sockets::receive(self.socket.as_fd(), space) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Ok(0) | Err(_) => self.is_reading = false,
            Ok(count) => received.extend_from_slice(&space[..count]),
        }
    }

    fn abandon(&mut self) {
        (self.unsent, self.is_reading) = (None, false);
        _ = self.socket.shutdown(Shutdown::Both);
    }
}

/// Returns `{ errno, pid, exit: [status, signal], output }`, or only `errno` if the child did not start.
pub(super) fn run_to_end(
    launch: Launch,
    inputs: Vec<Option<OwnedBytes>>,
    limits: Limits,
    context: &mut Context,
) -> JsResult<JsObject> {
    let (spawned, sockets) = launch.start(context);
    let mut child = match spawned {
        Ok(child) => child,
        Err(error) => return object([("errno", SysError::errno_of(&error).into())], context),
    };
    let mut pipes: Vec<_> = (sockets.into_iter().zip(inputs).enumerate())
        .map(|(number, (socket, input))| {
            let unsent = Some(input.unwrap_or_default().0.into());
            Some(Pipe {
                socket: socket?.into(),
                unsent,
                received: (number > 0).then(Vec::new),
                is_reading: number > 0,
            })
        })
        .collect();
    let (status, errno) = attend(&mut child, pipes.iter_mut().flatten().collect(), &limits);
    if errno == Errno::TIMEDOUT.negative() {
        pass_time(limits.timeout.unwrap_or_default(), context);
    }
    let output: Vec<_> =
        pipes.into_iter().map(|pipe| Nullable(pipe.and_then(|pipe| pipe.received).map(Buffer))).collect();
    let (exit, output) = (describe(status).into_js(context)?, output.into_js(context)?);
    object([("errno", errno.into()), ("pid", child.id().into()), ("exit", exit), ("output", output)], context)
}

/// Runs until the child has ended and its pipes are done. The second result is 0 or a negative errno.
fn attend(child: &mut Spawned, mut pipes: Vec<&mut Pipe>, limits: &Limits) -> (ExitStatus, i32) {
    let mut deadline = limits.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let mut space = vec![0; 64 * 1024];
    let (mut errno, mut is_killed) = (0, false);
    loop {
        let status = child.reap();
        for pipe in &mut pipes {
            if let Err(error) = pipe.send() {
                errno = SysError::errno_of(&error);
            }
            pipe.receive(&mut space);
        }
        let output: usize = pipes.iter().filter_map(|pipe| pipe.received.as_ref()).map(Vec::len).sum();
        let time_left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let is_flooded = output as f64 > limits.max_output;
        if !is_killed && (is_flooded || time_left == Some(Duration::ZERO)) {
            (errno, is_killed, deadline) =
                (if is_flooded { Errno::NOBUFS.negative() } else { Errno::TIMEDOUT.negative() }, true, None);
            if status.is_none() {
                _ = child.signal(limits.kill_signal);
            }
            pipes.iter_mut().for_each(|pipe| pipe.abandon());
            continue;
        }
        let mut awaited: Vec<_> = pipes.iter().filter_map(|pipe| pipe.awaited()).collect();
        match status {
            Some(status) if awaited.is_empty() => return (status, errno),
            Some(_) => {}
            None => awaited.push((Spawned::as_fd(child), Awaited { input: true, room: false })),
        }
        descriptors::await_any(&awaited, time_left);
    }
}
