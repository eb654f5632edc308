//! The instruction that `using` declarations compile to.

use super::resources::{Resource, Resources};
use crate::vm::opcode::{IndexOperand, Operation, RegisterOperand};
use crate::{Context, JsExpect, JsResult, JsValue};

/// What a [`Dispose`] instruction does with the resources of a block.
#[derive(Debug, Clone, Copy, num_enum::TryFromPrimitive)]
#[repr(u32)]
pub(crate) enum Action {
    Begin,
    Add,
    AddAsync,
    RecordError,
    /// Disposes of resources until one must be awaited. The value becomes true if one must.
    Continue,
    /// The value becomes what must be awaited.
    TakeAwaited,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Dispose;

impl Dispose {
    pub(crate) fn operation(
        (action, block, value): (IndexOperand, RegisterOperand, RegisterOperand),
        context: &mut Context,
    ) -> JsResult<()> {
        let action =
            Action::try_from(u32::from(action)).ok().js_expect("the compiler emits only known actions")?;
        if matches!(action, Action::Begin) {
            context.vm.set_register(block.into(), Resources::holding(Vec::new()).upcast().into());
        }
        let resources = context
            .vm
            .get_register(block.into())
            .as_object()
            .and_then(|object| object.downcast::<Resources>().ok());
        let resources = resources.js_expect("a block begins before it is used")?;
        let operand = context.vm.get_register(value.into()).clone();
        match action {
            Action::Begin => {}
            Action::Add | Action::AddAsync => {
                let resource = Resource::of(&operand, matches!(action, Action::AddAsync), context)?;
                resources.borrow_mut().data_mut().pending.push(resource);
            }
            Action::RecordError => resources.record_error(operand, context)?,
            Action::Continue => {
                let awaited = resources.dispose_until_await(context)?;
                context.vm.set_register(value.into(), JsValue::new(awaited.is_some()));
                resources.borrow_mut().data_mut().awaited = awaited;
            }
            Action::TakeAwaited => {
                let awaited = resources.borrow_mut().data_mut().awaited.take();
                context.vm.set_register(value.into(), awaited.unwrap_or_default());
            }
        }
        Ok(())
    }
}

impl Operation for Dispose {
    const NAME: &'static str = "Dispose";
    const INSTRUCTION: &'static str = "INST - Dispose";
    const COST: u8 = 8;
}
