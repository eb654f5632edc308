//! Private fields and brands, which are properties whose keys no script can get hold of.

use coil_compiler::bytecode::{Cache, Reg, op};

use super::{
    elements::in_a_primitive,
    machine::{Flow, Machine},
};
use crate::{JsError, JsSymbol, JsValue, js_error, property::PropertyKey, vm::messages};

fn description(name: &JsValue) -> String {
    name.as_symbol().and_then(|name| name.description()).unwrap_or_default().to_std_string_lossy()
}

#[cold]
fn undeclared(base: &JsValue, name: &JsValue, is_write: bool) -> JsError {
    let name = description(name);
    if base.is_null_or_undefined() {
        return messages::nullish_access(base, Some(&PropertyKey::String(name.into())), is_write);
    }
    let (verb, preposition) = if is_write { ("write", "to") } else { ("read", "from") };
    js_error!(TypeError: "Cannot {} private member {} {} an object whose class did not declare it", verb, name, preposition)
}

#[cold]
fn added_twice(name: &JsValue) -> JsError {
    match description(name) {
        field if field.starts_with('#') => {
            js_error!(TypeError: "Cannot initialize {} twice on the same object", field)
        }
        _ => js_error!(TypeError: "Cannot initialize private methods twice on the same object"),
    }
}

#[cold]
fn unbranded(brand: &JsValue) -> JsError {
    let class = Some(description(brand)).filter(|class| !class.is_empty());
    js_error!(TypeError: "Receiver must be an instance of class {}", class.as_deref().unwrap_or("anonymous"))
}

impl Machine<'_> {
    pub(super) fn new_private_name(&mut self, op: &op::NewPrivateName) -> Flow {
        self.set(op.dst, JsSymbol::new_private(self.body.text(op.description).clone()))
    }

    #[inline(always)]
    fn private(&self, object: Reg, name: Reg, cache: Cache) -> Option<JsValue> {
        self.body.cache(cache).get_private(&*self.registers[object].object_ref()?, &self.registers[name])
    }

    #[inline(always)]
    pub(super) fn get_private(&mut self, op: &op::GetPrivate) -> Flow {
        match self.private(op.object, op.name, op.cache) {
            Some(value) => self.set(op.dst, value),
            None => Err(self.fail(undeclared(&self.registers[op.object], &self.registers[op.name], false))),
        }
    }

    #[inline(always)]
    pub(super) fn set_private(&mut self, op: &op::SetPrivate) -> Flow {
        let (base, name, cache) =
            (&self.registers[op.object], &self.registers[op.name], self.body.cache(op.cache));
        if base
            .object_ref()
            .is_some_and(|object| cache.set_private(&object, name, self.registers[op.src].clone()))
        {
            return Ok(());
        }
        Err(self.fail(undeclared(base, name, true)))
    }

    #[inline(always)]
    pub(super) fn add_private(&mut self, op: &op::AddPrivate) -> Flow {
        let (base, name, cache) =
            (&self.registers[op.object], &self.registers[op.name], self.body.cache(op.cache));
        if base
            .object_ref()
            .is_some_and(|object| cache.add_private(&object, name, self.registers[op.src].clone()))
        {
            return Ok(());
        }
        Err(self.fail(added_twice(name)))
    }

    #[inline(always)]
    pub(super) fn check_brand(&mut self, op: &op::CheckBrand) -> Flow {
        match self.private(op.object, op.brand, op.cache) {
            Some(_) => Ok(()),
            None => Err(self.fail(unbranded(&self.registers[op.brand]))),
        }
    }

    pub(super) fn in_private(&mut self, op: &op::InPrivate) -> Flow {
        let base = &self.registers[op.object];
        if !base.is_object() {
            let error = in_a_primitive(&self.body.text(op.text).display_lossy(), base);
            return Err(self.fail(error));
        }
        self.set(op.dst, self.private(op.object, op.name, op.cache).is_some())
    }
}
