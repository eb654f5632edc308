//! Entering and leaving the functions of scripts.
//!
//! A script puts the callee, `this` and the arguments in a row of its registers, and the callee's frame starts
//! there. For native code, and for calls that the source does not spell out, they are copied above the running frame.

use std::{mem, ptr::NonNull};

use coil_compiler::{
    Kind,
    bytecode::{Entry, Reg},
};

use super::{
    code::Body,
    interpreter,
    stack::{Flags, Frame, HEADER, Link},
};
use crate::{
    Context, JsError, JsExpect, JsNativeError, JsObject, JsResult, JsValue,
    builtins::{
        Array,
        function::{OrdinaryFunction, arguments},
    },
    context::intrinsics::StandardConstructors,
    host::native_stack::{self, overflow},
    object::{PROTOTYPE, Read, internal_methods::get_prototype_from_constructor},
    realm::Realm,
};

/// The most arguments that `apply` and a spread may pass.
pub(crate) const MAX_ARGUMENTS: usize = 1 << 20;

#[inline(always)]
pub(super) fn assign_each(registers: &mut [JsValue], values: &[JsValue]) {
    registers.iter_mut().zip(values).for_each(|(register, value)| register.assign(value.clone()));
}

impl Body {
    #[inline(always)]
    fn frame_len(&self, count: usize) -> usize {
        usize::from(self.registers).max(HEADER + count)
    }

    /// The `this` with which it starts under `new`, if the cache has the prototype. No script runs.
    #[inline(always)]
    pub(super) fn known_this(&self, target: &JsObject) -> Option<JsValue> {
        if self.is_derived {
            return Some(JsValue::UNINITIALIZED);
        }
        Some(JsObject::instance_of(&*self.prototype_cache.try_get(target)?.object_ref()?).into())
    }
}

/// A row of the running frame's registers, from which on it needs none: a callee, `this` and arguments.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) start: NonNull<JsValue>,
    pub(super) count: usize,
}

impl Row {
    /// # Safety
    ///
    /// The frame is still there, and nothing else uses these registers during `'a`.
    #[inline(always)]
    pub(super) unsafe fn values<'a>(self) -> &'a mut [JsValue] {
        // SAFETY: registers are always initialised.
        unsafe { NonNull::slice_from_raw_parts(self.start, HEADER + self.count).as_mut() }
    }
}

impl Context {
    /// Whether a frame for `body` can be pushed on `row` with no more ado.
    #[inline(always)]
    pub(super) fn can_push(&self, row: Row, body: &Body) -> bool {
        let stack = &self.vm.stack;
        stack.covers(row.start, body.registers.into())
            && stack.has_room_for_script()
            && body.realm == self.vm.realm
            && !self.interrupt_handle().is_requested()
    }

    /// # Safety
    ///
    /// There is room for the frame, the current chunk covers it, and the row starts with `function`, whose body it is.
    #[inline(always)]
    pub(super) unsafe fn push_script(
        &mut self,
        row: Row,
        function: &OrdinaryFunction,
        body: &Body,
        link: Link,
    ) {
        // SAFETY: the parameters are inside the frame, which the caller has made room for.
        unsafe {
            let mut missing = row.count;
            while missing < body.parameters.into() {
                row.start.add(HEADER + missing).as_mut().assign(JsValue::undefined());
                missing += 1;
            }
            self.vm.stack.push(Frame {
                pc: body.start,
                registers: row.start,
                end: row.start.add(body.frame_len(row.count)),
                body: Some(body.into()),
                scope: function.scope.clone(),
                link,
                argument_count: row.count as u32,
                scopes: 0,
            });
        }
    }

    /// Makes `function`, which is in the first register of `row`, the running one.
    ///
    /// # Safety
    ///
    /// The row is in the running frame, and `function` outlives this call by a handle other than that register.
    pub(super) unsafe fn enter_in_place(
        &mut self,
        row: Row,
        function: &OrdinaryFunction,
        new_target: Option<&JsObject>,
        link: Link,
    ) -> JsResult<()> {
        let body = self.admit(function, new_target)?;
        let (stack, len) = (&mut self.vm.stack, body.frame_len(row.count));
        // SAFETY: `admit` has checked the depth, and the row is this function's to use.
        unsafe {
            if stack.covers(row.start, len) || stack.extend(row.start, len) {
                self.push_script(row, function, body, link);
                return self.finish_entry(row, body, new_target);
            }
            let (start, flags) = stack.reserve(len)?;
            let moved = Row { start, count: row.count };
            moved.values().iter_mut().zip(row.values()).for_each(|(to, from)| to.assign(mem::take(from)));
            self.push_script(moved, function, body, link.with(flags));
            self.finish_entry(moved, body, new_target)
        }
    }

