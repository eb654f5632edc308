//! Which code is compiled with counters for coverage, and which functions have run without any.

use std::{
    cell::{Cell, RefCell},
    path::Path,
    rc::Rc,
};

use coil_compiler::{
    Function, Interrupt, Source,
    coverage::{Counted, compile_with},
};
use rustc_hash::FxHashSet;

use crate::{Context, JsResult, vm::Code};

/// Among a context's data, it says what is compiled with counters, and gathers those functions.
#[derive(Debug)]
pub struct Counting {
    /// Whether new sources get counters. One that has any gets them in all of its functions.
    pub is_on: Cell<bool>,
    /// The functions that the host has not taken yet, each with the path of its source.
    pub compiled: RefCell<Vec<(Option<Rc<Path>>, Counted)>>,
    /// Whether the source at a path is the host's own, and so is never counted.
    is_hidden: fn(&Path) -> bool,
    sources: RefCell<FxHashSet<u32>>,
}

impl Counting {
    /// It starts off.
    #[must_use]
    pub fn new(is_hidden: fn(&Path) -> bool) -> Self {
        Self { is_on: false.into(), compiled: RefCell::default(), is_hidden, sources: RefCell::default() }
    }
}

impl Context {
    /// Runs the compiler's `work` on the source at `path`, which is `known` if this is not its first pass.
    pub(crate) fn compiling<T>(
        &mut self,
        path: Option<&Path>,
        known: Option<&Source>,
        work: impl FnOnce(Interrupt<'_>) -> T,
    ) -> JsResult<T> {
        let counts = self.get_data::<Counting>().is_some_and(|counting| {
            (counting.is_on.get() && !path.is_some_and(counting.is_hidden))
                || known.is_some_and(|source| counting.sources.borrow().contains(&source.id()))
        });
        let (result, counted) = compile_with(counts, || self.interruptibly(work));
        if let Some(first) = counted.first()
            && let Some(counting) = self.get_data::<Counting>()
        {
            let path = path.map(Rc::from);
            counting.sources.borrow_mut().insert(first.source.id());
            counting
                .compiled
                .borrow_mut()
                .extend(counted.into_iter().map(|function| (path.clone(), function)));
        }
        result
    }
}

/// The live functions, each with the path of its source and whether it has run. One may come once for each realm.
#[must_use]
pub fn live_functions(context: &Context) -> Vec<(Option<Rc<Path>>, Rc<Function>, bool)> {
    let mut live = Vec::new();
    // SAFETY: no collection is running while a context is lent out, and the visit makes no value.
    unsafe {
        context.vm.memory.owner.for_each_value(|value| {
            if let Some(code) = value.clone().downcast::<Code>() {
                live.push((code.unit.path.clone(), code.function.clone(), code.has_run()));
            }
        });
    }
    live
}
