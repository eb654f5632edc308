//! Safe forms of what the `openssl` crate does not wrap. All of it is in OpenSSL 3.0 and later.

pub(crate) mod callbacks;
pub(crate) mod certificates;
pub(crate) mod connection;
pub(crate) mod context;
mod ffi;

use std::ffi::c_long;

use openssl::error::ErrorStack;

/// For the calls that return a positive number when they succeed.
fn check(status: impl Into<c_long>) -> Result<(), ErrorStack> {
    if status.into() > 0 { Ok(()) } else { Err(ErrorStack::get()) }
}

/// OpenSSL takes any error on the thread's queue for a failure of the connection that runs next.
pub(crate) fn clear_errors() {
    // SAFETY: these touch only the thread's own queue.
    unsafe {
        if openssl_sys::ERR_peek_last_error() != 0 {
            openssl_sys::ERR_clear_error();
        }
    }
}

/// # Safety
///
/// Unless `length` is zero, `start` must point to that many bytes, which stay unchanged for `'a`.
unsafe fn bytes_at<'a>(start: *const u8, length: usize) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } }
}
