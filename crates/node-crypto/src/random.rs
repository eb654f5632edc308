//! Randomness, straight from the operating system.

use coil_core::native::{Buffer, CodedError, Context, IntoError, JsResult, JsValue, with_bytes_mut};

pub(super) fn fill(bytes: &mut [u8]) -> Result<(), CodedError> {
    getrandom::fill(bytes).map_err(|error| CodedError::new("ERR_CRYPTO_OPERATION_FAILED", error.to_string()))
}

fn array<const N: usize>() -> Result<[u8; N], CodedError> {
    let mut bytes = [0; N];
    fill(&mut bytes).map(|()| bytes)
}

pub(super) fn bytes(size: u32) -> Result<Buffer, CodedError> {
    let mut bytes = coil_core::memory::zeroed(size)?;
    fill(&mut bytes).map(|()| Buffer(bytes))
}

pub(super) fn fill_view(view: JsValue, context: &mut Context) -> JsResult<()> {
    with_bytes_mut(&view, "buffer", context, fill)?.map_err(|error| error.into_error(context))
}

/// Draws again where a remainder would favour the small results.
pub(super) fn below(range: u64) -> Result<u64, CodedError> {
    let range = range.max(1);
    loop {
        let draw = u64::from_ne_bytes(array()?);
        if draw < u64::MAX - u64::MAX % range {
            return Ok(draw % range);
        }
    }
}

/// A UUID of version 4, or of version 7 if it is given the time (RFC 9562).
pub(super) fn uuid(milliseconds: Option<u64>) -> Result<String, CodedError> {
    let mut bytes = array::<16>()?;
    if let Some(time) = milliseconds {
        bytes[..6].copy_from_slice(&time.to_be_bytes()[2..]);
    }
    bytes[6] = bytes[6] & 0x0f | if milliseconds.is_some() { 0x70 } else { 0x40 };
    bytes[8] = bytes[8] & 0x3f | 0x80;
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    Ok([&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"))
}
