//! The frames and keys of a WebSocket client, on `tungstenite`. `websocket/channel.js` has the socket,
//! and decides what to send.

use std::cell::RefCell;
use std::io::{self, ErrorKind, Read, Write};
use std::rc::Rc;

use boa_gc::{ExternalBytes, Finalize, Trace};
use coil_core::native::{
    Buffer, CodedError, Context, Exports, FromArg, IntoJs, JsResult, JsValue, NativeValue, OwnedBytes,
    array_buffer, with_bytes,
};
use tungstenite::error::ProtocolError;
use tungstenite::handshake::client::generate_key;
use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig, WebSocketContext};
use tungstenite::{Error, Message};

use super::websocket_deflate::Inflater;

const MAX_MESSAGE_SIZE: usize = 128 << 20;
const CONTROL_HEADER_SIZE: usize = 2;
const READ_BUFFER_SIZE: usize = 4 << 10;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("webSocketKeys", [], handshake_keys);
    exports.function("createFrameReader", ["inflates"], |inflates: bool| {
        let inflater = inflates.then(|| Inflater::new(MAX_MESSAGE_SIZE));
        FrameReader::new(MAX_MESSAGE_SIZE, inflater).map(Rc::new)
    });
    exports.function("readFrames", ["reader", "chunk"], read_frames);
    exports.function("messageFrame", ["data"], message_frame);
    exports.function("pongFrame", ["data"], |OwnedBytes(data): OwnedBytes| frame(Message::Pong(data.into())));
    exports.function("closeFrame", ["code", "reason"], |code: Option<u16>, reason: String| {
        frame(Message::Close(code.map(|code| CloseFrame { code: code.into(), reason: reason.into() })))
    });
}

/// A new `Sec-WebSocket-Key`, and the `Sec-WebSocket-Accept` that answers it.
fn handshake_keys() -> (String, String) {
    let key = generate_key();
    let accept = derive_accept_key(key.as_bytes());
    (key, accept)
}

fn failed(error: Error) -> CodedError {
    CodedError::new("ERR_OPERATION_FAILED", error.to_string())
}

/// Stands in for the socket: it has some bytes to read, and keeps what is written.
#[derive(Default)]
struct Wire<'a> {
    incoming: &'a [u8],
    outgoing: Vec<u8>,
}

impl Read for Wire<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.incoming.is_empty() { Err(ErrorKind::WouldBlock.into()) } else { self.incoming.read(buffer) }
    }
}

impl Write for Wire<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outgoing.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A whole message as one masked frame.
fn frame(message: Message) -> Result<Buffer, CodedError> {
    let config = WebSocketConfig::default().read_buffer_size(0).write_buffer_size(0);
    let mut wire = Wire::default();
    WebSocketContext::new(Role::Client, Some(config)).write(&mut wire, message).map_err(failed)?;
    Ok(Buffer(wire.outgoing))
}

fn message_frame(data: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let message = match data.as_string() {
        Some(text) => Message::text(text.to_std_string_lossy()),
        None => Message::binary(OwnedBytes::from_arg(&data, "data", context)?.0),
    };
    frame(message).into_js(context)
}

/// Puts a server's frames together into messages.
#[derive(Finalize, Trace)]
struct FrameReader {
    #[unsafe_ignore_trace]
    protocol: RefCell<WebSocketContext>,
    /// Present if the server agreed to `permessage-deflate`.
    #[unsafe_ignore_trace]
    inflater: RefCell<Option<Inflater>>,
    /// What has come since the last whole message.
    unfinished: ExternalBytes,
}

impl NativeValue for FrameReader {}

impl FrameReader {
    fn new(max_size: usize, inflater: Option<Inflater>) -> Result<Self, CodedError> {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_SIZE)
            .max_frame_size(Some(max_size))
            .max_message_size(Some(max_size));
        let mut protocol = WebSocketContext::new(Role::Client, Some(config));
        // Once it has closed, the crate only reads. Before, it would answer for itself, and report a close
        // frame with a bad code as a good one with 1002, where Node fails the connection.
        protocol.close(&mut Wire::default(), None).map_err(failed)?;
        Ok(Self {
            protocol: protocol.into(),
            inflater: inflater.into(),
            unfinished: ExternalBytes::default(),
        })
    }

    /// What `chunk` completes, up to a close frame or a fault in the framing. Bad text is no such fault.
    fn read(&self, chunk: &[u8]) -> Vec<Result<Message, Error>> {
        let mut inflater = self.inflater.borrow_mut();
        let unmarked = inflater.as_mut().map(|inflater| inflater.unmark(chunk));
        let mut wire = Wire { incoming: unmarked.as_deref().unwrap_or(chunk), ..Wire::default() };
        let mut received = Vec::new();
        self.unfinished.set(self.unfinished.get() + chunk.len());
        loop {
            let next = self.protocol.borrow_mut().read(&mut wire);
            if let Ok(message) = &next {
                let is_control = matches!(message, Message::Ping(_) | Message::Pong(_));
                let others = self.unfinished.get().saturating_sub(message.len() + CONTROL_HEADER_SIZE);
                self.unfinished.set(if is_control { others } else { wire.incoming.len() });
            }
            let next = match (next, inflater.as_mut()) {
                (Err(Error::Io(_)), _) => return received,
                (next, Some(inflater)) => inflater.restore(next),
                (next, None) => next,
            };
            let is_last = match next {
                Err(Error::Utf8(_)) => false,
                Ok(Message::Close(_)) | Err(_) => true,
                Ok(_) => false,
            };
            received.push(next);
            if is_last {
                return received;
            }
        }
    }
}

