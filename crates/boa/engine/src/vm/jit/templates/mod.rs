//! The machine code of each common instruction. A template has the name and the file of the interpreter's method,
//! and does the usual case of it. For any other case, and any other instruction, the method runs.

mod arithmetic;
mod calling;
mod conditions;
mod elements;
mod fields;
mod iteration;
mod literals;
mod loading;
mod private;
mod variables;

use coil_compiler::bytecode::Instruction;

use super::emitter::Emitter;

macro_rules! templates {
    ($($name:ident => $template:ident,)*) => {
        impl Emitter<'_> {
            pub(super) fn template(&mut self, instruction: Instruction) {
                match instruction {
                    $(Instruction::$name(op) => self.$template(op),)*
                    _ => self.step(),
                }
            }
        }
    };
}

templates! {
    LoadUndefined => load_undefined,
    LoadNull => load_null,
    LoadHole => load_hole,
    LoadBool => load_bool,
    LoadInt => load_int,
    LoadNumber => load_number,
    LoadString => load_string,
    LoadArgumentCount => load_argument_count,
    Count => count,
    Clear => clear,
    Copy => copy,
    Move => move_value,
    CheckInitialized => check_initialized,

    GetScoped => get_scoped,
    GetScopedChecked => get_scoped_checked,
    SetScoped => set_scoped,
    GetImport => get_import,
    GetGlobal => get_global,

    GetField => get_field,
    GetLength => get_length,
    GetMethod => get_method,
    SetField => set_field,
    DefineField => define_field,
    GetElement => get_element,
    GetIndex => get_index,
    SetElement => set_element,
    ToKey => convert_to_key,
    ToElementKey => convert_to_element_key,
    GetPrototype => get_prototype,
    GetPrivate => get_private,
    SetPrivate => set_private,
    AddPrivate => add_private,
    CheckBrand => check_brand,

    NewEmptyObject => new_empty_object,
    NewObject => new_object,
    NewArray => new_array,
    NewFunction => new_function,
    PushScope => push_scope,
    PopScope => pop_scope,
    CopyScope => copy_scope,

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
    ToNumber => convert_to_number,
    ToString => convert_to_string,

    Not => not,
    Equal => equal,
    StrictEqual => strict_equal,
    Less => less,
    LessEqual => less_equal,
    Greater => greater,
    GreaterEqual => greater_equal,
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
    IteratorNext => iterator_next,
    IteratorValue => iterator_value,
}
