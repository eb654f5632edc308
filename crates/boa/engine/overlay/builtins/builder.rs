//! Setting up the builtin objects of a realm. They exist already, empty, so that they can refer to each other.

use super::{BuiltInConstructor, IntrinsicObject, function::ConstructorKind};
use crate::{
    JsObject, JsString, JsValue, NativeFunction, js_string,
    native_function::{NativeFunctionObject, NativeFunctionPointer},
    object::{
        CONSTRUCTOR, FunctionBinding, JsFunction, JsPrototype, PROTOTYPE,
        shape::{property_table::PropertyTable, slot::SlotAttributes},
    },
    property::{Attribute, PropertyKey},
    realm::Realm,
    string::StaticJsStrings,
};

const METHOD: Attribute = Attribute::WRITABLE.union(Attribute::CONFIGURABLE);

fn data_attributes(attributes: Attribute) -> SlotAttributes {
    SlotAttributes::from_bits_truncate(attributes.bits())
}

fn accessor_attributes(attributes: Attribute) -> SlotAttributes {
    (data_attributes(attributes) - SlotAttributes::WRITABLE) | SlotAttributes::ACCESSOR
}

fn function_or_undefined(function: Option<JsFunction>) -> JsValue {
    function.map(JsValue::from).unwrap_or_default()
}

/// A builtin function that is yet to be made.
#[derive(Debug)]
pub(crate) struct BuiltInCallable<'realm> {
    realm: &'realm Realm,
    body: NativeFunctionPointer,
    name: JsString,
    length: usize,
}

impl BuiltInCallable<'_> {
    pub(crate) fn length(self, length: usize) -> Self {
        Self { length, ..self }
    }

    pub(crate) fn name(self, name: JsString) -> Self {
        Self { name, ..self }
    }

    pub(crate) fn build(self) -> JsFunction {
        let (f, realm) = (NativeFunction::from_fn_ptr(self.body), Some(self.realm.clone()));
        let data = NativeFunctionObject { f, name: self.name.clone(), constructor: None, realm };
        let template = self.realm.intrinsics().templates().function();
        JsFunction::from_object_unchecked(template.create(data, [self.length.into(), self.name.into()]))
    }

    /// Gives the body to a function that was made without one.
    fn fill(&self, function: &JsObject, constructor: Option<ConstructorKind>) {
        if let Some(mut data) = function.downcast_mut::<NativeFunctionObject>() {
            (data.f, data.constructor) = (NativeFunction::from_fn_ptr(self.body), constructor);
            (data.name, data.realm) = (self.name.clone(), Some(self.realm.clone()));
        }
    }
}

fn method(
    realm: &Realm,
    body: NativeFunctionPointer,
    binding: FunctionBinding,
    length: usize,
) -> (PropertyKey, JsFunction) {
    (binding.binding, BuiltInCallable { realm, body, name: binding.name, length }.build())
}

/// Sets up an object that is not a constructor. `Kind` is `()`, or a [`BuiltInCallable`] for a function.
#[derive(Debug)]
pub(crate) struct BuiltInBuilder<'realm, Kind> {
    realm: &'realm Realm,
    object: JsObject,
    prototype: JsObject,
    kind: Kind,
}

impl<'realm> BuiltInBuilder<'realm, ()> {
    pub(crate) fn with_intrinsic<I: IntrinsicObject>(realm: &'realm Realm) -> Self {
        let (object, prototype) =
            (I::get(realm.intrinsics()), realm.intrinsics().constructors().object().prototype());
        object.use_dictionary();
        Self { realm, object, prototype, kind: () }
    }

