//! One `JsString` for each symbol, so that names from different places compare by address.

use std::cell::RefCell;

use boa_string::{JsStr, JsString};

use crate::{Interner, Sym};

#[derive(Debug, Default)]
pub(crate) struct Strings(RefCell<Vec<Option<JsString>>>);

impl Interner {
    /// The text of `symbol`, which must come from this interner.
    #[inline]
    #[must_use]
    pub fn js_string(&self, symbol: Sym) -> JsString {
        let known = self.strings.0.borrow().get(symbol.get()).cloned().flatten();
        known.unwrap_or_else(|| self.create_string(symbol))
    }

    fn create_string(&self, symbol: Sym) -> JsString {
        let units = self.resolve_expect(symbol).utf16();
        let bytes: Result<Vec<u8>, _> = units.iter().map(|&unit| u8::try_from(unit)).collect();
        let string = bytes.map_or_else(|_| units.into(), |bytes| JsString::from(JsStr::latin1(&bytes)));
        let mut strings = self.strings.0.borrow_mut();
        let len = strings.len().max(symbol.get() + 1);
        strings.resize(len, None);
        strings[symbol.get()] = Some(string.clone());
        string
    }
}
