//! The parts of a WebSocket client (RFC 6455) that need randomness or touch each byte.

use coil_core::native::{Buffer, CodedError, OwnedBytes};
use sha1::{Digest, Sha1};

const HANDSHAKE_SUFFIX: &str = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const FINAL_FRAGMENT: u8 = 0x80;
const MASKED: u8 = 0x80;

fn random<const N: usize>() -> Result<[u8; N], CodedError> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| CodedError::new("ERR_OPERATION_FAILED", error.to_string()))?;
    Ok(bytes)
}

/// A new `Sec-WebSocket-Key`, and the `Sec-WebSocket-Accept` that answers it.
pub(super) fn handshake_keys() -> Result<(String, String), CodedError> {
    let key = base64_simd::STANDARD.encode_to_string(random::<16>()?);
    let digest = Sha1::digest(format!("{key}{HANDSHAKE_SUFFIX}"));
    Ok((key, base64_simd::STANDARD.encode_to_string(&digest[..])))
}

/// A whole message as one masked frame.
pub(super) fn client_frame(opcode: u8, OwnedBytes(payload): OwnedBytes) -> Result<Buffer, CodedError> {
    let mut frame = vec![FINAL_FRAGMENT | opcode];
    match u16::try_from(payload.len()) {
        Ok(length @ ..=125) => frame.push(MASKED | length as u8),
        Ok(length) => frame.extend([MASKED | 126].into_iter().chain(length.to_be_bytes())),
        Err(_) => frame.extend([MASKED | 127].into_iter().chain((payload.len() as u64).to_be_bytes())),
    }
    let mask = random::<4>()?;
    frame.extend(mask);
    frame.extend(payload.iter().enumerate().map(|(index, byte)| byte ^ mask[index % 4]));
    Ok(Buffer(frame))
}