    pub(crate) fn callable(realm: &'realm Realm, body: NativeFunctionPointer) -> BuiltInCallable<'realm> {
        BuiltInCallable { realm, body, name: js_string!(), length: 0 }
    }

    pub(crate) fn callable_with_intrinsic<I: IntrinsicObject>(
        realm: &'realm Realm,
        body: NativeFunctionPointer,
    ) -> BuiltInBuilder<'realm, BuiltInCallable<'realm>> {
        Self::callable_with_object(realm, I::get(realm.intrinsics()), body)
    }

    pub(crate) fn callable_with_object(
        realm: &'realm Realm,
        object: JsObject,
        body: NativeFunctionPointer,
    ) -> BuiltInBuilder<'realm, BuiltInCallable<'realm>> {
        let prototype = realm.intrinsics().constructors().function().prototype();
        BuiltInBuilder { realm, object, prototype, kind: Self::callable(realm, body) }
    }

    pub(crate) fn from_standard_constructor<C: BuiltInConstructor>(
        realm: &'realm Realm,
    ) -> ClassBuilder<'realm> {
        let standard = realm.intrinsics().constructors();
        let class = C::STANDARD_CONSTRUCTOR(standard);
        ClassBuilder {
            function: BuiltInCallable {
                realm,
                body: C::constructor,
                name: C::NAME,
                length: C::CONSTRUCTOR_ARGUMENTS,
            },
            statics: Members::new(
                class.constructor(),
                standard.function().prototype(),
                C::CONSTRUCTOR_STORAGE_SLOTS + 3,
            ),
            members: Members::new(
                class.prototype(),
                standard.object().prototype(),
                C::PROTOTYPE_STORAGE_SLOTS + 1,
            ),
            constructor_attributes: METHOD,
        }
    }

    pub(crate) fn build(self) -> JsObject {
        self.object.set_prototype(Some(self.prototype));
        self.object
    }
}

impl<'realm> BuiltInBuilder<'realm, BuiltInCallable<'realm>> {
    pub(crate) fn length(self, length: usize) -> Self {
        Self { kind: self.kind.length(length), ..self }
    }

    pub(crate) fn name(self, name: JsString) -> Self {
        Self { kind: self.kind.name(name), ..self }
    }

    pub(crate) fn build(self) -> JsFunction {
        self.kind.fill(&self.object, None);
        let (length, name) = (self.kind.length, self.kind.name.clone());
        let this = self.static_property(StaticJsStrings::LENGTH, length, Attribute::CONFIGURABLE);
        let this = this.static_property(js_string!("name"), name, Attribute::CONFIGURABLE);
        this.object.set_prototype(Some(this.prototype));
        JsFunction::from_object_unchecked(this.object)
    }
}

impl<Kind> BuiltInBuilder<'_, Kind> {
    pub(crate) fn static_method(
        self,
        body: NativeFunctionPointer,
        binding: impl Into<FunctionBinding>,
        length: usize,
    ) -> Self {
        let (key, function) = method(self.realm, body, binding.into(), length);
        self.static_property(key, function, METHOD)
    }

    pub(crate) fn static_property(
        self,
        key: impl Into<PropertyKey>,
        value: impl Into<JsValue>,
        attributes: Attribute,
    ) -> Self {
        self.object.insert(key, data_attributes(attributes).describe(value.into(), JsValue::undefined));
        self
    }

    pub(crate) fn static_accessor(
        self,
        key: impl Into<PropertyKey>,
        getter: Option<JsFunction>,
        setter: Option<JsFunction>,
        attributes: Attribute,
    ) -> Self {
        let (getter, setter) = (function_or_undefined(getter), function_or_undefined(setter));
        self.object.insert(key, accessor_attributes(attributes).describe(getter, || setter));
        self
    }

    pub(crate) fn prototype(self, prototype: JsObject) -> Self {
        Self { prototype, ..self }
    }
}

/// All the properties of one object. They have different keys, so none is looked up.
struct Members {
    object: JsObject,
    prototype: JsPrototype,
    table: PropertyTable,
    values: Vec<JsValue>,
}

impl Members {
    fn new(object: JsObject, prototype: JsObject, count: usize) -> Self {
        let (table, values) = (PropertyTable::with_capacity(count), Vec::with_capacity(count));
        Self { object, prototype: Some(prototype), table, values }
    }

