//! One HTTP/2 connection as a state machine: bytes and calls go in, and bytes and [`Event`]s come out.

mod body;
mod ledger;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::mem::{swap, take};

use libnghttp2_sys::NGHTTP2_NO_ERROR;

use crate::fields::Fields;
use crate::nghttp2::{Driver, LibraryError, Options};
pub(crate) use body::Chunk;
pub(crate) use ledger::{Ledger, Limits, Padding};

const CLIENT_PREFACE_SIZE: usize = 24;
const FRAME_HEAD_SIZE: usize = 9;
const LENGTH_SIZE: usize = 3;
/// About the most that is made for one write to the socket.
pub(crate) const BATCH_SIZE: usize = 128 * 1024;

/// What the script is to hear of.
#[derive(Debug, PartialEq)]
pub(crate) enum Event {
    Headers {
        id: i32,
        flags: u8,
        fields: Fields,
        starts_stream: bool,
    },
    Data {
        id: i32,
        bytes: Vec<u8>,
    },
    /// A DATA frame has ended the peer's side.
    End {
        id: i32,
    },
    /// All that was written has been framed.
    Written {
        id: i32,
    },
    WantsTrailers {
        id: i32,
    },
    /// `was_written` stands for the [`Event::Written`] of [`Protocol::write_last`], where that would come just before.
    Closed {
        id: i32,
        code: u32,
        was_written: bool,
    },
    NotSent {
        id: i32,
        kind: u8,
        code: u32,
    },
    /// Ids and values, in turn.
    Settings(Vec<u32>),
    SettingsAck,
    Ping {
        payload: [u8; 8],
        is_ack: bool,
    },
    Goaway {
        code: u32,
        last_id: i32,
        data: Vec<u8>,
    },
    Alternative {
        id: i32,
        origin: Vec<u8>,
        value: Vec<u8>,
    },
    Origins(Vec<Vec<u8>>),
    /// The connection cannot go on.
    Fault {
        error: LibraryError,
        has_too_many_invalid_frames: bool,
    },
}

/// Finds where frames end, so that the script can act on one before nghttp2 sees the next.
#[derive(Default)]
struct Framer {
    head_seen: usize,
    length: usize,
    payload_left: usize,
}

impl Framer {
    /// How many of `bytes` belong to the frame in progress.
    fn span(&mut self, bytes: &[u8]) -> usize {
        let mut taken = 0;
        if self.payload_left == 0 {
            for &byte in bytes.iter().take(FRAME_HEAD_SIZE - self.head_seen) {
                if self.head_seen < LENGTH_SIZE {
                    self.length = self.length << 8 | usize::from(byte);
                }
                self.head_seen += 1;
                taken += 1;
            }
            if self.head_seen == FRAME_HEAD_SIZE {
                *self = Self { payload_left: self.length, ..Self::default() };
            }
        }
        let payload = self.payload_left.min(bytes.len() - taken);
        self.payload_left -= payload;
        taken + payload
    }
}

pub(crate) struct Protocol {
    pub(crate) driver: Driver<Ledger>,
    framer: Framer,
    /// Frames for the socket.
    output: Vec<u8>,
    /// The events that making those frames caused. They wait until the socket has taken the frames.
    sent_events: VecDeque<Event>,
}

impl Protocol {
    pub(crate) fn new(options: &Options, limits: Limits) -> Option<Self> {
        let payload_left = if options.is_server { CLIENT_PREFACE_SIZE } else { 0 };
        Some(Self {
            driver: Driver::new(options, Ledger::new(limits))?,
            framer: Framer { payload_left, ..Framer::default() },
            output: Vec::new(),
            sent_events: VecDeque::new(),
        })
    }

