//! The loop. Each instruction has one method of [`Machine`], in the file for its kind.

mod arithmetic;
mod calling;
mod classes;
mod conditions;
mod elements;
mod exceptions;
mod fields;
mod iteration;
mod literals;
mod loading;
mod machine;
mod private;
#[cfg(feature = "jit")]
pub(super) mod stepping;
mod suspending;
mod variables;

use std::mem;

use coil_compiler::bytecode::Opcode;

use self::machine::Machine;
pub(super) use self::machine::Stop;
use super::jit;
use crate::{Context, JsResult, JsValue};

/// The parts of instructions that machine code uses too.
#[cfg(feature = "jit")]
pub(super) mod shared {
    pub(in crate::vm) use super::{
        arithmetic::{integer_product, remainder, truncated},
        calling::{Started, is_plain_native},
        elements::plain_element,
        fields::typed_array_length,
        variables::{copy_scope, push_scope},
    };
}

/// Runs the top frame, and those that it calls, until a frame that native code called is left.
#[inline(never)]
pub(super) fn run(context: &mut Context) -> JsResult<JsValue> {
    loop {
        if let Some(result) = jit::run(context) {
            return Ok(result);
        }
        if context.vm.exception.is_none() && matches!(interpret(context), Stop::Returned) {
            return Ok(mem::take(&mut context.vm.result));
        }
        if let Some(error) = context.vm.exception.take() {
            context.unwind(error)?;
        }
    }
}

#[inline(never)]
fn interpret(context: &mut Context) -> Stop {
    let mut machine = Machine::new(context);
    loop {
        if let Err(stop) = machine.step() {
            return stop;
        }
    }
}

/// The `common` methods are inlined, so the machine's state stays in the processor's registers. The `rare` ones
/// would only crowd them out.
macro_rules! dispatch {
    (common { $($common:ident => $inlined:ident,)* } rare { $($rare:ident => $outlined:ident,)* }) => {
        impl Machine<'_> {
            #[inline(always)]
            fn step(&mut self) -> machine::Flow {
                match self.opcode() {
                    $(Opcode::$common => {
                        // SAFETY: the method takes the operands of this opcode.
                        let operands = unsafe { self.fetch::<coil_compiler::bytecode::op::$common>() };
                        self.$inlined(operands)
                    })*
                    $(Opcode::$rare)|* => self.out_of_line(|machine| machine.step_rare(machine.opcode())),
                }
            }

            /// Runs the instruction whose `opcode` a debugger has put a trap over.
            #[cold]
            #[inline(never)]
            fn step_as(&mut self, opcode: Opcode) -> machine::Flow {
                match opcode {
                    $(Opcode::$common => {
                        // SAFETY: the method takes the operands of this opcode.
                        let operands = unsafe { self.fetch::<coil_compiler::bytecode::op::$common>() };
                        self.$inlined(operands)
                    })*
                    $(Opcode::$rare)|* => self.step_rare(opcode),
                }
            }

            fn step_rare(&mut self, opcode: Opcode) -> machine::Flow {
                match opcode {
                    $(Opcode::$rare => {
                        // SAFETY: the method takes the operands of this opcode.
                        let operands = unsafe { self.fetch::<coil_compiler::bytecode::op::$rare>() };
                        self.save();
                        self.$outlined(operands)
                    })*
                    $(Opcode::$common)|* => Ok(()),
                }
            }
        }

        #[cfg(feature = "jit")]
        dispatch!(@steps $($common => $inlined,)* $($rare => $outlined,)*);
    };
    (@steps $($name:ident => $method:ident,)*) => {
        $(impl stepping::Step for coil_compiler::bytecode::op::$name {
            #[inline(always)]
            unsafe fn step(context: &mut Context, address: u32) -> Result<bool, Stop> {
                // SAFETY: the caller vouches for the address.
                unsafe { stepping::step_with::<Self>(context, address, |machine, op| machine.$method(op)) }
            }
        })*

        pub(super) fn each_instruction(visitor: &mut impl stepping::Visitor) {
            $(visitor.visit::<coil_compiler::bytecode::op::$name>();)*
        }
    };
}