    fn property(&mut self, key: PropertyKey, value: JsValue, attributes: Attribute) {
        self.table.insert(key, data_attributes(attributes));
        self.values.push(value);
    }

    fn accessor(&mut self, key: PropertyKey, functions: [Option<JsFunction>; 2], attributes: Attribute) {
        self.table.insert(key, accessor_attributes(attributes));
        self.values.extend(functions.map(function_or_undefined));
    }

    fn install(self) {
        self.object.properties().reset(self.table, self.values, self.prototype);
    }
}

/// Sets up a constructor and its prototype.
pub(crate) struct ClassBuilder<'realm> {
    function: BuiltInCallable<'realm>,
    statics: Members,
    members: Members,
    constructor_attributes: Attribute,
}

impl ClassBuilder<'_> {
    /// What the constructor inherits from.
    pub(crate) fn prototype(mut self, prototype: JsObject) -> Self {
        self.statics.prototype = Some(prototype);
        self
    }

    /// What the constructor's `prototype` inherits from.
    pub(crate) fn inherits(mut self, prototype: JsPrototype) -> Self {
        self.members.prototype = prototype;
        self
    }

    /// The attributes of the prototype's `constructor`.
    pub(crate) fn constructor_attributes(self, constructor_attributes: Attribute) -> Self {
        Self { constructor_attributes, ..self }
    }

    pub(crate) fn static_method(
        self,
        body: NativeFunctionPointer,
        binding: impl Into<FunctionBinding>,
        length: usize,
    ) -> Self {
        let (key, function) = method(self.function.realm, body, binding.into(), length);
        self.static_property(key, function, METHOD)
    }

    pub(crate) fn method(
        self,
        body: NativeFunctionPointer,
        binding: impl Into<FunctionBinding>,
        length: usize,
    ) -> Self {
        let (key, function) = method(self.function.realm, body, binding.into(), length);
        self.property(key, function, METHOD)
    }

    pub(crate) fn static_property(
        mut self,
        key: impl Into<PropertyKey>,
        value: impl Into<JsValue>,
        attributes: Attribute,
    ) -> Self {
        self.statics.property(key.into(), value.into(), attributes);
        self
    }

    pub(crate) fn property(
        mut self,
        key: impl Into<PropertyKey>,
        value: impl Into<JsValue>,
        attributes: Attribute,
    ) -> Self {
        self.members.property(key.into(), value.into(), attributes);
        self
    }

    pub(crate) fn static_accessor(
        mut self,
        key: impl Into<PropertyKey>,
        getter: Option<JsFunction>,
        setter: Option<JsFunction>,
        attributes: Attribute,
    ) -> Self {
        self.statics.accessor(key.into(), [getter, setter], attributes);
        self
    }

    pub(crate) fn accessor(
        mut self,
        key: impl Into<PropertyKey>,
        getter: Option<JsFunction>,
        setter: Option<JsFunction>,
        attributes: Attribute,
    ) -> Self {
        self.members.accessor(key.into(), [getter, setter], attributes);
        self
    }

    pub(crate) fn build(mut self) {
        self.name_constructor();
        self.statics.property(PROTOTYPE.into(), self.members.object.clone().into(), Attribute::empty());
        self.members.property(
            CONSTRUCTOR.into(),
            self.statics.object.clone().into(),
            self.constructor_attributes,
        );
        self.members.install();
        self.statics.install();
    }

    pub(crate) fn build_without_prototype(mut self) {
        self.name_constructor();
        self.statics.install();
    }

    fn name_constructor(&mut self) {
        self.function.fill(&self.statics.object, Some(ConstructorKind::Base));
        self.statics.property(
            StaticJsStrings::LENGTH.into(),
            self.function.length.into(),
            Attribute::CONFIGURABLE,
        );
        self.statics.property(
            js_string!("name").into(),
            self.function.name.clone().into(),
            Attribute::CONFIGURABLE,
        );
    }
}
