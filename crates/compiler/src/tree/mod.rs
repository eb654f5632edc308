//! The syntax tree. Its parts lie in vectors, so that dropping a function's tree is cutting their ends off.
//!
//! A pattern has the nodes of the expression that looks like it.

mod declarations;

use std::{num::NonZeroU32, ops::Index};

use boa_string::JsStr;

use crate::{lexer::token::T, names::Name};
pub(crate) use declarations::{Body, Class, FunctionNode, Record, Variable, VariableKind};

/// Offsets in the source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    #[inline]
    pub(crate) fn of(self, text: JsStr<'_>) -> JsStr<'_> {
        text.get(self.start as usize..self.end as usize).unwrap_or(JsStr::EMPTY)
    }

    /// Without the first and the last unit.
    pub(crate) fn inside(self) -> Span {
        Span { start: self.start + 1, end: self.end - 1 }
    }

    pub(crate) fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }
}

/// A node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Id(NonZeroU32);

/// A range of one of the tree's vectors.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct List {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

/// The variables of a scope: a range of `Tree::variables`.
pub(crate) type Scope = List;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    /// Without parentheses around the whole.
    pub(crate) span: Span,
    /// Where V8 says that it is: an operator, a property's name, or the start.
    pub(crate) position: u32,
    pub(crate) is_parenthesized: bool,
    /// Whether a literal turned out to be a pattern.
    pub(crate) is_pattern: bool,
    /// Set only for a `Spread`.
    pub(crate) is_followed_by_comma: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Kind {
    // Literals, whose text is their span.
    Number,
    BigInt,
    String,
    RegExp {
        slash: u32,
    },
    Null,
    Bool(bool),
    /// The text of a template between two substitutions.
    Piece {
        is_valid: bool,
    },
    /// Pieces and substitutions in turn.
    Template(List),
    Array(List),
    Elision,
    Object(List),
    /// A member of an object literal or a class.
    Property {
        key: Id,
        value: Id,
        kind: PropertyKind,
        is_static: bool,
    },
    /// A key that is an identifier name.
    Word,
    Computed(Id),
    PrivateName(Name),
    /// An index into `Tree::functions`.
    Function(u32),
    /// An index into `Tree::classes`.
    Class(u32),
    /// The value of a field, in a function's scope of its own.
    Initializer {
        scope: Scope,
        value: Option<Id>,
    },

    Identifier(Name),
    This,
    Super,
    NewTarget,
    ImportMeta,
    /// `object.name`. The name runs from the node's position to its end.
    Member {
        object: Id,
    },
    Index {
        object: Id,
        key: Id,
    },
    Private {
        object: Id,
        name: Name,
    },
    Call {
        callee: Id,
        arguments: List,
    },
    New {
        callee: Id,
        arguments: List,
    },
    Tagged {
        tag: Id,
        parts: List,
    },
    Import {
        specifier: Id,
        options: Option<Id>,
        is_source: bool,
    },
    /// What comes before a `?.`.
    Optional(Id),
    /// All that a `?.` can skip.
    Chain(Id),
    Spread(Id),
    Unary {
        operator: T,
        operand: Id,
    },
    Update {
        operator: T,
        is_prefix: bool,
        target: Id,
    },
    Binary {
        operator: T,
        left: Id,
        right: Id,
    },
    /// Also a target with a default, in a pattern.
    Assign {
        operator: T,
        target: Id,
        value: Id,
    },
    Conditional {
        test: Id,
        then: Id,
        otherwise: Id,
    },
    Sequence(List),
    /// What is in front of a `=>`, other than one identifier.
    ArrowParameters {
        list: List,
        is_async: bool,
    },
    Yield(Option<Id>),
    YieldAll(Id),
    Await(Id),

    // Statements.
    Empty,
    Debugger,
    Expression(Id),
    Block {
        scope: Scope,
        body: List,
    },
    Declaration {
        kind: VariableKind,
        declarators: List,
    },
    Declarator {
        target: Id,
        value: Option<Id>,
    },
    /// `is_hoisted` says that it also assigns to a `var`, as in Annex B.
    FunctionDeclaration {
        name: Name,
        function: Id,
        is_hoisted: bool,
    },
    If {
        test: Id,
        then: Id,
        otherwise: Option<Id>,
    },
    DoWhile {
        body: Id,
        test: Id,
    },
    /// A `while`, or a `for` after its first clause.
    Loop {
        test: Option<Id>,
        update: Option<Id>,
        body: Id,
    },
    For {
        scope: Scope,
        first: Id,
        rest: Id,
    },
    /// `target` is a `Declaration`, or what can be assigned to.
    ForEach {
        kind: Iteration,
        scope: Scope,
        target: Id,
        subject: Id,
        body: Id,
    },
    Switch {
        subject: Id,
        scope: Scope,
        cases: List,
    },
    Case {
        test: Option<Id>,
        body: List,
    },
    Labeled {
        label: Name,
        body: Id,
    },
    Break(Option<Name>),
    Continue(Option<Name>),
    Return(Option<Id>),
    Throw(Id),
    Try {
        block: Id,
        handler: Option<Id>,
        finalizer: Option<Id>,
    },
    Catch {
        scope: Scope,
        parameter: Option<Id>,
        body: Id,
    },
    With {
        object: Id,
        scope: Scope,
        body: Id,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Iteration {
    Keys,
    Values,
    AwaitedValues,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PropertyKind {
    Value,
    /// `__proto__: value`.
    Prototype,
    Method,
    Getter,
    Setter,
    Field,
    /// Its key and its value are the same `Block`.
    StaticBlock,
}

#[derive(Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    pub(crate) lists: Vec<Id>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) functions: Vec<FunctionNode>,
    pub(crate) classes: Vec<Class>,
    /// The position of each operator that assigns to a variable, in order.
    pub(crate) assignments: Vec<(u32, Name)>,
}

/// The size of a tree at some time.
#[derive(Clone, Copy)]
pub(crate) struct Mark([u32; 6]);

impl Tree {
    #[inline]
    pub(crate) fn add(&mut self, kind: Kind, span: Span, position: u32) -> Id {
        let id = Id(NonZeroU32::MIN.saturating_add(self.nodes.len() as u32));
        if self.nodes.len() == self.nodes.capacity() {
            // A refusal ends the script, which the parser sees at its next poll.
            _ = boa_string::may_allocate(self.nodes.len() * size_of::<Node>());
        }
        self.nodes.push(Node {
            kind,
            span,
            position,
            is_parenthesized: false,
            is_pattern: false,
            is_followed_by_comma: false,
        });
        id
    }

    pub(crate) fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id.0.get() as usize - 1]
    }

    /// The node that `id` is the first part of. A node is added after its parts.
    pub(crate) fn enclosing(&self, id: Id) -> Option<&Node> {
        self.nodes[id.0.get() as usize..].iter().find(|node| node.span.start <= self[id].span.start)
    }

    /// The nodes inside `id`, from the last.
    pub(crate) fn descendants(&self, id: Id) -> impl Iterator<Item = &Node> {
        let start = self[id].span.start;
        self.nodes[..id.0.get() as usize - 1].iter().rev().take_while(move |node| node.span.start >= start)
    }

    /// What the parser knows of `id`, which is a `Kind::Function`.
    pub(crate) fn function(&self, id: Id) -> &FunctionNode {
        let Kind::Function(index) = self[id].kind else {
            unreachable!("the parser puts only a function here")
        };
        &self.functions[index as usize]
    }

    pub(crate) fn scope(&self, scope: Scope) -> &[Variable] {
        &self.variables[scope.start as usize..][..scope.len as usize]
    }

    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        let Self { nodes, lists, variables, functions, classes, assignments } = self;
        let sizes =
            [nodes.len(), lists.len(), variables.len(), functions.len(), classes.len(), assignments.len()];
        Mark(sizes.map(|size| size as u32))
    }

    /// Drops all that was added since `mark`.
    pub(crate) fn truncate(&mut self, mark: Mark) {
        let [nodes, lists, variables, functions, classes, assignments] = mark.0.map(|size| size as usize);
        self.nodes.truncate(nodes);
        self.lists.truncate(lists);
        self.variables.truncate(variables);
        self.functions.truncate(functions);
        self.classes.truncate(classes);
        self.assignments.truncate(assignments);
    }

    /// Whether the code in `span` may assign to `name`. It gives up, and says so, after a few assignments.
    pub(crate) fn may_assign(&self, name: Name, span: Span) -> bool {
        const PATIENCE: usize = 16;
        let first = self.assignments.partition_point(|assignment| assignment.0 < span.start);
        let within = self.assignments[first..].iter().take_while(|assignment| assignment.0 < span.end);
        within.enumerate().any(|(count, assignment)| assignment.1 == name || count == PATIENCE)
    }
}

impl Index<Id> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0.get() as usize - 1]
    }
}

impl Index<List> for Tree {
    type Output = [Id];

    fn index(&self, list: List) -> &[Id] {
        &self.lists[list.start as usize..][..list.len as usize]
    }
}
