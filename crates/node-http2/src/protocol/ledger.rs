//! What a connection keeps beside nghttp2: its streams' data, its events, and the limits that nghttp2 lacks.

use std::collections::VecDeque;
use std::mem::take;

use libnghttp2_sys::*;
use rustc_hash::FxHashMap;

use super::body::{Body, Chunk};
use super::{Event, FRAME_HEAD_SIZE};
use crate::fields::{Field, Fields};
use crate::nghttp2::{Filled, Frame, FrameHead, Handler, LibraryError, Nghttp2, Space};

/// About what a stream takes here and in nghttp2.
const BYTES_PER_STREAM: usize = 1024;
const ALIGNMENT: usize = 8;

#[derive(Clone, Copy)]
pub(crate) enum Padding {
    None,
    Aligned,
    Max,
}

pub(crate) struct Limits {
    /// Above this many bytes of streams and unsent data, the peer's new streams are refused.
    pub(crate) memory: usize,
    pub(crate) header_pairs: usize,
    pub(crate) invalid_frames: usize,
    /// How many streams in a row may be refused.
    pub(crate) rejected_streams: usize,
    pub(crate) padding: Padding,
}

#[derive(Default)]
pub(super) struct Stream {
    body: Body,
    /// The limit on its headers is the one that held when it was opened.
    max_block_size: usize,
    /// nghttp2 will ask for its data.
    pub(super) has_body: bool,
    pub(super) is_ended: bool,
    pub(super) wants_trailers: bool,
    pub(super) resets_after_end: bool,
    /// Its last write and its closing may be one event, which saves a call of the script.
    pub(super) reports_once: bool,
}

impl Stream {
    pub(super) fn lacks_only_end(&self) -> bool {
        self.has_body && self.is_ended && self.body.is_empty() && !self.wants_trailers
    }
}

pub(crate) struct Ledger {
    limits: Limits,
    streams: FxHashMap<i32, Stream>,
    pub(super) events: VecDeque<Event>,
    /// The header block that is arriving. The protocol allows only one at a time.
    block: Fields,
    max_block_size: usize,
    unsent_bytes: usize,
    invalid_frames: usize,
    rejected_streams: usize,
    pub(super) has_failed: bool,
    /// The script's GOAWAY frames that have not been sent. Any other is nghttp2 giving up on the peer.
    pub(super) own_goaways: usize,
    pub(super) has_sent_goaway: bool,
    pub(crate) frames_received: u64,
    pub(crate) frames_sent: u64,
}

fn has_flag(head: FrameHead, flag: u32) -> bool {
    u32::from(head.flags) & flag != 0
}

/// The most that the peer knows a header block may hold.
pub(super) fn announced_size(session: &Nghttp2) -> usize {
    session.setting(NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, true).unwrap_or(u32::MAX) as usize
}

/// Resets a stream whose headers are arriving, and has nghttp2 skip the rest of them.
fn refuse(session: &Nghttp2, id: i32) -> Result<(), LibraryError> {
    session.submit_reset(0, id, NGHTTP2_ENHANCE_YOUR_CALM);
    Err(NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE)
}

