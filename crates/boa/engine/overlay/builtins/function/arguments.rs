//! `arguments` objects.

use boa_gc::{Finalize, Trace};

use crate::{
    Context, JsData, JsObject, JsResult, JsValue,
    object::internal_methods::{
        InternalMethodPropertyContext as Access, InternalObjectMethods, ORDINARY_INTERNAL_METHODS,
        ordinary_define_own_property, ordinary_delete, ordinary_get_own_property,
    },
    property::{PropertyDescriptor, PropertyKey},
    vm::{Binding, Scope},
};

/// The data of an `arguments` object whose elements are only copies.
#[derive(Debug, Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct UnmappedArguments;

/// The data of one whose first elements stand for a sloppy function's parameters.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct MappedArguments {
    scope: Scope,
    /// For each of those elements, its variable, until the tie is broken.
    slots: Vec<Option<u32>>,
}

/// A sloppy function's has a `callee`.
pub(crate) fn create(values: &[JsValue], callee: Option<&JsValue>, context: &Context) -> JsObject {
    let (objects, templates) = (context.intrinsics().objects(), context.intrinsics().templates());
    let (length, iterate, elements) =
        (values.len().into(), objects.array_prototype_values().into(), values.iter().cloned());
    match callee {
        Some(callee) => templates.mapped_arguments().create_with_elements(
            UnmappedArguments,
            [length, iterate, callee.clone()],
            elements,
        ),
        None => {
            let properties =
                [length, iterate, objects.throw_type_error().into(), objects.throw_type_error().into()];
            templates.unmapped_arguments().create_with_elements(UnmappedArguments, properties, elements)
        }
    }
}

/// Takes the place of `unmapped`, which no script has seen.
pub(crate) fn map(
    unmapped: JsObject,
    slots: &[Option<u32>],
    scope: Scope,
    callee: &JsValue,
    context: &Context,
) -> JsObject {
    let Some(values) = unmapped.dense_values().filter(|values| !values.is_empty()) else { return unmapped };
    let data = MappedArguments { scope, slots: slots.iter().copied().take(values.len()).collect() };
    let properties =
        [values.len().into(), context.intrinsics().objects().array_prototype_values().into(), callee.clone()];
    context.intrinsics().templates().mapped_arguments().create_with_elements(
        data,
        properties,
        values.into_iter(),
    )
}

impl MappedArguments {
    fn parameter(&self, index: u32) -> Option<Binding> {
        Some(Binding { scope: self.scope.clone(), index: (*self.slots.get(index as usize)?)? })
    }

    /// The value of the parameter that the element `index` stands for.
    pub(crate) fn get(&self, index: u32) -> Option<JsValue> {
        self.parameter(index)?.get()
    }
}

fn parameter(arguments: &JsObject, key: &PropertyKey) -> Option<Binding> {
    let (PropertyKey::Index(index), Some(data)) = (key, arguments.downcast_ref::<MappedArguments>()) else {
        return None;
    };
    data.parameter(index.get())
}

fn untie(arguments: &JsObject, key: &PropertyKey) {
    if let (PropertyKey::Index(index), Some(mut data)) = (key, arguments.downcast_mut::<MappedArguments>())
        && let Some(slot) = data.slots.get_mut(index.get() as usize)
    {
        *slot = None;
    }
}

fn get_own_property(
    arguments: &JsObject,
    key: &PropertyKey,
    context: &mut Access<'_>,
) -> JsResult<Option<PropertyDescriptor>> {
    let mut property = ordinary_get_own_property(arguments, key, context)?;
    if let Some((property, value)) =
        property.as_mut().zip(parameter(arguments, key).and_then(|variable| variable.get()))
    {
        property.fill_with(PropertyDescriptor::builder().value(value).build());
    }
    Ok(property)
}

/// The ordinary form starts from what [`get_own_property`] gives, so an element keeps its parameter's last value.
fn define_own_property(
    arguments: &JsObject,
    key: &PropertyKey,
    wanted: PropertyDescriptor,
    context: &mut Access<'_>,
) -> JsResult<bool> {
    let Some(variable) = parameter(arguments, key) else {
        return ordinary_define_own_property(arguments, key, wanted, context);
    };
    let (value, is_untied) =
        (wanted.value().cloned(), wanted.is_accessor_descriptor() || wanted.writable() == Some(false));
    if !ordinary_define_own_property(arguments, key, wanted, context)? {
        return Ok(false);
    }
    if let Some(value) = value {
        variable.set(value);
    }
    if is_untied {
        untie(arguments, key);
    }
    Ok(true)
}

fn delete(arguments: &JsObject, key: &PropertyKey, context: &mut Access<'_>) -> JsResult<bool> {
    let is_gone = ordinary_delete(arguments, key, context)?;
    if is_gone {
        untie(arguments, key);
    }
    Ok(is_gone)
}

impl JsData for MappedArguments {
    fn internal_methods(&self) -> &'static InternalObjectMethods {
        static METHODS: InternalObjectMethods = InternalObjectMethods {
            __get_own_property__: get_own_property,
            __define_own_property__: define_own_property,
            __delete__: delete,
            ..ORDINARY_INTERNAL_METHODS
        };
        &METHODS
    }
}
