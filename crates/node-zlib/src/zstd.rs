//! Zstandard.

use zstd::zstd_safe::zstd_sys::ZSTD_EndDirective;
use zstd::zstd_safe::{CCtx, CParameter, DCtx, DParameter, InBuffer, OutBuffer, Strategy, get_error_name};

use super::codec::{Codec, Failure, Progress, Settings};

const E_END: i32 = 2;
const D_WINDOW_LOG_MAX: u32 = 100;
const BAD_PARAMETER: Failure = Failure::Setup("Setting parameter failed");
const BAD_DICTIONARY: Failure = Failure::Setup("Failed to load dictionary");

/// In the order of their numbers, from 1.
const STRATEGIES: [Strategy; 9] = [
    Strategy::ZSTD_fast,
    Strategy::ZSTD_dfast,
    Strategy::ZSTD_greedy,
    Strategy::ZSTD_lazy,
    Strategy::ZSTD_lazy2,
    Strategy::ZSTD_btlazy2,
    Strategy::ZSTD_btopt,
    Strategy::ZSTD_btultra,
    Strategy::ZSTD_btultra2,
];

/// zstd returns the negative of an error's number.
fn failure(code: usize) -> Failure {
    Failure::Data { library: "zstd", errno: code.wrapping_neg() as i32, message: get_error_name(code).into() }
}

fn compression_parameter(number: u32, value: u32) -> Option<CParameter> {
    Some(match number {
        100 => CParameter::CompressionLevel(value.cast_signed()),
        101 => CParameter::WindowLog(value),
        102 => CParameter::HashLog(value),
        103 => CParameter::ChainLog(value),
        104 => CParameter::SearchLog(value),
        105 => CParameter::MinMatch(value),
        106 => CParameter::TargetLength(value),
        107 => CParameter::Strategy(*STRATEGIES.get(value.checked_sub(1)? as usize)?),
        160 => CParameter::EnableLongDistanceMatching(value == 1),
        161 => CParameter::LdmHashLog(value),
        162 => CParameter::LdmMinMatch(value),
        163 => CParameter::LdmBucketSizeLog(value),
        164 => CParameter::LdmHashRateLog(value),
        200 => CParameter::ContentSizeFlag(value != 0),
        201 => CParameter::ChecksumFlag(value != 0),
        202 => CParameter::DictIdFlag(value != 0),
        // A job is one thread of the pool, so zstd starts no workers of its own.
        400..=402 => CParameter::NbWorkers(0),
        _ => return None,
    })
}

pub(super) struct Encoder {
    context: CCtx<'static>,
    is_at_end: bool,
}

impl Encoder {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        let mut context = CCtx::try_create().ok_or(Failure::BAD_SETTINGS)?;
        for &[number, value] in &settings.params {
            let parameter = compression_parameter(number, value).ok_or(BAD_PARAMETER)?;
            context.set_parameter(parameter).map_err(|_| BAD_PARAMETER)?;
        }
        context.load_dictionary(&settings.dictionary).map_err(|_| BAD_DICTIONARY)?;
        context.set_pledged_src_size(settings.pledged_size).map_err(|_| BAD_PARAMETER)?;
        Ok(Self { context, is_at_end: false })
    }
}

impl Codec for Encoder {
    fn grown_bytes(&self) -> usize {
        self.context.sizeof()
    }

    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Failure> {
        // Ending twice would append an empty frame.
        if self.is_at_end && input.is_empty() {
            return Ok(Progress::default());
        }
        let directive = match flush {
            1 => ZSTD_EndDirective::ZSTD_e_flush,
            E_END => ZSTD_EndDirective::ZSTD_e_end,
            _ => ZSTD_EndDirective::ZSTD_e_continue,
        };
        let (mut input, mut output) = (InBuffer::around(input), OutBuffer::around(output));
        let unflushed = self.context.compress_stream2(&mut output, &mut input, directive).map_err(failure)?;
        self.is_at_end = flush == E_END && unflushed == 0;
        Ok(Progress { consumed: input.pos(), produced: output.pos() })
    }
}

pub(super) struct Decoder {
    context: DCtx<'static>,
    is_in_frame: bool,
    has_read_frame: bool,
}

impl Decoder {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        let mut context = DCtx::try_create().ok_or(Failure::BAD_SETTINGS)?;
        for &[number, value] in &settings.params {
            if number != D_WINDOW_LOG_MAX || context.set_parameter(DParameter::WindowLogMax(value)).is_err() {
                return Err(BAD_PARAMETER);
            }
        }
        context.load_dictionary(&settings.dictionary).map_err(|_| BAD_DICTIONARY)?;
        Ok(Self { context, is_in_frame: false, has_read_frame: false })
    }
}

/// Whether `bytes` begin as a frame does, be it an ordinary or a skippable one.
fn may_start_frame(bytes: &[u8]) -> bool {
    let agrees = |rest: &[u8], magic: &[u8]| rest.iter().zip(magic).all(|(a, b)| a == b);
    match bytes {
        [0x28, rest @ ..] => agrees(rest, &[0xb5, 0x2f, 0xfd]),
        [0x50..=0x5f, rest @ ..] => agrees(rest, &[0x2a, 0x4d, 0x18]),
        _ => false,
    }
}

impl Codec for Decoder {
    fn grown_bytes(&self) -> usize {
        self.context.sizeof()
    }

    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Failure> {
        if !self.is_in_frame && (input.is_empty() || (self.has_read_frame && !may_start_frame(input))) {
            return Ok(Progress::default());
        }
        let (available, room) = (input.len(), output.len());
        let (mut input, mut output) = (InBuffer::around(input), OutBuffer::around(output));
        self.is_in_frame = self.context.decompress_stream(&mut output, &mut input).map_err(failure)? != 0;
        self.has_read_frame |= !self.is_in_frame;
        if flush == E_END && self.is_in_frame && input.pos() == available && output.pos() < room {
            return Err(Failure::TRUNCATED);
        }
        Ok(Progress { consumed: input.pos(), produced: output.pos() })
    }
}
