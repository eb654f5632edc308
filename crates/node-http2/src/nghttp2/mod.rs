//! An nghttp2 session behind safe calls. All of this crate's `unsafe` is in this folder.

mod callbacks;
mod submit;

use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};

use libnghttp2_sys::*;

pub(crate) use callbacks::{Filled, Frame, FrameHead, Handler, Space};

/// A negative number of nghttp2's own.
pub(crate) type LibraryError = i32;

/// The limits that nghttp2 keeps. `None` leaves its default.
#[derive(Default)]
pub(crate) struct Options {
    pub(crate) is_server: bool,
    pub(crate) max_deflate_table_size: Option<u32>,
    pub(crate) max_reserved_streams: Option<u32>,
    pub(crate) max_send_block_length: Option<u32>,
    pub(crate) max_settings: Option<u32>,
    pub(crate) peer_max_streams: Option<u32>,
    /// A burst, and a rate for each second.
    pub(crate) reset_limit: Option<(u32, u32)>,
    pub(crate) allows_outer_whitespace: bool,
}

/// The calls on a session that run no callback, and so may be made from one.
///
/// It is lent by a [`Driver`] or to a [`Handler`], so the session lives for as long as it does.
pub(crate) struct Nghttp2(NonNull<nghttp2_session>);

/// Owns a session, and makes the calls that run its callbacks.
pub(crate) struct Driver<H> {
    session: Nghttp2,
    pub(crate) handler: H,
}

pub(crate) fn describe_error(error: LibraryError) -> String {
    // SAFETY: any number gives a static string.
    unsafe { CStr::from_ptr(nghttp2_strerror(error)) }.to_string_lossy().into_owned()
}

/// # Safety
///
/// `option` must be live.
unsafe fn configure(option: *mut nghttp2_option, options: &Options) {
    // SAFETY: the caller vouches for the pointer, and any values are allowed.
    unsafe {
        // The script's reading opens the windows.
        nghttp2_option_set_no_auto_window_update(option, 1);
        nghttp2_option_set_peer_max_concurrent_streams(option, options.peer_max_streams.unwrap_or(100));
        let is_lenient = options.allows_outer_whitespace.into();
        nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(option, is_lenient);
        if !options.is_server {
            nghttp2_option_set_builtin_recv_extension_type(option, NGHTTP2_ALTSVC as u8);
            nghttp2_option_set_builtin_recv_extension_type(option, NGHTTP2_ORIGIN as u8);
        }
        if let Some(size) = options.max_deflate_table_size {
            nghttp2_option_set_max_deflate_dynamic_table_size(option, size as usize);
        }
        if let Some(count) = options.max_reserved_streams {
            nghttp2_option_set_max_reserved_remote_streams(option, count);
        }
        if let Some(length) = options.max_send_block_length {
            nghttp2_option_set_max_send_header_block_length(option, length as usize);
        }
        if let Some(count) = options.max_settings {
            nghttp2_option_set_max_settings(option, count as usize);
        }
        if let Some((burst, rate)) = options.reset_limit {
            nghttp2_option_set_stream_reset_rate_limit(option, burst.into(), rate.into());
        }
    }
}

