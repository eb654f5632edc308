//! Compiles the tree of one function to bytecode, in one pass.
//!
//! Registers are a stack: a scope's variables lie on it under the temporaries of its statements.

/// Appends an instruction, given as its name and operands. `@ offset` gives it a position.
macro_rules! emit {
    ($compiler:ident $(@ $position:expr)?, $name:ident { $($operands:tt)* }) => {{
        let instruction = $crate::bytecode::op::$name { $($operands)* };
        $($compiler.code.at($position);)?
        $compiler.code.emit(instruction.into());
    }};
}

/// Appends an instruction that jumps to a label, given without its last operand.
macro_rules! jump {
    ($compiler:ident, $name:ident { $($operands:tt)* } => $label:expr) => {{
        let instruction = $crate::bytecode::op::$name { target: $crate::bytecode::Jump(0), $($operands)* };
        $compiler.code.emit_jump(instruction.into(), $label);
    }};
}

mod assembler;
mod assignments;
mod calls;
mod classes;
mod closures;
mod conditions;
mod constants;
mod control;
mod coroutines;
mod coverage;
mod expressions;
mod functions;
mod literals;
mod loops;
mod operators;
mod patterns;
mod references;
mod scopes;
mod statements;
mod switches;
mod top_level;
mod variables;

use std::rc::Rc;

use boa_string::JsStr;
use hashbrown::HashMap;

use crate::bytecode::{self, Cache, ErrorKind, Reg};
use crate::function::Compiled;
use crate::limits::{Fallible, Guard, MAX_TREE_DEPTH, Recursive};
use crate::names::{Name, Names};
use crate::tree::{Class, Id, Record, Span, Tree};
use crate::{EvalPlace, Function, Source};
use assembler::{Assembler, Label};
use control::Control;
use scopes::Scopes;

/// A tree, and what compiling any function of it needs.
pub(crate) struct Unit<'a, 'i> {
    pub(crate) source: &'a Rc<Source>,
    pub(crate) tree: &'a Tree,
    pub(crate) names: &'a mut Names,
    pub(crate) guard: &'a mut Guard<'i>,
}

/// What a function is compiled from.
#[derive(Clone, Copy)]
pub(crate) enum Work<'a> {
    Function(Id),
    DefaultConstructor,
    Initializer { class: &'a Class, is_static: bool },
}

/// What instructions that share a cache have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum CacheKey {
    GetGlobal(Name),
    SetGlobal(Name),
    /// The declaration of a variable, its name, and the name of its property.
    Get(u32, Name, Name),
}

struct Compiler<'a, 'i> {
    source: &'a Rc<Source>,
    text: JsStr<'a>,
    tree: &'a Tree,
    names: &'a mut Names,
    guard: &'a mut Guard<'i>,
    function: &'a Function,
    record: Record,
    /// What a function or an `eval` here would see.
    place: EvalPlace,
    code: Assembler,
    scopes: Scopes,
    controls: Vec<Control>,
    shared_caches: HashMap<CacheKey, Cache>,
    /// The value of a script's last statement.
    completion: Option<Reg>,
    /// The list for `using` in the current block.
    resources: Option<Reg>,
    /// Where a `?.` goes if it finds nothing.
    chain_exit: Option<Label>,
    /// What is being assigned to, from which an anonymous function gets its name in stack traces.
    assignees: Vec<Id>,
    /// Returns to put at the end, for the `yield`s that need nothing else done.
    late_returns: Vec<(Label, Reg)>,
    top_level: top_level::TopLevel,
    /// Present if the code is compiled for coverage.
    counters: Option<Box<coverage::Counters>>,
}

impl<'i> Recursive<'i> for Compiler<'_, 'i> {
    const MAX_DEPTH: u32 = MAX_TREE_DEPTH;

    fn guard(&mut self) -> &mut Guard<'i> {
        self.guard
    }
}

impl<'i> Unit<'_, 'i> {
    fn compiler<'b>(&'b mut self, function: &'b Function) -> Box<Compiler<'b, 'i>> {
        Box::new(Compiler {
            source: self.source,
            text: self.source.text().as_str(),
            tree: self.tree,
            names: self.names,
            guard: self.guard,
            function,
            record: function.record,
            place: function.place.clone(),
            code: Assembler::new(),
            scopes: Scopes::default(),
            controls: Vec::new(),
            shared_caches: HashMap::new(),
            completion: None,
            resources: None,
            chain_exit: None,
            assignees: Vec::new(),
            late_returns: Vec::new(),
            top_level: top_level::TopLevel::default(),
            counters: None,
        })
    }

    pub(crate) fn compile(&mut self, function: &Function, work: Work<'_>) -> Fallible<Compiled> {
        let mut compiler = self.compiler(function);
        compiler.set_context();
        compiler.start_counting(work)?;
        match work {
            Work::Function(id) => compiler.function(compiler.tree.function(id).body.unwrap_or_default())?,
            Work::DefaultConstructor => compiler.default_constructor(),
            Work::Initializer { class, is_static } => compiler.initializer(class, is_static)?,
        }
        compiler.finish_counting();
        compiler.code.finish(compiler.names)
    }
}

impl Compiler<'_, '_> {
    fn is_strict(&self) -> bool {
        self.place.context.is_strict
    }

    /// The value of a word, or of the inside of a string.
    fn intern(&mut self, span: Span) -> Name {
        self.names.intern_cooked(span.of(self.text))
    }

    fn ascii(&mut self, text: &str) -> bytecode::Name {
        self.code.name(self.names.intern_ascii(text))
    }

    fn shared_cache(&mut self, key: CacheKey) -> Cache {
        *self.shared_caches.entry(key).or_insert_with(|| self.code.cache())
    }

    fn throw(&mut self, kind: ErrorKind, message: &str) {
        let message = self.names.intern(boa_string::JsString::from(message).as_str());
        emit!(self, ThrowError { kind, message: self.code.name(message) });
    }

    fn copy(&mut self, dst: Reg, src: Reg) {
        if dst != src {
            emit!(self, Copy { dst, src });
        }
    }

    /// As `copy`, for the last use of `src` if that is a temporary.
    fn transfer(&mut self, dst: Reg, src: Reg) {
        if dst != src && self.code.is_temporary(src) {
            emit!(self, Move { dst, src });
        } else {
            self.copy(dst, src);
        }
    }

    /// Runs `work`, and frees the registers that it took.
    #[inline]
    fn with_temporaries<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let height = self.code.height();
        let result = work(self);
        self.code.free_above(height);
        result
    }
}
