//! Turning an object into a primitive or a descriptor.

use super::JsObject;
use crate::{
    Context, JsResult, JsString, JsSymbol, JsValue, js_error, js_string, property::PropertyDescriptor,
    value::PreferredType, vm::messages,
};

fn no_primitive() -> crate::JsError {
    js_error!(TypeError: "Cannot convert object to primitive value")
}

impl JsObject {
    /// The primitive that stands for this object, by `Symbol.toPrimitive`, `valueOf` or `toString`.
    pub fn to_primitive(&self, context: &mut Context, preferred: PreferredType) -> JsResult<JsValue> {
        let Some(convert) = self.get_method(JsSymbol::to_primitive(), context)? else {
            return self.ordinary_to_primitive(context, preferred);
        };
        let hint = match preferred {
            PreferredType::String => js_string!("string"),
            PreferredType::Number => js_string!("number"),
            PreferredType::Default => js_string!("default"),
        };
        let primitive = convert.call(&self.clone().into(), &[hint.into()], context)?;
        if primitive.is_object() { Err(no_primitive()) } else { Ok(primitive) }
    }

    pub(crate) fn ordinary_to_primitive(
        &self,
        context: &mut Context,
        preferred: PreferredType,
    ) -> JsResult<JsValue> {
        let mut names = [js_string!("valueOf"), js_string!("toString")];
        if preferred == PreferredType::String {
            names.reverse();
        }
        for name in names {
            let Some(convert) = self.get(name, context)?.as_callable() else { continue };
            let primitive = convert.call(&self.clone().into(), &[], context)?;
            if !primitive.is_object() {
                return Ok(primitive);
            }
        }
        Err(no_primitive())
    }

    /// Reads this object as `Object.defineProperty` reads its third argument.
    pub fn to_property_descriptor(&self, context: &mut Context) -> JsResult<PropertyDescriptor> {
        let mut field = |name: JsString| self.try_get(name, context);
        let truth = |field: Option<JsValue>| field.map(|value| value.to_boolean());
        let function = |field: Option<JsValue>, role: &str| match field {
            Some(value) if !value.is_undefined() && !value.is_callable() => {
                Err(js_error!(TypeError: "{} must be a function: {}", role, messages::describe(&value)))
            }
            _ => Ok(field),
        };
        let property = PropertyDescriptor::builder()
            .maybe_enumerable(truth(field(js_string!("enumerable"))?))
            .maybe_configurable(truth(field(js_string!("configurable"))?))
            .maybe_value(field(js_string!("value"))?)
            .maybe_writable(truth(field(js_string!("writable"))?));
        let getter = function(field(js_string!("get"))?, "Getter")?;
        let setter = function(field(js_string!("set"))?, "Setter")?;
        if property.inner().is_data_descriptor() && (getter.is_some() || setter.is_some()) {
            return Err(js_error!(
                TypeError: "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute"
            ));
        }
        Ok(property.maybe_get(getter).maybe_set(setter).build())
    }
}
