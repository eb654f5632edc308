use boa_engine::{Context, JsError, JsObject, JsResult, JsValue};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{ReadHost, Reader, WriteHost, Writer};

const EVERY_KIND: &str = "
    const bytes = new ArrayBuffer(8, { maxByteLength: 16 });
    const value = { text: 'é😀', big: -(2n ** 70n), list: [1.5, , null], map: new Map([[1, new Set([true])]]) };
    Object.assign(value, { value, date: new Date(1), pattern: /a/g, view: new Uint16Array(bytes, 2, 2), boxed: Object(1) });
    value.error = new TypeError('wrong', { cause: value });
    value";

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

fn write(value: &JsValue, context: &mut Context) -> Vec<u8> {
    let writer = Writer::default();
    writer.value(value, &NoHost, context).unwrap();
    writer.take_bytes()
}

fn read(bytes: &[u8], context: &mut Context) -> JsResult<JsValue> {
    Reader::new(bytes.to_vec()).value(&NoHost, context)
}

fn sample(context: &mut Context) -> Vec<u8> {
    write(&context.eval(EVERY_KIND).unwrap(), context)
}

#[test]
fn what_is_read_is_written_as_the_same_bytes() {
    let context = &mut Context::default();
    let bytes = sample(context);
    assert_eq!(write(&read(&bytes, context).unwrap(), context), bytes);
}

#[test]
fn endless_nesting_is_refused() {
    let error = read(&b"A\x01".repeat(100_000), &mut Context::default()).unwrap_err();
    assert!(error.to_string().contains("Maximum call stack size exceeded"));
}

#[test]
fn a_buffer_cannot_claim_a_limit_that_the_engine_would_refuse() {
    assert!(read(b"~\x00\xff\xff\xff\xff\xff\xff\xff\xff\x7f", &mut Context::default()).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn json_survives(numbers in prop::collection::vec(any::<i64>(), 0..4), texts in prop::collection::hash_map(".*", ".*", 0..4)) {
        let context = &mut Context::default();
        let value = JsValue::from_json(&serde_json::json!([numbers, texts]), context).unwrap();
        let copy = read(&write(&value, context), context).unwrap();
        prop_assert_eq!(copy.to_json(context).unwrap(), value.to_json(context).unwrap());
    }

    #[test]
    fn damaged_bytes_give_an_error_or_a_value_that_can_be_written(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 32)) {
        let context = &mut Context::default();
        let whole = sample(context);
        for (place, byte) in damage {
            let mut bytes = whole.clone();
            *place.get_mut(&mut bytes) = byte;
            if let Ok(value) = read(&bytes, context) {
                prop_assert!(!write(&value, context).is_empty());
            }
        }
    }
}
