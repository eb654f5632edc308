//! `RegExp`: its constructor and properties. `library::regexp` compiles and runs patterns.

mod escape;
mod protocol;
mod regexp_string_iterator;

use std::rc::Rc;

use boa_gc::{Finalize, Trace};
pub(crate) use regexp_string_iterator::RegExpStringIterator;

use crate::context::intrinsics::StandardConstructors;
use crate::library::define;
use crate::library::regexp::{self, Pattern, RegExpFlags};
use crate::library::standard::{Intrinsic, Method, Standard, incompatible, instance, methods, prototype_for};
use crate::library::string::concatenate;
use crate::native_function::NativeFunctionPointer;
use crate::property::PropertyDescriptor;
use crate::realm::Realm;
use crate::vm::messages::describe;
use crate::{Context, JsArgs, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue, js_error, js_string};

/// The state of a `RegExp`, apart from `lastIndex`.
#[derive(Debug, Clone, Trace, Finalize, JsData)]
pub struct RegExp {
    #[unsafe_ignore_trace]
    pub(crate) matcher: Rc<Pattern>,
}

/// The pattern of a literal. It holds no object, so any realm of the thread can use it.
#[derive(Debug, Clone)]
pub struct CompiledRegExp(Rc<Pattern>);

impl Standard for RegExp {
    const CLASS: JsString = js_string!("RegExp");
    const INTRINSIC: Intrinsic = StandardConstructors::regexp;
    const LENGTH: usize = 2;
    const HAS_SPECIES: bool = true;
    const STATICS: &[Method] = methods!["escape" 1 escape::escape];
    const GETTERS: &[Method] = methods![
        "dotAll" 0 Self::get_dot_all,
        "flags" 0 Self::get_flags,
        "global" 0 Self::get_global,
        "hasIndices" 0 Self::get_has_indices,
        "ignoreCase" 0 Self::get_ignore_case,
        "multiline" 0 Self::get_multiline,
        "source" 0 Self::get_source,
        "sticky" 0 Self::get_sticky,
        "unicode" 0 Self::get_unicode,
        "unicodeSets" 0 Self::get_unicode_sets,
    ];
    const METHODS: &[Method] = methods!["exec" 1 Self::exec, "compile" 2 recompile, "toString" 0 Self::to_string, "test" 1 Self::test];

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (mut source, mut flags) = (args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone());
        let is_like_regexp = Self::is_reg_exp(&source, context)?;
        if let Some(object) = source.as_object() {
            if new_target.is_undefined() && is_like_regexp && flags.is_undefined() {
                let class = object.get(js_string!("constructor"), context)?.as_object();
                if class == Some(context.intrinsics().constructors().regexp().constructor()) {
                    return Ok(source);
                }
            }
            if let Some(pattern) = pattern_of(&source) {
                source = pattern.source.clone().into();
                flags = if flags.is_undefined() { pattern.letters.clone().into() } else { flags };
            } else if is_like_regexp {
                source = object.get(js_string!("source"), context)?;
                flags = if flags.is_undefined() { object.get(js_string!("flags"), context)? } else { flags };
            }
        }
        let prototype = prototype_for(new_target, Self::INTRINSIC, context)?;
        let is_plain = prototype == context.intrinsics().constructors().regexp().prototype();
        Self::initialize((!is_plain).then_some(prototype), &source, &flags, context)
    }

    fn complete(realm: &Realm, _: &JsObject, prototype: &JsObject) {
        let methods: [(_, _, _, NativeFunctionPointer); 5] = [
            (JsSymbol::r#match(), js_string!("[Symbol.match]"), 1, Self::r#match),
            (JsSymbol::match_all(), js_string!("[Symbol.matchAll]"), 1, Self::match_all),
            (JsSymbol::replace(), js_string!("[Symbol.replace]"), 2, Self::replace),
            (JsSymbol::search(), js_string!("[Symbol.search]"), 1, Self::search),
            (JsSymbol::split(), js_string!("[Symbol.split]"), 2, Self::split),
        ];
        for (key, name, length, body) in methods {
            define::hidden(prototype, key, define::function(realm, name, length, body));
        }
    }
}

macro_rules! flag_getters {
    ($($function:ident $name:literal $flag:ident),*) => {
        $(pub(crate) fn $function(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
            let pattern = pattern_for_getter(this, $name, context)?;
            Ok(pattern.map(|pattern| pattern.flags.contains(RegExpFlags::$flag).into()).unwrap_or_default())
        })*
    };
}

impl RegExp {
    /// Compiles a literal, once for each place in the source.
    pub fn compile_literal(
        pattern: &JsString,
        flags: &JsString,
        context: &mut Context,
    ) -> JsResult<CompiledRegExp> {
        regexp::pattern(pattern, flags, context).map(CompiledRegExp)
    }

    /// The object for one evaluation of a literal.
    #[must_use]
    pub fn from_compiled(compiled: &CompiledRegExp, context: &Context) -> JsObject {
        context.intrinsics().templates().regexp().create(Self { matcher: compiled.0.clone() }, [0.into()])
    }

