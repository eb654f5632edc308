//! Comparisons, and jumps.

use coil_compiler::bytecode::{Reg, SwitchTable, TypeName, op};

use super::{
    arithmetic::Right,
    machine::{Flow, Machine, Stop},
};
use crate::{
    Context, JsResult, JsSymbol, JsValue,
    builtins::function::BuiltInFunctionObject,
    library::prototype_chain::Prototypes,
    object::{PROTOTYPE, PropertyCache, Read},
    vm::code::Body,
};

/// The general form of a comparison.
type General = fn(&JsValue, &JsValue, &mut Context) -> JsResult<bool>;

#[inline(always)]
fn has_type(value: &JsValue, name: TypeName) -> bool {
    let is_callable = || value.object_ref().map(|object| object.is_callable());
    match name {
        TypeName::Undefined => value.is_undefined(),
        TypeName::Object => is_callable().map_or(value.is_null(), |is_callable| !is_callable),
        TypeName::Function => is_callable() == Some(true),
        TypeName::Boolean => value.is_boolean(),
        TypeName::Number => value.number().is_some(),
        TypeName::BigInt => value.is_bigint(),
        TypeName::String => value.is_string(),
        TypeName::Symbol => value.is_symbol(),
    }
}

fn instance_of(
    value: &JsValue,
    class: &JsValue,
    cache: &PropertyCache,
    context: &mut Context,
) -> JsResult<bool> {
    if let Some(class) = class.object_ref()
        && let Read::Value(method) = cache.get(&class, &JsSymbol::has_instance().into())
        && method.object_ref().is_some_and(|method| method.is_native(BuiltInFunctionObject::has_instance))
        && class.is_callable()
        && class.class() != crate::object::Class::BoundFunction
    {
        let Some(object) = value.as_object() else { return Ok(false) };
        if let Read::Value(prototype) = class.read_name(&PROTOTYPE.into())
            && let Some(prototype) = prototype.object_ref()
        {
            return Prototypes::of(object).include(&prototype, context);
        }
    }
    value.instance_of(class, context)
}

/// The address that a table has for `value`, if it is not an integer in a dense one.
#[inline(never)]
fn find_case(body: &Body, table: usize, value: &JsValue) -> Option<u32> {
    let integer =
        || value.number().filter(|number| f64::from(*number as i32) == *number).map(|number| number as i32);
    match body.bytecode.switches.get(table)? {
        SwitchTable::Dense { lowest, targets } => {
            targets.get(integer()?.wrapping_sub(*lowest) as u32 as usize).copied()
        }
        SwitchTable::Sparse(cases) => {
            Some(cases[cases.binary_search_by_key(&integer()?, |case| case.0).ok()?].1)
        }
        SwitchTable::Strings(cases) => {
            let string = value.string_ref()?;
            let addresses = body.string_switches[table].get_or_init(|| {
                let case = |(name, address): &(coil_compiler::bytecode::Name, u32)| {
                    Some((body.strings.get(name.0 as usize)?.as_string()?, *address))
                };
                cases.iter().filter_map(case).collect()
            });
            addresses.get(&*string).copied()
        }
    }
}

macro_rules! comparisons {
    ($($value:ident($value_op:ident), $jump:ident($jump_op:ident), $with_integer:ident($int_op:ident): $operator:tt, $general:ident;)*) => {$(
        #[inline(always)]
        pub(super) fn $value(&mut self, op: &op::$value_op) -> Flow {
            let holds = self.compare(op.left, op.right, |a, b| a $operator b, |a, b| a $operator b, JsValue::$general)?;
            self.set(op.dst, holds)
        }

        comparisons!(@jump $jump $jump_op $operator $general);
        comparisons!(@jump $with_integer $int_op $operator $general);
    )*};
    (@jump $method:ident $op:ident $operator:tt $general:ident) => {
        #[inline(always)]
        pub(super) fn $method(&mut self, op: &op::$op) -> Flow {
            let holds = self.compare(op.left, op.right, |a, b| a $operator b, |a, b| a $operator b, JsValue::$general)?;
            self.jump_if(holds == op.when, op.target)
        }
    };
}

