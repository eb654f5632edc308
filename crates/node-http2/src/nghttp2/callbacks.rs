//! nghttp2's callbacks, as the methods of a [`Handler`].
//!
//! nghttp2 calls these only within `Driver::receive` and `Driver::next_output`. So the user data is that
//! driver's handler, which nothing else is using, and the other pointers are good until the callback returns.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::NonNull;

use libnghttp2_sys::*;

use super::{LibraryError, Nghttp2};
use crate::fields::Field;

#[derive(Clone, Copy)]
pub(crate) struct FrameHead {
    pub(crate) kind: u8,
    pub(crate) flags: u8,
    pub(crate) length: usize,
    /// For a promise, the promised stream.
    pub(crate) id: i32,
}

/// What a frame holds beyond its head.
pub(crate) enum Frame<'a> {
    Data,
    /// A request or a promise starts a stream.
    Headers {
        starts_stream: bool,
    },
    Settings(&'a [nghttp2_settings_entry]),
    Ping([u8; 8]),
    Goaway {
        code: u32,
        last_id: i32,
        data: &'a [u8],
    },
    Alternative {
        origin: &'a [u8],
        value: &'a [u8],
    },
    Origins(Vec<&'a [u8]>),
    Other,
}

/// The payload of a DATA frame that is being made. Its memory may never have been written, so it is no slice.
pub(crate) struct Space {
    start: *mut u8,
    size: usize,
    used: usize,
}

impl Space {
    pub(crate) fn room(&self) -> usize {
        self.size - self.used
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// Copies as much of `bytes` as fits, and says how much that was.
    pub(crate) fn append(&mut self, bytes: &[u8]) -> usize {
        let count = bytes.len().min(self.room());
        // SAFETY: nghttp2 lent `size` bytes of its own at `start`, and the copy ends within them.
        unsafe { self.start.add(self.used).copy_from_nonoverlapping(bytes.as_ptr(), count) };
        self.used += count;
        count
    }
}

/// What [`Handler::fill`] had for a frame.
pub(crate) enum Filled {
    NothingYet,
    Part,
    Last,
    BeforeTrailers,
}

/// A method that returns an error fails the session, unless that is `NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE`.
pub(crate) trait Handler {
    fn begin_headers(&mut self, session: &Nghttp2, id: i32, starts_stream: bool) -> Result<(), LibraryError>;
    fn field(&mut self, session: &Nghttp2, id: i32, field: Field<'_>) -> Result<(), LibraryError>;
    fn data(&mut self, session: &Nghttp2, id: i32, bytes: &[u8]);
    fn received(&mut self, head: FrameHead, frame: Frame<'_>) -> Result<(), LibraryError>;
    fn invalid(&mut self, error: LibraryError) -> Result<(), LibraryError>;
    /// nghttp2 has something to say about the peer.
    fn complaint(&mut self, error: LibraryError);
    fn sent(&mut self, session: &Nghttp2, head: FrameHead, frame: Frame<'_>);
    fn not_sent(&mut self, head: FrameHead, error: LibraryError);
    fn closed(&mut self, id: i32, code: u32);
    fn fill(&mut self, id: i32, space: &mut Space) -> Filled;
    /// The length of a frame's payload with padding.
    fn padded_length(&self, length: usize, max_length: usize) -> usize;
}

/// # Safety
///
/// `start` must be good for `count` items, or `count` must be 0.
pub(super) unsafe fn slice<'a, T>(start: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller vouches for it.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } }
}

/// # Safety
///
/// Both must be a callback's arguments.
unsafe fn parts<'a, H>(session: *mut nghttp2_session, handler: *mut c_void) -> (Nghttp2, &'a mut H) {
    // SAFETY: see the top of the file.
    unsafe { (Nghttp2(NonNull::new_unchecked(session)), &mut *handler.cast::<H>()) }
}

/// # Safety
///
/// `frame` must be a callback's argument.
unsafe fn head_of(frame: *const nghttp2_frame) -> FrameHead {
    // SAFETY: every member of the union starts with the head, whose type names the member.
    unsafe {
        let head = (*frame).hd;
        let is_promise = u32::from(head.type_) == NGHTTP2_PUSH_PROMISE;
        let id = if is_promise { (*frame).push_promise.promised_stream_id } else { head.stream_id };
        FrameHead { kind: head.type_, flags: head.flags, length: head.length, id }
    }
}

/// # Safety
///
/// `frame` must be a callback's argument, and the result must not outlive the callback.
unsafe fn content_of<'a>(frame: *const nghttp2_frame) -> Frame<'a> {
    // SAFETY: the type names the member of the union, and for the two built-in extensions that of the payload.
    unsafe {
        let frame = &*frame;
        match u32::from(frame.hd.type_) {
            NGHTTP2_DATA => Frame::Data,
            NGHTTP2_HEADERS => Frame::Headers { starts_stream: frame.headers.cat == NGHTTP2_HCAT_REQUEST },
            NGHTTP2_PUSH_PROMISE => Frame::Headers { starts_stream: true },
            NGHTTP2_SETTINGS => Frame::Settings(slice(frame.settings.iv, frame.settings.niv)),
            NGHTTP2_PING => Frame::Ping(frame.ping.opaque_data),
            NGHTTP2_GOAWAY => Frame::Goaway {
                code: frame.goaway.error_code,
                last_id: frame.goaway.last_stream_id,
                data: slice(frame.goaway.opaque_data, frame.goaway.opaque_data_len),
            },
            NGHTTP2_ALTSVC => {
                let payload = &*frame.ext.payload.cast::<nghttp2_ext_altsvc>();
                let value = slice(payload.field_value, payload.field_value_len);
                Frame::Alternative { origin: slice(payload.origin, payload.origin_len), value }
            }
            NGHTTP2_ORIGIN => {
                let payload = &*frame.ext.payload.cast::<nghttp2_ext_origin>();
                let entries = slice(payload.ov, payload.nov);
                Frame::Origins(entries.iter().map(|entry| slice(entry.origin, entry.origin_len)).collect())
            }
            _ => Frame::Other,
        }
    }
}

fn status(result: Result<(), LibraryError>) -> c_int {
    result.err().unwrap_or(0)
}

/// Declares callbacks. Each body has the session and the handler, and may use the other arguments.
macro_rules! callbacks {
    ($(
        $visibility:vis fn $name:ident($session:tt, $handler:ident, $($argument:tt: $type:ty),*)
        -> $result:ty $body:block
    )*) => {$(
        $visibility unsafe extern "C" fn $name<H: Handler>(
            session: *mut nghttp2_session,
            $($argument: $type,)*
            handler: *mut c_void,
        ) -> $result {
            // SAFETY: see the top of the file.
            unsafe {
                let ($session, $handler) = parts::<H>(session, handler);
                $body
            }
        }
    )*};
}

type RawFrame = *const nghttp2_frame;

callbacks! {
    fn begin_headers(session, handler, frame: RawFrame) -> c_int {
        let starts_stream = matches!(content_of(frame), Frame::Headers { starts_stream: true });
        status(handler.begin_headers(&session, head_of(frame).id, starts_stream))
    }

    fn field(
        session, handler, frame: RawFrame, name: *const u8, name_length: usize, value: *const u8, length: usize, flags: u8
    ) -> c_int {
        let is_sensitive = u32::from(flags) & NGHTTP2_NV_FLAG_NO_INDEX != 0;
        let field = Field { name: slice(name, name_length), value: slice(value, length), is_sensitive };
        status(handler.field(&session, head_of(frame).id, field))
    }

    fn data(session, handler, _: u8, id: i32, start: *const u8, count: usize) -> c_int {
        handler.data(&session, id, slice(start, count));
        0
    }

    fn received(_, handler, frame: RawFrame) -> c_int {
        status(handler.received(head_of(frame), content_of(frame)))
    }

    fn invalid(_, handler, _: RawFrame, error: c_int) -> c_int {
        status(handler.invalid(error))
    }

    fn complaint(_, handler, error: c_int, _: *const c_char, _: usize) -> c_int {
        handler.complaint(error);
        0
    }

    fn sent(session, handler, frame: RawFrame) -> c_int {
        handler.sent(&session, head_of(frame), content_of(frame));
        0
    }

    fn not_sent(_, handler, frame: RawFrame, error: c_int) -> c_int {
        handler.not_sent(head_of(frame), error);
        0
    }

    fn closed(_, handler, id: i32, code: u32) -> c_int {
        handler.closed(id, code);
        0
    }

    fn padded_length(_, handler, frame: RawFrame, max_length: usize) -> isize {
        handler.padded_length(head_of(frame).length, max_length).cast_signed()
    }

    pub(super) fn fill(
        _, handler, id: i32, start: *mut u8, size: usize, flags: *mut u32, _: *mut nghttp2_data_source
    ) -> isize {
        let mut space = Space { start, size, used: 0 };
        *flags |= match handler.fill(id, &mut space) {
            Filled::NothingYet => return NGHTTP2_ERR_DEFERRED as isize,
            Filled::Part => 0,
            Filled::Last => NGHTTP2_DATA_FLAG_EOF,
            Filled::BeforeTrailers => NGHTTP2_DATA_FLAG_EOF | NGHTTP2_DATA_FLAG_NO_END_STREAM,
        };
        space.used.cast_signed()
    }
}

/// A field with a bad name or value is left out, as on Node.
extern "C" fn ignore_field(
    _: *mut nghttp2_session,
    _: RawFrame,
    _: *mut nghttp2_rcbuf,
    _: *mut nghttp2_rcbuf,
    _: u8,
    _: *mut c_void,
) -> c_int {
    0
}

/// # Safety
///
/// `table` must be live.
pub(super) unsafe fn register<H: Handler>(table: *mut nghttp2_session_callbacks) {
    // SAFETY: the caller vouches for the table.
    unsafe {
        nghttp2_session_callbacks_set_on_begin_headers_callback(table, Some(begin_headers::<H>));
        nghttp2_session_callbacks_set_on_header_callback(table, Some(field::<H>));
        nghttp2_session_callbacks_set_on_invalid_header_callback2(table, Some(ignore_field));
        nghttp2_session_callbacks_set_on_data_chunk_recv_callback(table, Some(data::<H>));
        nghttp2_session_callbacks_set_on_frame_recv_callback(table, Some(received::<H>));
        nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(table, Some(invalid::<H>));
        nghttp2_session_callbacks_set_error_callback2(table, Some(complaint::<H>));
        nghttp2_session_callbacks_set_on_frame_send_callback(table, Some(sent::<H>));
        nghttp2_session_callbacks_set_on_frame_not_send_callback(table, Some(not_sent::<H>));
        nghttp2_session_callbacks_set_on_stream_close_callback(table, Some(closed::<H>));
        nghttp2_session_callbacks_set_select_padding_callback2(table, Some(padded_length::<H>));
    }
}
