//! The instructions that Coil adds. The interpreter has fast paths for most of them.

use std::ops::ControlFlow;

use thin_vec::ThinVec;

use super::{Address, Call, CheckReturn, IndexOperand, Operation, RegisterOperand};
use crate::{
    Context, JsExpect, JsResult,
    environments::{FunctionSlots, ThisBindingStatus},
    js_error,
    vm::{CompletionRecord, messages},
};

macro_rules! instruction {
    ($(#[$doc:meta])* $name:ident($operands:tt: $types:ty, $context:ident) -> $result:ty $body:block) => {
        $(#[$doc])*
        pub(crate) struct $name;

        impl $name {
            #[inline]
            pub(crate) fn operation($operands: $types, $context: &mut Context) -> $result $body
        }

        impl Operation for $name {
            const NAME: &'static str = stringify!($name);
            const INSTRUCTION: &'static str = stringify!($name);
            const COST: u8 = 1;
        }
    };
}

instruction! {
    /// Returns a register's value from an ordinary function.
    ReturnValue(value: RegisterOperand, context) -> ControlFlow<CompletionRecord> {
        context.vm.set_return_value(context.vm.get_register(value.into()).clone());
        let depth = context.vm.frames.len();
        CheckReturn::operation((), context)?;
        // A constructor that returned the wrong thing has already been left.
        if context.vm.frames.len() == depth { context.handle_return() } else { ControlFlow::Continue(()) }
    }
}

instruction! {
    /// Settles the promise of an async function.
    FinishAsync((): (), context) -> JsResult<()> {
        context.finish_async_function()
    }
}

instruction! {
    /// Defines a property of an object literal.
    DefineField((object, value, cache): (RegisterOperand, RegisterOperand, IndexOperand), context) -> JsResult<()> {
        let (object, value) = (context.vm.get_register(object.into()).clone(), context.vm.get_register(value.into()).clone());
        let object = object.to_object(context)?;
        context.with_cache(cache.into(), |cache, context| match cache.define(&object, &value, context)? {
            true => Ok(()),
            false => Err(js_error!(TypeError: "Cannot define property {}, object is not extensible", cache.key)),
        })
    }
}

instruction! {
    /// Jumps unless `left === right`.
    JumpIfNotIdentical((address, left, right): (Address, RegisterOperand, RegisterOperand), context) -> () {
        if !context.vm.get_register(left.into()).is_identical(context.vm.get_register(right.into())) {
            context.vm.frame_mut().pc = address.into();
        }
    }
}

instruction! {
    /// Calls a function with values from registers, and pushes the result.
    CallRegisters((this, function, arguments): (RegisterOperand, RegisterOperand, ThinVec<RegisterOperand>), context) -> JsResult<()> {
        for register in [this, function].iter().chain(&arguments) {
            context.vm.stack.push(context.vm.get_register((*register).into()).clone());
        }
        Call::operation((arguments.len() as u32).into(), context)
    }
}

instruction! {
    /// Makes an empty object, with room for the properties of its literal.
    StoreObject((result, capacity): (RegisterOperand, IndexOperand), context) -> () {
        let slots: usize = capacity.into();
        let object = crate::JsObject::with_room(if slots == 0 { 4 } else { slots }, context.intrinsics());
        context.vm.set_register(result.into(), object.into());
    }
}

instruction! {
    /// Assigns to a name that the compiler knows as a constant. Only `with` or `eval` can let that succeed.
    AssignConstant((value, binding, is_silent): (RegisterOperand, IndexOperand, IndexOperand), context) -> JsResult<()> {
        let frame = context.vm.frame();
        let (constant, is_strict) = (frame.code_block.bindings[usize::from(binding)].clone(), frame.is_strict());
        let mut found = constant.clone();
        context.find_runtime_binding(&mut found)?;
        if found.scope() != constant.scope() {
            let value = context.vm.get_register(value.into()).clone();
            context.set_binding(&found, value, is_strict)
        } else if !context.is_initialized_binding(&constant)? {
            Err(messages::unavailable(&constant))
        } else if u32::from(is_silent) == 0 {
            Err(js_error!(TypeError: "Assignment to constant variable."))
        } else {
            Ok(())
        }
    }
}

instruction! {
    /// Opens a scope to which `eval` can add variables. Like an arrow function's, it has no `this`.
    PushVariableScope(scope: IndexOperand, context) -> JsResult<()> {
        let function = context.vm.stack.get_function(context.vm.frame()).js_expect("only a function has parameters")?;
        let frame = context.vm.frame_mut();
        let scope = frame.code_block.constant_scope(scope.into());
        let slots = FunctionSlots::new(ThisBindingStatus::Lexical, function, None);
        frame.environments.push_function(scope, slots, frame.realm.environment());
        Ok(())
    }
}

instruction! {
    /// Does the part of a template's conversion that a script could notice, before the next substitution is evaluated.
    ToSubstitution(register: RegisterOperand, context) -> JsResult<()> {
        let value = context.vm.get_register(register.into()).clone();
        let text = value.to_string(context)?;
        context.vm.set_register(register.into(), text.into());
        Ok(())
    }
}
