//! Reading and writing at a descriptor. `fs/transfer.js` has sorted out the arguments.

use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;

use coil_core::mutex::lock;
use coil_core::native::{View, *};
use coil_core::process::{Input, Stdio};
use coil_core::resource::Kind;
use coil_core::simulation::{is_disk_full, move_bytes};
use coil_sys::errno::Errno;

use super::with_file;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.operation(Kind::File, "fs.read", 5, |args, context| Transfer::new(args, context).map(ReadInto));
    exports.operation(Kind::File, "fs.write", 5, |args, context| {
        let mut transfer = Transfer::new(args, context)?;
        if is_disk_full("fs.write", args.get_or_undefined(0), context) {
            transfer.channel = Channel::FullDisk;
        }
        Ok(WriteFrom(transfer))
    });
}

/// What a script's descriptor stands for.
pub(super) enum Channel {
    File(Descriptor),
    /// Stream 0, 1 or 2 of an embedded runtime, which has no such descriptors of its own.
    Standard(Stdio, i32),
    /// Stands in for a file during a write that a seed makes fail.
    FullDisk,
}

impl FromArg for Channel {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let descriptor = Descriptor::from_arg(value, name, context)?;
        let stdio = &context.settings().stdio;
        Ok(match value.as_i32() {
            Some(stream @ 0..=2) if !context.process().is_real || stdio.inherited(stream).is_none() => {
                Self::Standard(stdio.clone(), stream)
            }
            _ => Self::File(descriptor),
        })
    }
}

impl Channel {
    fn read_at(&self, bytes: &mut [u8], position: Option<u64>) -> io::Result<usize> {
        loop {
            let result = match (self, position) {
                (Self::File(file), Some(position)) => with_file(file, |file| file.read_at(bytes, position)),
                (Self::File(file), None) => with_file(file, |mut file| file.read(bytes)),
                (Self::Standard(Stdio { input: Input::Captured(reader), .. }, 0), _) => {
                    lock(reader).read(bytes)
                }
                (Self::Standard(_, 0), _) => io::stdin().read(bytes),
                (Self::Standard(..) | Self::FullDisk, _) => Err(Errno::BADF.into()),
            };
            if !result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {
                return result;
            }
        }
    }

    /// Goes on after a short write. A failure counts only if nothing was written before it.
    fn write_at(&self, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
        let mut written = 0;
        loop {
            let rest = &bytes[written..];
            let result = match (self, position) {
                (Self::File(file), Some(start)) => {
                    with_file(file, |file| file.write_at(rest, start + written as u64))
                }
                (Self::File(file), None) => with_file(file, |mut file| file.write(rest)),
                (Self::Standard(stdio, stream), _) => stdio.write(*stream, rest).map(|()| rest.len()),
                (Self::FullDisk, _) => Err(Errno::NOSPC.into()),
            };
            match result {
                Ok(count) if count == 0 || count == rest.len() => return Ok(written + count),
                Ok(count) => written += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return if written > 0 { Ok(written) } else { Err(error) },
            }
        }
    }
}

impl Read for Channel {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.read_at(bytes, None)
    }
}

impl Write for Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_at(bytes, None)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `(fd, view, position, offset, length)` or `(fd, views, position)`.
struct Transfer {
    channel: Channel,
    parts: Vec<View>,
    /// `None` is the file's own position.
    position: Option<u64>,
}

impl Transfer {
    fn new(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let [descriptor, data, position, offset, length] =
            [0, 1, 2, 3, 4].map(|index| args.get_or_undefined(index));
        let channel = Channel::from_arg(descriptor, "fd", context)?;
        let parts = match View::of_view(data) {
            Some(view) => {
                let offset = usize::from_arg(offset, "offset", context)?;
                vec![view.part(offset, offset + usize::from_arg(length, "length", context)?)]
            }
            None => Vec::from_arg(data, "buffers", context)?,
        };
        let position = match position.as_bigint() {
            Some(position) => i64::try_from(position.to_i128()).ok(),
            None => position
                .as_number()
                .filter(|position| position.fract() == 0.0)
                .map(|position| position as i64),
        };
        Ok(Self { channel, parts, position: position.and_then(|position| position.try_into().ok()) })
    }

    fn gather(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.parts.iter().map(View::len).sum());
        self.parts.iter().for_each(|part| part.read(|part| bytes.extend_from_slice(part)));
        bytes
    }
}

fn read_up_to(length: usize, channel: &Channel, position: Option<u64>) -> SysResult<Vec<u8>> {
    let mut bytes = vec![0; length];
    let count = channel.read_at(&mut bytes, position).syscall("read")?;
    bytes.truncate(count);
    Ok(bytes)
}

fn scatter(bytes: &[u8], parts: &[View]) -> usize {
    parts.iter().fold(0, |stored, part| stored + part.store(&bytes[stored..]))
}

struct ReadInto(Transfer);

impl Operation for ReadInto {
    fn run(self, context: &mut Context) -> JsResult<JsValue> {
        let Transfer { channel, parts, position } = self.0;
        match &parts[..] {
            [only] => only.write(|bytes| channel.read_at(bytes, position)).syscall("read"),
            _ => read_up_to(parts.iter().map(View::len).sum(), &channel, position)
                .map(|bytes| scatter(&bytes, &parts)),
        }
        .into_js(context)
    }

    /// The pool reads into memory of its own, since a script may detach or resize the buffer meanwhile.
    fn start(self, completion: Completion, context: &mut Context) {
        let Transfer { channel, parts, position } = self.0;
        let length = parts.iter().map(View::len).sum();
        let work = move || read_up_to(length, &channel, position);
        let finish = move |read: SysResult<Vec<u8>>, context: &mut Context| {
            move_bytes(read.as_ref().map_or(0, Vec::len), context);
            read.map(|bytes| scatter(&bytes, &parts)).into_js(context)
        };
        submit(coil_loop::JobKind::Ordinary, work, finish, completion, context);
    }
}

struct WriteFrom(Transfer);

impl Operation for WriteFrom {
    fn run(self, context: &mut Context) -> JsResult<JsValue> {
        let write = |bytes: &[u8]| self.0.channel.write_at(bytes, self.0.position).syscall("write");
        if let [only] = &self.0.parts[..] { only.read(write) } else { write(&self.0.gather()) }
            .into_js(context)
    }

    fn start(self, completion: Completion, context: &mut Context) {
        let (bytes, Transfer { channel, position, .. }) = (self.0.gather(), self.0);
        move_bytes(bytes.len(), context);
        pooled(move || channel.write_at(&bytes, position).syscall("write")).start(completion, context);
    }
}