    /// Makes `callee`, whose data is `function`, the running one, with its registers above the running frame.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        (callee, function): (&JsObject, &OrdinaryFunction),
        this: JsValue,
        arguments: [&[JsValue]; 2],
        new_target: Option<&JsObject>,
        link: Link,
    ) -> JsResult<()> {
        let write = |registers: &mut [JsValue]| {
            let (first, second) = registers.split_at_mut(arguments[0].len());
            assign_each(first, arguments[0]);
            assign_each(second, arguments[1]);
        };
        let count = arguments[0].len() + arguments[1].len();
        self.enter_with((callee, function), this, (count, write), new_target, link)
    }

    /// As [`enter`](Self::enter), with `count` arguments that `write` puts in their registers.
    #[inline(always)]
    pub(super) fn enter_with(
        &mut self,
        (callee, function): (&JsObject, &OrdinaryFunction),
        this: JsValue,
        (count, write): (usize, impl FnOnce(&mut [JsValue])),
        new_target: Option<&JsObject>,
        link: Link,
    ) -> JsResult<()> {
        let body = self.admit(function, new_target)?;
        let (start, flags) = self.vm.stack.reserve(body.frame_len(count))?;
        let row = Row { start, count };
        // SAFETY: the registers were just reserved, and `admit` has checked the depth.
        unsafe {
            start.as_ptr().as_mut_unchecked().assign(callee.clone().into());
            start.add(1).as_mut().assign(this);
            write(NonNull::slice_from_raw_parts(start.add(HEADER), count).as_mut());
            self.push_script(row, function, body, link.with(flags));
            if body.is_plain && body.realm == self.vm.realm && !self.interrupt_handle().is_requested() {
                return Ok(());
            }
            self.finish_entry(row, body, new_target)
        }
    }

    /// Checks that `function` may be entered, and compiles it.
    #[inline(always)]
    fn admit<'a>(
        &mut self,
        function: &'a OrdinaryFunction,
        new_target: Option<&JsObject>,
    ) -> JsResult<&'a Body> {
        let body = function.code.body(self)?;
        if !self.vm.stack.has_room_for_script() {
            return Err(overflow());
        }
        if !body.is_plain && new_target.is_none() && function.code.is_class_constructor() {
            return Err(called_without_new(function));
        }
        Ok(body)
    }

    /// Does what a frame that was just pushed needs before it runs. After an error, the frame is gone.
    ///
    /// # Safety
    ///
    /// The running frame starts at `row`, and is for `body`.
    #[inline(never)]
    unsafe fn finish_entry(&mut self, row: Row, body: &Body, new_target: Option<&JsObject>) -> JsResult<()> {
        self.adopt_realm(&body.realm);
        let Entry { arguments, has_sloppy_arguments, rest, new_target: target } = body.bytecode.entry;
        // SAFETY: the frame has not run, and the verifier has checked that the registers are in it.
        unsafe {
            let (header, given) = row.values().split_at_mut(HEADER);
            let callee = has_sloppy_arguments.then(|| &header[0]);
            let arguments =
                arguments.map(|register| (register, arguments::create(given, callee, self).into()));
            let rest = rest.map(|register| {
                let extra = given.iter_mut().skip(body.parameters.into());
                (register, Array::from_values(extra.map(mem::take), self).into())
            });
            let set =
                |(register, value): (Reg, JsValue)| row.start.add(register.0.into()).as_mut().assign(value);
            arguments.into_iter().for_each(set);
            rest.into_iter().for_each(set);
            if let Some(register) = target {
                set((register, new_target.cloned().map(Into::into).unwrap_or_default()));
            }
            // With the frame in place, a profiler sees functions that call nothing.
            self.poll_interrupt().inspect_err(|_| _ = self.leave())
        }
    }

    /// Makes `realm` the current one until the running frame is left.
    #[inline(always)]
    pub(super) fn adopt_realm(&mut self, realm: &Realm) {
        #[cold]
        fn change(context: &mut Context, realm: &Realm) {
            let outer = context.enter_realm(realm.clone());
            context.vm.outer_realms.push(outer);
            context.vm.stack.top_mut().link.flags |= Flags::OWN_REALM;
        }
        if *realm != self.vm.realm {
            change(self, realm);
        }
    }

    /// Pops the running frame.
    ///
    /// # Safety
    ///
    /// As for [`Stack::pop`](super::stack::Stack::pop).
    #[inline(always)]
    pub(super) unsafe fn leave(&mut self) -> Link {
        #[cold]
        fn restore(context: &mut Context, flags: Flags) {
            if flags.contains(Flags::OWN_REALM)
                && let Some(outer) = context.vm.outer_realms.pop()
            {
                context.enter_realm(outer);
            }
            if flags.contains(Flags::OWN_CHUNK) {
                context.vm.stack.close_chunk();
            }
        }
        let link = self.vm.stack.top().link;
        // SAFETY: the caller vouches for it.
        unsafe { self.vm.stack.pop() };
        if link.flags.intersects(Flags::OWN_REALM | Flags::OWN_CHUNK) {
            restore(self, link.flags);
        }
        link
    }

    /// The `this` with which `function` starts under `new`.
    #[inline]
    pub(super) fn initial_this(
        &mut self,
        function: &OrdinaryFunction,
        target: &JsObject,
    ) -> JsResult<JsValue> {
        if function.code.function.kind() == Kind::DerivedConstructor {
            return Ok(JsValue::UNINITIALIZED);
        }
        let cache = &function.code.body(self)?.prototype_cache;
        if let Read::Value(prototype) = cache.get(target, &PROTOTYPE.into())
            && let Some(prototype) = prototype.object_ref()
        {
            return Ok(JsObject::instance_of(&prototype).into());
        }
        self.new_instance(&target.clone().into())
    }

    pub(super) fn new_instance(&mut self, new_target: &JsValue) -> JsResult<JsValue> {
        let prototype = get_prototype_from_constructor(new_target, StandardConstructors::object, self)?;
        Ok(JsObject::instance_of(&prototype).into())
    }

    /// Runs the frame that native code has just pushed, until it is left.
    #[inline(always)]
    pub(super) fn run_from_native(&mut self) -> JsResult<JsValue> {
        native_stack::with_room(|| interpreter::run(self))
    }

    /// Several contexts may take turns on a thread, so one that starts work claims the values that are made.
    #[inline(always)]
    pub(super) fn claim_heap(&self) {
        if self.vm.stack.depth() == 0 {
            self.vm.memory.owner.activate();
        }
    }
}

