//! Evaluation that must change nothing, for a console that shows a result as one types.
//!
//! A function is refused as it starts if any of its instructions could write outside its frame. A native function
//! is refused unless it is a builtin that only reads.

use coil_compiler::bytecode::Instruction;

use crate::{Context, JsResult, native_function::NativeFunctionObject};

/// The builtins that change none of their arguments. One that calls back has its callback checked.
const READERS: &str = "Array BigInt Boolean Date Error Map Number Object RangeError RegExp Set String Symbol \
    TypeError abs acos apply asin at atan atan2 bind call cbrt ceil charAt charCodeAt codePointAt concat cos \
    create decodeURI decodeURIComponent encodeURI encodeURIComponent endsWith entries every exec exp filter find \
    findIndex findLast findLastIndex flat flatMap floor forEach from fromCharCode fromCodePoint fromEntries get \
    getDate getDay getFullYear getHours getMilliseconds getMinutes getMonth getOwnPropertyDescriptor \
    getOwnPropertyDescriptors getOwnPropertyNames getOwnPropertySymbols getPrototypeOf getSeconds getTime has \
    hasOwn hasOwnProperty hypot includes indexOf is isArray isExtensible isFinite isFrozen isInteger isNaN \
    isPrototypeOf isSafeInteger isSealed isView join keys lastIndexOf localeCompare log log10 log2 map match max \
    min normalize of ownKeys padEnd padStart parse parseFloat parseInt pow propertyIsEnumerable reduce \
    reduceRight repeat replace replaceAll round search sign sin slice some split sqrt startsWith stringify \
    subarray substr substring tan test toExponential toFixed toISOString toJSON toLowerCase toPrecision \
    toReversed toSorted toSpliced toString toUpperCase trim trimEnd trimStart trunc valueOf values with \
    [Symbol.hasInstance] [Symbol.match] [Symbol.replace] [Symbol.search] [Symbol.split] [Symbol.toPrimitive]";

/// The code was stopped, because it might have changed something.
#[derive(Debug, Clone, Copy)]
pub struct SideEffect;

#[derive(Default)]
pub(super) struct Effects {
    pub(super) are_forbidden: bool,
    was_refused: bool,
}

fn has_effect(instruction: Instruction) -> bool {
    use Instruction as I;
    matches!(
        instruction,
        I::SetGlobal(_)
            | I::InitGlobalLexical(_)
            | I::InitGlobalFunction(_)
            | I::SetGlobalBlockFunction(_)
            | I::DeleteGlobal(_)
            | I::SetBinding(_)
            | I::SetField(_)
            | I::SetElement(_)
            | I::Delete(_)
            | I::SetSuperElement(_)
            | I::SetPrivate(_)
            | I::AddPrivate(_)
            | I::CallEval(_)
            | I::Import(_)
            | I::ImportSource(_)
            | I::StartAsync(_)
            | I::StartGenerator(_)
            | I::AddResource(_)
    )
}

/// A write to a captured variable is harmless only in the scope that the function made as it started.
fn may_have_effect(mut code: &[u8]) -> bool {
    let (mut has_own_scope, mut is_straight) = (false, true);
    while let Some(instruction) = Instruction::read(&mut code) {
        match instruction {
            Instruction::PushScope(_) => has_own_scope |= is_straight,
            Instruction::PopScope(_) => (has_own_scope, is_straight) = (false, false),
            Instruction::SetScoped(op) if !has_own_scope || { op.slot.depth } > 0 => return true,
            Instruction::CoerceThis(_) | Instruction::LoadArgumentCount(_) => {}
            other if has_effect(other) => return true,
            _ => is_straight = false,
        }
    }
    false
}

impl Context {
    /// Runs `work`, and stops it before anything that could change what exists already.
    pub fn without_side_effects<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, SideEffect> {
        let outer = std::mem::replace(
            &mut self.vm.debug.effects,
            Effects { are_forbidden: true, was_refused: false },
        );
        let diverted = self.vm.interrupts.diverts_natives.replace(true);
        let result = self.without_pausing(|context| {
            context.keep_watching_calls();
            work(context)
        });
        let was_refused = std::mem::replace(&mut self.vm.debug.effects, outer).was_refused;
        if was_refused {
            self.cancel_termination();
        }
        self.vm.interrupts.diverts_natives.set(diverted || self.is_terminating());
        if was_refused { Err(SideEffect) } else { Ok(result) }
    }

    pub(super) fn refuse_effect_if(&mut self, has_effect: bool) -> JsResult<()> {
        if self.vm.debug.effects.are_forbidden && has_effect {
            self.vm.debug.effects.was_refused = true;
            return Err(self.terminate());
        }
        Ok(())
    }

    pub(super) fn check_script_effects(&mut self) -> JsResult<()> {
        let body = self.vm.stack.top().body().filter(|_| self.vm.debug.effects.are_forbidden);
        let has_effect = body.is_some_and(|body| may_have_effect(&body.bytecode.code));
        self.refuse_effect_if(has_effect)
    }

    /// The frame of a native function is on top.
    pub(in crate::vm) fn check_native_effects(&mut self) -> JsResult<()> {
        let Some(callee) = self.vm.running_native().filter(|_| self.vm.debug.effects.are_forbidden) else {
            return Ok(());
        };
        let only_reads = callee.immutable_data::<NativeFunctionObject>().is_some_and(|native| {
            let name = native.name.to_std_string_lossy();
            !native.f.is_closure() && (name.starts_with("get ") || READERS.split(' ').any(|it| it == name))
        });
        self.refuse_effect_if(!only_reads)
    }
}
