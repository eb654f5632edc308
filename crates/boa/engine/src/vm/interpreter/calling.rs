//! Calls, `new` and returns. A script's function runs in the same loop as its caller, even if it is bound, is an
//! accessor, or is called through `call` or `apply`.

use std::mem;

use coil_compiler::bytecode::{Arguments, Literal, Reg, op};

use super::machine::{Flow, Machine, Stop};
use crate::{
    Context, JsExpect, JsObject, JsResult, JsValue,
    builtins::{
        eval,
        function::{BoundFunction, BuiltInFunctionObject, OrdinaryFunction},
    },
    host::native_stack::overflow,
    js_error,
    module::dynamic,
    native_function::NativeFunctionObject,
    vm::{
        calls::{MAX_ARGUMENTS, Row, assign_each},
        messages,
        stack::{Flags, HEADER, Link},
    },
};

/// The result of a call, or `None` if its frame was pushed and has yet to run.
pub(in crate::vm) type Started = JsResult<Option<JsValue>>;

impl Context {
    /// Starts a call whose arguments are not in a row of registers.
    fn start_call(
        &mut self,
        callee: &JsObject,
        this: JsValue,
        arguments: [&[JsValue]; 2],
        link: Link,
    ) -> Started {
        if let Some(function) = callee.immutable_data::<OrdinaryFunction>() {
            return self.enter((callee, function), this, arguments, None, link).map(|()| None);
        }
        self.check_termination()?;
        match arguments {
            [arguments, []] | [[], arguments] => callee.call(&this, arguments, self).map(Some),
            parts => callee.call(&this, &parts.concat(), self).map(Some),
        }
    }

    /// Starts a call whose arguments are the first `count` elements of `list`, which has them all.
    fn start_with_list(
        &mut self,
        callee: &JsObject,
        this: JsValue,
        list: &JsObject,
        count: usize,
        link: Link,
    ) -> Started {
        let elements = list.stored_elements().js_expect("a list of arguments has elements")?;
        // Compiling polls for interrupts, and their handler could change the list.
        match callee
            .immutable_data::<OrdinaryFunction>()
            .filter(|function| function.code.compiled().is_some())
        {
            Some(function) => {
                let write = |registers: &mut [JsValue]| elements.peek(|run| assign_each(registers, run));
                self.enter_with((callee, function), this, (count, write), None, link).map(|()| None)
            }
            None => self.start_call(callee, this, [&list.first_values(count), &[]], link),
        }
    }

    /// As [`start_with_list`](Self::start_with_list), for `new`.
    fn construct_with_list(
        &mut self,
        class: &JsObject,
        target: &JsObject,
        (list, count): (&JsObject, usize),
        link: Link,
    ) -> Started {
        let Some(function) = class.immutable_data::<OrdinaryFunction>() else {
            return class
                .construct(&list.first_values(count), Some(target), self)
                .map(|instance| Some(instance.into()));
        };
        let link = link.with(Flags::CONSTRUCT);
        // Anything but the quick way may run a script, which could change the list.
        let known = function.code.compiled().and_then(|body| body.known_this(target));
        if let Some((this, elements)) = known.zip(list.stored_elements()) {
            let write = |registers: &mut [JsValue]| elements.peek(|run| assign_each(registers, run));
            return self
                .enter_with((class, function), this, (count, write), Some(target), link)
                .map(|()| None);
        }
        let values = list.first_values(count);
        let this = self.initial_this(function, target)?;
        self.enter((class, function), this, [&values, &[]], Some(target), link).map(|()| None)
    }

