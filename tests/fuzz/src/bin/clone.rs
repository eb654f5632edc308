//! Any bytes are refused, or give a value that can be written and read again.
#![no_main]

use boa_engine::{Context, JsError, JsObject, JsResult, JsValue};
use coil_core::clone::{ReadHost, Reader, WriteHost, Writer};

struct NoHost;

impl WriteHost for NoHost {
    fn refusal(&self, _: &str, _: &mut Context) -> JsError {
        Reader::corrupt()
    }

    fn shared_buffer_id(&self, _: &JsObject, _: &mut Context) -> JsResult<u32> {
        Err(Reader::corrupt())
    }

    fn claims(&self, _: &JsObject, _: &mut Context) -> JsResult<bool> {
        Ok(false)
    }

    fn write_object(&self, _: &JsObject, _: &Writer, _: &mut Context) -> JsResult<()> {
        Err(Reader::corrupt())
    }
}

impl ReadHost for NoHost {
    fn shared_buffer(&self, _: u32, _: &Reader, _: &mut Context) -> JsResult<JsObject> {
        Err(Reader::corrupt())
    }

    fn read_object(&self, _: &Reader, _: &mut Context) -> JsResult<JsObject> {
        Err(Reader::corrupt())
    }
}

fn read(bytes: Vec<u8>, context: &mut Context) -> JsResult<JsValue> {
    let reader = Reader::new(bytes);
    reader.header()?;
    reader.value(&NoHost, context)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    coil_fuzz::with_context(|context| {
        let Ok(value) = read(bytes.to_vec(), context) else { return };
        let writer = Writer::default();
        writer.header();
        if writer.value(&value, &NoHost, context).is_ok() {
            read(writer.take_bytes(), context).expect("what was written can be read");
        }
    });
});
