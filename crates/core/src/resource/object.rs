//! The objects that stand for resources which have none of their own.

use std::cell::RefCell;

use boa_engine::NativeFunction;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::property::PropertyDescriptor;
use rustc_hash::FxHashMap;

use super::{Kind, Listing};
use crate::native::{Class, Context, ContextExt, JsObject, JsString, JsValue, new_object};

#[derive(Default)]
struct Prototypes(RefCell<FxHashMap<Kind, JsObject>>);

pub(super) fn create(kind: Kind, context: &mut Context) -> JsObject {
    new_object(Some(prototype(kind, context)), OrdinaryObject, context)
}

/// Tools tell resources apart by their constructor's name, and ask `hasRef` whether one holds the loop.
pub(super) fn prototype(kind: Kind, context: &mut Context) -> JsObject {
    if kind.class_name() == "Object" {
        return context.intrinsics().constructors().object().prototype();
    }
    let prototypes = context.state::<Prototypes>();
    let mut prototypes = prototypes.0.borrow_mut();
    let declare = || {
        let construct = NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined()));
        let class = Class::new(kind.class_name(), 0, construct, context);
        let can_hold_loop = kind.listing() == Listing::Handle || matches!(kind, Kind::Timeout | Kind::Signal);
        if can_hold_loop { class.method("hasRef", [], has_ref).prototype } else { class.prototype }
    };
    prototypes.entry(kind).or_insert_with(declare).clone()
}

fn has_ref(this: JsObject, context: &mut Context) -> bool {
    let handles = context.resources().listed(Listing::Handle);
    handles.iter().any(|record| record.resource.borrow().object.as_ref() == Some(&this))
}

pub(super) fn assign(object: &JsObject, properties: impl IntoIterator<Item = (&'static str, JsValue)>) {
    for (name, value) in properties {
        let property = PropertyDescriptor::builder().value(value).writable(true).configurable(true);
        object.insert_property(JsString::from(name), property.enumerable(true));
    }
}