impl<H: Handler> Driver<H> {
    /// `None` if there is no memory.
    pub(crate) fn new(options: &Options, handler: H) -> Option<Self> {
        let (mut session, mut table, mut option) = (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
        let create =
            if options.is_server { nghttp2_session_server_new2 } else { nghttp2_session_client_new2 };
        // SAFETY: the table and the options are used only once they are made. The session copies both, and
        // deleting either accepts null.
        let is_made = unsafe {
            let is_made =
                nghttp2_session_callbacks_new(&mut table) == 0 && nghttp2_option_new(&mut option) == 0 && {
                    callbacks::register::<H>(table);
                    configure(option, options);
                    create(&mut session, table, ptr::null_mut(), option) == 0
                };
            nghttp2_session_callbacks_del(table);
            nghttp2_option_del(option);
            is_made
        };
        Some(Self { session: Nghttp2(NonNull::new(session).filter(|_| is_made)?), handler })
    }

    pub(crate) fn session(&self) -> &Nghttp2 {
        &self.session
    }

    /// The session, for a call during which the callbacks have the handler to themselves.
    fn lend_handler(&mut self) -> *mut nghttp2_session {
        // SAFETY: the session is live. Only the calls below use the pointer, and each sets it afresh.
        unsafe {
            nghttp2_session_set_user_data(self.session.raw(), (&raw mut self.handler).cast::<c_void>())
        };
        self.session.raw()
    }

    /// Takes all of `bytes`. After an error the session can only be ended.
    pub(crate) fn receive(&mut self, bytes: &[u8]) -> Result<(), LibraryError> {
        // SAFETY: the session is live, and `self` is borrowed for as long as the callbacks run.
        let count = unsafe { nghttp2_session_mem_recv2(self.lend_handler(), bytes.as_ptr(), bytes.len()) };
        if count < 0 { Err(count as LibraryError) } else { Ok(()) }
    }

    /// The next bytes for the peer, which are none when nothing may be sent.
    pub(crate) fn next_output(&mut self) -> Result<&[u8], LibraryError> {
        let mut start = ptr::null();
        // SAFETY: as in `receive`.
        let count = unsafe { nghttp2_session_mem_send2(self.lend_handler(), &mut start) };
        let count = usize::try_from(count).map_err(|_| count as LibraryError)?;
        // SAFETY: the bytes stay until the next such call, which needs `self` back.
        Ok(unsafe { callbacks::slice(start, count) })
    }
}

impl<H> Drop for Driver<H> {
    fn drop(&mut self) {
        // SAFETY: nothing uses the session after this, and deleting it runs no callback.
        unsafe { nghttp2_session_del(self.session.raw()) };
    }
}

/// Methods that pass numbers to a function of the session, and give its answer.
macro_rules! plain_calls {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $function:ident;)*) => {$(
        pub(crate) fn $name(&self, $($argument: $type),*) -> $result {
            // SAFETY: the session is live, and the function checks its other arguments.
            unsafe { $function(self.raw(), $($argument),*) }
        }
    )*};
}

impl Nghttp2 {
    fn raw(&self) -> *mut nghttp2_session {
        self.0.as_ptr()
    }

    plain_calls! {
        consume_connection(size: usize) -> i32 = nghttp2_session_consume_connection;
        consume_stream(id: i32, size: usize) -> i32 = nghttp2_session_consume_stream;
        resume_data(id: i32) -> i32 = nghttp2_session_resume_data;
        terminate(code: u32) -> i32 = nghttp2_session_terminate_session;
        set_next_stream_id(id: i32) -> i32 = nghttp2_session_set_next_stream_id;
        set_local_window_size(flags: u8, id: i32, size: i32) -> i32 = nghttp2_session_set_local_window_size;
        submit_reset(flags: u8, id: i32, code: u32) -> i32 = nghttp2_submit_rst_stream;
        effective_local_window_size() -> i32 = nghttp2_session_get_effective_local_window_size;
        effective_received_length() -> i32 = nghttp2_session_get_effective_recv_data_length;
        next_stream_id() -> u32 = nghttp2_session_get_next_stream_id;
        local_window_size() -> i32 = nghttp2_session_get_local_window_size;
        last_processed_stream_id() -> i32 = nghttp2_session_get_last_proc_stream_id;
        remote_window_size() -> i32 = nghttp2_session_get_remote_window_size;
        outbound_queue_size() -> usize = nghttp2_session_get_outbound_queue_size;
        deflate_table_size() -> usize = nghttp2_session_get_hd_deflate_dynamic_table_size;
        inflate_table_size() -> usize = nghttp2_session_get_hd_inflate_dynamic_table_size;
        stream_local_close(id: i32) -> i32 = nghttp2_session_get_stream_local_close;
        stream_remote_close(id: i32) -> i32 = nghttp2_session_get_stream_remote_close;
        stream_local_window_size(id: i32) -> i32 = nghttp2_session_get_stream_local_window_size;
    }

    /// `None` for a setting that nghttp2 does not keep.
    pub(crate) fn setting(&self, id: u32, is_local: bool) -> Option<u32> {
        let read =
            if is_local { nghttp2_session_get_local_settings } else { nghttp2_session_get_remote_settings };
        // SAFETY: the session is live, and the id is one that the function knows. It aborts on any other.
        matches!(id, 1..=6 | 8).then(|| unsafe { read(self.raw(), id) })
    }

    /// One of the `NGHTTP2_STREAM_STATE_` numbers.
    pub(crate) fn stream_state(&self, id: i32) -> u32 {
        // SAFETY: the session is live, and its stream is used at once.
        unsafe {
            let stream = nghttp2_session_find_stream(self.raw(), id);
            if stream.is_null() { NGHTTP2_STREAM_STATE_IDLE } else { nghttp2_stream_get_state(stream) }
        }
    }
}
