//! `WeakSet`, which is a weak map with no values.

use super::{
    iterable::IteratorHint,
    weak::{adder, instance, require_new, with_receiver},
};
use crate::{
    Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue,
    builtins::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject},
    context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors},
    js_error, js_string,
    library::weak_symbols::weak_key,
    object::ErasedVTableObject,
    property::Attribute,
    realm::Realm,
    string::StaticJsStrings,
};

pub(crate) type NativeWeakSet = boa_gc::WeakMap<ErasedVTableObject, ()>;

#[derive(Debug)]
pub(crate) struct WeakSet;

impl WeakSet {
    pub(crate) fn add(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with_receiver(this, "WeakSet.prototype.add", |set: &NativeWeakSet| {
            let member = weak_key(args.get_or_undefined(0), context);
            set.insert(
                member.ok_or_else(|| js_error!(TypeError: "Invalid value used in weak set"))?.inner(),
                (),
            );
            Ok(this.clone())
        })
    }

    pub(crate) fn has(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with_receiver(this, "WeakSet.prototype.has", |set: &NativeWeakSet| {
            let member = weak_key(args.get_or_undefined(0), context);
            Ok(member.is_some_and(|member| set.contains_key(member.inner())).into())
        })
    }

    pub(crate) fn delete(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with_receiver(this, "WeakSet.prototype.delete", |set: &NativeWeakSet| {
            let member = weak_key(args.get_or_undefined(0), context);
            Ok(member.and_then(|member| set.remove(member.inner())).is_some().into())
        })
    }
}

impl IntrinsicObject for WeakSet {
    fn init(realm: &Realm) {
        BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .method(Self::delete, js_string!("delete"), 1)
            .method(Self::has, js_string!("has"), 1)
            .method(Self::add, js_string!("add"), 1)
            .property(JsSymbol::to_string_tag(), Self::NAME, Attribute::CONFIGURABLE)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.constructors().weak_set().constructor()
    }
}

impl BuiltInObject for WeakSet {
    const NAME: JsString = StaticJsStrings::WEAK_SET;
}

impl BuiltInConstructor for WeakSet {
    const CONSTRUCTOR_ARGUMENTS: usize = 0;
    const PROTOTYPE_STORAGE_SLOTS: usize = 4;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 0;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        StandardConstructors::weak_set;

    fn constructor(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        require_new::<Self>(new_target)?;
        let set = instance::<Self, _>(new_target, NativeWeakSet::new(), context)?.upcast();
        let Some(members) = args.first().filter(|members| !members.is_null_or_undefined()) else {
            return Ok(set.into());
        };
        let (add, set) = (adder(&set, js_string!("add"), context)?, JsValue::from(set));
        let mut members = members.get_iterator(IteratorHint::Sync, context)?;
        while let Some(member) = members.step_value(context)? {
            if let failure @ Err(_) = add.call(&set, &[member], context) {
                return members.close(failure, context);
            }
        }
        Ok(set)
    }
}