    /// Takes one frame from the front of `bytes`, or as much of one as there is, and gives the rest.
    pub(crate) fn receive<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        if self.driver.handler.has_failed {
            return &[];
        }
        let (frame, rest) = bytes.split_at(self.framer.span(bytes));
        if let Err(error) = self.driver.receive(frame) {
            self.driver.handler.fail(error);
        }
        // A stream's writes are reported before its end.
        if matches!(self.driver.handler.events.back(), Some(Event::Closed { .. })) {
            let received = take(&mut self.driver.handler.events);
            self.release_sent_events();
            self.driver.handler.events.extend(received);
        }
        rest
    }

    pub(crate) fn next_event(&mut self) -> Option<Event> {
        self.driver.handler.events.pop_front()
    }

    pub(crate) fn release_sent_events(&mut self) {
        self.driver.handler.events.append(&mut self.sent_events);
    }

    /// Frames up to one more batch of what may be sent.
    fn produce(&mut self) {
        let limit = self.output.len() + BATCH_SIZE;
        swap(&mut self.driver.handler.events, &mut self.sent_events);
        while self.output.len() < limit {
            match self.driver.next_output() {
                Ok([]) => break,
                Ok(bytes) => self.output.extend_from_slice(bytes),
                Err(error) => {
                    self.driver.handler.fail(error);
                    break;
                }
            }
        }
        swap(&mut self.driver.handler.events, &mut self.sent_events);
    }

    /// The next batch for the socket. One that is shorter than [`BATCH_SIZE`] is the last for now.
    pub(crate) fn take_output(&mut self) -> Vec<u8> {
        self.produce();
        take(&mut self.output)
    }

    /// The bytes that have been framed and not taken.
    pub(crate) fn output_size(&self) -> usize {
        self.output.len()
    }

    fn open(&mut self, id: i32) -> &mut ledger::Stream {
        let announced_size = ledger::announced_size(self.driver.session());
        self.driver.handler.open(id, announced_size)
    }

    /// Gives the new stream's id.
    pub(crate) fn request(&mut self, fields: &Fields, has_body: bool) -> Result<i32, LibraryError> {
        let id = self.driver.submit_request(fields, has_body)?;
        self.open(id).has_body = has_body;
        Ok(id)
    }

    /// Gives the promised stream's id.
    pub(crate) fn promise(&mut self, parent: i32, fields: &Fields) -> Result<i32, LibraryError> {
        let id = self.driver.submit_promise(parent, fields)?;
        self.open(id);
        Ok(id)
    }

    pub(crate) fn respond(&mut self, id: i32, fields: &Fields, has_body: bool) -> Result<i32, LibraryError> {
        let Some(stream) = self.driver.handler.stream(id) else { return Ok(0) };
        stream.has_body = has_body;
        self.driver.submit_response(id, fields, has_body)
    }

    /// Tells whether the stream has bytes to send, in which case [`Event::Written`] follows unless it closes.
    pub(crate) fn write(&mut self, id: i32, chunk: Chunk) -> bool {
        let has_bytes = self.driver.handler.enqueue(id, chunk);
        self.driver.session().resume_data(id);
        has_bytes
    }

    /// Writes and ends.
    pub(crate) fn write_last(&mut self, id: i32, chunk: Chunk) {
        self.driver.handler.enqueue(id, chunk);
        if let Some(stream) = self.driver.handler.stream(id) {
            stream.reports_once = true;
        }
        self.end(id);
    }

    /// No more will be written.
    pub(crate) fn end(&mut self, id: i32) {
        if let Some(stream) = self.driver.handler.stream(id) {
            stream.is_ended = true;
            self.driver.session().resume_data(id);
        }
    }

    /// Has the end of the body cause [`Event::WantsTrailers`], if that end has not been framed.
    pub(crate) fn expect_trailers(&mut self, id: i32) {
        if let Some(stream) = self.driver.handler.stream(id) {
            stream.wants_trailers = true;
        }
    }

    /// nghttp2 drops what a reset stream has queued, so that is framed first, as far as the windows allow.
    pub(crate) fn reset(&mut self, id: i32, code: u32) {
        self.produce();
        let is_open = self.driver.session().stream_local_close(id) == 0;
        match self.driver.handler.stream(id) {
            Some(stream) if code == NGHTTP2_NO_ERROR && is_open && stream.lacks_only_end() => {
                stream.resets_after_end = true;
            }
            Some(_) => _ = self.driver.session().submit_reset(0, id, code),
            None => {}
        }
    }

    /// A `last_id` of 0 stands for the last stream that was processed.
    pub(crate) fn goaway(&mut self, code: u32, last_id: i32, data: &[u8]) -> Result<i32, LibraryError> {
        let last_id = if last_id > 0 { last_id } else { self.driver.session().last_processed_stream_id() };
        self.driver.submit_goaway(last_id, code, data).inspect(|_| self.driver.handler.own_goaways += 1)
    }

    /// The last bytes for the peer: what is queued, and a GOAWAY unless that would say nothing new.
    pub(crate) fn terminate(&mut self, code: u32) -> Vec<u8> {
        self.produce();
        if code != NGHTTP2_NO_ERROR || !self.driver.handler.has_sent_goaway {
            self.driver.session().terminate(code);
        }
        self.take_output()
    }
}
