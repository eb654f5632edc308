//! Brotli.

use brotli::enc::StandardAlloc;
use brotli::enc::encode::{BrotliEncoderOperation, BrotliEncoderParameter, BrotliEncoderStateStruct};
use brotli::{BrotliDecompressStream, BrotliResult, BrotliState};
use brotli_decompressor::BrotliDecoderParameter;

use super::codec::{Codec, Failure, Progress, Settings};

const OPERATION_FINISH: i32 = 2;
const PARAM_NPOSTFIX: u32 = 7;
const PARAM_NDIRECT: u32 = 8;

pub(super) struct Encoder(Box<BrotliEncoderStateStruct<StandardAlloc>>);

impl Encoder {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        let mut state = Box::new(BrotliEncoderStateStruct::new(StandardAlloc::default()));
        for &[number, value] in &settings.params {
            let parameter = match number {
                0 => BrotliEncoderParameter::BROTLI_PARAM_MODE,
                1 => BrotliEncoderParameter::BROTLI_PARAM_QUALITY,
                2 => BrotliEncoderParameter::BROTLI_PARAM_LGWIN,
                3 => BrotliEncoderParameter::BROTLI_PARAM_LGBLOCK,
                4 => BrotliEncoderParameter::BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING,
                5 => BrotliEncoderParameter::BROTLI_PARAM_SIZE_HINT,
                6 => BrotliEncoderParameter::BROTLI_PARAM_LARGE_WINDOW,
                // The encoder reads these two, but has no names for setting them.
                PARAM_NPOSTFIX => {
                    // It shifts by the value before it checks it, and takes 0 for any that is too large.
                    state.params.dist.distance_postfix_bits = value.min(u32::BITS - 1);
                    continue;
                }
                PARAM_NDIRECT => {
                    state.params.dist.num_direct_distance_codes = value;
                    continue;
                }
                _ => return Err(Failure::BAD_SETTINGS),
            };
            if !state.set_parameter(parameter, value) {
                return Err(Failure::BAD_SETTINGS);
            }
        }
        if !settings.dictionary.is_empty() {
            state.set_custom_dictionary(settings.dictionary.len(), &settings.dictionary);
        }
        Ok(Self(state))
    }
}

impl Codec for Encoder {
    /// Its tables are large, but are touched only as the window fills: at most ten bytes for each one in it.
    fn grown_bytes(&self) -> usize {
        const FIRST_TABLES: usize = 1 << 19;
        FIRST_TABLES + 10 * (self.0.input_pos_ as usize).min(1 << self.0.params.lgwin.clamp(10, 30))
    }

    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Failure> {
        let operation = match flush {
            1 => BrotliEncoderOperation::BROTLI_OPERATION_FLUSH,
            OPERATION_FINISH => BrotliEncoderOperation::BROTLI_OPERATION_FINISH,
            3 => BrotliEncoderOperation::BROTLI_OPERATION_EMIT_METADATA,
            _ => BrotliEncoderOperation::BROTLI_OPERATION_PROCESS,
        };
        let mut progress = Progress::default();
        let succeeded = self.0.compress_stream(
            operation,
            &mut input.len(),
            input,
            &mut progress.consumed,
            &mut output.len(),
            output,
            &mut progress.produced,
            &mut None,
            &mut |_, _, _, _| {},
        );
        succeeded.then_some(progress).ok_or(Failure::Data {
            library: "brotli-encoder",
            errno: -1,
            message: "Compression failed".into(),
        })
    }
}

pub(super) struct Decoder {
    state: Box<BrotliState<StandardAlloc, StandardAlloc, StandardAlloc>>,
    is_at_end: bool,
}

impl Decoder {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        let allocator = StandardAlloc::default();
        let mut state = Box::new(BrotliState::new_strict(allocator, allocator, allocator));
        for &[number, value] in &settings.params {
            let parameter = match number {
                0 => BrotliDecoderParameter::BROTLI_DECODER_PARAM_DISABLE_RING_BUFFER_REALLOCATION,
                1 => BrotliDecoderParameter::BROTLI_DECODER_PARAM_LARGE_WINDOW,
                _ => return Err(Failure::BAD_SETTINGS),
            };
            state.set_parameter(parameter, value);
        }
        if !settings.dictionary.is_empty() && !state.attach_dictionary(settings.dictionary.clone().into()) {
            return Err(Failure::BAD_SETTINGS);
        }
        Ok(Self { state, is_at_end: false })
    }
}

impl Codec for Decoder {
    fn grown_bytes(&self) -> usize {
        self.state.ringbuffer_size as usize
    }

    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Failure> {
        let mut progress = Progress::default();
        if self.is_at_end {
            return Ok(progress);
        }
        let result = BrotliDecompressStream(
            &mut input.len(),
            &mut progress.consumed,
            input,
            &mut output.len(),
            &mut progress.produced,
            output,
            &mut 0,
            &mut self.state,
        );
        match result {
            BrotliResult::ResultFailure => {
                let errno = self.state.error_code as i32;
                return Err(Failure::Data {
                    library: "brotli",
                    errno,
                    message: "Decompression failed".into(),
                });
            }
            BrotliResult::NeedsMoreInput if flush == OPERATION_FINISH && progress.produced < output.len() => {
                return Err(Failure::TRUNCATED);
            }
            BrotliResult::ResultSuccess => self.is_at_end = true,
            _ => {}
        }
        Ok(progress)
    }
}
