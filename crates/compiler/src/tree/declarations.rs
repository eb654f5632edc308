//! What the tree holds besides nodes: variables, functions and classes.

use super::{Id, List, Scope, Span};
use crate::{Kind as FunctionKind, names::Name};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum VariableKind {
    Var,
    /// A function declared at the top of a function or script.
    Function,
    /// A `var` that only Annex B declares.
    HoistedVar,
    Parameter,
    Arguments,
    /// `arguments`, in a function that only reads its `length`. It holds that number.
    ArgumentCount,
    /// A function expression's own name.
    Callee,
    /// Something with a hidden name.
    Hidden,
    /// The parameter of a `catch`, if it is not a pattern.
    Caught,
    Let,
    Const,
    Using,
    AwaitUsing,
    /// A function declared in a block or a module. Sloppy code may repeat a plain one.
    BlockFunction {
        is_plain: bool,
    },
    Import,
    PrivateField,
    /// It has three slots: the method or the getter, the setter, and the brand.
    PrivateMethod {
        is_static: bool,
        is_method: bool,
        has_getter: bool,
        has_setter: bool,
    },
}

impl VariableKind {
    /// Whether a `var` of the same name may not be hoisted past it.
    pub(crate) fn is_lexical(self) -> bool {
        self.has_dead_zone() || matches!(self, Self::BlockFunction { .. } | Self::Import)
    }

    pub(crate) fn has_dead_zone(self) -> bool {
        matches!(self, Self::Let | Self::Const | Self::Using | Self::AwaitUsing)
    }

    pub(crate) fn is_var(self) -> bool {
        matches!(self, Self::Var | Self::Function | Self::HoistedVar)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) kind: VariableKind,
    /// Where its name is declared.
    pub(crate) span: Span,
    /// The part of its own function in which it surely has its first value.
    pub(crate) ready: Span,
    pub(crate) is_used: bool,
    /// Whether it is used outside `ready`, and so must start as the hole or `undefined`.
    pub(crate) is_used_early: bool,
    pub(crate) is_captured: bool,
}

/// All that is kept of a function until it is called.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Record {
    pub(crate) span: Span,
    /// Where parsing it again starts: at an arrow function's first token, or else at the parameters.
    pub(crate) head: u32,
    pub(crate) length: u16,
    pub(crate) kind: FunctionKind,
    pub(crate) is_async: bool,
    pub(crate) is_generator: bool,
    pub(crate) is_strict: bool,
    pub(crate) uses_home: bool,
}

impl Record {
    pub(crate) fn new(kind: FunctionKind, start: u32) -> Self {
        Self {
            span: Span { start, end: start },
            head: start,
            length: 0,
            kind,
            is_async: false,
            is_generator: false,
            is_strict: false,
            uses_home: false,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct FunctionNode {
    pub(crate) record: Record,
    /// The name after `function`.
    pub(crate) name: Option<Name>,
    /// Whether that name is in scope only inside it.
    pub(crate) binds_name: bool,
    /// `None` if its tree was dropped.
    pub(crate) body: Option<Body>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Body {
    pub(crate) scope: Scope,
    pub(crate) parameters: List,
    /// The scope of the statements, if the parameters are not simple.
    pub(crate) inner_scope: Option<Scope>,
    pub(crate) statements: List,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Class {
    pub(crate) name: Option<Name>,
    pub(crate) name_scope: Scope,
    pub(crate) parent: Option<Id>,
    pub(crate) private_scope: Scope,
    pub(crate) constructor: Option<Id>,
    pub(crate) members: List,
}
