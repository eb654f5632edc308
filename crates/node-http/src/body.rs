//! The body of an outgoing message, as bytes.

use boa_engine::host::ByteView;
use boa_engine::object::builtins::JsUint8Array;
use coil_core::codec::{self, Encoding};
use coil_core::native::{Buffer, Context, JsResult, JsString, JsValue, with_bytes};
use coil_node_net::{Stream, Written};
use coil_sys::errno::Errno;

use super::text;

fn encoding_of(name: &JsValue) -> Option<Encoding> {
    match name.as_string().filter(|name| !name.is_empty()) {
        Some(name) => Encoding::from_name(&name),
        None => Some(Encoding::Utf8),
    }
}

/// Lends `read` the bytes of a string or a view. No chunk has no bytes.
fn with_chunk<T>(
    chunk: &JsValue,
    encoding: &JsValue,
    context: &mut Context,
    read: impl FnOnce(&[u8]) -> T,
) -> JsResult<T> {
    match chunk.as_string() {
        Some(text) => Ok(read(&codec::encoded(&text, encoding_of(encoding).unwrap_or(Encoding::Utf8)))),
        None if chunk.is_undefined() => Ok(read(&[])),
        None => with_bytes(chunk, "chunk", context, read),
    }
}

/// The number of bytes that `chunk` puts on the wire, or nothing if it or its encoding is not valid.
pub(super) fn size(chunk: JsValue, encoding: JsValue, _: &mut Context) -> JsResult<Option<usize>> {
    if let Some(text) = chunk.as_string() {
        return Ok(encoding_of(&encoding).map(|encoding| match encoding {
            Encoding::Utf8 => codec::byte_length(&text, encoding),
            // The length of hex or base64 is only an estimate until it is decoded, and framing must be exact.
            _ => codec::encoded(&text, encoding).len(),
        }));
    }
    let array = chunk.as_object().and_then(|object| JsUint8Array::from_object(object).ok());
    Ok(array.and_then(|array| ByteView::of(&array)).map(|view| view.range().len()))
}

pub(super) fn frame_chunk(chunk: JsValue, encoding: JsValue, context: &mut Context) -> JsResult<Buffer> {
    let mut framed = Vec::new();
    with_chunk(&chunk, &encoding, context, |data| coil_http::write_chunk(&mut framed, data))?;
    Ok(Buffer(framed))
}

/// Writes `head`, `chunk` and, if there are `trailers`, the end of a chunked body, in one system call.
///
/// Gives 0 if the kernel took it all, 1 if some is queued, a negative errno, or nothing if `handle` is
/// not one of ours.
pub(super) fn transmit(
    handle: JsValue,
    head: Option<JsString>,
    chunk: JsValue,
    encoding: JsValue,
    trailers: Option<JsString>,
    context: &mut Context,
) -> JsResult<Option<i32>> {
    let Some(stream) = Stream::from_js(&handle) else { return Ok(None) };
    let head = head.as_ref().and_then(text::bytes).unwrap_or_default();
    let trailers = trailers.as_ref().and_then(text::bytes);
    let written = with_chunk(&chunk, &encoding, context, |data| match &trailers {
        None if head.is_empty() && data.is_empty() => Ok(Written::All),
        None => stream.write(&[&head, data]),
        Some(trailers) if data.is_empty() => stream.write(&[&head, b"0\r\n", trailers, b"\r\n"]),
        Some(trailers) => {
            let size = format!("{:x}\r\n", data.len());
            stream.write(&[&head, size.as_bytes(), data, b"\r\n0\r\n", trailers, b"\r\n"])
        }
    })?;
    stream.note_write(context);
    Ok(Some(match written {
        Ok(Written::All) => 0,
        Ok(Written::Queued) => 1,
        Err(error) => Errno::from_io_error(&error).unwrap_or(Errno::IO).negative(),
    }))
}