impl Machine<'_> {
    #[inline(always)]
    fn compare(
        &mut self,
        left: Reg,
        right: impl Right,
        integers: impl FnOnce(i32, i32) -> bool,
        floats: impl FnOnce(f64, f64) -> bool,
        general: General,
    ) -> Result<bool, Stop> {
        #[inline(never)]
        fn slowly(left: &JsValue, right: JsValue, general: General, context: &mut Context) -> Option<bool> {
            general(left, &right, context).map_err(|error| context.vm.exception = Some(error)).ok()
        }
        if let (Some(left), Some(right)) = (left.integer(self), right.integer(self)) {
            return Ok(integers(left, right));
        }
        if let (Some(left), Some(right)) = (left.number(self), right.number(self)) {
            return Ok(floats(left, right));
        }
        self.save();
        slowly(&self.registers[left], right.value(self), general, self.context).ok_or(Stop::Threw)
    }

    comparisons! {
        less(Less), jump_less(JumpLess), jump_less_int(JumpLessInt): <, lt;
        less_equal(LessEqual), jump_less_equal(JumpLessEqual), jump_less_equal_int(JumpLessEqualInt): <=, le;
        greater(Greater), jump_greater(JumpGreater), jump_greater_int(JumpGreaterInt): >, gt;
        greater_equal(GreaterEqual), jump_greater_equal(JumpGreaterEqual), jump_greater_equal_int(JumpGreaterEqualInt): >=, ge;
    }

    #[inline(always)]
    pub(super) fn equal(&mut self, op: &op::Equal) -> Flow {
        let holds = self.compare(op.left, op.right, |a, b| a == b, |a, b| a == b, JsValue::equals)?;
        self.set(op.dst, holds == op.when)
    }

    #[inline(always)]
    pub(super) fn jump_equal(&mut self, op: &op::JumpEqual) -> Flow {
        let holds = self.compare(op.left, op.right, |a, b| a == b, |a, b| a == b, JsValue::equals)?;
        self.jump_if(holds == op.when, op.target)
    }

    #[inline(always)]
    pub(super) fn strict_equal(&mut self, op: &op::StrictEqual) -> Flow {
        self.set(op.dst, self.registers[op.left].is_identical(&self.registers[op.right]) == op.when)
    }

    #[inline(always)]
    pub(super) fn jump_strict_equal(&mut self, op: &op::JumpStrictEqual) -> Flow {
        self.jump_if(self.registers[op.left].is_identical(&self.registers[op.right]) == op.when, op.target)
    }

    #[inline(always)]
    pub(super) fn jump_strict_equal_int(&mut self, op: &op::JumpStrictEqualInt) -> Flow {
        let left = &self.registers[op.left];
        let holds = left
            .small_integer()
            .map_or_else(|| left.number() == Some(op.right.into()), |left| left == op.right);
        self.jump_if(holds == op.when, op.target)
    }

    #[inline(always)]
    pub(super) fn jump_strict_equal_string(&mut self, op: &op::JumpStrictEqualString) -> Flow {
        self.jump_if(self.registers[op.left].is_identical(self.body.string(op.right)) == op.when, op.target)
    }

    #[inline(always)]
    pub(super) fn not(&mut self, op: &op::Not) -> Flow {
        self.set(op.dst, !self.registers[op.src].is_truthy())
    }

    #[inline(always)]
    pub(super) fn instance_of(&mut self, op: &'static op::InstanceOf) -> Flow {
        self.out_of_line(move |machine| {
            let (value, class) = (&machine.registers[op.left], &machine.registers[op.right]);
            let holds = instance_of(value, class, machine.body.cache(op.cache), machine.context);
            machine.settle(op.dst, holds)
        })
    }

    #[inline(always)]
    pub(super) fn goto(&mut self, op: &op::Goto) -> Flow {
        self.jump(op.target)
    }

    #[inline(always)]
    pub(super) fn jump_if_true(&mut self, op: &op::JumpIfTrue) -> Flow {
        self.jump_if(self.registers[op.src].is_truthy(), op.target)
    }

    #[inline(always)]
    pub(super) fn jump_if_false(&mut self, op: &op::JumpIfFalse) -> Flow {
        self.jump_if(!self.registers[op.src].is_truthy(), op.target)
    }

    #[inline(always)]
    pub(super) fn jump_undefined(&mut self, op: &op::JumpUndefined) -> Flow {
        self.jump_if(self.registers[op.src].is_undefined() == op.when, op.target)
    }

    #[inline(always)]
    pub(super) fn jump_null(&mut self, op: &op::JumpNull) -> Flow {
        self.jump_if(self.registers[op.src].is_null() == op.when, op.target)
    }

    #[inline(always)]
    pub(super) fn jump_nullish(&mut self, op: &op::JumpNullish) -> Flow {
        self.jump_if(self.registers[op.src].is_null_or_undefined() == op.when, op.target)
    }

    #[inline(always)]
    pub(super) fn jump_bool(&mut self, op: &op::JumpBool) -> Flow {
        self.jump_if((self.registers[op.src].as_boolean() == Some(op.value)) == op.when, op.target)
    }

    #[inline(always)]
    pub(super) fn jump_type_of(&mut self, op: &op::JumpTypeOf) -> Flow {
        self.jump_if(has_type(&self.registers[op.src], op.name) == op.when, op.target)
    }

    #[inline(always)]
    pub(super) fn switch(&mut self, op: &op::Switch) -> Flow {
        let (table, value) = (op.table as usize, &self.registers[op.src]);
        let address = match (self.body.bytecode.switches.get(table), value.small_integer()) {
            (Some(SwitchTable::Dense { lowest, targets }), Some(integer)) => {
                targets.get(integer.wrapping_sub(*lowest) as u32 as usize).copied()
            }
            _ => find_case(&self.body, table, value),
        };
        if let Some(address) = address {
            self.go_to_address(address);
        }
        Ok(())
    }
}
