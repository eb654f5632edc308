//! Queueing frames. nghttp2 copies whatever it is given here.

use std::ptr;

use libnghttp2_sys::*;

use super::{Driver, Handler, LibraryError, callbacks};
use crate::fields::Fields;

fn checked(result: i32) -> Result<i32, LibraryError> {
    if result < 0 { Err(result) } else { Ok(result) }
}

/// Points into `fields`. nghttp2 does not write through the pointers.
fn pairs(fields: &Fields) -> Vec<nghttp2_nv> {
    let pairs = fields.iter().map(|field| nghttp2_nv {
        name: field.name.as_ptr().cast_mut(),
        value: field.value.as_ptr().cast_mut(),
        namelen: field.name.len(),
        valuelen: field.value.len(),
        flags: if field.is_sensitive { NGHTTP2_NV_FLAG_NO_INDEX as u8 } else { 0 },
    });
    pairs.collect()
}

impl<H: Handler> Driver<H> {
    /// Has a stream take its data from [`Handler::fill`].
    fn provider() -> nghttp2_data_provider2 {
        let source = nghttp2_data_source { ptr: ptr::null_mut() };
        nghttp2_data_provider2 { source, read_callback: Some(callbacks::fill::<H>) }
    }

    /// Gives the new stream's id.
    pub(crate) fn submit_request(&self, fields: &Fields, has_body: bool) -> Result<i32, LibraryError> {
        let (pairs, provider) = (pairs(fields), Self::provider());
        let body = if has_body { &raw const provider } else { ptr::null() };
        // SAFETY: the session is live, and the other pointers are null or good for the call.
        checked(unsafe {
            nghttp2_submit_request2(
                self.session.raw(),
                ptr::null(),
                pairs.as_ptr(),
                pairs.len(),
                body,
                ptr::null_mut(),
            )
        })
    }

    pub(crate) fn submit_response(
        &self,
        id: i32,
        fields: &Fields,
        has_body: bool,
    ) -> Result<i32, LibraryError> {
        let (pairs, provider) = (pairs(fields), Self::provider());
        let body = if has_body { &raw const provider } else { ptr::null() };
        // SAFETY: as for a request.
        checked(unsafe {
            nghttp2_submit_response2(self.session.raw(), id, pairs.as_ptr(), pairs.len(), body)
        })
    }

    /// An informational response.
    pub(crate) fn submit_headers(&self, id: i32, fields: &Fields) -> Result<i32, LibraryError> {
        let pairs = pairs(fields);
        // SAFETY: as for a request.
        checked(unsafe {
            nghttp2_submit_headers(
                self.session.raw(),
                0,
                id,
                ptr::null(),
                pairs.as_ptr(),
                pairs.len(),
                ptr::null_mut(),
            )
        })
    }

    /// Some browsers refuse an empty block, so an empty DATA frame ends a stream that has no trailers after all.
    pub(crate) fn submit_trailers(&self, id: i32, fields: &Fields) -> Result<i32, LibraryError> {
        let pairs = pairs(fields);
        // SAFETY: as for a request.
        checked(unsafe {
            if fields.is_empty() {
                nghttp2_submit_data2(self.session.raw(), NGHTTP2_FLAG_END_STREAM as u8, id, &Self::provider())
            } else {
                nghttp2_submit_trailer(self.session.raw(), id, pairs.as_ptr(), pairs.len())
            }
        })
    }

    /// Gives the promised stream's id.
    pub(crate) fn submit_promise(&self, id: i32, fields: &Fields) -> Result<i32, LibraryError> {
        let pairs = pairs(fields);
        // SAFETY: as for a request.
        checked(unsafe {
            nghttp2_submit_push_promise(
                self.session.raw(),
                0,
                id,
                pairs.as_ptr(),
                pairs.len(),
                ptr::null_mut(),
            )
        })
    }

    pub(crate) fn submit_settings(&self, settings: &[[u32; 2]]) -> Result<i32, LibraryError> {
        let entry = |&[id, value]: &[u32; 2]| nghttp2_settings_entry { settings_id: id.cast_signed(), value };
        let entries: Vec<_> = settings.iter().map(entry).collect();
        // SAFETY: as for a request.
        checked(unsafe { nghttp2_submit_settings(self.session.raw(), 0, entries.as_ptr(), entries.len()) })
    }

    pub(crate) fn submit_ping(&self, payload: &[u8; 8]) -> Result<i32, LibraryError> {
        // SAFETY: the session is live, and the function reads eight bytes.
        checked(unsafe { nghttp2_submit_ping(self.session.raw(), 0, payload.as_ptr()) })
    }

    pub(crate) fn submit_goaway(&self, last_id: i32, code: u32, data: &[u8]) -> Result<i32, LibraryError> {
        // SAFETY: as for a request.
        checked(unsafe {
            nghttp2_submit_goaway(self.session.raw(), 0, last_id, code, data.as_ptr(), data.len())
        })
    }

    pub(crate) fn submit_alternative(
        &self,
        id: i32,
        origin: &[u8],
        value: &[u8],
    ) -> Result<i32, LibraryError> {
        // SAFETY: as for a request.
        checked(unsafe {
            nghttp2_submit_altsvc(
                self.session.raw(),
                0,
                id,
                origin.as_ptr(),
                origin.len(),
                value.as_ptr(),
                value.len(),
            )
        })
    }

    pub(crate) fn submit_origins(&self, origins: &[String]) -> Result<i32, LibraryError> {
        let entry = |origin: &String| nghttp2_origin_entry {
            origin: origin.as_ptr().cast_mut(),
            origin_len: origin.len(),
        };
        let entries: Vec<_> = origins.iter().map(entry).collect();
        // SAFETY: as for a request.
        checked(unsafe { nghttp2_submit_origin(self.session.raw(), 0, entries.as_ptr(), entries.len()) })
    }
}
