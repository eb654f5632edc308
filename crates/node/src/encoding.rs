//! `TextEncoder` and `TextDecoder`.

use std::cell::RefCell;
use std::rc::Rc;

use coil_core::codec::{self, Encoding};
use coil_core::native::*;
use coil_core::plain_native_value;
use encoding_rs::{Decoder, DecoderResult, REPLACEMENT, UTF_8};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

struct WebDecoder {
    encoding: &'static encoding_rs::Encoding,
    is_fatal: bool,
    keeps_mark: bool,
    /// Present between the calls of one stream.
    streaming: RefCell<Option<Decoder>>,
}

plain_native_value!(WebDecoder);

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("encodeUtf8", ["input"], |text: JsString, context: &mut Context| {
        array_buffer(&codec::encoded(&text, Encoding::Utf8), context).map(JsObject::from)
    });
    exports.function("encodeUtf8Into", ["src", "dest"], |text: JsString, target: View| {
        let progress = target.write(|bytes| codec::encode_into(&text, Encoding::Utf8, bytes));
        (progress.read, progress.written)
    });
    exports
        .class("WebDecoder", ["label", "fatal", "ignoreBOM"], WebDecoder::new)
        .method("decode", ["input", "stream"], WebDecoder::decode)
        .getter("encoding", |this: Rc<WebDecoder>| this.name());
    Ok(())
}

impl WebDecoder {
    fn new(label: String, is_fatal: bool, keeps_mark: bool, context: &mut Context) -> JsResult<Rc<Self>> {
        let encoding =
            encoding_rs::Encoding::for_label(label.as_bytes()).filter(|&found| found != REPLACEMENT);
        let encoding = encoding.ok_or_else(|| {
            let message = format!("The \"{label}\" encoding is not supported");
            CodedError::range_error("ERR_ENCODING_NOT_SUPPORTED", message).into_error(context)
        })?;
        Ok(Rc::new(Self { encoding, is_fatal, keeps_mark, streaming: RefCell::default() }))
    }

    fn name(&self) -> String {
        self.encoding.name().to_ascii_lowercase()
    }

    fn decode(self: Rc<Self>, input: JsValue, has_more: bool, context: &mut Context) -> JsResult<JsValue> {
        if input.is_undefined() {
            return self.decode_bytes(&[], has_more).into_js(context);
        }
        let Some(view) = View::of(&input) else {
            let message = "The \"input\" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.";
            return Err(CodedError::type_error("ERR_INVALID_ARG_TYPE", message).into_error(context));
        };
        view.read(|bytes| self.decode_bytes(bytes, has_more)).into_js(context)
    }

    fn decode_bytes(&self, bytes: &[u8], has_more: bool) -> Result<JsString, CodedError> {
        let resumed = self.streaming.take();
        if self.encoding == UTF_8 && resumed.is_none() && !has_more {
            return self.decode_whole_utf8(bytes);
        }
        let mut decoder = resumed.unwrap_or_else(|| match self.keeps_mark {
            true => self.encoding.new_decoder_without_bom_handling(),
            false => self.encoding.new_decoder_with_bom_removal(),
        });
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        if !self.is_fatal {
            _ = decoder.decode_to_string(bytes, &mut text, !has_more);
        } else if decoder.decode_to_string_without_replacement(bytes, &mut text, !has_more).0
            != DecoderResult::InputEmpty
        {
            return Err(self.malformed());
        }
        self.streaming.replace(has_more.then_some(decoder));
        codec::try_decode(text.as_bytes(), Encoding::Utf8)
    }

    fn decode_whole_utf8(&self, bytes: &[u8]) -> Result<JsString, CodedError> {
        if self.is_fatal && simdutf8::basic::from_utf8(bytes).is_err() {
            return Err(self.malformed());
        }
        let unmarked = bytes.strip_prefix(BYTE_ORDER_MARK).filter(|_| !self.keeps_mark);
        codec::try_decode(unmarked.unwrap_or(bytes), Encoding::Utf8)
    }

    fn malformed(&self) -> CodedError {
        let message = format!("The encoded data was not valid for encoding {}", self.name());
        CodedError::type_error("ERR_ENCODING_INVALID_ENCODED_DATA", message)
    }
}
