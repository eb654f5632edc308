//! `Function`, and the methods that all functions have.

pub(crate) mod arguments;
mod bound;
mod dynamic;
mod ordinary;

pub use self::{bound::BoundFunction, ordinary::OrdinaryFunction};
use super::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject};
use crate::{
    Context, JsArgs, JsObject, JsResult, JsStr, JsString, JsSymbol, JsValue,
    context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors},
    js_error, js_str, js_string,
    native_function::NativeFunctionObject,
    property::{Attribute, PropertyDescriptor, PropertyKey},
    realm::Realm,
    string::StaticJsStrings,
    vm::messages,
};

/// Marks a native function that `new` can be used with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConstructorKind {
    /// It makes its instance itself.
    Base,
}

/// The `Function` constructor.
#[derive(Debug, Clone, Copy)]
pub struct BuiltInFunctionObject;

impl IntrinsicObject for BuiltInFunctionObject {
    fn init(realm: &Realm) {
        let has_instance = BuiltInBuilder::callable(realm, Self::has_instance)
            .name(js_string!("[Symbol.hasInstance]"))
            .length(1)
            .build();
        let refuse = Some(realm.intrinsics().objects().throw_type_error());
        BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .accessor(js_string!("arguments"), refuse.clone(), refuse.clone(), Attribute::CONFIGURABLE)
            .accessor(js_string!("caller"), refuse.clone(), refuse, Attribute::CONFIGURABLE)
            .method(Self::apply, js_string!("apply"), 2)
            .method(bound::bind, js_string!("bind"), 1)
            .method(Self::call, js_string!("call"), 1)
            .method(Self::to_string, js_string!("toString"), 0)
            .property(JsSymbol::has_instance(), has_instance, Attribute::empty())
            .build();

        // The prototype is itself a function, which does nothing.
        let constructors = realm.intrinsics().constructors();
        let prototype = constructors.function().prototype();
        BuiltInBuilder::callable_with_object(realm, prototype.clone(), |_, _, _| Ok(JsValue::undefined()))
            .build();
        prototype.set_prototype(Some(constructors.object().prototype()));
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.constructors().function().constructor()
    }
}

impl BuiltInObject for BuiltInFunctionObject {
    const NAME: JsString = StaticJsStrings::FUNCTION;
}

impl BuiltInConstructor for BuiltInFunctionObject {
    const CONSTRUCTOR_ARGUMENTS: usize = 1;
    const PROTOTYPE_STORAGE_SLOTS: usize = 10;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 0;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        StandardConstructors::function;

    fn constructor(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Self::create_dynamic_function(
            Self::get(context.intrinsics()),
            new_target,
            args,
            false,
            false,
            context,
        )
        .map(Into::into)
    }
}

fn target(this: &JsValue, method: &str) -> JsResult<JsObject> {
    this.as_callable().ok_or_else(|| {
        let kind = if this.is_undefined() { "undefined".to_owned() } else { format!("a {}", this.type_of()) };
        js_error!(TypeError: "Function.prototype.{} was called on {}, which is {} and not a function", method, messages::describe(this), kind)
    })
}

impl BuiltInFunctionObject {
    pub(crate) fn apply(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (function, list) = (target(this, "apply")?, args.get_or_undefined(1));
        let list = if list.is_null_or_undefined() {
            Vec::new()
        } else {
            list.create_list_from_array_like(&[], context)?
        };
        function.call(args.get_or_undefined(0), &list, context)
    }

    pub(crate) fn call(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        target(this, "call")?.call(args.get_or_undefined(0), args.get(1..).unwrap_or_default(), context)
    }

    pub(crate) fn has_instance(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        JsValue::ordinary_has_instance(this, args.get_or_undefined(0), context).map(Into::into)
    }

    fn to_string(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        let function = this.as_callable().ok_or_else(
            || js_error!(TypeError: "Function.prototype.toString requires that 'this' be a Function"),
        )?;
        if let Some(function) = function.immutable_data::<OrdinaryFunction>() {
            return Ok(function.code.text().into());
        }
        let name = function.immutable_data::<NativeFunctionObject>().map(|native| native.name.clone());
        Ok(js_string!(js_str!("function "), &name.unwrap_or_default(), js_str!("() { [native code] }"))
            .into())
    }
}

/// Names a new function after a key.
pub(crate) fn set_function_name(
    function: &JsObject,
    key: &PropertyKey,
    prefix: Option<JsStr<'_>>,
    context: &mut Context,
) -> JsResult<()> {
    let name = match key {
        PropertyKey::Symbol(symbol) => symbol.fn_name(),
        other => JsValue::from(other).to_string(context)?,
    };
    let name = prefix.map_or_else(|| name.clone(), |prefix| js_string!(prefix, js_str!(" "), &name));
    function.insert(
        js_string!("name"),
        PropertyDescriptor::builder().value(name).writable(false).enumerable(false).configurable(true),
    );
    Ok(())
}
