//! Compresses with deflate, bare or in a zlib or gzip wrapper. This calls the C interface of `zlib-rs`,
//! the back end of `flate2`, since nothing above that can change the strategy of a stream.

use libz_rs_sys::{self as zlib, Z_BUF_ERROR, Z_DEFLATED, Z_NO_FLUSH, Z_OK, Z_STREAM_END, z_stream};

use super::codec::{Codec, Failure, Format, Progress, Settings};

/// zlib takes the wrapper as an offset to the window's size.
const GZIP_WINDOW: i32 = 16;

pub(super) struct Deflater {
    /// Boxed, since zlib does not let a stream move.
    stream: Box<z_stream>,
    /// A level and a strategy for the next step, which has room for the block that changing them ends.
    wanted: Option<(i32, i32)>,
}

// SAFETY: the stream owns its state, and its pointers to buffers are set anew in each step.
unsafe impl Send for Deflater {}

impl Deflater {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        // A window of 256 bytes is not implemented by any zlib, which takes the next size.
        let bits = i32::from(settings.window_bits.max(9));
        let bits = match settings.format {
            Format::Raw => -bits,
            Format::Gzip => bits + GZIP_WINDOW,
            _ => bits,
        };
        let Settings { level, mem_level, strategy, ref dictionary, .. } = *settings;
        let (mut stream, size) = (Box::<z_stream>::default(), size_of::<z_stream>() as i32);
        // SAFETY: the stream is new, and the version is the library's own. It checks the numbers.
        check(unsafe {
            let version = zlib::zlibVersion();
            zlib::deflateInit2_(&raw mut *stream, level, Z_DEFLATED, bits, mem_level, strategy, version, size)
        })?;
        let mut this = Self { stream, wanted: None };
        if settings.format != Format::Gzip && !dictionary.is_empty() {
            let length = u32::try_from(dictionary.len()).map_err(|_| Failure::BAD_SETTINGS)?;
            // SAFETY: the stream is initialised, and the length is the dictionary's.
            check(unsafe { zlib::deflateSetDictionary(&raw mut *this.stream, dictionary.as_ptr(), length) })?;
        }
        Ok(this)
    }
}

fn check(status: i32) -> Result<(), Failure> {
    if status == Z_OK { Ok(()) } else { Err(Failure::BAD_SETTINGS) }
}

impl Codec for Deflater {
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Failure> {
        // zlib sees at most 4 GiB at once, and must not finish before it has seen the rest.
        let [offered, room] = [input.len(), output.len()].map(|length| length.try_into().unwrap_or(u32::MAX));
        let flush = if offered as usize == input.len() { flush } else { Z_NO_FLUSH };
        let stream = &mut *self.stream;
        (stream.next_in, stream.avail_in) = (input.as_ptr(), 0);
        (stream.next_out, stream.avail_out) = (output.as_mut_ptr(), room);
        if let Some((level, strategy)) = self.wanted
            // SAFETY: the stream is initialised, and points to buffers of the lengths that it was given.
            && unsafe { zlib::deflateParams(stream, level, strategy) } != Z_BUF_ERROR
        {
            self.wanted = None;
        }
        stream.avail_in = offered;
        // SAFETY: as above.
        match unsafe { zlib::deflate(stream, flush) } {
            // The last only says that there was nothing to do, or no room.
            Z_OK | Z_STREAM_END | Z_BUF_ERROR => Ok(Progress {
                consumed: (offered - stream.avail_in) as usize,
                produced: (room - stream.avail_out) as usize,
            }),
            errno => Err(Failure::zlib(errno, "stream error")),
        }
    }

    fn set_params(&mut self, level: i32, strategy: i32) {
        self.wanted = Some((level, strategy));
    }
}

impl Drop for Deflater {
    fn drop(&mut self) {
        // SAFETY: the stream is initialised, and is not used again.
        unsafe { zlib::deflateEnd(&raw mut *self.stream) };
    }
}