/// The reason and the code with which Node closes the connection.
fn describe_fault(error: &Error) -> (&'static str, CloseCode) {
    use ProtocolError::*;
    let reason = match error {
        Error::Utf8(_) => return ("Received invalid UTF-8 in text frame.", CloseCode::Invalid),
        Error::Io(_) => return ("Received invalid compressed data.", CloseCode::Invalid),
        Error::Capacity(_) => return ("Payload size exceeds maximum allowed size", CloseCode::Size),
        Error::Protocol(NonZeroReservedBits) => "RSV1, RSV2, RSV3 must be clear",
        Error::Protocol(MaskedFrameFromServer) => "Frame cannot be masked",
        Error::Protocol(FragmentedControlFrame) => "Invalid frame type was fragmented.",
        Error::Protocol(ControlFrameTooBig) => "Control frame either too large or fragmented",
        Error::Protocol(ExpectedFragment(_)) => "Expected continuation frame",
        Error::Protocol(UnexpectedContinueFrame) => "Unexpected continuation frame",
        Error::Protocol(InvalidCloseSequence) => "Received close frame with a 1-byte body.",
        _ => "Invalid opcode received",
    };
    (reason, CloseCode::Protocol)
}

/// Node decodes text as `TextDecoder` does, which drops a byte order mark.
fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// A list of `[kind, data, code]`. The kinds `close` and `fault` have a reason for their data, and a code.
fn read_frames(reader: Rc<FrameReader>, chunk: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let mut events: Vec<(&str, JsValue, Option<u16>)> = Vec::new();
    for received in with_bytes(&chunk, "chunk", context, |chunk| reader.read(chunk))? {
        events.push(match received {
            Ok(Message::Text(text)) => ("message", without_bom(&text).into_js(context)?, None),
            Ok(Message::Binary(bytes)) => ("message", array_buffer(&bytes, context)?.into(), None),
            Ok(Message::Ping(bytes)) => ("ping", array_buffer(&bytes, context)?.into(), None),
            Ok(Message::Pong(bytes)) => ("pong", array_buffer(&bytes, context)?.into(), None),
            Ok(Message::Frame(_)) => continue,
            Ok(Message::Close(None)) => ("close", "".into_js(context)?, None),
            Ok(Message::Close(Some(CloseFrame { code, reason }))) => {
                ("close", without_bom(&reason).into_js(context)?, Some(code.into()))
            }
            Err(error) => {
                let (reason, code) = describe_fault(&error);
                ("fault", reason.into_js(context)?, Some(code.into()))
            }
        });
    }
    events.into_js(context)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn fragments_count_toward_the_limit() {
        let received = FrameReader::new(3, None).unwrap().read(&[0x02, 2, 1, 2, 0x80, 2, 3, 4]);
        assert!(matches!(&received[..], [Err(error)] if describe_fault(error).1 == CloseCode::Size));
    }

    #[test]
    fn inflated_bytes_count_toward_the_limit() {
        // "Hello", from RFC 7692.
        let frame = [0xc1, 7, 0xf2, 0x48, 0xcd, 0xc9, 0xc9, 0x07, 0x00];
        let read = |limit| {
            let reader = FrameReader::new(125, Some(Inflater::new(limit))).unwrap();
            frame.chunks(1).flat_map(|byte| reader.read(byte)).collect::<Vec<_>>()
        };
        assert!(matches!(&read(5)[..], [Ok(Message::Text(text))] if text.as_str() == "Hello"));
        assert!(matches!(&read(4)[..], [Err(error)] if describe_fault(error).1 == CloseCode::Size));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn chunk_boundaries_do_not_matter(
            payloads in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..126), 0..8),
            chunk_size in 1..200_usize,
        ) {
            let bytes: Vec<u8> =
                payloads.iter().flat_map(|payload| [&[0x82, payload.len() as u8], &payload[..]].concat()).collect();
            let reader = FrameReader::new(125, None).unwrap();
            let received = bytes.chunks(chunk_size).flat_map(|chunk| reader.read(chunk));
            let received: Vec<Vec<u8>> = received.map(|message| message.unwrap().into_data().into()).collect();
            prop_assert_eq!(received, payloads);
        }
    }
}
