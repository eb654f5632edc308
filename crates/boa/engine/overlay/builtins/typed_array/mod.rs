//! The typed arrays, and the class that they all extend.

mod bulk;
mod create;
mod kind;
mod object;
mod view;
mod visit;

pub use kind::TypedArrayKind;
pub use view::TypedArray;

use crate::builtins::array::ArrayIterator;
use crate::context::intrinsics::StandardConstructors;
use crate::library::define;
use crate::library::slots::own_value;
use crate::library::standard::{
    Intrinsic, Method, Standard, alias, constant, from_either_end, incompatible, integer, methods,
    require_new, symbol_getter,
};
use crate::property::PropertyNameKind;
use crate::realm::Realm;
use crate::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, js_error, js_string};

/// The class whose elements are `TypedArrayKind::ALL[KIND]`.
pub(crate) struct Class<const KIND: usize>;

pub(crate) type Int8Array = Class<{ TypedArrayKind::Int8 as usize }>;
pub(crate) type Uint8Array = Class<{ TypedArrayKind::Uint8 as usize }>;
pub(crate) type Uint8ClampedArray = Class<{ TypedArrayKind::Uint8Clamped as usize }>;
pub(crate) type Int16Array = Class<{ TypedArrayKind::Int16 as usize }>;
pub(crate) type Uint16Array = Class<{ TypedArrayKind::Uint16 as usize }>;
pub(crate) type Int32Array = Class<{ TypedArrayKind::Int32 as usize }>;
pub(crate) type Uint32Array = Class<{ TypedArrayKind::Uint32 as usize }>;
pub(crate) type BigInt64Array = Class<{ TypedArrayKind::BigInt64 as usize }>;
pub(crate) type BigUint64Array = Class<{ TypedArrayKind::BigUint64 as usize }>;
pub(crate) type Float16Array = Class<{ TypedArrayKind::Float16 as usize }>;
pub(crate) type Float32Array = Class<{ TypedArrayKind::Float32 as usize }>;
pub(crate) type Float64Array = Class<{ TypedArrayKind::Float64 as usize }>;

impl<const KIND: usize> Standard for Class<KIND> {
    const CLASS: JsString = TypedArrayKind::ALL[KIND].js_name();
    const INTRINSIC: Intrinsic = TypedArrayKind::ALL[KIND].intrinsic();
    const PARENT: Option<Intrinsic> = Some(BuiltinTypedArray::INTRINSIC);
    const LENGTH: usize = 3;

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        require_new::<Self>(new_target)?;
        create::construct(TypedArrayKind::ALL[KIND], new_target, args, context)
    }

    fn complete(_: &Realm, constructor: &JsObject, prototype: &JsObject) {
        for owner in [constructor, prototype] {
            constant(owner, js_string!("BYTES_PER_ELEMENT"), TypedArrayKind::ALL[KIND].size());
        }
    }
}

/// `%TypedArray%`.
pub(crate) struct BuiltinTypedArray;

impl Standard for BuiltinTypedArray {
    const CLASS: JsString = js_string!("TypedArray");
    const INTRINSIC: Intrinsic = StandardConstructors::typed_array;
    const LENGTH: usize = 0;
    const HAS_SPECIES: bool = true;
    const STATICS: &[Method] = methods!["of" 0 create::of, "from" 1 create::from];
    const GETTERS: &[Method] = methods![
        "buffer" 0 |this, _, _| describe(this, "buffer", |array| array.buffer.object.clone()),
        "byteLength" 0 |this, _, _| describe(this, "byteLength", |array| array.length().unwrap_or(0) * array.kind.size()),
        "byteOffset" 0 |this, _, _| describe(this, "byteOffset", |array| array.length().map_or(0, |_| array.offset)),
        "length" 0 Self::length,
    ];
    const METHODS: &[Method] = methods![
        "entries" 0 |this, _, context| iterate(this, "entries", PropertyNameKind::KeyAndValue, context),
        "keys" 0 |this, _, context| iterate(this, "keys", PropertyNameKind::Key, context),
        "values" 0 |this, _, context| iterate(this, "values", PropertyNameKind::Value, context),
        "at" 1 at,
        "copyWithin" 2 bulk::copy_within,
        "every" 1 visit::every,
        "fill" 1 bulk::fill,
        "find" 1 visit::find::<false>,
        "findIndex" 1 visit::find_index::<false>,
        "findLast" 1 visit::find::<true>,
        "findLastIndex" 1 visit::find_index::<true>,
        "includes" 1 bulk::includes,
        "indexOf" 1 bulk::index_of::<false>,
        "join" 1 visit::join,
        "lastIndexOf" 1 bulk::index_of::<true>,
        "reverse" 0 bulk::reverse::<false>,
        "set" 1 bulk::set,
        "slice" 2 bulk::slice,
        "some" 1 visit::some,
        "sort" 1 bulk::sort::<false>,
        "subarray" 2 bulk::subarray,
        "toReversed" 0 bulk::reverse::<true>,
        "toSorted" 1 bulk::sort::<true>,
        "with" 2 bulk::with,
        "filter" 1 visit::filter,
        "forEach" 1 visit::for_each,
        "map" 1 visit::map,
        "reduce" 1 visit::reduce::<false>,
        "reduceRight" 1 visit::reduce::<true>,
        "toLocaleString" 0 visit::to_locale_string,
    ];

    fn construct(_: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        Err(js_error!(TypeError: "Abstract class TypedArray not directly constructable"))
    }

    fn complete(realm: &Realm, _: &JsObject, prototype: &JsObject) {
        let to_string =
            own_value(&realm.intrinsics().constructors().array().prototype(), &js_string!("toString").into());
        define::hidden(prototype, js_string!("toString"), to_string.unwrap_or_default());
        symbol_getter(
            realm,
            prototype,
            JsSymbol::to_string_tag(),
            js_string!("get [Symbol.toStringTag]"),
            |this, _, _| {
                let array = this.object_ref().and_then(|object| TypedArray::of_object(&object));
                Ok(array.map(|array| array.kind.js_name().into()).unwrap_or_default())
            },
        );
        alias(prototype, JsSymbol::iterator(), js_string!("values"));
    }
}

impl BuiltinTypedArray {
    pub(crate) fn length(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        describe(this, "length", |array| array.length().unwrap_or(0))
    }
}

#[inline]
fn describe<T: Into<JsValue>>(
    this: &JsValue,
    getter: &str,
    read: impl FnOnce(&TypedArray) -> T,
) -> JsResult<JsValue> {
    let value = this
        .object_ref()
        .and_then(|object| object.downcast_ref::<TypedArray>().map(|array| read(&array).into()));
    value.ok_or_else(|| incompatible("get TypedArray", getter, this))
}

fn iterate(this: &JsValue, method: &str, kind: PropertyNameKind, context: &mut Context) -> JsResult<JsValue> {
    TypedArray::validated(this, method)?;
    Ok(ArrayIterator::create_array_iterator(this.to_object(context)?, kind, context))
}

fn at(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (array, len) = TypedArray::validated(this, "at")?;
    let index = usize::try_from(from_either_end(integer(args.get_or_undefined(0), context)?, len));
    Ok(index.ok().filter(|index| *index < len).map(|index| array.get(index)).unwrap_or_default())
}