#[cold]
fn called_without_new(class: &OrdinaryFunction) -> JsError {
    let message = match class.code.function.name().to_std_string_lossy().as_str() {
        "" => "Class constructors cannot be invoked without 'new'".to_owned(),
        name => format!("Class constructor {name} cannot be invoked without 'new'"),
    };
    JsNativeError::typ().with_message(message).with_realm(class.realm().clone()).into()
}

/// `[[Call]]` of a script's function.
pub(crate) fn call_script(
    callee: &JsObject,
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let function = callee.immutable_data().js_expect("only a script's function has this method")?;
    context.claim_heap();
    context.enter((callee, function), this.clone(), [arguments, &[]], None, Link::FROM_NATIVE)?;
    context.run_from_native()
}

/// `[[Construct]]` of a script's function.
pub(crate) fn construct_script(
    callee: &JsObject,
    arguments: &[JsValue],
    new_target: &JsObject,
    context: &mut Context,
) -> JsResult<JsObject> {
    let function = callee.immutable_data().js_expect("only a script's function has this method")?;
    context.claim_heap();
    let (this, link) =
        (context.initial_this(function, new_target)?, Link::FROM_NATIVE.with(Flags::CONSTRUCT));
    context.enter((callee, function), this, [arguments, &[]], Some(new_target), link)?;
    context.run_from_native()?.into_object().js_expect("a constructor gives an object")
}
