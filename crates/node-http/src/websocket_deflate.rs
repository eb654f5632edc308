//! The receiving half of `permessage-deflate` (RFC 7692). Like Node, Coil sends its own messages as they are.
//!
//! `tungstenite` refuses the bit that marks a compressed message. So the bit is noted and cleared on the way
//! in, and the message is inflated when it comes out whole.

use std::collections::VecDeque;
use std::io::{self, Cursor};

use flate2::{Decompress, FlushDecompress, Status};
use tungstenite::error::CapacityError;
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::{Error, Message};

const COMPRESSED: u8 = 0x40;
const OPCODE: u8 = 0x0f;
const TEXT: u8 = 1;
const BINARY: u8 = 2;
/// The end of a flushed block, which the sender leaves off.
const TAIL: [u8; 4] = [0, 0, 0xff, 0xff];
const MIN_ROOM: usize = 1024;

pub(super) struct Inflater {
    stream: Decompress,
    max_size: usize,
    /// The head of the next frame, as far as it has come.
    head: Vec<u8>,
    payload_left: u64,
    /// The first byte of each message that has begun and has not come out.
    first_bytes: VecDeque<u8>,
}

impl Inflater {
    pub(super) fn new(max_size: usize) -> Self {
        let (head, first_bytes) = Default::default();
        Self { stream: Decompress::new(false), max_size, head, payload_left: 0, first_bytes }
    }

    /// `chunk`, in which each compressed message has become a plain binary one.
    pub(super) fn unmark(&mut self, chunk: &[u8]) -> Vec<u8> {
        let (mut bytes, mut place) = (chunk.to_vec(), 0);
        while place < bytes.len() {
            if self.payload_left > 0 {
                let skipped = self.payload_left.min((bytes.len() - place) as u64);
                self.payload_left -= skipped;
                place += skipped as usize;
                continue;
            }
            let byte = &mut bytes[place];
            if self.head.is_empty() && matches!(*byte & OPCODE, TEXT | BINARY) {
                self.first_bytes.push_back(*byte);
                if *byte & COMPRESSED != 0 {
                    *byte = (*byte & !(COMPRESSED | OPCODE)) | BINARY;
                }
            }
            self.head.push(*byte);
            place += 1;
            // A bad head fails the connection when `tungstenite` meets it.
            if let Some(parsed) = FrameHeader::parse(&mut Cursor::new(&self.head)).transpose() {
                self.payload_left = parsed.map_or(0, |(_, length)| length);
                self.head.clear();
            }
        }
        bytes
    }

    /// The message that the server meant. Data that does not inflate is an `Error::Io`.
    pub(super) fn restore(&mut self, received: Result<Message, Error>) -> Result<Message, Error> {
        let is_data = matches!(received, Ok(Message::Text(_) | Message::Binary(_)) | Err(Error::Utf8(_)));
        let first_byte = is_data.then(|| self.first_bytes.pop_front()).flatten().unwrap_or_default();
        if first_byte & COMPRESSED == 0 {
            return received;
        }
        let bytes = self.inflate(&[&received?.into_data()[..], &TAIL].concat())?;
        if first_byte & OPCODE == TEXT {
            Ok(Message::text(String::from_utf8(bytes)?))
        } else {
            Ok(Message::binary(bytes))
        }
    }

    fn inflate(&mut self, mut input: &[u8]) -> Result<Vec<u8>, Error> {
        let (mut output, max_size) = (Vec::new(), self.max_size);
        loop {
            output.reserve_exact(output.len().max(MIN_ROOM).min(max_size + 1 - output.len()));
            let before = self.stream.total_in();
            let status = self
                .stream
                .decompress_vec(input, &mut output, FlushDecompress::Sync)
                .map_err(io::Error::from)?;
            input = &input[(self.stream.total_in() - before) as usize..];
            if output.len() > max_size {
                return Err(CapacityError::MessageTooLong { size: output.len(), max_size }.into());
            }
            // A sender that cannot flush ends its stream, and starts another for the next message.
            if status == Status::StreamEnd {
                self.stream.reset(false);
                return Ok(output);
            }
            if output.len() < output.capacity() {
                return Ok(output);
            }
        }
    }
}
