//! Properties that take no slot: an array's `length`, and a function's `length`, `name` and `prototype`.
//!
//! They are in the shape like any other, so their order and attributes need no special care. A function's
//! property gets a slot when it is written, and its `prototype` also when it is first read.

use std::iter;

use boa_gc::{Finalize, Trace};

use super::{
    JsObject, Name, PROTOTYPE, PropertyMap,
    create::USUAL_ROOM,
    shape::{
        Shape,
        slot::{Slot, SlotAttributes},
        template::ObjectTemplate,
    },
};
use crate::{
    JsValue,
    builtins::function::OrdinaryFunction,
    context::intrinsics::{StandardConstructor, StandardConstructors},
    js_string,
    property::Attribute,
    realm::Realm,
};

#[derive(Debug, Clone, Copy)]
pub(super) enum Computed {
    Length,
    Name,
    Prototype,
}

impl Computed {
    pub(super) fn named(name: Name<'_>) -> Self {
        match name.to_value().as_string() {
            Some(name) if name == "name" => Self::Name,
            Some(name) if name == "prototype" => Self::Prototype,
            _ => Self::Length,
        }
    }
}

impl PropertyMap {
    /// The value of one of this object's computed properties. It may change the object's shape.
    pub(super) fn compute(&self, slot: Slot) -> JsValue {
        if let Some(elements) = self.array_elements() {
            return elements.length().into();
        }
        let object = self.owner();
        let Some(function) = object.immutable_data::<OrdinaryFunction>() else { return JsValue::undefined() };
        match slot.index {
            index if index == Computed::Length as u32 => function.length().into(),
            index if index == Computed::Name as u32 => function.name().into(),
            _ => {
                let prototype = JsValue::from(function.new_prototype(&object));
                let attributes = slot.attributes - SlotAttributes::COMPUTED;
                self.redefine(
                    Name::of_string(&PROTOTYPE),
                    slot,
                    attributes,
                    prototype.clone(),
                    JsValue::undefined(),
                );
                prototype
            }
        }
    }
}

/// Decides a function's own properties and its prototype.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FunctionShape {
    /// An arrow function, a method or an accessor. A class starts so too, and then defines its `prototype`.
    Method,
    /// A plain `function`.
    Constructor,
    Async,
    Generator,
    AsyncGenerator,
}

/// A realm's shape for each [`FunctionShape`].
#[derive(Debug, Trace, Finalize)]
pub(crate) struct FunctionShapes([ObjectTemplate; 5]);

impl FunctionShapes {
    pub(crate) fn new(constructors: &StandardConstructors) -> Self {
        // Objects that inherit straight from `Object.prototype` have nothing in common.
        Shape::of_instances(&constructors.object().prototype()).fix_room(USUAL_ROOM);
        let template = |class: &StandardConstructor, has_prototype: bool| {
            let mut template = ObjectTemplate::new(&Shape::of_instances(&class.prototype()));
            template.computed(js_string!("length").into(), Attribute::CONFIGURABLE);
            template.computed(js_string!("name").into(), Attribute::CONFIGURABLE);
            if has_prototype {
                template.computed(PROTOTYPE.into(), Attribute::WRITABLE);
            }
            template
        };
        Self([
            template(constructors.function(), false),
            template(constructors.function(), true),
            template(constructors.async_function(), false),
            template(constructors.generator_function(), true),
            template(constructors.async_generator_function(), true),
        ])
    }
}

impl JsObject {
    /// A closure, in one allocation. Its `length`, `name` and `prototype` are asked of `data` when they are used.
    #[inline]
    pub(crate) fn new_function(data: OrdinaryFunction, kind: FunctionShape, realm: &Realm) -> Self {
        Self::with_shape(
            realm.intrinsics().templates().closures.0[kind as usize].shape(),
            data,
            iter::empty(),
        )
    }

    /// The data of a closure whose properties no script has changed.
    #[inline]
    pub(crate) fn as_untouched_function(&self) -> Option<&OrdinaryFunction> {
        let function = self.immutable_data::<OrdinaryFunction>()?;
        let first_shapes = &function.realm().intrinsics().templates().closures.0;
        first_shapes.iter().any(|first| self.properties().shape.is(first.shape())).then_some(function)
    }
}
