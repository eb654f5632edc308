//! The standard streams: the process's own, or what a host put in their place.

use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;
use std::sync::{Arc, Mutex};

use coil_sys::descriptors;
use coil_sys::errno::Errno;

use crate::mutex::lock;

/// A runtime's standard streams.
#[derive(Clone, Default)]
pub struct Stdio {
    /// Standard input.
    pub input: Input,
    /// Standard output.
    pub output: Output,
    /// Standard error.
    pub error: Output,
}

/// Where standard input comes from.
#[derive(Clone, Default)]
pub enum Input {
    /// The real process's.
    #[default]
    Inherited,
    /// The host's reader.
    Captured(Arc<Mutex<dyn Read + Send>>),
}

/// Where standard output or error goes.
#[derive(Clone, Default)]
pub enum Output {
    /// The real process's.
    #[default]
    Inherited,
    /// The host's writer.
    Captured(Arc<Mutex<dyn Write + Send>>),
}

impl Stdio {
    /// The process's descriptor for stream 0, 1 or 2, unless the host has replaced that stream.
    pub fn inherited(&self, stream: i32) -> Option<BorrowedFd<'static>> {
        match (stream, &self.input, &self.output, &self.error) {
            (0, Input::Inherited, ..) => Some(descriptors::standard_input()),
            (1, _, Output::Inherited, _) => Some(descriptors::standard_output()),
            (2, .., Output::Inherited) => Some(descriptors::standard_error()),
            _ => None,
        }
    }

    /// Writes all of `bytes` to stream 1 or 2 before it returns. Nothing waits in a buffer, so
    /// no exit or crash can cut the output short, and a slow reader slows the script down.
    pub fn write(&self, stream: i32, bytes: &[u8]) -> io::Result<()> {
        match (stream, &self.output, &self.error) {
            (1, Output::Captured(writer), _) | (2, _, Output::Captured(writer)) => {
                lock(writer).write_all(bytes)
            }
            _ => write_whole(self.inherited(stream).ok_or(Errno::BADF)?, bytes),
        }
    }

    /// For Coil's own messages, which have nowhere else to go if this fails.
    pub fn report(&self, text: &str) {
        _ = self.write(2, text.as_bytes());
    }

    /// Reads standard input to its end.
    pub fn read_all(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match &self.input {
            Input::Inherited => io::stdin().read_to_end(&mut bytes)?,
            Input::Captured(reader) => lock(reader).read_to_end(&mut bytes)?,
        };
        Ok(bytes)
    }
}

fn write_whole(descriptor: BorrowedFd<'_>, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match descriptors::write(descriptor, bytes) {
            Ok(written) => bytes = &bytes[written..],
            // Another process that shares the pipe may have made it non-blocking.
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                descriptors::await_writable(descriptor)
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
