//! Decompresses deflate, bare or in a zlib or gzip wrapper.

use flate2::{Decompress, FlushDecompress, Status};

use super::codec::{Codec, Failure, Format, Progress, Settings};

const Z_FINISH: i32 = 4;
const Z_NEED_DICT: i32 = 2;
const Z_DATA_ERROR: i32 = -3;
const GZIP_FIRST_BYTE: u8 = 0x1f;

pub(super) struct Inflater {
    stream: Decompress,
    settings: Settings,
    is_at_end: bool,
}

impl Inflater {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        Ok(Self { stream: Self::open(settings)?, settings: settings.clone(), is_at_end: false })
    }

    fn open(settings: &Settings) -> Result<Decompress, Failure> {
        let bits = match settings.window_bits {
            // 0 accepts whatever size the header names, and bare data has no header.
            0 if settings.format != Format::Raw => 15,
            bits @ 8..=15 => bits.max(9),
            _ => return Err(Failure::BAD_SETTINGS),
        };
        let mut stream = match settings.format {
            Format::Gzip => Decompress::new_gzip(bits),
            format => Decompress::new_with_window_bits(format != Format::Raw, bits),
        };
        if settings.format == Format::Raw && !settings.dictionary.is_empty() {
            stream.set_dictionary(&settings.dictionary).map_err(|_| Failure::BAD_SETTINGS)?;
        }
        Ok(stream)
    }

    /// Opens a new stream if `first` starts a gzip member.
    fn look_ahead(&mut self, first: u8) -> Result<(), Failure> {
        let is_detected =
            self.settings.format == Format::Either && self.stream.total_in() == 0 && first == GZIP_FIRST_BYTE;
        // Zeros after the last member are padding.
        let is_next_member = self.is_at_end
            && self.settings.format == Format::Gzip
            && !self.settings.is_single_member
            && first != 0;
        if is_detected || is_next_member {
            self.settings.format = Format::Gzip;
            self.stream = Self::open(&self.settings)?;
            self.is_at_end = false;
        }
        Ok(())
    }

    fn inflate(&mut self, input: &[u8], output: &mut [u8]) -> Result<Status, Failure> {
        let read = self.stream.total_in();
        self.stream.decompress(input, output, FlushDecompress::None).or_else(|error| {
            if error.needs_dictionary().is_none() {
                let message = error.message().unwrap_or("data error").to_owned().into();
                return Err(Failure::Data { library: "zlib", errno: Z_DATA_ERROR, message });
            }
            if self.settings.dictionary.is_empty() {
                return Err(Failure::zlib(Z_NEED_DICT, "Missing dictionary"));
            }
            let accepted = self.stream.set_dictionary(&self.settings.dictionary);
            accepted.map_err(|_| Failure::zlib(Z_NEED_DICT, "Bad dictionary"))?;
            self.inflate(&input[(self.stream.total_in() - read) as usize..], output)
        })
    }
}

impl Codec for Inflater {
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Failure> {
        if let Some(&first) = input.first() {
            self.look_ahead(first)?;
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