    /// Starts the call in `row`, which is in the running frame, whatever its callee is.
    pub(in crate::vm) fn start_row(&mut self, mut row: Row, link: Link) -> Started {
        loop {
            // SAFETY: the caller has given the row up, and a callee's frame is pushed only after its last use here.
            let values = unsafe { row.values() };
            let Some(callee) = values[0].as_callable() else { return Err(self.not_a_function(&values[0])) };
            if let Some(function) = callee.immutable_data::<OrdinaryFunction>() {
                // SAFETY: `callee` keeps the function alive.
                return unsafe { self.enter_in_place(row, function, None, link) }.map(|()| None);
            }
            if let Some(bound) = callee.immutable_data::<BoundFunction>() {
                if bound.args().is_empty() {
                    values[0].assign(bound.target_function().clone().into());
                    values[1].assign(bound.this().clone());
                    continue;
                }
                let arguments = [bound.args(), &values[HEADER..]];
                let started = self.start_call(bound.target_function(), bound.this().clone(), arguments, link);
                values.fill(JsValue::undefined());
                return started;
            }
            let Some(native) = callee.immutable_data::<NativeFunctionObject>() else {
                let started =
                    self.start_call(&callee, mem::take(&mut values[1]), [&values[HEADER..], &[]], link);
                values.fill(JsValue::undefined());
                return started;
            };
            if native.f.is(BuiltInFunctionObject::call) && row.count > 0 && values[1].is_callable() {
                values[0].release();
                // SAFETY: the rest of the row is a call with one argument fewer.
                row = Row { start: unsafe { row.start.add(1) }, count: row.count - 1 };
                continue;
            }
            if native.f.is(BuiltInFunctionObject::apply)
                && let [_, target, this, list] = values
                && let Some(target) = target.as_callable()
                && let Some(list) = list.as_object()
                && let Some(count) = list.dense_len().filter(|&count| count <= MAX_ARGUMENTS)
            {
                let this = mem::take(this);
                values.fill(JsValue::undefined());
                return self.start_with_list(&target, this, &list, count, link);
            }
            // SAFETY: the row is in the running frame.
            return unsafe { self.call_native_in_place(row, native, Flags::empty()) }.map(Some);
        }
    }

    /// Starts `new` on the callee in `row`, which is in the running frame. For `super(…)`, the row has `new.target`.
    #[inline(always)]
    pub(in crate::vm) fn start_construct(&mut self, row: Row, is_super: bool, link: Link) -> Started {
        // SAFETY: the caller has given the row up, and a callee's frame is pushed only after its last use here.
        let [class, this, ..] = (unsafe { row.values() }) else { return Ok(Some(JsValue::undefined())) };
        let target = if is_super { mem::take(this) } else { class.clone() };
        if let Some(class) = class.object_ref()
            && let Some(function) = class.immutable_data::<OrdinaryFunction>()
            && let Some(body) = function.code.compiled().filter(|body| body.is_plain_constructor)
            && self.can_push(row, body)
            && let Some(instance) = target.object_ref().and_then(|target| body.known_this(&target))
        {
            this.assign(instance);
            // SAFETY: `can_push` has checked the room, and the verifier that the register is in the frame.
            unsafe {
                self.push_script(row, function, body, link.with(Flags::CONSTRUCT));
                if let Some(register) = body.new_target {
                    row.start.add(register.0.into()).as_mut().assign(target);
                }
            }
            return Ok(None);
        }
        self.start_any_construct(row, target, link)
    }

    #[inline(never)]
    fn start_any_construct(&mut self, row: Row, target: JsValue, link: Link) -> Started {
        // SAFETY: the caller has given the row up, and a callee's frame is pushed only after its last use here.
        let values = unsafe { row.values() };
        let Some(class) = values[0].as_constructor() else {
            return Err(self.not_a_constructor(&values[0], &target));
        };
        let target = target.into_object().js_expect("`new.target` is an object")?;
        if let Some(function) = class.immutable_data::<OrdinaryFunction>() {
            values[1].assign(self.initial_this(function, &target)?);
            let link = link.with(Flags::CONSTRUCT);
            // SAFETY: `class` keeps the function alive.
            return unsafe { self.enter_in_place(row, function, Some(&target), link) }.map(|()| None);
        }
        if let Some(native) = class.immutable_data::<NativeFunctionObject>() {
            values[1].assign(target.into());
            // SAFETY: the row is in the running frame.
            return unsafe { self.call_native_in_place(row, native, Flags::CONSTRUCT) }.map(Some);
        }
        let instance = class.construct(&values[HEADER..], Some(&target), self);
        values.fill(JsValue::undefined());
        instance.map(|instance| Some(instance.into()))
    }
}

/// `call` and `apply` are not, since their targets run in the caller's loop.
#[inline(always)]
pub(in crate::vm) fn is_plain_native(native: &NativeFunctionObject) -> bool {
    !native.f.is(BuiltInFunctionObject::call) && !native.f.is(BuiltInFunctionObject::apply)
}

/// Calls a plain native function, in the row of the running frame that starts with it.
#[inline(never)]
fn call_native(row: Row, native: &NativeFunctionObject, context: &mut Context) -> JsValue {
    // SAFETY: the row is in the running frame.
    unsafe { context.call_native_in_place(row, native, Flags::empty()) }.unwrap_or_else(|error| {
        context.vm.exception = Some(error);
        JsValue::UNINITIALIZED
    })
}

