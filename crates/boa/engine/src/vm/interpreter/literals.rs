//! Objects, arrays, regular expressions, templates and big integers, as the source spells them out.

use std::mem;

use coil_compiler::bytecode::{Definition, Literal, LiteralId, op};

use super::machine::{Flow, Machine, Stop};
use crate::{
    Context, JsBigInt, JsExpect, JsObject, JsResult, JsString, JsValue,
    builtins::{Array, OrdinaryObject, RegExp},
    error::PanicError,
    js_string,
    library::array::append_element,
    object::{IntegrityLevel, shape::Shape},
    property::{PropertyDescriptor, PropertyKey},
    vm::code::{Body, Constant},
};

fn template_object(parts: &[(Option<JsString>, JsString)], context: &mut Context) -> JsResult<JsValue> {
    let cooked = parts.iter().map(|(cooked, _)| cooked.clone().map(JsValue::from).unwrap_or_default());
    let cooked = Array::from_values(cooked, context);
    let raw = Array::from_values(parts.iter().map(|(_, raw)| raw.clone().into()), context);
    raw.set_integrity_level(IntegrityLevel::Frozen, context)?;
    cooked.define_property_or_throw(js_string!("raw"), PropertyDescriptor::builder().value(raw), context)?;
    cooked.set_integrity_level(IntegrityLevel::Frozen, context)?;
    Ok(cooked.into())
}

fn keys_of(body: &Body, literal: LiteralId) -> Vec<PropertyKey> {
    let Literal::Keys(names) = &body.bytecode.literals[literal.0 as usize] else { return Vec::new() };
    names.iter().map(|name| body.keys[name.0 as usize].clone()).collect()
}

#[cold]
fn evaluate(body: &Body, literal: LiteralId, context: &mut Context) -> JsResult<Constant> {
    Ok(match &body.bytecode.literals[literal.0 as usize] {
        Literal::BigInt { digits, radix } => {
            let value =
                JsBigInt::from_string_radix(digits, *radix).js_expect("the lexer checked the digits")?;
            Constant::Value(value.into())
        }
        Literal::RegExp { pattern, flags } => {
            Constant::RegExp(RegExp::compile_literal(pattern, flags, context)?.into())
        }
        Literal::Template(parts) => Constant::Value(template_object(parts, context)?),
        Literal::Keys(_) => Constant::Shape(Shape::of_literal(&keys_of(body, literal), context)),
        Literal::ParameterSlots(_) | Literal::Eval(_) => return Err(PanicError::new("not a constant").into()),
    })
}

#[inline]
fn constant<'a>(body: &'a Body, literal: LiteralId, context: &mut Context) -> JsResult<&'a Constant> {
    let cell = &body.literals[literal.0 as usize];
    if let Some(constant) = cell.get() {
        return Ok(constant);
    }
    let constant = evaluate(body, literal, context)?;
    Ok(cell.get_or_init(|| constant))
}

#[inline(never)]
fn new_object(
    body: &Body,
    keys: LiteralId,
    values: &mut [JsValue],
    context: &mut Context,
) -> JsResult<JsObject> {
    let values = values.iter_mut().map(mem::take);
    if let Constant::Shape(Some(shape)) = constant(body, keys, context)? {
        return Ok(JsObject::with_shape(shape, OrdinaryObject, values));
    }
    let object = JsObject::empty(context);
    for (key, value) in keys_of(body, keys).into_iter().zip(values) {
        object.create_data_property_or_throw(key, value, context)?;
    }
    Ok(object)
}

#[inline(never)]
fn new_array(values: &mut [JsValue], context: &Context) -> JsObject {
    Array::from_values(values.iter_mut().map(mem::take), context)
}

impl Machine<'_> {
    /// The object in a register that the compiler knows to hold one.
    pub(super) fn object(&mut self, register: coil_compiler::bytecode::Reg) -> Result<JsObject, Stop> {
        let object = self.registers[register].as_object().js_expect("the compiler put an object there");
        self.check(object)
    }

    #[inline(always)]
    pub(super) fn load_literal(&mut self, op: &'static op::LoadLiteral) -> Flow {
        self.out_of_line(move |machine| {
            let value = constant(&machine.body, op.literal, machine.context).map(|constant| match constant {
                Constant::Value(value) => value.clone(),
                Constant::RegExp(compiled) => RegExp::from_compiled(compiled, machine.context).into(),
                Constant::Shape(_) => JsValue::undefined(),
            });
            machine.settle(op.dst, value)
        })
    }

    #[inline(always)]
    pub(super) fn new_empty_object(&mut self, op: &op::NewEmptyObject) -> Flow {
        #[inline(never)]
        fn empty(context: &Context) -> JsObject {
            JsObject::empty(context)
        }
        self.set(op.dst, empty(self.context))
    }

    #[inline(always)]
    pub(super) fn new_object(&mut self, op: &op::NewObject) -> Flow {
        let object = new_object(&self.body, op.keys, self.registers.run(op.values), self.context);
        self.settle(op.dst, object)
    }

    #[inline(always)]
    pub(super) fn new_array(&mut self, op: &op::NewArray) -> Flow {
        let array = new_array(self.registers.run(op.values), self.context);
        self.set(op.dst, array)
    }

    pub(super) fn array_push(&mut self, op: &op::ArrayPush) -> Flow {
        let pushed = append_element(&self.object(op.array)?, self.registers[op.src].clone());
        self.check(pushed)
    }

    pub(super) fn copy_properties(&mut self, op: &op::CopyProperties) -> Flow {
        let object = self.object(op.object)?;
        let excluded = self.registers.run(op.excluded).iter().map(|key| key.to_property_key(self.context));
        let copied = excluded.collect::<JsResult<Vec<_>>>().and_then(|excluded| {
            object.copy_data_properties(&self.registers[op.src], excluded, self.context)
        });
        self.context.offer_sample();
        self.check(copied)
    }

    pub(super) fn define(&mut self, op: &op::Define) -> Flow {
        let (object, value) = (self.object(op.object)?, self.registers[op.src].clone());
        let property = PropertyDescriptor::builder().enumerable(op.enumerable).configurable(true);
        let defined = self.registers[op.key].to_property_key(self.context).and_then(|key| {
            let property = match op.kind {
                Definition::Value if op.enumerable => {
                    return object.create_data_property_or_throw(key, value, self.context);
                }
                Definition::Value => property.value(value).writable(true),
                Definition::Getter => property.get(value),
                Definition::Setter => property.set(value),
            };
            object.define_property_or_throw(key, property, self.context)
        });
        self.check(defined).map(drop)
    }

    pub(super) fn set_literal_prototype(&mut self, op: &op::SetLiteralPrototype) -> Flow {
        let object = self.object(op.object)?;
        let prototype = &self.registers[op.src];
        if prototype.is_object() || prototype.is_null() {
            object.set_prototype(prototype.as_object());
        }
        Ok(())
    }
}