impl Ledger {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            streams: FxHashMap::default(),
            events: VecDeque::new(),
            block: Fields::default(),
            max_block_size: 0,
            unsent_bytes: 0,
            invalid_frames: 0,
            rejected_streams: 0,
            has_failed: false,
            own_goaways: 0,
            has_sent_goaway: false,
            frames_received: 0,
            frames_sent: 0,
        }
    }

    pub(crate) fn memory(&self) -> usize {
        self.streams.len() * BYTES_PER_STREAM + self.unsent_bytes
    }

    pub(crate) fn unsent_bytes_of(&self, id: i32) -> usize {
        self.streams.get(&id).map_or(0, |stream| stream.body.len())
    }

    pub(super) fn open(&mut self, id: i32, announced_size: usize) -> &mut Stream {
        let max_block_size = announced_size.min(self.limits.memory);
        self.streams.entry(id).or_insert(Stream { max_block_size, ..Stream::default() })
    }

    pub(super) fn stream(&mut self, id: i32) -> Option<&mut Stream> {
        self.streams.get_mut(&id)
    }

    /// False if the stream is open and still has nothing to send.
    pub(super) fn enqueue(&mut self, id: i32, chunk: Chunk) -> bool {
        let Some(Stream { body, .. }) = self.streams.get_mut(&id) else { return true };
        let before = body.len();
        body.push(chunk);
        self.unsent_bytes += body.len() - before;
        !body.is_empty()
    }

    fn has_too_many_invalid_frames(&self) -> bool {
        self.invalid_frames > self.limits.invalid_frames.saturating_add(1)
    }

    pub(super) fn fail(&mut self, error: LibraryError) {
        if !std::mem::replace(&mut self.has_failed, true) {
            let has_too_many_invalid_frames = self.has_too_many_invalid_frames();
            self.events.push_back(Event::Fault { error, has_too_many_invalid_frames });
        }
    }

    fn count_invalid_frame(&mut self) -> Result<(), LibraryError> {
        self.invalid_frames += 1;
        if self.has_too_many_invalid_frames() { Err(NGHTTP2_ERR_CALLBACK_FAILURE) } else { Ok(()) }
    }
}

impl Handler for Ledger {
    fn begin_headers(&mut self, session: &Nghttp2, id: i32, starts_stream: bool) -> Result<(), LibraryError> {
        self.block = Fields::roomy();
        if !starts_stream {
            self.max_block_size = self.stream(id).map_or(0, |stream| stream.max_block_size);
            return Ok(());
        }
        if self.memory() + BYTES_PER_STREAM > self.limits.memory {
            self.rejected_streams += 1;
            let is_stubborn = self.rejected_streams > self.limits.rejected_streams.saturating_add(1);
            return if is_stubborn { Err(NGHTTP2_ERR_CALLBACK_FAILURE) } else { refuse(session, id) };
        }
        self.rejected_streams = 0;
        self.max_block_size = self.open(id, announced_size(session)).max_block_size;
        Ok(())
    }

    fn field(&mut self, session: &Nghttp2, id: i32, field: Field<'_>) -> Result<(), LibraryError> {
        self.block.push(field);
        if self.block.len() <= self.limits.header_pairs && self.block.size() <= self.max_block_size {
            return Ok(());
        }
        self.block = Fields::default();
        refuse(session, id)
    }

    fn data(&mut self, session: &Nghttp2, id: i32, bytes: &[u8]) {
        // The connection's window opens at once, so a slow reader holds up its own stream alone.
        session.consume_connection(bytes.len());
        self.events.push_back(Event::Data { id, bytes: bytes.to_vec() });
    }

    fn received(&mut self, head: FrameHead, frame: Frame<'_>) -> Result<(), LibraryError> {
        self.frames_received += 1;
        let FrameHead { id, flags, .. } = head;
        let is_ack = has_flag(head, NGHTTP2_FLAG_ACK);
        let event = match frame {
            Frame::Data if has_flag(head, NGHTTP2_FLAG_END_STREAM) => Event::End { id },
            Frame::Data if head.length == 0 => return self.count_invalid_frame(),
            Frame::Data | Frame::Other => return Ok(()),
            Frame::Headers { starts_stream } => {
                Event::Headers { id, flags, fields: take(&mut self.block), starts_stream }
            }
            Frame::Settings(_) if is_ack => Event::SettingsAck,
            Frame::Settings(entries) => Event::Settings(
                entries.iter().flat_map(|entry| [entry.settings_id.cast_unsigned(), entry.value]).collect(),
            ),
            Frame::Ping(payload) => Event::Ping { payload, is_ack },
            Frame::Goaway { code, last_id, data } => Event::Goaway { code, last_id, data: data.to_vec() },
            Frame::Alternative { origin, value } => {
                Event::Alternative { id, origin: origin.to_vec(), value: value.to_vec() }
            }
            Frame::Origins(origins) => Event::Origins(origins.into_iter().map(<[u8]>::to_vec).collect()),
        };
        self.events.push_back(event);
        Ok(())
    }

