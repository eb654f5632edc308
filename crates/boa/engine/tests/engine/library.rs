//! Buffers as the host sees them, and the builtins' edge cases. The expected values are Node's.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use boa_engine::builtins::array_buffer::Bytes;
use boa_engine::builtins::regexp::RegExp;
use boa_engine::builtins::typed_array::TypedArray;
use boa_engine::object::builtins::JsArrayBuffer;
use boa_engine::{Context, JsValue, js_string};
use proptest::prelude::*;

use super::{run, seeded, try_run};

fn share(buffer: &JsArrayBuffer, context: &mut Context) {
    context.global_object().set(js_string!("buffer"), buffer.clone(), true, context).unwrap();
}

#[test]
fn foreign_memory_is_used_in_place_and_released_once_it_is_detached() {
    let (context, released) = (&mut Context::default(), Arc::new(AtomicBool::new(false)));
    let mut memory = vec![0_u8; 9];
    let (start, flag) = (NonNull::from(&mut memory[1..]).cast(), released.clone());
    // SAFETY: `memory` is left alone until the bytes are released.
    let bytes = unsafe { Bytes::foreign(start, 8, move || flag.store(true, Relaxed)) };
    let buffer = JsArrayBuffer::from_bytes(bytes, context).with_detach_key(1.into());
    share(&buffer, context);

    run("var words = new Uint32Array(buffer); words[1] = 0x04030201", context);
    assert!(try_run("buffer.transfer()", context).is_err() && !released.load(Relaxed));
    drop(buffer.detach(&1.into()).unwrap());
    assert!(released.load(Relaxed));
    assert_eq!(run("words[0] = 7; [words.length, words[1]]", context), "0,");
    assert_eq!(memory, [0, 0, 0, 0, 0, 1, 2, 3, 4]);
}

#[test]
fn borrowed_bytes_neither_change_nor_go() {
    let context = &mut Context::default();
    let buffer = JsArrayBuffer::new(4, context).unwrap();
    share(&buffer, context);
    let borrowed = buffer.data().unwrap();
    assert_eq!(run("var bytes = new Uint8Array(buffer); bytes[0] = 1; bytes.fill(2)", context), "0,0,0,0");
    assert!(try_run("buffer.transfer()", context).is_err());
    drop(borrowed);
    assert_eq!(run("bytes[0] = 1; bytes", context), "1,0,0,0");
}

#[test]
fn elements_follow_a_buffer_that_resizes() {
    let context = &mut Context::default();
    let source = "var buffer = new ArrayBuffer(8, { maxByteLength: 4096 }); new Int16Array(buffer, 2, 2)";
    let object = try_run(source, context).unwrap().as_object().unwrap();
    let array = object.downcast_ref::<TypedArray>().unwrap().clone();
    assert!(array.write(0, &65_535.into()) && array.write(1, &2.5.into()));
    assert!(!array.write(2, &1.into()) && !array.write(0, &JsValue::null()));

    run("buffer.resize(4)", context);
    assert!(array.read(0).is_none() && !array.write(0, &1.into()));
    run("buffer.resize(4096)", context);
    assert_eq!([0, 1, 2].map(|index| array.read(index)), [Some((-1).into()), Some(0.into()), None]);
}

#[test]
fn each_evaluation_of_a_literal_is_a_new_object() {
    let context = &mut Context::default();
    let compiled = RegExp::compile_literal(&js_string!("a+"), &js_string!("yg"), context).unwrap();
    for name in [js_string!("one"), js_string!("other")] {
        let regexp = RegExp::from_compiled(&compiled, context);
        context.global_object().set(name, regexp, true, context).unwrap();
    }
    assert_eq!(run("[one.test('aab'), one.lastIndex, other.lastIndex, other]", context), "true,2,0,/a+/gy");
    assert!(RegExp::compile_literal(&js_string!("a"), &js_string!("uv"), context).is_err());
}

#[test]
fn numbers_are_read_and_written_as_in_node() {
    let context = &mut Context::default();
    for (source, expected) in [
        (
            "['inf', '0x+1', '1e', '.', '\\u2003 5.\\n', '0x20000000000001', '0x200000000000010001'].map(Number)",
            "NaN,NaN,NaN,NaN,5,9007199254740992,590295810358705800000",
        ),
        (
            "[(0.1).toString(3), (-255.5).toString(16), (2 ** 70).toString(36)]",
            "0.0022002200220022002200220022002201,-ff.8,6x5kxtvuwik000",
        ),
        (
            "[parseInt(' -0x1fz'), parseInt('9'.repeat(30)), parseFloat('1e+'), parseFloat('-Infinityx')]",
            "-31,1e+30,1,-Infinity",
        ),
        (
            "[1337611228227615.2, -0, 1200, 0.0012, 1e-7].map((x) => x.toExponential())",
            "1.3376112282276152e+15,0e+0,1.2e+3,1.2e-3,1e-7",
        ),
        ("Int8Array.of(2 ** 63 + 2 ** 40, -129.9, 1e300)", "0,127,0"),
        (
            "Array.from(Float32Array.of(NaN, 0, -0, -Infinity, 1).sort(), (x) => 1 / x)",
            "0,-Infinity,Infinity,1,NaN",
        ),
        ("[2n ** 64n > 2 ** 64, 1n < 1.5, -1n > -1.5, 1n < NaN, '2' > 1n]", "false,true,true,false,true"),
    ] {
        assert_eq!(run(source, context), expected, "{source}");
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_date_is_made_of_its_fields(first in -100_000_000_i64..99_999_000) {
        let source = format!("
            let wrong = 0, previous;
            for (let day = {first}; day < {first} + 800; day++) {{
                const date = new Date(day * 864e5), dayOfMonth = date.getUTCDate();
                if (Date.parse(date.toISOString()) !== +date) wrong++;
                if (previous && dayOfMonth !== previous + 1 && !(dayOfMonth === 1 && previous >= 28)) wrong++;
                previous = dayOfMonth;
            }}
            wrong");
        prop_assert_eq!(run(&source, &mut Context::default()), "0");
    }
}

#[test]
fn a_precise_sum_is_right_on_both_sides_of_zero() {
    let sums = "[[-1], [-1, -2], [-Number.MAX_VALUE], [1e20, 0.1, -1e20], [-0]].map((list) => Math.sumPrecise(list))";
    let expected = "[-1, -3, -Number.MAX_VALUE, 0.1, -0]";
    let check = format!("{sums}.every((sum, index) => Object.is(sum, {expected}[index]))");
    assert_eq!(Context::default().eval(&check).unwrap(), true.into());
}