dispatch! {
    common {
        LoadUndefined => load_undefined,
        LoadNull => load_null,
        LoadHole => load_hole,
        LoadBool => load_bool,
        LoadInt => load_int,
        LoadNumber => load_number,
        LoadString => load_string,
        LoadArgumentCount => load_argument_count,
        Clear => clear,
        Copy => copy,
        Move => move_value,
        CheckInitialized => check_initialized,
        Count => count,

        PushScope => push_scope,
        PopScope => pop_scope,
        CopyScope => copy_scope,
        GetScoped => get_scoped,
        GetScopedChecked => get_scoped_checked,
        SetScoped => set_scoped,
        GetImport => get_import,
        GetGlobal => get_global,
        SetGlobal => set_global,

        GetField => get_field,
        GetLength => get_length,
        GetMethod => get_method,
        SetField => set_field,
        DefineField => define_field,
        GetElement => get_element,
        GetIndex => get_index,
        SetElement => set_element,
        In => has_property,
        GetPrototype => get_prototype,
        GetSuperField => get_super_field,
        GetPrivate => get_private,
        SetPrivate => set_private,
        AddPrivate => add_private,
        CheckBrand => check_brand,

        LoadLiteral => load_literal,
        NewEmptyObject => new_empty_object,
        NewObject => new_object,
        NewArray => new_array,
        NewFunction => new_function,

        Add => add,
        Sub => sub,
        Mul => mul,
        Div => div,
        Rem => rem,
        BitAnd => bit_and,
        BitOr => bit_or,
        BitXor => bit_xor,
        Shl => shl,
        Shr => shr,
        Ushr => ushr,
        AddInt => add_int,
        SubInt => sub_int,
        MulInt => mul_int,
        DivInt => div_int,
        RemInt => rem_int,
        BitAndInt => bit_and_int,
        BitOrInt => bit_or_int,
        ShlInt => shl_int,
        ShrInt => shr_int,
        UshrInt => ushr_int,
        Increment => increment,
        Decrement => decrement,
        PostIncrement => post_increment,
        PostDecrement => post_decrement,
        Negate => negate,
        BitNot => bit_not,
        Not => not,
        TypeOf => type_of,
        ToNumber => convert_to_number,
        ToString => convert_to_string,
        ToKey => convert_to_key,
        ToElementKey => convert_to_element_key,
        Concat => concat,
        Equal => equal,
        StrictEqual => strict_equal,
        Less => less,
        LessEqual => less_equal,
        Greater => greater,
        GreaterEqual => greater_equal,
        InstanceOf => instance_of,

        Goto => goto,
        JumpIfTrue => jump_if_true,
        JumpIfFalse => jump_if_false,
        JumpUndefined => jump_undefined,
        JumpNull => jump_null,
        JumpNullish => jump_nullish,
        JumpBool => jump_bool,
        JumpTypeOf => jump_type_of,
        JumpEqual => jump_equal,
        JumpStrictEqual => jump_strict_equal,
        JumpStrictEqualInt => jump_strict_equal_int,
        JumpStrictEqualString => jump_strict_equal_string,
        JumpLess => jump_less,
        JumpLessEqual => jump_less_equal,
        JumpGreater => jump_greater,
        JumpGreaterEqual => jump_greater_equal,
        JumpLessInt => jump_less_int,
        JumpLessEqualInt => jump_less_equal_int,
        JumpGreaterInt => jump_greater_int,
        JumpGreaterEqualInt => jump_greater_equal_int,
        Switch => switch,

        Call => call,
        CallMethod => call_method,
        New => new_instance,
        Construct => construct,
        CoerceThis => coerce_this,
        CheckThisUnbound => check_this_unbound,
        Return => return_value,
        ReturnUndefined => return_undefined,
        ReturnDerived => return_derived,
        CheckDestructurable => check_destructurable,

        GetIterator => get_iterator,
        IteratorNext => iterator_next,
        IteratorValue => iterator_value,
        IteratorClose => iterator_close,
        ForInNext => for_in_next,
    }
    rare {
        LoadGlobalThis => load_global_this,
        InitGlobalLexical => init_global_lexical,
        InitGlobalFunction => init_global_function,
        SetGlobalBlockFunction => set_global_block_function,
        DeleteGlobal => delete_global,
        NewVariables => new_variables,
        JumpIfBinding => jump_if_binding,
        GetBinding => get_binding,
        SetBinding => set_binding,

        Define => define,
        Delete => delete,
        SetLiteralPrototype => set_literal_prototype,
        GetSuperElement => get_super_element,
        SetSuperElement => set_super_element,
        NewPrivateName => new_private_name,
        InPrivate => in_private,

        ArrayPush => array_push,
        ArraySpread => array_spread,
        SpreadArguments => spread_arguments,
        CopyProperties => copy_properties,
        NewClass => new_class,
        SetFunctionName => set_function_name,
        MapArguments => map_arguments,
        Pow => pow,
        ToObject => convert_to_object,

        CallSpread => call_spread,
        ConstructSpread => construct_spread,
        CallEval => call_eval,
        Import => import,
        ImportSource => import_source,
        ImportMeta => import_meta,

        Throw => throw,
        Rethrow => rethrow,
        ThrowError => throw_error,
        CheckIteratorResult => check_iterator_result,
        NewResources => new_resources,
        AddResource => add_resource,
        RecordError => record_error,
        Dispose => dispose,
        Debugger => debugger,

        IteratorSkip => iterator_skip,
        IteratorRest => iterator_rest,
        GetIteratorRecord => get_iterator_record,
        ForInStart => for_in_start,

        StartGenerator => start_generator,
        Yield => yield_value,
        YieldDelegated => yield_delegated,
        StartAsync => start_async,
        Await => await_value,
        AsyncReturn => async_return,
        AsyncThrow => async_throw,
    }
}
