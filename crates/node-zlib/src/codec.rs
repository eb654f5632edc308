//! What every compression format has in common. Nothing here knows JavaScript.

use std::borrow::Cow;

use boa_engine::host::may_allocate;

use super::deflate::Deflater;
use super::inflate::Inflater;

const STEP_SIZE: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(super) enum Format {
    #[default]
    Zlib,
    Raw,
    Gzip,
    /// Gzip or zlib, told apart by the header.
    Either,
    Brotli,
    Zstd,
}

impl Format {
    pub(super) fn named(name: &str) -> Self {
        match name {
            "raw" => Self::Raw,
            "gzip" => Self::Gzip,
            "either" => Self::Either,
            "brotli" => Self::Brotli,
            "zstd" => Self::Zstd,
            _ => Self::Zlib,
        }
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "compression"), allow(dead_code))]
pub(super) struct Settings {
    pub(super) format: Format,
    pub(super) compresses: bool,
    pub(super) window_bits: u8,
    pub(super) level: i32,
    pub(super) mem_level: i32,
    pub(super) strategy: i32,
    pub(super) dictionary: Vec<u8>,
    /// Brotli's or zstd's parameters, each as its number and its value.
    pub(super) params: Vec<[u32; 2]>,
    pub(super) pledged_size: Option<u64>,
    /// Whatever follows the first gzip member is left unread.
    pub(super) is_single_member: bool,
}

impl Settings {
    /// The bytes that a codec takes when it opens, by zlib's documented formula. Brotli and zstd
    /// start with about 32 KB, and [grow](Codec::grown_bytes).
    pub(super) fn state_size(&self) -> usize {
        // Zero leaves the size to the stream's header.
        let window = 1 << if self.window_bits == 0 { 15 } else { self.window_bits.min(15) };
        let tables = match (self.format, self.compresses) {
            (Format::Brotli | Format::Zstd, _) => 1 << 15,
            (_, true) => 4 * window + (512 << self.mem_level.clamp(1, 9)),
            (_, false) => window,
        };
        tables + self.dictionary.len()
    }

    pub(super) fn open(&self) -> Result<Box<dyn Codec>, Failure> {
        Ok(match (self.format, self.compresses) {
            #[cfg(feature = "compression")]
            (Format::Brotli, true) => Box::new(super::brotli::Encoder::new(self)?),
            #[cfg(feature = "compression")]
            (Format::Brotli, false) => Box::new(super::brotli::Decoder::new(self)?),
            #[cfg(feature = "compression")]
            (Format::Zstd, true) => Box::new(super::zstd::Encoder::new(self)?),
            #[cfg(feature = "compression")]
            (Format::Zstd, false) => Box::new(super::zstd::Decoder::new(self)?),
            #[cfg(not(feature = "compression"))]
            (Format::Brotli | Format::Zstd, _) => {
                return Err(Failure::Setup("Brotli and zstd need the \"compression\" feature of coiljs"));
            }
            (_, true) => Box::new(Deflater::new(self)?),
            (_, false) => Box::new(Inflater::new(self)?),
        })
    }
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub(super) enum Failure {
    /// `errno` is in the numbering of `library`.
    Data {
        library: &'static str,
        errno: i32,
        message: Cow<'static, str>,
    },
    Setup(&'static str),
    TooLarge(usize),
}

impl Failure {
    pub(super) const TRUNCATED: Self = Self::zlib(-5, "unexpected end of file");
    pub(super) const BAD_SETTINGS: Self = Self::Setup("Initialization failed");

    pub(super) const fn zlib(errno: i32, message: &'static str) -> Self {
        Self::Data { library: "zlib", errno, message: Cow::Borrowed(message) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    pub(super) consumed: usize,
    pub(super) produced: usize,
}

pub(super) trait Codec: Send {
    /// Converts as much as fits. `flush` is one of the library's own flush values.
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Failure>;

    /// About what it has taken since it opened.
    fn grown_bytes(&self) -> usize {
        0
    }

    /// Only deflating has a level and a strategy.
    fn set_params(&mut self, _level: i32, _strategy: i32) {}
}

#[derive(Debug, Default)]
pub(super) struct Pumped {
    pub(super) output: Vec<u8>,
    pub(super) consumed: usize,
    pub(super) failure: Option<Failure>,
}

/// Runs `codec` until it has no more to give, fails, or has given `limit` bytes.
/// Input that is left when it has no more to give lies beyond the end of the compressed data.
pub(super) fn pump(codec: &mut dyn Codec, input: &[u8], flush: i32, limit: usize) -> Pumped {
    let mut pumped = Pumped::default();
    let mut scratch = vec![0; STEP_SIZE.min(limit)];
    while pumped.output.len() < limit {
        let room = scratch.len().min(limit - pumped.output.len());
        let progress =
            codec.step(&input[pumped.consumed..], &mut scratch[..room], flush).and_then(|progress| {
                let has_memory = may_allocate(pumped.output.len() + progress.produced)
                    && pumped.output.try_reserve(progress.produced).is_ok();
                if has_memory { Ok(progress) } else { Err(Failure::zlib(-4, "insufficient memory")) }
            });
        let Ok(Progress { consumed, produced }) = progress else {
            pumped.failure = progress.err();
            break;
        };
        pumped.consumed += consumed;
        pumped.output.extend_from_slice(&scratch[..produced]);
        if produced < room && (consumed == 0 || pumped.consumed == input.len()) {
            break;
        }
    }
    pumped
}
