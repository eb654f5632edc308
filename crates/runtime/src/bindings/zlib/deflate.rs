//! Compresses with deflate, bare or in a zlib or gzip wrapper. This calls `zlib-rs`, the back end of
//! `flate2`, since `flate2` offers no `memLevel` or `strategy`.

use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Strategy};

use super::codec::{Codec, Failure, Format, Progress, Settings};

/// zlib takes the wrapper as an offset to the window's size.
const GZIP_WINDOW: i32 = 16;

pub(super) struct Deflater(Deflate);

impl Deflater {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        // A window of 256 bytes is not implemented by any zlib, which takes the next size.
        let bits = i32::from(settings.window_bits.max(9));
        // `zlib-rs` panics on values that it does not accept.
        if bits > 15 || !(-1..=9).contains(&settings.level) || !(1..=9).contains(&settings.mem_level) {
            return Err(Failure::BAD_SETTINGS);
        }
        let mut stream = Deflate::new_with_config(DeflateConfig {
            level: settings.level,
            window_bits: match settings.format {
                Format::Raw => -bits,
                Format::Gzip => bits + GZIP_WINDOW,
                _ => bits,
            },
            mem_level: settings.mem_level,
            strategy: Strategy::try_from(settings.strategy).map_err(|()| Failure::BAD_SETTINGS)?,
            ..DeflateConfig::default()
        });
        if settings.format != Format::Gzip && !settings.dictionary.is_empty() {
            stream.set_dictionary(&settings.dictionary).map_err(|_| Failure::BAD_SETTINGS)?;
        }
        Ok(Self(stream))
    }
}

impl Codec for Deflater {
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Failure> {
        let (read, written) = (self.0.total_in(), self.0.total_out());
        // zlib sees at most 4 GiB at once, and must not finish before it has seen the rest.
        let flush = if u32::try_from(input.len()).is_ok() { flush } else { 0 };
        let flush = DeflateFlush::try_from(flush).unwrap_or_default();
        self.0.compress(input, output, flush).map_err(|error| Failure::zlib(error as i32, error.as_str()))?;
        Ok(Progress {
            consumed: (self.0.total_in() - read) as usize,
            produced: (self.0.total_out() - written) as usize,
        })
    }

    fn set_level(&mut self, level: i32) {
        // It is refused only while input waits, and the caller has flushed.
        _ = self.0.set_level(level);
    }
}
