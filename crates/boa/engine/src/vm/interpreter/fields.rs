//! Properties whose names are in the source. Each instruction has an inline cache.

use coil_compiler::bytecode::{Cache, Name, Reg, op};

use super::machine::{Flow, Machine};
use crate::{
    Context, JsExpect, JsObject, JsResult, JsValue,
    builtins::typed_array::{BuiltinTypedArray, TypedArray},
    js_string,
    object::{Read, Write},
    property::PropertyKey,
    vm::{messages, stack::Link},
};

impl Context {
    /// Where the search for a property of a primitive starts.
    #[inline]
    pub(super) fn prototype_of_primitive(
        &mut self,
        value: &JsValue,
        key: &PropertyKey,
    ) -> JsResult<JsObject> {
        if value.is_string() {
            return Ok(self.intrinsics().constructors().string().prototype());
        }
        if value.is_null_or_undefined() {
            return Err(messages::nullish_access(value, Some(key), false));
        }
        value.base_class(self)
    }

    /// `base[key] = value`, the long way. The search starts at `base`, and setters get `receiver`.
    pub(super) fn assign(
        &mut self,
        (base, receiver): (&JsValue, &JsValue),
        key: &PropertyKey,
        value: JsValue,
        is_strict: bool,
    ) -> JsResult<()> {
        if base.is_null_or_undefined() {
            return Err(messages::nullish_access(base, Some(key), true));
        }
        let is_done =
            base.to_object(self)?.__set__(key.clone(), value, receiver.clone(), &mut self.into())?;
        if is_done || !is_strict { Ok(()) } else { Err(messages::failed_assignment(base, key)) }
    }
}

/// The `length` of a typed array, if reading it would call the builtin getter.
#[inline(never)]
pub(in crate::vm) fn typed_array_length(object: &JsObject) -> Option<JsValue> {
    let length = object.downcast_ref::<TypedArray>()?.length()?;
    let read = object.read_name(&PropertyKey::String(js_string!("length")));
    matches!(read, Read::Getter(getter) if getter.is_native(BuiltinTypedArray::length)).then(|| length.into())
}

