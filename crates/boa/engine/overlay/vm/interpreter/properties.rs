//! Fast paths for properties and elements.

use super::cursor::Cursor;
use crate::{
    JsObject, JsSymbol, JsValue,
    builtins::function::{BoundFunction, BuiltInFunctionObject},
    object::{PROTOTYPE, Read},
    property::PropertyKey,
    vm::Vm,
};

impl Cursor {
    #[inline(always)]
    pub(super) fn get_property(&mut self, vm: &Vm) -> Option<()> {
        let value = match self.register(1).object_ref() {
            Some(object) => self.cache(2).try_get(&object),
            None => method_of_string(*self, vm),
        };
        self.finish(3, value?)
    }

    #[inline(always)]
    pub(super) fn get_length(&mut self, vm: &Vm) -> Option<()> {
        let length = self.register(1).string_ref().map(|string| string.len() as i32);
        match length {
            Some(length) => self.finish(3, length.into()),
            None => self.get_property(vm),
        }
    }

    /// The third operand is the cache.
    #[inline(always)]
    pub(super) fn set_property(&mut self, object: usize, value: usize) -> Option<()> {
        self.cache(2).try_set(&*self.register(object).object_ref()?, self.register(value)).then_some(())?;
        self.advance(3)
    }

    /// The operands are the result, the key, the receiver and the object.
    #[inline(always)]
    pub(super) fn get_element(&mut self) -> Option<()> {
        let value = match self.register(3).object_ref() {
            Some(object) => element(&object, self.register(1)),
            None => unit_of_string(self.register(3), self.register(1)),
        };
        self.finish(4, value?)
    }

    /// The operands are the value, the key, the receiver and the object.
    #[inline(always)]
    pub(super) fn set_element(&mut self) -> Option<()> {
        let (object, key) = (self.register(3).object_ref()?, self.register(1));
        if self.operand(2) != self.operand(3)
            || !matches!(object.write_key(key, self.register(0).clone()), crate::object::Write::Done)
        {
            return None;
        }
        self.advance(4)
    }

    #[inline(always)]
    pub(super) fn get_private(&mut self, _: &Vm) -> Option<()> {
        None
    }

    #[inline(always)]
    pub(super) fn set_private(&mut self, _: &Vm) -> Option<()> {
        None
    }
}

fn method_of_string(cursor: Cursor, vm: &Vm) -> Option<JsValue> {
    let strings =
        cursor.register(1).is_string().then(|| vm.frame().realm.intrinsics().constructors().string())?;
    cursor.cache(2).try_get(&strings.prototype())
}

#[inline]
fn element(object: &JsObject, key: &JsValue) -> Option<JsValue> {
    match object.read_key(key) {
        Read::Value(value) => Some(value),
        Read::Missing => Some(JsValue::undefined()),
        _ => None,
    }
}

#[inline(never)]
fn unit_of_string(string: &JsValue, index: &JsValue) -> Option<JsValue> {
    Some(crate::JsString::from_unit(string.string_ref()?.code_unit_at(index.index()? as usize)?).into())
}

/// `instanceof`, for a class with the usual `Symbol.hasInstance`.
#[inline(never)]
pub(super) fn instance_of(value: &JsValue, class: &JsValue) -> Option<bool> {
    let class = class.object_ref().filter(|class| class.is_constructor() && !class.is::<BoundFunction>())?;
    let test = class.data_property(&JsSymbol::has_instance().into())?;
    test.object_ref().filter(|test| test.is_native(BuiltInFunctionObject::has_instance))?;
    let Some(mut object) = value.as_object() else { return Some(false) };
    let prototype = class.data_property(&PropertyKey::String(PROTOTYPE))?.into_object()?;
    while !object.vtable().intercepts_names {
        match object.prototype() {
            Some(next) if next != prototype => object = next,
            end => return Some(end.is_some()),
        }
    }
    None
}
