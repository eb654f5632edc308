//! `JSON.parse` accepts what `serde_json` does, and its result survives writing and parsing again.
#![no_main]

use boa_engine::{JsValue, js_string};
use serde_json::de::from_str;

const CHECK: &str = "globalThis.check = (text) => {
    let value;
    try {
        value = JSON.parse(text);
    } catch (error) {
        if (error instanceof SyntaxError) return false;
        throw error;
    }
    const written = JSON.stringify(value);
    const revived = JSON.parse(text, (key, member, { source }) => source === undefined ? member : JSON.parse(source));
    if (JSON.stringify(JSON.parse(written)) !== written || JSON.stringify(revived) !== written) throw written;
    return true;
}";

libfuzzer_sys::fuzz_target!(init: coil_fuzz::with_context(|context| drop(context.eval(CHECK).unwrap())), |bytes: &[u8]| {
    coil_fuzz::with_context(|context| {
        let check = context.global_object().get(js_string!("check"), context).unwrap().as_callable().unwrap();
        let text = coil_fuzz::text(bytes);
        let is_accepted = check.call(&JsValue::undefined(), &[text.clone().into()], context).unwrap();
        let is_json = from_str::<serde::de::IgnoredAny>(&text.to_std_string_lossy()).is_ok();
        assert_eq!(is_accepted.to_boolean(), is_json);
    });
});
