//! Deflate, bare or in a zlib or gzip wrapper. This uses `zlib-rs`, the back end of `flate2`,
//! directly, since `flate2` offers no `memLevel`, `strategy` or header detection.

use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status, Strategy};

use super::codec::{Codec, Failure, Format, Progress, Settings};

const Z_FINISH: i32 = 4;
const Z_NEED_DICT: i32 = 2;
const GZIP_FIRST_BYTE: u8 = 0x1f;

/// zlib takes the wrapper as an offset to the window's size.
const GZIP_WINDOW: u8 = 16;
const DETECTING_WINDOW: u8 = 32;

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
                Format::Gzip => bits + i32::from(GZIP_WINDOW),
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

pub(super) struct Inflater {
    stream: Inflate,
    settings: Settings,
    /// Whether another member may follow the end. Unknown until the first byte has come.
    has_members: Option<bool>,
    is_at_end: bool,
}

impl Inflater {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        let has_members = settings.is_single_member.then_some(false);
        Ok(Self { stream: Self::open(settings)?, settings: settings.clone(), has_members, is_at_end: false })
    }

    fn open(settings: &Settings) -> Result<Inflate, Failure> {
        let bits = settings.window_bits;
        // 0 takes the size from the header, which bare data lacks.
        if !(8..=15).contains(&bits) && (bits != 0 || settings.format == Format::Raw) {
            return Err(Failure::BAD_SETTINGS);
        }
        let mut stream = match settings.format {
            Format::Raw => Inflate::new(false, bits),
            Format::Gzip => Inflate::new(true, bits + GZIP_WINDOW),
            Format::Either => Inflate::new(true, bits + DETECTING_WINDOW),
            _ => Inflate::new(true, bits),
        };
        if settings.format == Format::Raw && !settings.dictionary.is_empty() {
            stream.set_dictionary(&settings.dictionary).map_err(|_| Failure::BAD_SETTINGS)?;
        }
        Ok(stream)
    }

    fn inflate(&mut self, input: &[u8], output: &mut [u8]) -> Result<Status, Failure> {
        let read = self.stream.total_in();
        match self.stream.decompress(input, output, InflateFlush::NoFlush) {
            Ok(status) => Ok(status),
            Err(InflateError::NeedDict { .. }) if self.settings.dictionary.is_empty() => {
                Err(Failure::zlib(Z_NEED_DICT, "Missing dictionary"))
            }
            Err(InflateError::NeedDict { .. }) => {
                let accepted = self.stream.set_dictionary(&self.settings.dictionary);
                accepted.map_err(|_| Failure::zlib(Z_NEED_DICT, "Bad dictionary"))?;
                self.inflate(&input[(self.stream.total_in() - read) as usize..], output)
            }
            Err(error) => {
                let errno = zlib_rs::ReturnCode::from(error) as i32;
                Err(Failure::zlib(errno, self.stream.error_message().unwrap_or(error.as_str())))
            }
        }
    }
}

impl Codec for Inflater {
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Failure> {
        if let Some(&first) = input.first() {
            let is_gzip = self.settings.format != Format::Raw && first == GZIP_FIRST_BYTE;
            // Zeros after the last member are padding.
            if *self.has_members.get_or_insert(is_gzip) && self.is_at_end && first != 0 {
                self.stream = Self::open(&self.settings)?;
                self.is_at_end = false;
            }
        }
        if self.is_at_end {
            return Ok(Progress::default());
        }
        let (read, written) = (self.stream.total_in(), self.stream.total_out());
        self.is_at_end = self.inflate(input, output)? == Status::StreamEnd;
        let consumed = (self.stream.total_in() - read) as usize;
        let produced = (self.stream.total_out() - written) as usize;
        if flush == Z_FINISH && !self.is_at_end && consumed == input.len() && produced < output.len() {
            return Err(Failure::TRUNCATED);
        }
        Ok(Progress { consumed, produced })
    }
}
