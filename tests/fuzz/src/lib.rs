//! What the fuzz targets share.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use boa_engine::Context;

thread_local! {
    // libFuzzer leaves through `exit`, where the thread's heap may already be gone.
    static CONTEXT: RefCell<ManuallyDrop<Context>> = RefCell::default();
}

/// Runs `work` on one context that all inputs share, since making one costs more than most inputs do.
pub fn with_context(work: impl FnOnce(&mut Context)) {
    CONTEXT.with_borrow_mut(|context| work(context));
}

/// Reads any bytes as code units. Those that are not UTF-8 stand for lone surrogates and Latin-1.
pub fn code_units(bytes: &[u8]) -> Vec<u16> {
    let stray = |&byte: &u8| if byte >= 0xf8 { 0xd800 + u16::from(byte - 0xf8) * 0x100 } else { byte.into() };
    bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().encode_utf16().chain(chunk.invalid().iter().map(stray)))
        .collect()
}

/// The same units in one byte each, if they fit.
pub fn latin1(units: &[u16]) -> Option<Vec<u8>> {
    units.iter().map(|&unit| u8::try_from(unit).ok()).collect()
}

/// A string of `bytes`, stored as narrowly as it can be.
pub fn text(bytes: &[u8]) -> boa_engine::JsString {
    let units = code_units(bytes);
    latin1(&units).map_or_else(|| units[..].into(), |narrow| boa_engine::JsStr::latin1(&narrow).into())
}
