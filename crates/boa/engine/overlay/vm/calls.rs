//! Entering functions, from scripts and from native code.
//!
//! A caller pushes `this`, the function and the arguments, and `new.target` after them for `new`.
//! The callee replaces all of that with its result.

use std::mem::{ManuallyDrop, MaybeUninit};

use boa_ast::scope::BindingLocatorScope;
use thin_vec::ThinVec;

use super::{CallFrame, CallFrameFlags, CodeBlock, CompletionRecord, Vm};
use crate::{
    Context, JsExpect, JsNativeError, JsObject, JsResult, JsValue,
    builtins::function::{OrdinaryFunction, ThisMode},
    context::intrinsics::StandardConstructors,
    environments::{FunctionSlots, ThisBindingStatus},
    host::native_stack,
    native_function::NativeFunctionObject,
    object::internal_methods::{CallValue, InternalMethodCallContext, get_prototype_from_constructor},
};

/// The most calls that may be in progress. It is about what V8 allows a small function.
const MAX_DEPTH: usize = 10_400;

/// Native functions may go further, because the engine relies on some of them never failing.
const MAX_NATIVE_DEPTH: usize = MAX_DEPTH + 200;

/// The most values that the calls in progress may hold.
const MAX_STACK_VALUES: usize = 8 << 20;

const INLINE_ARGUMENTS: usize = 8;

/// A call of a native function that is in progress.
#[derive(Debug, Clone, Copy)]
pub(crate) struct NativeCall {
    /// Where `this` is on the stack. The function follows it.
    pub(crate) fp: u32,
    /// The number of frames below it.
    pub(crate) frames: u32,
    pub(crate) is_construct: bool,
}

impl Vm {
    /// The native function that is running, unless a script's function is.
    pub(crate) fn running_native(&self) -> Option<JsObject> {
        let call = self.native_calls.last().filter(|call| call.frames as usize == self.frames.len())?;
        self.stack.at(call.fp as usize + 1).as_object()
    }

    #[inline]
    fn depth(&self) -> usize {
        self.frames.len() + self.native_calls.len()
    }

    /// Pushes the frame of `function`, whose arguments are on the stack.
    #[inline(always)]
    fn push_function_frame(
        &mut self,
        function: &OrdinaryFunction,
        argument_count: usize,
        flags: CallFrameFlags,
    ) {
        let rp = self.stack.len() as u32;
        self.stack.push_undefined(function.code.register_count as usize);
        self.return_value = JsValue::undefined();

        // With the room made first, the frame is built where it belongs and not copied there.
        self.frames.reserve(1);
        self.frames.spare_capacity_mut()[0].write(CallFrame {
            code_block: function.code.clone(),
            pc: 0,
            fp: rp - argument_count as u32 - CallFrame::FUNCTION_PROLOGUE,
            rp,
            argument_count: argument_count as u32,
            env_fp: function.environments.len() as u32,
            iterators: ThinVec::new(),
            binding_stack: ThinVec::new(),
            loop_iteration_count: 0,
            active_runnable: function.script_or_module.clone(),
            environments: function.environments.clone(),
            realm: function.realm.clone(),
            flags,
        });
        // SAFETY: the frame was just written.
        unsafe { self.frames.set_len(self.frames.len() + 1) };
    }

    #[inline(always)]
    fn fill_entry_registers(&mut self, function: &JsObject, code: &CodeBlock) {
        if let Some(register) = code.this_index {
            self.set_register(register as usize, self.stack.get_this(self.frame()));
        }
        if let Some(register) = code.own_name_index {
            self.set_register(register as usize, function.clone().into());
        }
    }

    /// Makes the environments that the running function starts with.
    fn push_function_scopes(&mut self, function: &JsObject, new_target: Option<JsObject>) {
        let frame = self.frame();
        let this = if frame.has_this_value_cached() {
            ThisBindingStatus::Initialized(self.stack.get_this(frame))
        } else if frame.construct() {
            ThisBindingStatus::Uninitialized
        } else {
            ThisBindingStatus::Lexical
        };
        let CallFrame { code_block: code, environments, realm, .. } = self.frame_mut();
        let global = realm.environment();
        if code.has_binding_identifier() {
            let own_name = BindingLocatorScope::Stack(environments.push_lexical(1, global));
            environments.put_lexical_value(own_name, 0, function.clone().into(), global);
        }
        if code.has_function_scope() {
            let scope = code.constant_scope(code.has_binding_identifier().into());
            environments.push_function(scope, FunctionSlots::new(this, function.clone(), new_target), global);
            if code.modes.has_sloppy_eval {
                environments.poison();
            }
        }
    }
}

impl Context {
    #[inline(always)]
    fn check_depth(&self) -> JsResult<()> {
        if self.vm.depth() > MAX_DEPTH || self.vm.stack.stack.len() > MAX_STACK_VALUES {
            return Err(native_stack::overflow());
        }
        Ok(())
    }

