//! Reads the calls in progress from inside the allocator, which is not given the context.

use std::{cell::Cell, fmt, ptr::NonNull, rc::Rc};

use boa_gc::GcErased;
use coil_compiler::Function;

use super::{Vm, stack::Stack};
use crate::{
    Context, JsString, JsValue,
    builtins::function::OrdinaryFunction,
    host::{CallSite, heap::FrameView},
    native_function::NativeFunctionObject,
};

/// A way to a context's stack that needs no borrow of the context. Once that is dropped, it finds no calls.
pub struct CallReader(Rc<Cell<Option<NonNull<Stack>>>>);

/// One call in progress.
#[derive(Debug)]
pub enum Call<'a> {
    /// Of a script's function.
    Script(ScriptCall<'a>),
    /// Of the native function with this name.
    Native(&'a JsString),
}

/// A call of a script's function.
#[derive(Debug)]
pub struct ScriptCall<'a> {
    closure: &'a OrdinaryFunction,
    this: &'a JsValue,
    /// In the innermost call, that of the last instruction that could have thrown or called.
    pub address: u32,
}

impl ScriptCall<'_> {
    /// What all the closures of the function share.
    #[must_use]
    pub fn function(&self) -> &Rc<Function> {
        &self.closure.code.function
    }

    /// Where the call is now, and where its function starts.
    #[must_use]
    pub fn sites(&self) -> [CallSite; 2] {
        let function = self.function();
        let name = Some(function.name()).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| function.inferred_name());
        [function.offset_at(self.address), function.range().start].map(|offset| CallSite {
            function_name: name.clone(),
            ..CallSite::at(&self.closure.code, offset)
        })
    }

    /// The outermost scope that the function can see, which is mostly that of its module.
    #[must_use]
    pub fn outermost_scope(&self) -> Option<GcErased> {
        let scopes = std::iter::successors(self.closure.scope.as_ref(), |scope| scope.parent());
        scopes.last().map(|scope| scope.as_erased().clone())
    }

    /// Its `this`, if that is an object.
    #[must_use]
    pub fn receiver(&self) -> Option<GcErased> {
        self.this.as_object().map(|object| GcErased::new(object.inner().clone()))
    }
}

impl CallReader {
    /// # Safety
    ///
    /// The context must not move for as long as the result is used.
    #[must_use]
    pub unsafe fn new(context: &Context) -> Self {
        let stack = &context.vm.stack;
        stack.address.set(Some(NonNull::from_ref(stack)));
        Self(stack.address.clone())
    }

    /// Visits the innermost `limit` calls, outermost first. This allocates nothing on the heap.
    ///
    /// # Safety
    ///
    /// `visit` must not run a script, or drop the context.
    pub unsafe fn read(&self, limit: usize, mut visit: impl FnMut(Call<'_>)) {
        // SAFETY: the stack is where it was, and nothing allocates while a frame is half pushed.
        let frames = self.0.get().map_or(&[][..], |stack| unsafe { stack.as_ref() }.frames());
        for frame in &frames[frames.len().saturating_sub(limit)..] {
            let [callee, this, ..] = frame.values() else { continue };
            let Some(callee) = callee.object_ref() else { continue };
            if let Some(closure) = callee.immutable_data::<OrdinaryFunction>() {
                visit(Call::Script(ScriptCall { closure, this, address: frame.address() }));
            } else if let Some(function) = callee.immutable_data::<NativeFunctionObject>() {
                visit(Call::Native(&function.name));
            }
        }
    }
}

impl fmt::Debug for CallReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CallReader").finish_non_exhaustive()
    }
}

impl Vm {
    /// The calls in progress, outermost first.
    pub(crate) fn frame_views(&self) -> impl Iterator<Item = FrameView<'_>> {
        self.stack.frames().iter().map(|frame| FrameView {
            registers: frame.values(),
            scope: frame.scope.as_ref(),
            address: frame.address(),
            scopes: frame.scopes,
        })
    }
}
