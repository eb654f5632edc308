//! Symbols.

use std::{cell::RefCell, fmt, mem::ManuallyDrop, num::NonZeroUsize, ptr::NonNull};

use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashMap;

use crate::{
    JsData, JsString,
    counted::{Counted, CountedBox, Weighed},
    js_str, js_string,
    string::StaticJsStrings,
};

#[derive(Debug)]
pub(crate) struct Data {
    description: Option<JsString>,
    /// Whether it is from `Symbol.for`.
    is_registered: bool,
}

impl Weighed for Data {}

/// A symbol. A well-known one is a small number in place of an address.
#[derive(PartialEq, Eq, Hash, Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
#[repr(transparent)]
pub struct JsSymbol(NonNull<CountedBox<Data>>);

thread_local! {
    static REGISTRY: RefCell<FxHashMap<JsString, JsSymbol>> = RefCell::default();
}

macro_rules! well_known {
    ($($number:literal $method:ident $description:ident $function_name:ident;)*) => {
        impl JsSymbol {
            $(
                /// The well-known symbol of this name.
                #[inline]
                #[must_use]
                pub const fn $method() -> Self {
                    Self(NonNull::without_provenance(NonZeroUsize::new($number).unwrap()))
                }
            )*

            /// The description of a well-known symbol, and the name of a method that has it as its key.
            fn well_known_names(&self) -> Option<(JsString, JsString)> {
                match self.0.addr().get() {
                    $($number => Some((StaticJsStrings::$description, StaticJsStrings::$function_name)),)*
                    _ => None,
                }
            }
        }
    };
}

well_known! {
    1 async_dispose SYMBOL_ASYNC_DISPOSE FN_SYMBOL_ASYNC_DISPOSE;
    2 async_iterator SYMBOL_ASYNC_ITERATOR FN_SYMBOL_ASYNC_ITERATOR;
    3 dispose SYMBOL_DISPOSE FN_SYMBOL_DISPOSE;
    4 has_instance SYMBOL_HAS_INSTANCE FN_SYMBOL_HAS_INSTANCE;
    5 is_concat_spreadable SYMBOL_IS_CONCAT_SPREADABLE FN_SYMBOL_IS_CONCAT_SPREADABLE;
    6 iterator SYMBOL_ITERATOR FN_SYMBOL_ITERATOR;
    7 r#match SYMBOL_MATCH FN_SYMBOL_MATCH;
    8 match_all SYMBOL_MATCH_ALL FN_SYMBOL_MATCH_ALL;
    9 replace SYMBOL_REPLACE FN_SYMBOL_REPLACE;
    10 search SYMBOL_SEARCH FN_SYMBOL_SEARCH;
    11 species SYMBOL_SPECIES FN_SYMBOL_SPECIES;
    12 split SYMBOL_SPLIT FN_SYMBOL_SPLIT;
    13 to_primitive SYMBOL_TO_PRIMITIVE FN_SYMBOL_TO_PRIMITIVE;
    14 to_string_tag SYMBOL_TO_STRING_TAG FN_SYMBOL_TO_STRING_TAG;
    15 unscopables SYMBOL_UNSCOPABLES FN_SYMBOL_UNSCOPABLES;
}

const WELL_KNOWN_COUNT: usize = 15;

impl JsSymbol {
    fn create(description: Option<JsString>, is_registered: bool) -> Self {
        Self(Counted::new(Data { description, is_registered }).into_raw())
    }

    /// A symbol that equals no other. It is always `Some`, and has that form for Boa's builtins.
    #[must_use]
    pub fn new(description: Option<JsString>) -> Option<Self> {
        Some(Self::create(description, false))
    }

    /// The key of a private field or a hidden value. No script may be given it.
    pub(crate) fn new_private(description: JsString) -> Self {
        Self::create(Some(description), false)
    }

    /// `Symbol.for`.
    #[must_use]
    pub fn registered(key: &JsString) -> Self {
        let create = || Self::create(Some(key.clone()), true);
        REGISTRY.with_borrow_mut(|registry| registry.entry(key.clone()).or_insert_with(create).clone())
    }

    #[inline(always)]
    pub(crate) fn is_counted(&self) -> bool {
        self.0.addr().get() > WELL_KNOWN_COUNT
    }

    /// This handle, which is not counted again.
    #[inline(always)]
    fn data(&self) -> Option<ManuallyDrop<Counted<Data>>> {
        // SAFETY: an address came from `into_raw`.
        self.is_counted().then(|| ManuallyDrop::new(unsafe { Counted::from_raw(self.0) }))
    }

    /// The size of a symbol that is not well known.
    pub(crate) const BYTES: usize = size_of::<CountedBox<Data>>();

    pub(crate) fn is_registered(&self) -> bool {
        self.data().is_some_and(|data| data.is_registered)
    }

    pub(crate) fn reference_count(&self) -> usize {
        self.data().map_or(usize::MAX, |data| data.count() as usize)
    }

    /// Its `description`.
    #[must_use]
    pub fn description(&self) -> Option<JsString> {
        self.data().map_or_else(|| Some(self.well_known_names()?.0), |data| data.description.clone())
    }

    /// The name of a method that has it as its key.
    #[must_use]
    pub fn fn_name(&self) -> JsString {
        let bracketed = || Some(js_string!(js_str!("["), &self.description()?, js_str!("]")));
        self.well_known_names().map(|names| names.1).or_else(bracketed).unwrap_or_default()
    }

    /// What its `toString` gives.
    #[must_use]
    pub fn descriptive_string(&self) -> JsString {
        js_string!(js_str!("Symbol("), &self.description().unwrap_or_default(), js_str!(")"))
    }

    /// A number that no other live symbol has.
    #[inline]
    #[must_use]
    pub fn hash(&self) -> u64 {
        self.0.addr().get() as u64
    }

    #[inline(always)]
    pub(crate) fn into_raw(self) -> NonNull<CountedBox<Data>> {
        ManuallyDrop::new(self).0
    }

    /// # Safety
    ///
    /// `raw` comes from [`into_raw`](Self::into_raw), and the result takes over its count.
    #[inline(always)]
    pub(crate) unsafe fn from_raw(raw: NonNull<CountedBox<Data>>) -> Self {
        Self(raw)
    }
}

impl Clone for JsSymbol {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.data().map_or(self.0, |data| Counted::clone(&data).into_raw()))
    }
}

impl Drop for JsSymbol {
    #[inline]
    fn drop(&mut self) {
        drop(self.data().map(ManuallyDrop::into_inner));
    }
}

impl fmt::Display for JsSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.descriptive_string().display_escaped().fmt(f)
    }
}

impl fmt::Debug for JsSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
