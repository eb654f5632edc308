//! Properties whose keys are computed.

use coil_compiler::bytecode::{Reg, op};

use super::machine::{Flow, Machine};
use crate::{
    Context, JsError, JsResult, JsString, JsValue, js_error,
    object::{Read, Write},
    property::PropertyKey,
    vm::{messages, stack::Link},
};

impl Context {
    /// Converts the key of `base[key]`, after making sure that `base` can have properties.
    fn key_for(&mut self, base: &JsValue, key: &JsValue, is_write: bool) -> JsResult<PropertyKey> {
        if !base.is_null_or_undefined() {
            return key.clone().narrowed().to_property_key(self);
        }
        let key = if key.is_object() { None } else { Some(key.to_property_key(self)?) };
        Err(messages::nullish_access(base, key.as_ref(), is_write))
    }
}

#[inline(always)]
pub(in crate::vm) fn plain_element(base: &JsValue, index: u32) -> Option<JsValue> {
    #[inline(never)]
    fn character(string: &JsString, index: u32) -> Option<JsValue> {
        Some(JsString::from_unit(string.code_unit_at(index as usize)?).into())
    }
    match base.object_ref() {
        Some(object) => object.try_element(index),
        None => character(&*base.string_ref()?, index),
    }
}

fn own_property_of_string(base: &JsValue, key: &PropertyKey) -> Option<JsValue> {
    let string = base.string_ref()?;
    match key {
        PropertyKey::Index(index) => plain_element(base, index.get()),
        PropertyKey::String(name) if *name == "length" => Some(string.len().into()),
        _ => None,
    }
}

#[cold]
pub(super) fn in_a_primitive(key: &dyn std::fmt::Display, base: &JsValue) -> JsError {
    js_error!(TypeError: "Cannot use 'in' operator to search for '{}' in {}", key, messages::describe(base))
}

fn has_property(base: &JsValue, key: &JsValue, context: &mut Context) -> JsResult<bool> {
    let object = base.object_ref().ok_or_else(|| in_a_primitive(&messages::describe(key), base))?;
    match object.has_key(key) {
        Some(is_present) => Ok(is_present),
        None => object.has_property(key.to_property_key(context)?, context),
    }
}

fn delete(base: &JsValue, key: &JsValue, is_strict: bool, context: &mut Context) -> JsResult<bool> {
    let object = base.to_object(context)?;
    let key = key.to_property_key(context)?;
    let is_gone = object.__delete__(&key, &mut context.into())?;
    if is_gone || !is_strict { Ok(is_gone) } else { Err(messages::failed_deletion(&object, &key)) }
}

impl Machine<'_> {
    /// `dst = start[key]`, with getters called on `this`.
    fn read_element(&mut self, dst: Reg, [start, this]: [Reg; 2], key: &JsValue) -> Flow {
        match self.registers[start].object_ref().map_or(Read::Unknown, |object| object.read_key(key)) {
            Read::Value(value) => return self.set(dst, value),
            Read::Missing => return self.set(dst, JsValue::undefined()),
            Read::Getter(getter) => return self.call_accessor(&getter, this, &[], Link::to(dst)),
            Read::Unknown => {}
        }
        let key = self.context.key_for(&self.registers[start], key, false);
        let key = self.check(key)?;
        let base = &self.registers[start];
        if let Some(value) = own_property_of_string(base, &key) {
            return self.set(dst, value);
        }
        let holder = base.as_object().map_or_else(|| self.context.prototype_of_primitive(base, &key), Ok);
        let holder = self.check(holder)?;
        self.finish_read(holder.read_name(&key), &holder, &key, this, dst)
    }

    #[inline(always)]
    pub(super) fn get_element(&mut self, op: &'static op::GetElement) -> Flow {
        let (base, key) = (&self.registers[op.object], &self.registers[op.key]);
        if let Some(value) = key
            .small_integer()
            .filter(|index| *index >= 0)
            .and_then(|index| plain_element(base, index as u32))
        {
            return self.set(op.dst, value);
        }
        match base.object_ref().map_or(Read::Unknown, |object| object.read_key(key)) {
            Read::Value(value) => self.set(op.dst, value),
            Read::Missing => self.set(op.dst, JsValue::undefined()),
            other => self.out_of_line(move |machine| {
                drop(other);
                machine.read_element(op.dst, [op.object; 2], &machine.registers[op.key].clone())
            }),
        }
    }

    #[inline(always)]
    pub(super) fn get_index(&mut self, op: &'static op::GetIndex) -> Flow {
        match plain_element(&self.registers[op.object], op.index) {
            Some(value) => self.set(op.dst, value),
            None => self.out_of_line(move |machine| {
                machine.read_element(op.dst, [op.object; 2], &{ op.index }.into())
            }),
        }
    }

    pub(super) fn get_super_element(&mut self, op: &op::GetSuperElement) -> Flow {
        self.read_element(op.dst, [op.start, op.this], &self.registers[op.key].clone())
    }

    #[inline(always)]
    pub(super) fn set_element(&mut self, op: &'static op::SetElement) -> Flow {
        let mut value = self.registers[op.src].clone();
        if let Some(index) = self.registers[op.key].small_integer().filter(|index| *index >= 0)
            && let Some(object) = self.registers[op.object].object_ref()
        {
            let Err(refused) = object.try_set_element(index as u32, value) else { return Ok(()) };
            value = refused;
        }
        self.out_of_line(move |machine| {
            let write = match machine.registers[op.object].object_ref() {
                Some(object) => object.write_key(&machine.registers[op.key], value),
                None => Write::Unknown(value),
            };
            let key = |machine: &mut Machine<'_>| {
                machine.context.key_for(&machine.registers[op.object], &machine.registers[op.key], true)
            };
            machine.finish_write(write, op.object, key, op.strict)
        })
    }

    pub(super) fn set_super_element(&mut self, op: &op::SetSuperElement) -> Flow {
        let (start, this) = (&self.registers[op.start], &self.registers[op.this]);
        let stored = self.context.key_for(start, &self.registers[op.key], true).and_then(|key| {
            self.context.assign((start, this), &key, self.registers[op.src].clone(), op.strict)
        });
        self.check(stored)
    }

    #[inline(always)]
    pub(super) fn has_property(&mut self, op: &'static op::In) -> Flow {
        self.out_of_line(move |machine| {
            let is_present =
                has_property(&machine.registers[op.object], &machine.registers[op.key], machine.context);
            machine.settle(op.dst, is_present)
        })
    }

    pub(super) fn delete(&mut self, op: &op::Delete) -> Flow {
        let is_gone = delete(&self.registers[op.object], &self.registers[op.key], op.strict, self.context);
        self.settle(op.dst, is_gone)
    }

    /// The read that follows reports a nullish object, and the key must not be converted before that.
    #[inline(always)]
    pub(super) fn convert_to_element_key(&mut self, op: &op::ToElementKey) -> Flow {
        self.convert_key(op.dst, op.key, !self.registers[op.object].is_null_or_undefined())
    }

    #[inline(always)]
    pub(super) fn convert_to_key(&mut self, op: &op::ToKey) -> Flow {
        self.convert_key(op.dst, op.src, true)
    }

    #[inline(always)]
    fn convert_key(&mut self, dst: Reg, src: Reg, is_due: bool) -> Flow {
        if !self.registers[src].is_object() || !is_due {
            return self.set(dst, self.registers[src].clone());
        }
        self.out_of_line(move |machine| {
            let key = machine.registers[src].to_property_key(machine.context);
            machine.settle(dst, key)
        })
    }
}
