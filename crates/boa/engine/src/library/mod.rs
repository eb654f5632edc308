//! Coil's own builtins: those that Boa lacks, and those whose published form is wrong or slow.
//!
//! [`install`] runs once a realm has Boa's builtins. It adds what is missing, and points some
//! existing functions at code of ours. Where that code is only a shortcut for plain arrays, strings
//! or regular expressions, it calls Boa's general form for everything else.

pub(crate) mod array;
pub(crate) mod bigint;
pub(crate) mod date;
pub(crate) mod define;
pub(crate) mod dispose;
pub(crate) mod handle;
pub(crate) mod iteration;
pub(crate) mod json;
pub(crate) mod math;
pub(crate) mod number;
pub(crate) mod originals;
pub(crate) mod prototype_chain;
pub(crate) mod regexp;
pub(crate) mod slots;
pub(crate) mod standard;
pub(crate) mod string;
pub(crate) mod weak_symbols;

use boa_gc::{Finalize, Trace};

use crate::Context;
use crate::object::shape::template::ObjectTemplate;
use crate::realm::Realm;

/// What these builtins keep for each realm.
#[derive(Trace, Finalize)]
pub(crate) struct Library {
    arrays: array::Arrays,
    pub(crate) data_descriptor: ObjectTemplate,
    disposal: dispose::Disposal,
    iterators: iteration::Iterators,
    numerals: number::Numerals,
    originals: originals::Originals,
    regexps: regexp::RegExps,
    stand_ins: weak_symbols::StandIns,
}

pub(crate) fn install(realm: &Realm) -> Library {
    Library {
        arrays: array::install(realm),
        data_descriptor: crate::builtins::object::descriptors::data_template(realm),
        disposal: dispose::install(realm),
        iterators: iteration::install(realm),
        numerals: number::Numerals::default(),
        originals: originals::install(realm),
        regexps: regexp::install(realm),
        stand_ins: weak_symbols::StandIns::default(),
    }
}

#[inline]
fn library(context: &Context) -> &Library {
    context.realm().library()
}