    fn invalid(&mut self, error: LibraryError) -> Result<(), LibraryError> {
        self.count_invalid_frame()?;
        let is_fatal = error < NGHTTP2_ERR_FATAL;
        if is_fatal || matches!(error, NGHTTP2_ERR_STREAM_CLOSED | NGHTTP2_ERR_PROTO) {
            self.fail(error);
        }
        Ok(())
    }

    fn complaint(&mut self, error: LibraryError) {
        if error == NGHTTP2_ERR_SETTINGS_EXPECTED {
            self.fail(NGHTTP2_ERR_PROTO);
        }
    }

    fn sent(&mut self, session: &Nghttp2, head: FrameHead, frame: Frame<'_>) {
        self.frames_sent += 1;
        match frame {
            Frame::Goaway { .. } => {
                self.has_sent_goaway = true;
                match self.own_goaways.checked_sub(1) {
                    Some(left) => self.own_goaways = left,
                    None => self.fail(NGHTTP2_ERR_PROTO),
                }
            }
            Frame::Data if has_flag(head, NGHTTP2_FLAG_END_STREAM) => {
                let resets = self.stream(head.id).is_some_and(|stream| stream.resets_after_end);
                if resets && session.stream_remote_close(head.id) == 0 {
                    session.submit_reset(0, head.id, NGHTTP2_NO_ERROR);
                }
            }
            _ => {}
        }
    }

    fn not_sent(&mut self, head: FrameHead, error: LibraryError) {
        let code = match error {
            // The stream or the session is ending, and the script hears of that.
            NGHTTP2_ERR_CANCEL
            | NGHTTP2_ERR_SESSION_CLOSING
            | NGHTTP2_ERR_START_STREAM_NOT_ALLOWED
            | NGHTTP2_ERR_STREAM_CLOSED
            | NGHTTP2_ERR_STREAM_CLOSING
            | NGHTTP2_ERR_STREAM_SHUT_WR => return,
            NGHTTP2_ERR_FRAME_SIZE_ERROR => NGHTTP2_FRAME_SIZE_ERROR,
            NGHTTP2_ERR_HEADER_COMP => NGHTTP2_COMPRESSION_ERROR,
            NGHTTP2_ERR_PROTO | NGHTTP2_ERR_INVALID_HEADER_BLOCK => NGHTTP2_PROTOCOL_ERROR,
            _ => NGHTTP2_INTERNAL_ERROR,
        };
        self.events.push_back(Event::NotSent { id: head.id, kind: head.kind, code });
    }

    fn closed(&mut self, id: i32, code: u32) {
        if let Some(stream) = self.streams.remove(&id) {
            self.unsent_bytes -= stream.body.len();
            let was_written = stream.reports_once
                && self.events.pop_back_if(|last| *last == Event::Written { id }).is_some();
            self.events.push_back(Event::Closed { id, code, was_written });
        }
    }

    fn fill(&mut self, id: i32, space: &mut Space) -> Filled {
        let Some(stream) = self.streams.get_mut(&id) else { return Filled::NothingYet };
        let before = stream.body.len();
        stream.body.move_into(space);
        self.unsent_bytes -= before - stream.body.len();
        if !stream.body.is_empty() {
            return Filled::Part;
        }
        if before > 0 {
            self.events.push_back(Event::Written { id });
        }
        if !stream.is_ended {
            return if space.is_empty() { Filled::NothingYet } else { Filled::Part };
        }
        stream.has_body = false;
        if take(&mut stream.wants_trailers) {
            self.events.push_back(Event::WantsTrailers { id });
            return Filled::BeforeTrailers;
        }
        Filled::Last
    }

    fn padded_length(&self, length: usize, max_length: usize) -> usize {
        match self.limits.padding {
            Padding::None => length,
            Padding::Aligned => {
                ((length + FRAME_HEAD_SIZE).next_multiple_of(ALIGNMENT) - FRAME_HEAD_SIZE).min(max_length)
            }
            Padding::Max => max_length,
        }
    }
}
