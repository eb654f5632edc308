//! Regular expressions: compiled once, and run by `regress::program`.

mod exec;
mod flags;
mod legacy;
mod shortcuts;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_gc::{Finalize, HeapBytes, Trace};
pub(crate) use exec::exec;
pub(crate) use flags::RegExpFlags;
use regress::program::{Captures, Program};
use rustc_hash::FxHashMap;
pub(crate) use shortcuts::{unmodified, unmodified_with_species};

use super::library;
use super::slots::Watched;
use crate::object::shape::template::ObjectTemplate;
use crate::property::{Attribute, PropertyKey};
use crate::realm::Realm;
use crate::string::{CodePoint, TextBuffer};
use crate::{Context, JsResult, JsString, JsSymbol, js_error, js_string};

/// When this many patterns have been used, those not used since the last time are forgotten.
const PATTERNS_IN_A_GENERATION: usize = 1024;
/// Or when they take this much.
const BYTES_IN_A_GENERATION: usize = 2 << 20;

/// A compiled pattern, shared by every `RegExp` with its source and flags.
#[derive(Debug)]
pub(crate) struct Pattern {
    program: Program,
    bytes: HeapBytes,
    pub(crate) flags: RegExpFlags,
    pub(crate) source: JsString,
    /// The flags in the order of the `flags` property.
    pub(crate) letters: JsString,
    /// Each group name, with the groups that bear it.
    names: Vec<(PropertyKey, Vec<usize>)>,
}

#[derive(Default)]
struct PatternCache {
    recent: FxHashMap<(JsString, JsString), Rc<Pattern>>,
    recent_bytes: usize,
    older: FxHashMap<(JsString, JsString), Rc<Pattern>>,
}

#[derive(Trace, Finalize)]
pub(super) struct RegExps {
    /// An array with `index`, `input` and `groups`.
    result: ObjectTemplate,
    prototype: Watched,
    species: Watched,
    #[unsafe_ignore_trace]
    cache: RefCell<PatternCache>,
    #[unsafe_ignore_trace]
    last_match: RefCell<legacy::LastMatch>,
    /// Memory for the next search. A search that succeeds exchanges it with that of `last_match`.
    #[unsafe_ignore_trace]
    spare: Cell<Captures>,
}

pub(super) fn install(realm: &Realm) -> RegExps {
    let regexp = realm.intrinsics().constructors().regexp();
    legacy::install(realm, &regexp.constructor());
    shortcuts::install(&regexp.prototype());

    let mut result = realm.intrinsics().templates().array().clone();
    for name in [js_string!("index"), js_string!("input"), js_string!("groups")] {
        result.property(name.into(), Attribute::all());
    }
    let read_by_methods = [
        "constructor",
        "exec",
        "flags",
        "hasIndices",
        "global",
        "ignoreCase",
        "multiline",
        "dotAll",
        "unicode",
        "unicodeSets",
        "sticky",
    ];
    let keys = read_by_methods
        .into_iter()
        .map(|name| JsString::from(name).into())
        .chain([JsSymbol::r#match().into()]);
    RegExps {
        result,
        prototype: Watched::new(regexp.prototype(), keys),
        species: Watched::new(regexp.constructor(), [JsSymbol::species().into()]),
        cache: RefCell::default(),
        last_match: RefCell::default(),
        spare: Cell::default(),
    }
}

/// The pattern for `source` and `flags`, compiled now unless it was used lately.
pub(crate) fn pattern(source: &JsString, flags: &JsString, context: &Context) -> JsResult<Rc<Pattern>> {
    let cache = &mut *library(context).regexps.cache.borrow_mut();
    let key = (source.clone(), flags.clone());
    if let Some(pattern) = cache.recent.get(&key) {
        return Ok(pattern.clone());
    }
    let pattern = cache.older.remove(&key).map_or_else(|| compile(source, flags).map(Rc::new), Ok)?;
    if cache.recent.len() >= PATTERNS_IN_A_GENERATION || cache.recent_bytes >= BYTES_IN_A_GENERATION {
        cache.older = std::mem::take(&mut cache.recent);
        cache.recent_bytes = 0;
    }
    cache.recent_bytes += pattern.bytes.get() + source.len();
    cache.recent.insert(key, pattern.clone());
    Ok(pattern)
}

fn compile(source: &JsString, letters: &JsString) -> JsResult<Pattern> {
    let letters = letters.to_std_string_lossy();
    let Some(flags) = RegExpFlags::parse(&letters) else {
        return Err(js_error!(SyntaxError: "Invalid flags supplied to RegExp constructor '{}'", letters));
    };
    if !crate::host::may_allocate(2 * source.len() * size_of::<u32>()) {
        return Err(js_error!(SyntaxError: "Regular expression too large"));
    }
    let chars: Vec<u32> = if is_unicode(flags) {
        source.code_points().map(CodePoint::as_u32).collect()
    } else {
        source.iter().map(u32::from).collect()
    };
    let program = Program::new(&chars, flags.into()).map_err(|error| {
        js_error!(SyntaxError: "Invalid regular expression: /{}/{}: {}", source.to_std_string_lossy(), letters, error.reason())
    })?;
    let names = program
        .names()
        .iter()
        .map(|(name, groups)| (JsString::from(name.as_str()).into(), groups.clone()))
        .collect();
    let bytes = HeapBytes::new(size_of::<Pattern>() + program.bytes());
    Ok(Pattern { program, bytes, flags, source: source.clone(), letters: flags.letters(), names })
}

fn is_unicode(flags: RegExpFlags) -> bool {
    flags.intersects(RegExpFlags::UNICODE | RegExpFlags::UNICODE_SETS)
}

/// `source` as it can stand between the slashes of a literal.
pub(crate) fn as_literal(source: &JsString) -> JsString {
    if source.is_empty() {
        return js_string!("(?:)");
    }
    let mut out = TextBuffer::with_capacity(source.len());
    let (mut is_escaped, mut in_class) = (false, false);
    for unit in source {
        let spelled = match unit {
            0x0A => Some("n"),
            0x0D => Some("r"),
            0x2028 => Some("u2028"),
            0x2029 => Some("u2029"),
            0x2F if !in_class => Some("/"),
            _ => None,
        };
        match spelled {
            Some(spelled) if is_escaped => out.push_ascii(spelled),
            Some(spelled) => ["\\", spelled].into_iter().for_each(|text| out.push_ascii(text)),
            None => out.push_unit(unit),
        }
        if !is_escaped && matches!(unit, 0x5B | 0x5D) {
            in_class = unit == 0x5B;
        }
        is_escaped = !is_escaped && unit == 0x5C;
    }
    out.as_str().into()
}