impl Machine<'_> {
    #[inline(always)]
    fn follow(&mut self, started: Started, link: Link) -> Flow {
        match self.check(started)? {
            Some(_) if link.flags.contains(Flags::DISCARD) => Ok(()),
            Some(value) => self.set(link.result, value),
            None => {
                self.reload();
                self.arrive()
            }
        }
    }

    /// Ends the running instruction with a call of a getter or a setter.
    pub(super) fn call_accessor(
        &mut self,
        accessor: &JsObject,
        this: Reg,
        arguments: &[JsValue],
        link: Link,
    ) -> Flow {
        let started = self.context.start_call(accessor, self.registers[this].clone(), [arguments, &[]], link);
        self.follow(started, link)
    }

    #[inline(always)]
    fn call_row(&mut self, dst: Reg, arguments: Arguments) -> Flow {
        let row = self.registers.row(arguments);
        self.save();
        if let Some(callee) = self.registers[arguments.base].object_ref() {
            if let Some(function) = callee.immutable_data::<OrdinaryFunction>() {
                if let Some(body) = function.code.compiled()
                    && body.is_plain
                    && self.context.can_push(row, body)
                {
                    // SAFETY: `can_push` has checked the room, and the row starts with the function.
                    unsafe { self.context.push_script(row, function, body, Link::to(dst)) };
                    self.reload();
                    return self.arrive();
                }
            } else if let Some(native) = callee.immutable_data::<NativeFunctionObject>()
                && is_plain_native(native)
            {
                let result = call_native(row, native, self.context);
                return if result.is_uninitialized() { Err(Stop::Threw) } else { self.set(dst, result) };
            }
        }
        self.out_of_line(move |machine| {
            let started = machine.context.start_row(row, Link::to(dst));
            machine.follow(started, Link::to(dst))
        })
    }

    #[inline(always)]
    pub(super) fn call(&mut self, op: &op::Call) -> Flow {
        self.set(Reg(op.arguments.base.0 + 1), JsValue::undefined())?;
        self.call_row(op.dst, op.arguments)
    }

    #[inline(always)]
    pub(super) fn call_method(&mut self, op: &op::CallMethod) -> Flow {
        self.call_row(op.dst, op.arguments)
    }

    /// Takes a row whose one argument is an array: the callee, `this`, the array and its length.
    fn take_list(&mut self, arguments: Arguments) -> Result<(JsValue, JsValue, JsObject, usize), Stop> {
        let values = self
            .registers
            .run(coil_compiler::bytecode::Run { first: arguments.base, len: arguments.count + 2 });
        let [callee, this, list] =
            [0, 1, HEADER].map(|index| values.get_mut(index).map(mem::take).unwrap_or_default());
        let list = list.into_object().and_then(|list| Some((list.dense_len()?, list)));
        let (count, list) = self.check(list.filter(|list| list.0 <= MAX_ARGUMENTS).ok_or_else(overflow))?;
        Ok((callee, this, list, count))
    }

    pub(super) fn call_spread(&mut self, op: &op::CallSpread) -> Flow {
        let (callee, this, list, count) = self.take_list(op.arguments)?;
        let started = match callee.object_ref().filter(|callee| callee.is_callable()) {
            Some(callee) => self.context.start_with_list(&callee, this, &list, count, Link::to(op.dst)),
            None => Err(self.context.not_a_function(&callee)),
        };
        self.follow(started, Link::to(op.dst))
    }

    pub(super) fn call_eval(&mut self, op: &op::CallEval) -> Flow {
        let intrinsic: JsObject = self.context.intrinsics().objects().eval().into();
        if self.registers[op.arguments.base].as_object() != Some(intrinsic) {
            let (dst, arguments) = (op.dst, op.arguments);
            return if op.spread {
                self.call_spread(&op::CallSpread { dst, arguments })
            } else {
                self.call_row(dst, arguments)
            };
        }
        let text = match op.arguments {
            arguments if op.spread => self.take_list(arguments)?.2.try_element(0).unwrap_or_default(),
            Arguments { count: 0, .. } => JsValue::undefined(),
            Arguments { base, .. } => self.take(Reg(base.0 + 2)),
        };
        let scope = self.frame().scope.clone();
        let Literal::Eval(place) = &self.body.bytecode.literals[op.place.0 as usize] else {
            return self.misplaced();
        };
        let result = eval::evaluate(&text, Some(place), scope, self.context);
        self.settle(op.dst, result)
    }

    #[inline(always)]
    pub(super) fn new_instance(&mut self, op: &op::New) -> Flow {
        self.construct_row(op.dst, op.arguments, false)
    }

    #[inline(always)]
    pub(super) fn construct(&mut self, op: &op::Construct) -> Flow {
        self.construct_row(op.dst, op.arguments, true)
    }

    #[inline(always)]
    fn construct_row(&mut self, dst: Reg, arguments: Arguments, is_super: bool) -> Flow {
        self.out_of_line(move |machine| {
            let started =
                machine.context.start_construct(machine.registers.row(arguments), is_super, Link::to(dst));
            machine.follow(started, Link::to(dst))
        })
    }

    pub(super) fn construct_spread(&mut self, op: &op::ConstructSpread) -> Flow {
        let (class, target, list, count) = self.take_list(op.arguments)?;
        let link = Link::to(op.dst);
        let started = match (class.object_ref().filter(|class| class.is_constructor()), target.object_ref()) {
            (Some(class), Some(target)) => {
                self.context.construct_with_list(&class, &target, (&list, count), link)
            }
            _ => Err(self.context.not_a_constructor(&class, &target)),
        };
        self.follow(started, link)
    }

    #[inline(always)]
    pub(super) fn coerce_this(&mut self, _: &op::CoerceThis) -> Flow {
        if self.registers[Reg::THIS].is_object() {
            return Ok(());
        }
        self.out_of_line(|machine| {
            let this = match &machine.registers[Reg::THIS] {
                this if this.is_null_or_undefined() => Ok(machine.body.realm.global_object().clone()),
                this => this.to_object(machine.context),
            };
            machine.settle(Reg::THIS, this)
        })
    }

    #[inline(always)]
    pub(super) fn check_this_unbound(&mut self, op: &op::CheckThisUnbound) -> Flow {
        if self.registers[op.src].is_uninitialized() {
            return Ok(());
        }
        self.out_of_line(|machine| {
            Err(machine.fail(js_error!(ReferenceError: "Super constructor may only be called once")))
        })
    }

    #[inline(always)]
    fn return_from_call(&mut self, mut value: JsValue) -> Flow {
        if self.frame().link.flags.contains(Flags::CONSTRUCT) && !value.is_object() {
            mem::swap(&mut value, &mut self.registers[Reg::THIS]);
        }
        self.finish(value)
    }

    #[inline(always)]
    pub(super) fn return_value(&mut self, op: &op::Return) -> Flow {
        // `this` may be needed yet, and the callee keeps the instruction alive.
        let value = if op.src.0 < Reg::FIRST_PARAMETER.0 {
            self.registers[op.src].clone()
        } else {
            self.take(op.src)
        };
        self.return_from_call(value)
    }

    #[inline(always)]
    pub(super) fn return_undefined(&mut self, _: &op::ReturnUndefined) -> Flow {
        self.return_from_call(JsValue::undefined())
    }

    #[inline(always)]
    pub(super) fn return_derived(&mut self, op: &'static op::ReturnDerived) -> Flow {
        self.out_of_line(move |machine| {
            let (value, this) = (&machine.registers[op.src], &machine.registers[op.this]);
            let error = match (value.is_object(), value.is_undefined(), this.is_uninitialized()) {
                (true, ..) => return machine.finish(value.clone()),
                (_, true, false) => return machine.finish(this.clone()),
                (_, true, true) => messages::uninitialized(&crate::js_string!("this").into()),
                _ => js_error!(TypeError: "Derived constructors may only return object or undefined"),
            };
            Err(machine.fail_in_caller(error))
        })
    }

    pub(super) fn import(&mut self, op: &op::Import) -> Flow {
        let referrer = self.body.unit.referrer.get().cloned().unwrap_or_default();
        let promise = dynamic::import(
            referrer,
            &self.registers[op.specifier],
            &self.registers[op.options],
            false,
            self.context,
        );
        self.settle(op.dst, promise)
    }

    pub(super) fn import_source(&mut self, op: &op::ImportSource) -> Flow {
        let referrer = self.body.unit.referrer.get().cloned().unwrap_or_default();
        let (specifier, options) = (&self.registers[op.specifier], &self.registers[op.options]);
        let promise = dynamic::import(referrer, specifier, options, true, self.context);
        self.settle(op.dst, promise)
    }

    pub(super) fn import_meta(&mut self, op: &op::ImportMeta) -> Flow {
        let meta = dynamic::meta(self.body.unit.referrer.get(), self.context);
        self.settle(op.dst, meta)
    }
}