    /// Polls with the new frame in place, so that a profiler sees functions that call nothing.
    #[inline(always)]
    fn poll_on_entry(&mut self) -> JsResult<()> {
        self.poll_interrupt().inspect_err(|_| self.vm.abandon_frame())
    }

    /// Makes `object`, which is an ordinary function, the running one.
    #[inline(always)]
    pub(crate) fn enter_function(&mut self, object: &JsObject, argument_count: usize) -> JsResult<()> {
        self.check_depth()?;
        let function = object.downcast_ref::<OrdinaryFunction>().js_expect("not a function")?;
        let code = &*function.code;
        if code.is_class_constructor() {
            return Err(called_without_new(&function));
        }
        let is_arrow = code.this_mode == ThisMode::Lexical;
        let flags = if is_arrow { CallFrameFlags::empty() } else { CallFrameFlags::THIS_VALUE_CACHED };
        self.vm.push_function_frame(&function, argument_count, flags);
        if !is_arrow && !code.strict() && !self.vm.stack.at(self.vm.frame().this_index()).is_object() {
            self.box_this()?;
        }
        self.vm.fill_entry_registers(object, code);
        if code.has_binding_identifier() || code.has_function_scope() {
            self.vm.push_function_scopes(object, None);
        }
        drop(function);
        self.poll_on_entry()
    }

    /// Gives a sloppy function an object for `this`.
    fn box_this(&mut self) -> JsResult<()> {
        let index = self.vm.frame().this_index();
        let this = self.vm.stack.at(index).clone();
        let this = if this.is_null_or_undefined() {
            self.realm().global_this().clone()
        } else {
            this.to_object(self)?
        };
        self.vm.stack.stack[index] = this.into();
        Ok(())
    }

    /// Calls `object`, which is a native function, and returns its result with the call off the stack.
    #[inline]
    pub(crate) fn call_native(
        &mut self,
        object: &JsObject,
        argument_count: usize,
        new_target: Option<&JsValue>,
    ) -> JsResult<JsValue> {
        if self.vm.depth() > MAX_NATIVE_DEPTH {
            return Err(native_stack::overflow());
        }
        let native = object.downcast_ref::<NativeFunctionObject>().js_expect("not a native function")?;
        let (function, is_constructor) = (native.f.clone(), native.constructor.is_some());
        let other_realm = native.realm.as_ref().filter(|realm| *realm != self.realm()).cloned();
        drop(native);

        let fp = self.vm.stack.stack.len() - argument_count - 2;
        let (frames, is_construct) = (self.vm.frames.len() as u32, new_target.is_some());
        self.vm.native_calls.push(NativeCall { fp: fp as u32, frames, is_construct });
        let caller_realm = other_realm.map(|realm| self.enter_realm(realm));

        // The stack may move while the function runs, so the function gets a copy of its part.
        let mut inline = [const { MaybeUninit::<JsValue>::uninit() }; INLINE_ARGUMENTS + 2];
        let spilled;
        let values = match &self.vm.stack.stack[fp..] {
            values if values.len() <= inline.len() => {
                for (copy, value) in inline.iter_mut().zip(values) {
                    // SAFETY: the copy is never dropped, and the original stays on the stack until the end.
                    copy.write(unsafe { std::ptr::read(value) });
                }
                // SAFETY: that many were written.
                unsafe { inline[..values.len()].assume_init_ref() }
            }
            values => {
                spilled = values.to_vec();
                &spilled
            }
        };
        // A native constructor gets `new.target` in place of `this`.
        let undefined = ManuallyDrop::new(JsValue::undefined());
        let this = new_target.unwrap_or(if is_constructor { &undefined } else { &values[0] });
        let result = function.call(this, &values[2..], self).map_err(|error| self.materialize(error));

        if let Some(realm) = caller_realm {
            self.enter_realm(realm);
        }
        self.vm.native_calls.pop();
        self.vm.stack.stack.truncate(fp);
        result.map(JsValue::narrowed)
    }

    /// `Call`, from native code.
    pub(crate) fn call_function(
        &mut self,
        function: &JsObject,
        this: &JsValue,
        args: &[JsValue],
    ) -> JsResult<JsValue> {
        self.complete_call(function, this, args, |context| {
            if function.is::<OrdinaryFunction>() {
                return context.enter_function(function, args.len()).map(|()| false);
            }
            function.__call__(args.len()).resolve(context)
        })
    }

    /// `Construct`, from native code.
    pub(crate) fn construct_object(
        &mut self,
        class: &JsObject,
        args: &[JsValue],
        target: &JsObject,
    ) -> JsResult<JsObject> {
        let result = self.complete_call(class, &JsValue::undefined(), args, |context| {
            context.vm.stack.push(target.clone());
            class.__construct__(args.len()).resolve(context)
        })?;
        result.into_object().js_expect("a constructor gives an object")
    }