impl Machine<'_> {
    /// Ends an instruction with what a cache said of the property `key`, whose search started at `holder`.
    #[inline(always)]
    pub(super) fn finish_read(
        &mut self,
        read: Read,
        holder: &JsObject,
        key: &PropertyKey,
        this: Reg,
        dst: Reg,
    ) -> Flow {
        match read {
            Read::Value(value) => self.set(dst, value),
            Read::Missing => self.set(dst, JsValue::undefined()),
            Read::Getter(getter) => self.call_accessor(&getter, this, &[], Link::to(dst)),
            Read::Unknown => {
                let value = holder.__get__(key, self.registers[this].clone(), &mut self.context.into());
                self.settle(dst, value)
            }
        }
    }

    /// `dst = start[key]`, with getters called on `this`.
    #[inline(always)]
    fn read_field(&mut self, dst: Reg, [start, this]: [Reg; 2], key: &PropertyKey, cache: Cache) -> Flow {
        let base = &self.registers[start];
        let holder = match base.as_object() {
            Some(object) => object,
            None => {
                if let Some(string) = base.string_ref()
                    && matches!(key, PropertyKey::String(name) if *name == "length")
                {
                    return self.set(dst, string.len());
                }
                let prototype = self.context.prototype_of_primitive(base, key);
                self.check(prototype)?
            }
        };
        let read = self.body.cache(cache).get(&holder, key);
        self.finish_read(read, &holder, key, this, dst)
    }

    #[inline(always)]
    fn get_named(
        &mut self,
        dst: Reg,
        [start, this]: [Reg; 2],
        name: impl Fn() -> Name + Copy,
        cache: Cache,
    ) -> Flow {
        if let Some(object) = self.registers[start].object_ref() {
            let cache = self.body.cache(cache);
            if let Some(value) = cache.try_get(&object) {
                return self.set(dst, value);
            }
            match cache.get(&object, self.body.key(name())) {
                Read::Value(value) => return self.set(dst, value),
                Read::Missing => return self.set(dst, JsValue::undefined()),
                Read::Getter(getter) => {
                    return self.out_of_line(move |machine| {
                        machine.call_accessor(&getter, this, &[], Link::to(dst))
                    });
                }
                Read::Unknown => {}
            }
        }
        let name = name();
        self.out_of_line(move |machine| {
            machine.read_field(dst, [start, this], &machine.body.key(name).clone(), cache)
        })
    }

    #[inline(always)]
    pub(super) fn get_field(&mut self, op: &op::GetField) -> Flow {
        self.get_named(op.dst, [op.object; 2], || op.name, op.cache)
    }

    #[inline(always)]
    pub(super) fn get_super_field(&mut self, op: &'static op::GetSuperField) -> Flow {
        self.out_of_line(move |machine| machine.get_named(op.dst, [op.start, op.this], || op.name, op.cache))
    }

    #[inline(always)]
    pub(super) fn get_method(&mut self, op: &op::GetMethod) -> Flow {
        let this = op.base.second();
        if { op.object } != this {
            self.set(this, self.registers[op.object].clone())?;
        }
        if self.registers[this].is_string()
            && let Some(method) = self.body.cache(op.cache).try_get(self.body.realm.string_prototype())
            && method.is_object()
        {
            return self.set(op.base.0, method);
        }
        self.get_named(op.base.0, [this; 2], || op.name, op.cache)
    }

    #[inline(always)]
    pub(super) fn get_length(&mut self, op: &'static op::GetLength) -> Flow {
        let base = &self.registers[op.object];
        if let Some(object) = base.object_ref() {
            if let Some(length) = object.array_length() {
                return self.set(op.dst, length);
            }
            if let Some(value) =
                self.body.cache(op.cache).try_get(&object).or_else(|| typed_array_length(&object))
            {
                return self.set(op.dst, value);
            }
        } else if let Some(string) = base.string_ref() {
            return self.set(op.dst, string.len() as i32);
        }
        self.out_of_line(move |machine| {
            machine.read_field(op.dst, [op.object; 2], &PropertyKey::String(js_string!("length")), op.cache)
        })
    }

    /// Ends an instruction with what a cache did about an assignment to a property of `object`.
    #[inline(always)]
    pub(super) fn finish_write(
        &mut self,
        write: Write,
        object: Reg,
        key: impl FnOnce(&mut Self) -> JsResult<PropertyKey>,
        is_strict: bool,
    ) -> Flow {
        match write {
            Write::Done => Ok(()),
            Write::Setter(setter, value) => self.call_accessor(&setter, object, &[value], Link::DISCARD),
            Write::Unknown(value) => {
                let stored = key(self).and_then(|key| {
                    let base = &self.registers[object];
                    self.context.assign((base, base), &key, value, is_strict)
                });
                self.check(stored)
            }
        }
    }

    #[inline(always)]
    pub(super) fn set_field(&mut self, op: &'static op::SetField) -> Flow {
        let mut value = self.registers[op.src].clone();
        if let Some(object) = self.registers[op.object].object_ref() {
            let Err(refused) = self.body.cache(op.cache).try_set(&object, value) else { return Ok(()) };
            value = refused;
        }
        self.out_of_line(move |machine| {
            let write = match machine.registers[op.object].object_ref() {
                Some(object) => machine.body.cache(op.cache).set(&object, machine.body.key(op.name), value),
                None => Write::Unknown(value),
            };
            machine.finish_write(write, op.object, |machine| Ok(machine.body.key(op.name).clone()), op.strict)
        })
    }

    #[inline(always)]
    pub(super) fn define_field(&mut self, op: &'static op::DefineField) -> Flow {
        let Some(object) = self.registers[op.object].object_ref() else { return self.misplaced() };
        let Err(value) = self.body.cache(op.cache).try_set(&object, self.registers[op.src].clone()) else {
            return Ok(());
        };
        self.out_of_line(move |machine| {
            let (object, key) = (machine.registers[op.object].object_ref(), machine.body.key(op.name));
            let defined = object.js_expect("it was an object").and_then(|object| {
                match machine.body.cache(op.cache).define(&object, key, value) {
                    Write::Done => Ok(true),
                    Write::Setter(_, value) | Write::Unknown(value) => {
                        object.create_data_property_or_throw(key.clone(), value, machine.context)
                    }
                }
            });
            machine.check(defined).map(drop)
        })
    }
}
