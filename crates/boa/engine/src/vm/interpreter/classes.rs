//! Making functions and classes.

use boa_gc::Gc;
use coil_compiler::bytecode::{Child, Literal, NamePrefix, op};

use super::machine::{Flow, Machine};
use crate::{
    Context, JsObject, JsResult, JsValue,
    builtins::function::{OrdinaryFunction, arguments, set_function_name},
    js_error, js_str,
    object::{CONSTRUCTOR, PROTOTYPE},
    property::PropertyDescriptor,
    vm::{Code, Scope, code::Body, messages},
};

#[inline(never)]
fn new_function(body: &Body, child: Child, context: &Context) -> JsObject {
    OrdinaryFunction::create(body.child(child).clone(), context.vm.stack.top().scope.clone())
}

/// What the instances of a class that extends `parent` inherit from.
fn inherited_prototype(parent: &JsValue, context: &mut Context) -> JsResult<Option<JsObject>> {
    if parent.is_uninitialized() {
        return Ok(Some(context.intrinsics().constructors().object().prototype()));
    }
    if parent.is_null() {
        return Ok(None);
    }
    let parent = parent.as_constructor().ok_or_else(
        || js_error!(TypeError: "Class extends value {} is not a constructor or null", messages::describe(parent)),
    )?;
    let prototype = parent.get(PROTOTYPE, context)?;
    if !prototype.is_object() && !prototype.is_null() {
        let prototype = messages::describe(&prototype);
        return Err(
            js_error!(TypeError: "Class extends value does not have valid prototype property {}", prototype),
        );
    }
    Ok(prototype.into_object())
}

fn new_class(
    code: Gc<Code>,
    scope: Option<Scope>,
    parent: &JsValue,
    context: &mut Context,
) -> JsResult<[JsObject; 2]> {
    let prototype =
        JsObject::from_proto_and_data(inherited_prototype(parent, context)?, crate::builtins::OrdinaryObject);
    let class = OrdinaryFunction::create(code, scope);
    if !parent.is_uninitialized() && parent.is_object() {
        class.set_prototype(parent.as_object());
    }
    let hidden = |value: &JsObject, is_open| {
        PropertyDescriptor::builder()
            .value(value.clone())
            .writable(is_open)
            .enumerable(false)
            .configurable(is_open)
    };
    class.insert(PROTOTYPE, hidden(&prototype, false));
    prototype.insert(CONSTRUCTOR, hidden(&class, true));
    Ok([class, prototype])
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn new_function(&mut self, op: &op::NewFunction) -> Flow {
        self.set(op.dst, new_function(&self.body, op.function, self.context))
    }

    pub(super) fn new_class(&mut self, op: &op::NewClass) -> Flow {
        let (code, scope) = (self.body.child(op.constructor).clone(), self.frame().scope.clone());
        let made = new_class(code, scope, &self.registers[op.parent], self.context);
        let [class, prototype] = self.check(made)?;
        self.set(op.dst.0, class)?;
        self.set(op.dst.second(), prototype)
    }

    pub(super) fn set_function_name(&mut self, op: &op::SetFunctionName) -> Flow {
        let function = self.object(op.function)?;
        let prefix = match op.prefix {
            NamePrefix::None => None,
            NamePrefix::Get => Some(js_str!("get")),
            NamePrefix::Set => Some(js_str!("set")),
        };
        let named = self.registers[op.key]
            .to_property_key(self.context)
            .and_then(|key| set_function_name(&function, &key, prefix, self.context));
        self.check(named)
    }

    #[inline(always)]
    pub(super) fn get_prototype(&mut self, op: &'static op::GetPrototype) -> Flow {
        // A home object or a constructor is never a proxy.
        self.out_of_line(move |machine| {
            let prototype = machine.object(op.object)?.prototype();
            machine.set(op.dst, prototype.map_or(JsValue::null(), Into::into))
        })
    }

    pub(super) fn map_arguments(&mut self, op: &op::MapArguments) -> Flow {
        let (unmapped, scope) = (self.object(op.arguments)?, self.frame().scope.clone());
        let (Literal::ParameterSlots(slots), Some(scope)) =
            (&self.body.bytecode.literals[op.slots.0 as usize], scope)
        else {
            return self.misplaced();
        };
        let mapped = arguments::map(
            unmapped,
            slots,
            scope,
            &self.registers[coil_compiler::bytecode::Reg::CALLEE],
            self.context,
        );
        self.set(op.arguments, mapped)
    }
}