    /// Pushes a call and runs it to its end. `start` begins it, and tells whether that completed it.
    #[inline(always)]
    fn complete_call(
        &mut self,
        function: &JsObject,
        this: &JsValue,
        args: &[JsValue],
        start: impl FnOnce(&mut Self) -> JsResult<bool>,
    ) -> JsResult<JsValue> {
        let base = self.vm.stack.len();
        if base == 0 {
            self.vm.memory.owner.activate();
        }
        self.vm.stack.push(this.clone());
        self.vm.stack.push(function.clone());
        args.iter().for_each(|argument| self.vm.stack.push(argument.clone()));
        native_stack::with_room(|| match start(self) {
            Ok(true) => Ok(self.vm.stack.pop()),
            Ok(false) => {
                self.vm.frame_mut().set_exit_early(true);
                let completion: CompletionRecord = self.run();
                self.vm.discard_frame();
                completion.consume()
            }
            Err(error) => {
                self.vm.stack.stack.truncate(base);
                Err(error)
            }
        })
    }
}

#[cold]
fn called_without_new(class: &OrdinaryFunction) -> crate::JsError {
    let name = class.code.name().to_std_string_lossy();
    let message = match name.as_str() {
        "" => "Class constructors cannot be invoked without 'new'".to_owned(),
        name => format!("Class constructor {name} cannot be invoked without 'new'"),
    };
    JsNativeError::typ().with_message(message).with_realm(class.realm.clone()).into()
}

/// `[[Call]]` of an ordinary function.
pub(crate) fn function_call(
    object: &JsObject,
    argument_count: usize,
    context: &mut InternalMethodCallContext<'_>,
) -> JsResult<CallValue> {
    context.enter_function(object, argument_count).map(|()| CallValue::Ready)
}

/// `[[Construct]]` of an ordinary function.
pub(crate) fn function_construct(
    object: &JsObject,
    argument_count: usize,
    context: &mut InternalMethodCallContext<'_>,
) -> JsResult<CallValue> {
    context.check_depth()?;
    let new_target = context.vm.stack.pop();
    let function = || object.downcast_ref::<OrdinaryFunction>().js_expect("not a function");

    let (mut flags, mut this) = (CallFrameFlags::CONSTRUCT, JsValue::undefined());
    if !function()?.is_derived_constructor() {
        let instance = new_instance(&new_target, context)?;
        instance.initialize_instance_elements(object, context)?;
        flags |= CallFrameFlags::THIS_VALUE_CACHED;
        this = instance.into();
    }
    context.vm.stack.calling_convention_set_this(argument_count, this);
    context.vm.stack.calling_convention_set_function(argument_count, object.clone().into());
    context.vm.push_function_frame(&*function()?, argument_count, flags);
    context.vm.fill_entry_registers(object, &function()?.code);
    context.vm.push_function_scopes(object, new_target.into_object());
    context.poll_on_entry().map(|()| CallValue::Ready)
}

fn new_instance(new_target: &JsValue, context: &mut Context) -> JsResult<JsObject> {
    let prototype = get_prototype_from_constructor(new_target, StandardConstructors::object, context)?;
    Ok(JsObject::instance_of(&prototype))
}

/// `[[Call]]` of a native function.
pub(crate) fn native_function_call(
    object: &JsObject,
    argument_count: usize,
    context: &mut InternalMethodCallContext<'_>,
) -> JsResult<CallValue> {
    let result = context.call_native(object, argument_count, None)?;
    context.vm.stack.push(result);
    Ok(CallValue::Complete)
}

/// `[[Construct]]` of a native function.
pub(crate) fn native_function_construct(
    object: &JsObject,
    argument_count: usize,
    context: &mut InternalMethodCallContext<'_>,
) -> JsResult<CallValue> {
    let new_target = context.vm.stack.pop();
    context.vm.stack.calling_convention_set_function(argument_count, object.clone().into());
    let result = context.call_native(object, argument_count, Some(&new_target))?;
    let result = if result.is_object() { result } else { new_instance(&new_target, context)?.into() };
    context.vm.stack.push(result);
    Ok(CallValue::Complete)
}

impl super::Stack {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.stack.len()
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> &JsValue {
        &self.stack[index]
    }

    #[inline(always)]
    fn push_undefined(&mut self, count: usize) {
        self.stack.extend(std::iter::repeat_with(JsValue::undefined).take(count));
    }
}

impl Vm {
    /// Keeps the `this` that `super(...)` returned in the frame, if that is the constructor's own.
    pub(crate) fn cache_bound_this(&mut self, this: &JsObject) {
        if self.frame().construct() {
            let index = self.frame().this_index();
            self.stack.stack[index] = this.clone().into();
            self.frame_mut().flags |= CallFrameFlags::THIS_VALUE_CACHED;
        }
    }

    /// Pops a frame that has not run, with its part of the stack.
    pub(crate) fn abandon_frame(&mut self) {
        self.stack.stack.truncate(self.frame().frame_pointer());
        self.discard_frame();
    }

    /// Pops the running frame, which must not be the first, without moving it out.
    #[inline(always)]
    pub(crate) fn discard_frame(&mut self) {
        self.frames.truncate(self.frames.len() - 1);
    }
}
