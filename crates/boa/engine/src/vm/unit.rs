//! One source in one realm: where it came from, and what it imports.

use std::{cell::OnceCell, path::Path, rc::Rc};

use boa_gc::{Finalize, Gc, GcSlice, Trace};

use super::{Binding, TraceFrame};
use crate::{Context, host::Origin, module::Referrer, realm::Realm};

/// What the functions of one script, module or `eval` share.
#[derive(Trace, Finalize)]
pub(crate) struct Unit {
    pub(crate) realm: Realm,
    #[unsafe_ignore_trace]
    pub(crate) path: Option<Rc<Path>>,
    line_offset: i32,
    column_offset: i32,
    /// Who an `import()` in it comes from.
    pub(crate) referrer: OnceCell<Referrer>,
    /// A module's imports, once it is linked.
    pub(crate) imports: OnceCell<GcSlice<(), Binding>>,
    /// Whether `eval` or `new Function` made it.
    pub(crate) is_eval: bool,
    /// The call that did so.
    pub(crate) evaluator: Option<TraceFrame>,
}

impl Unit {
    /// A unit of the current realm, whose referrer is not set yet.
    pub(crate) fn new(origin: &Origin, context: &Context) -> Gc<Self> {
        Gc::new(Self {
            realm: context.realm().clone(),
            path: origin.path.as_deref().map(Rc::from),
            line_offset: origin.line_offset,
            column_offset: origin.column_offset,
            referrer: OnceCell::new(),
            imports: OnceCell::new(),
            is_eval: false,
            evaluator: None,
        })
    }

    pub(crate) fn of_script(origin: &Origin, context: &Context) -> Gc<Self> {
        let unit = Self::new(origin, context);
        unit.referrer.get_or_init(|| Referrer::script(origin));
        unit
    }

    /// A unit for source that the innermost script evaluates.
    pub(crate) fn of_eval(context: &Context) -> Gc<Self> {
        let evaluator = context.vm.trace().find(|frame| frame.code().is_some()).map(TraceFrame::without_this);
        let outer = evaluator.as_ref().and_then(TraceFrame::code).map(|code| &code.unit);
        Gc::new(Self {
            realm: context.realm().clone(),
            path: None,
            line_offset: 0,
            column_offset: 0,
            referrer: outer.map(|outer| outer.referrer.clone()).unwrap_or_default(),
            imports: outer.map(|outer| outer.imports.clone()).unwrap_or_default(),
            is_eval: true,
            evaluator,
        })
    }

    /// Turns a line and a column of the source, counted from zero, into those of its file, counted from one.
    pub(crate) fn shifted(&self, (line, column): (u32, u32)) -> (u32, u32) {
        let columns = if line == 0 { self.column_offset } else { 0 };
        ((line + 1).saturating_add_signed(self.line_offset), (column + 1).saturating_add_signed(columns))
    }
}