    pub(crate) fn initialize(
        prototype: Option<JsObject>,
        source: &JsValue,
        flags: &JsValue,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let matcher = compile(source, flags, context)?;
        let Some(prototype) = prototype else {
            return Ok(Self::from_compiled(&CompiledRegExp(matcher), context).into());
        };
        let object = instance(prototype, Self { matcher }, context);
        let last_index =
            PropertyDescriptor::builder().value(0).writable(true).enumerable(false).configurable(false);
        object.insert(js_string!("lastIndex"), last_index);
        Ok(object.into())
    }

    pub(crate) fn original_source(&self) -> &JsString {
        &self.matcher.source
    }

    pub(crate) fn original_flags(&self) -> &JsString {
        &self.matcher.letters
    }

    /// Whether `value` asks to be treated as a regular expression.
    pub(crate) fn is_reg_exp(value: &JsValue, context: &mut Context) -> JsResult<bool> {
        let Some(object) = value.object_ref() else { return Ok(false) };
        let matcher = object.get(JsSymbol::r#match(), context)?;
        Ok(if matcher.is_undefined() { object.is::<Self>() } else { matcher.to_boolean() })
    }

    flag_getters! {
        get_has_indices "hasIndices" HAS_INDICES,
        get_global "global" GLOBAL,
        get_ignore_case "ignoreCase" IGNORE_CASE,
        get_multiline "multiline" MULTILINE,
        get_dot_all "dotAll" DOT_ALL,
        get_unicode "unicode" UNICODE,
        get_unicode_sets "unicodeSets" UNICODE_SETS,
        get_sticky "sticky" STICKY
    }

    pub(crate) fn get_source(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let source = pattern_for_getter(this, "source", context)?.map(|pattern| pattern.source.clone());
        Ok(regexp::as_literal(&source.unwrap_or_default()).into())
    }

    pub(crate) fn get_flags(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let object = this.as_object().ok_or_else(
            || js_error!(TypeError: "RegExp.prototype.flags getter called on non-object {}", describe(this)),
        )?;
        if let Some((pattern, _)) = regexp::unmodified(&object, context) {
            return Ok(pattern.letters.clone().into());
        }
        let names =
            ["hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky"];
        let mut letters = String::new();
        for (name, letter) in names.into_iter().zip(RegExpFlags::LETTERS.chars()) {
            letters.extend(object.get(JsString::from(name), context)?.to_boolean().then_some(letter));
        }
        Ok(JsString::from(letters).into())
    }

    pub(crate) fn exec(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let object = this.as_object().and_then(|object| object.downcast::<Self>().ok());
        let object = object.ok_or_else(|| incompatible("RegExp", "exec", this))?;
        Ok(regexp::exec(object, &args.get_or_undefined(0).to_string(context)?, context)?
            .map_or(JsValue::null(), JsValue::from))
    }

    pub(crate) fn to_string(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let object = this.as_object().ok_or_else(|| incompatible("RegExp", "toString", this))?;
        let source = object.get(js_string!("source"), context)?.to_string(context)?;
        let flags = object.get(js_string!("flags"), context)?.to_string(context)?;
        concatenate(&[js_string!("/"), source, js_string!("/"), flags]).map(JsValue::from)
    }
}

fn compile(source: &JsValue, flags: &JsValue, context: &mut Context) -> JsResult<Rc<Pattern>> {
    let mut text =
        |value: &JsValue| if value.is_undefined() { Ok(js_string!()) } else { value.to_string(context) };
    let (source, flags) = (text(source)?, text(flags)?);
    regexp::pattern(&source, &flags, context)
}

fn pattern_of(value: &JsValue) -> Option<Rc<Pattern>> {
    value.object_ref()?.downcast_ref::<RegExp>().map(|regexp| regexp.matcher.clone())
}

/// The pattern of `this`, or `None` for `RegExp.prototype`.
fn pattern_for_getter(this: &JsValue, name: &str, context: &Context) -> JsResult<Option<Rc<Pattern>>> {
    match pattern_of(this) {
        None if this.as_object() != Some(context.intrinsics().constructors().regexp().prototype()) => {
            Err(js_error!(TypeError: "RegExp.prototype.{} getter called on non-RegExp object", name))
        }
        pattern => Ok(pattern),
    }
}

fn recompile(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = this
        .as_object()
        .filter(JsObject::is::<RegExp>)
        .ok_or_else(|| incompatible("RegExp", "compile", this))?;
    let (source, flags) = (args.get_or_undefined(0), args.get_or_undefined(1));
    let matcher = match pattern_of(source) {
        Some(pattern) if flags.is_undefined() => pattern,
        Some(_) => {
            return Err(
                js_error!(TypeError: "Cannot supply flags when constructing one RegExp from another"),
            );
        }
        None => compile(source, flags, context)?,
    };
    if let Some(mut regexp) = object.downcast_mut::<RegExp>() {
        regexp.matcher = matcher;
    }
    object.set(js_string!("lastIndex"), 0, true, context).map(|_| this.clone())
}
