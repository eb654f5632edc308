//! `native:zlib`: whole buffers in one job, and sessions that streams feed piece by piece.

mod ahead;
#[cfg(feature = "compression")]
mod brotli;
mod codec;
mod deflate;
mod inflate;
mod session;
#[cfg(test)]
mod tests;
#[cfg(feature = "compression")]
mod zstd;

use coil_core::library::call_export;
use coil_core::native::{
    Buffer, CodedError, Context, ContextExt, Exports, FromArg, IntoError, IntoJs, JsError, JsObject,
    JsResult, JsValue, OwnedBytes, property, with_bytes,
};
use coil_core::resource::Kind;

use codec::{Failure, Format, Settings, pump};
use session::Session;

/// Each has its own name, so that diagnostics say which of them held the pool.
const ONE_SHOT_JOBS: [&str; 11] = [
    "zlib.deflate",
    "zlib.inflate",
    "zlib.gzip",
    "zlib.gunzip",
    "zlib.deflateRaw",
    "zlib.inflateRaw",
    "zlib.unzip",
    "zlib.brotliCompress",
    "zlib.brotliDecompress",
    "zlib.zstdCompress",
    "zlib.zstdDecompress",
];

/// The exports of `native:zlib`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    for name in ONE_SHOT_JOBS {
        exports.job(Kind::Zlib, name, ["settings", "buffer", "finishFlush", "maxOutputLength"], convert_all);
    }
    exports.job(Kind::Zlib, "zlib.write", ["session", "chunk", "flush", "limit"], session::write);
    exports.function("writeAhead", ["session", "chunk", "callback"], ahead::write);
    // A seed decides when each job ends, and knows nothing of one that reports as it goes.
    let can_write_ahead = exports.context.core().simulated.is_none();
    exports.value("canWriteAhead", can_write_ahead);
    exports
        .class("Session", ["settings"], Session::new)
        .method("reset", [], Session::reset)
        .method("setParams", ["level", "strategy"], Session::set_params)
        .method("close", [], Session::close);
    exports.function("crc32", ["data", "value"], crc32);
    Ok(())
}

/// Returns the output, and how much of the input was used.
fn convert_all(
    settings: Settings,
    input: OwnedBytes,
    flush: i32,
    max_length: usize,
) -> Result<(Buffer, usize), Failure> {
    let pumped = pump(&mut *settings.open()?, &input.0, flush, max_length.saturating_add(1));
    match pumped.failure {
        _ if pumped.output.len() > max_length => Err(Failure::TooLarge(max_length)),
        Some(failure) => Err(failure),
        None => Ok((Buffer(pumped.output), pumped.consumed)),
    }
}

fn crc32(data: JsValue, start: u32, context: &mut Context) -> JsResult<u32> {
    with_bytes(&data, "data", context, |bytes| zlib_rs::crc32::crc32(start, bytes))
}

impl FromArg for Settings {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let fields = JsObject::from_arg(value, name, context)?;
        let params: Vec<u32> = property(&fields, "params", context)?;
        Ok(Self {
            format: Format::named(&property::<String>(&fields, "format", context)?),
            compresses: property(&fields, "compresses", context)?,
            window_bits: property(&fields, "windowBits", context)?,
            level: property(&fields, "level", context)?,
            mem_level: property(&fields, "memLevel", context)?,
            strategy: property(&fields, "strategy", context)?,
            dictionary: property::<Option<OwnedBytes>>(&fields, "dictionary", context)?.unwrap_or_default().0,
            params: params.as_chunks().0.to_vec(),
            pledged_size: property(&fields, "pledgedSrcSize", context)?,
            is_single_member: property(&fields, "rejectGarbageAfterEnd", context)?,
        })
    }
}

impl IntoError for Failure {
    fn into_error(self, context: &mut Context) -> JsError {
        match self {
            Self::Data { library, errno, message } => (library, errno, message.into_owned())
                .into_js(context)
                .and_then(|details| call_export("zlib/errors.js", "dataError", &[details], context))
                .map_or_else(|error| error, JsError::from_opaque),
            Self::Setup(message) => {
                CodedError::new("ERR_ZLIB_INITIALIZATION_FAILED", message).into_error(context)
            }
            Self::TooLarge(limit) => {
                let message = format!("Cannot create a Buffer larger than {limit} bytes");
                CodedError::range_error("ERR_BUFFER_TOO_LARGE", message).into_error(context)
            }
        }
    }
}
