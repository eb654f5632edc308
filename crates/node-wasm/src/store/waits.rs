//! What [`crate::compile::waits`] has a module call. It shares its queues with `Atomics`.

use std::sync::Arc;
use std::time::Duration;

use boa_engine::builtins::array_buffer::SharedArrayBuffer;
use coil_core::native::{Context, JsResult};
use wasmtime::{AsContextMut, Func, FuncType, Instance, Trap, Val, ValType};

use super::crossing::{Catching, as_host};
use super::references::failure;
use super::{Access, Store};
use crate::compile::Outline;
use crate::compile::waits::{Operation, START_NAME, TABLE_NAME, memory_name};
use crate::region::Region;

impl Store {
    /// If the instance waits through the host, gives it the functions for that, and then starts it.
    pub(crate) fn supply_waits(
        &self,
        instance: Instance,
        outline: &Outline,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<()> {
        // A module's own export of that name is only an export.
        let is_own = || outline.exports.iter().any(|export| export.name == TABLE_NAME);
        let Some(table) = instance.get_table(&mut *access, TABLE_NAME).filter(|_| !is_own()) else {
            return Ok(());
        };
        for (index, ty) in (0..).zip(&outline.memories) {
            let memory = instance.get_shared_memory(&mut *access, &memory_name(index));
            let Some(region) = memory.and_then(|it| Region::at(it.data().as_ptr().cast())) else { continue };
            for operation in Operation::ALL {
                let function = function(operation, ty.memory64, region.clone(), access);
                table.set(&mut *access, operation.slot(index).into(), function.into()).map_err(failure)?;
            }
        }
        match instance.get_func(&mut *access, START_NAME) {
            Some(start) => self.call(access, context, |access| start.call(access, &[], &mut [])),
            None => Ok(()),
        }
    }
}

fn bits(value: &Val) -> u64 {
    value.i32().map_or_else(|| value.i64().unwrap_or(0) as u64, |number| (number as u32).into())
}

fn function(operation: Operation, is_64: bool, region: Arc<Region>, access: &mut Access<'_>) -> Func {
    let address = if is_64 { ValType::I64 } else { ValType::I32 };
    let (size, params) = match operation {
        Operation::Notify => (4, vec![address, ValType::I32, ValType::I64]),
        Operation::Wait32 => (4, vec![address, ValType::I32, ValType::I64, ValType::I64]),
        Operation::Wait64 => (8, vec![address, ValType::I64, ValType::I64, ValType::I64]),
    };
    let ty = FuncType::new(access.engine(), params, [ValType::I32]);
    Func::new(access, ty, move |mut caller, args, results| {
        let at =
            bits(&args[0]).checked_add(bits(&args[args.len() - 1])).ok_or(Trap::MemoryOutOfBounds)? as usize;
        if !at.is_multiple_of(size) {
            return Err(Trap::HeapMisaligned.into());
        }
        if at >= region.len() {
            return Err(Trap::MemoryOutOfBounds.into());
        }
        let memory = SharedArrayBuffer::from_bytes(region.bytes());
        if operation == Operation::Notify {
            results[0] = Val::I32(memory.notify(at, bits(&args[1]) as usize) as i32);
            return Ok(());
        }
        let timeout = args[2].i64().and_then(|it| u64::try_from(it).ok()).map(Duration::from_nanos);
        let outcome =
            as_host(&mut caller.as_context_mut(), Catching::Forbidden, |store, access, context| {
                store.outside(access, context, |context| {
                    memory.wait(at, size, bits(&args[1]), timeout, context)
                })
            })?;
        results[0] = Val::I32(i32::from(outcome != "ok") + i32::from(outcome == "timed-out"));
        Ok(())
    })
}
