//! Memory as the source or the sink that OpenSSL's readers and writers take.

use std::ffi::{c_char, c_int};
use std::marker::PhantomData;
use std::ptr;

use super::error::{OpensslError, check};
use super::ffi;

pub(super) struct Bio<'a>(*mut ffi::BIO, PhantomData<&'a [u8]>);

impl<'a> Bio<'a> {
    fn owning(pointer: *mut ffi::BIO) -> Result<Self, OpensslError> {
        if pointer.is_null() { Err(OpensslError::take()) } else { Ok(Self(pointer, PhantomData)) }
    }

    pub(super) fn reading(bytes: &'a [u8]) -> Result<Self, OpensslError> {
        let too_big = |_| OpensslError::take().or_else_say("The input is too big");
        let length = c_int::try_from(bytes.len()).map_err(too_big)?;
        // SAFETY: the bytes outlive the result, which only reads them.
        Self::owning(unsafe { ffi::BIO_new_mem_buf(bytes.as_ptr().cast(), length) })
    }

    pub(super) fn as_ptr(&self) -> *mut ffi::BIO {
        self.0
    }
}

impl Drop for Bio<'_> {
    fn drop(&mut self) {
        // SAFETY: this is its one owner.
        unsafe { ffi::BIO_free_all(self.0) }
    }
}

/// What `write` writes, if it gives a positive number. OpenSSL's copy is wiped.
pub(super) fn written_by(write: impl FnOnce(*mut ffi::BIO) -> c_int) -> Result<Vec<u8>, OpensslError> {
    // SAFETY: the method is static.
    let sink = Bio::owning(unsafe { ffi::BIO_new(ffi::BIO_s_secmem()) })?;
    check(write(sink.0))?;
    let mut start: *mut c_char = ptr::null_mut();
    // SAFETY: a memory sink gives the place and length of its bytes, which are copied while it lives.
    unsafe {
        let length = ffi::BIO_get_mem_data(sink.0, &mut start) as usize;
        Ok(if length == 0 { Vec::new() } else { std::slice::from_raw_parts(start.cast(), length).to_vec() })
    }
}
