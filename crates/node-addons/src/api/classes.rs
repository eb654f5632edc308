//! Defining classes and properties from an addon's tables.

use boa_engine::host::reflect;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use coil_core::native::{Context, JsObject, JsString, JsValue};

use super::functions::{Callback, Native};
use super::objects::{name, target};
use crate::abi::{AUTO_LENGTH, Data, Id, List, Out, Text, Value};
use crate::env::{Env, EnvPtr};
use crate::status::{Outcome, Status};

// `napi_property_attributes`.
const WRITABLE: u32 = 1;
const ENUMERABLE: u32 = 1 << 1;
const CONFIGURABLE: u32 = 1 << 2;
const STATIC: u32 = 1 << 10;

/// `napi_property_descriptor`.
#[repr(C)]
struct Property {
    text: Text,
    name: Value,
    method: Option<Callback>,
    getter: Option<Callback>,
    setter: Option<Callback>,
    value: Value,
    attributes: u32,
    data: Data,
}

impl Property {
    fn key(&self, context: &mut Context) -> Outcome<PropertyKey> {
        if self.text.is_given() {
            Ok(self.text.utf8(AUTO_LENGTH)?.into())
        } else {
            name(self.name.get()?, context)
        }
    }

    fn has(&self, attribute: u32) -> bool {
        self.attributes & attribute != 0
    }

    /// A member of the prototype of a `class` has its key as its name. Node leaves all others unnamed.
    fn describe(
        &self,
        env: &'static Env,
        key: &PropertyKey,
        class: Option<Id>,
        context: &Context,
    ) -> Outcome<PropertyDescriptor> {
        let native = |callback| Native { env, callback, data: self.data };
        let property = PropertyDescriptor::builder()
            .enumerable(self.has(ENUMERABLE))
            .configurable(self.has(CONFIGURABLE));
        if self.getter.is_some() || self.setter.is_some() {
            let [get, set] = [self.getter, self.setter].map(|callback| {
                let function = callback.map(|it| native(it).into_method(JsString::default(), None, context));
                function.map(JsValue::from).unwrap_or_default()
            });
            return Ok(property.get(get).set(set).build());
        }
        let value: JsValue = match (self.method, class) {
            (Some(method), Some(_)) => {
                let name = JsValue::from(key).as_string().unwrap_or_default();
                native(method).into_method(name, class, context).into()
            }
            (Some(method), None) => {
                native(method).into_constructor(JsString::default(), None, context).0.into()
            }
            (None, _) => self.value.get()?.clone(),
        };
        Ok(property.value(value).writable(self.has(WRITABLE)).build())
    }

    fn define(
        &self,
        env: &'static Env,
        object: &JsObject,
        class: Option<Id>,
        context: &mut Context,
    ) -> Outcome {
        let key = self.key(context)?;
        let property = self.describe(env, &key, class, context)?;
        if class.is_some() {
            // A class may list a member twice, and the last stands.
            object.insert_property(key, property);
            return Ok(());
        }
        Status::InvalidArg.unless(reflect::define_property(object, &key, property, context)?)
    }
}

#[unsafe(no_mangle)]
extern "C" fn napi_define_properties(
    env: EnvPtr,
    object: Value,
    count: usize,
    properties: List<Property>,
) -> Status {
    env.run(|env, context| {
        let object = target(object, context)?;
        properties.items(count)?.iter().try_for_each(|property| property.define(env, &object, None, context))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_define_class(
    env: EnvPtr,
    name: Text,
    length: usize,
    constructor: Option<Callback>,
    data: Data,
    count: usize,
    properties: List<Property>,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        Status::InvalidArg.unless(name.is_given())?;
        let native = Native { env, callback: constructor.ok_or(Status::InvalidArg)?, data };
        let class = Some(env.addons.next_id());
        let (constructor, prototype) = native.into_constructor(name.utf8(length)?, class, context);
        for property in properties.items(count)? {
            if property.has(STATIC) {
                property.define(env, &constructor, None, context)?;
            } else {
                property.define(env, &prototype, class, context)?;
            }
        }
        result.set(env.keep(constructor))
    })
}
