//! `node:string_decoder`: decoding that holds back a character until all its bytes have come.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use coil_core::codec::{self, Encoding};
use coil_core::native::*;
use coil_core::plain_native_value;

struct ChunkDecoder {
    encoding: Encoding,
    held: RefCell<Vec<u8>>,
    /// The whole length of the character that is held.
    needed: Cell<usize>,
}

plain_native_value!(ChunkDecoder);

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports
        .class("ChunkDecoder", ["encoding"], ChunkDecoder::new)
        .method("write", ["buf"], ChunkDecoder::write)
        .method("end", [], ChunkDecoder::end)
        .getter("held", |this: Rc<ChunkDecoder>| Buffer(this.held.borrow().clone()))
        .getter("needed", |this: Rc<ChunkDecoder>| this.needed.get());
    Ok(())
}

impl ChunkDecoder {
    fn new(encoding: Encoding) -> JsResult<Rc<Self>> {
        Ok(Rc::new(Self { encoding, held: RefCell::default(), needed: Cell::new(0) }))
    }

    fn write(self: Rc<Self>, chunk: JsValue, context: &mut Context) -> JsResult<JsValue> {
        if chunk.is_string() {
            return Ok(chunk);
        }
        let view = View::of_view(&chunk);
        let view = view
            .ok_or_else(|| invalid_arg_type("buf", &["Buffer", "TypedArray", "DataView"], &chunk, context))?;
        view.read(|bytes| self.decode(bytes)).into_js(context)
    }

    fn decode(&self, chunk: &[u8]) -> Result<JsString, CodedError> {
        let mut joined = self.held.take();
        let carried = joined.len();
        if carried > 0 {
            joined.extend_from_slice(chunk);
        }
        let bytes = if carried > 0 { &joined } else { chunk };
        let (held, needed) = match codec::incomplete_tail(bytes, self.encoding) {
            // Node lets a surrogate go when half a code unit comes with it.
            (3, _) if self.encoding == Encoding::Utf16Le && chunk.len() > 1 => (1, 2),
            tail => tail,
        };
        let (whole, tail) = bytes.split_at(bytes.len() - held);
        self.held.replace(tail.to_vec());
        self.needed.set(needed);
        codec::try_decode(whole, self.encoding)
    }

    fn end(self: Rc<Self>) -> Result<JsString, CodedError> {
        self.needed.set(0);
        codec::try_decode(&self.held.take(), self.encoding)
    }
}
