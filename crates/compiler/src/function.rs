//! A function, which is compiled when it is first called.

use std::{cell::OnceCell, ops::Range, rc::Rc};

use boa_gc::HeapBytes;
use boa_string::JsString;

use crate::bytecode::Bytecode;
use crate::codegen::{Unit, Work};
use crate::debug_info::DebugInfo;
use crate::limits::{Fallible, Guard, with_stack};
use crate::names::Name;
use crate::parser::Parser;
use crate::tree::{Record, Span};
use crate::{Culprit, Error, EvalPlace, Interrupt, Place, Source, culprit};

/// What a body of code is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The top level of a script, a module or an `eval`.
    TopLevel,
    /// A `function`.
    Ordinary,
    /// An arrow function.
    Arrow,
    /// A method, a getter or a setter, or the initialiser of a class's fields or static members.
    Method,
    /// The constructor of a class with no `extends`. It adds the fields itself.
    BaseConstructor,
    /// The constructor of a class with `extends`.
    DerivedConstructor,
}

/// A function as it is written, which is compiled when it is first called.
pub struct Function {
    pub(crate) source: Rc<Source>,
    pub(crate) record: Record,
    pub(crate) range: Span,
    pub(crate) name: JsString,
    pub(crate) inferred_name: Option<JsString>,
    /// The name by which a function expression can call itself.
    pub(crate) own_name: Option<Name>,
    /// What it can see of the code around it.
    pub(crate) place: EvalPlace,
    /// Whether it is the outermost function of its source.
    pub(crate) is_root: bool,
    pub(crate) compiled: OnceCell<Compiled>,
}

pub(crate) struct Compiled {
    pub(crate) bytecode: Rc<Bytecode>,
    pub(crate) debug_info: Box<DebugInfo>,
    bytes: HeapBytes,
}

impl Compiled {
    pub(crate) fn new(bytecode: Bytecode, debug_info: DebugInfo) -> Self {
        let Bytecode { code, names, literals, functions, handlers, .. } = &bytecode;
        let tables = [
            size_of::<Bytecode>() + size_of::<DebugInfo>(),
            code.len() + debug_info.spans.len(),
            size_of_val(&**names) + size_of_val(&**literals) + size_of_val(&**handlers),
            size_of_val(&*debug_info.registers) + size_of_val(&*debug_info.scopes),
            functions.len() * size_of::<Function>(),
        ];
        let bytes = HeapBytes::new(tables.iter().sum());
        Self { bytecode: bytecode.into(), debug_info: debug_info.into(), bytes }
    }
}

impl Function {
    /// A nameless function.
    pub(crate) fn new(source: &Rc<Source>, record: Record, place: EvalPlace) -> Self {
        Self {
            source: source.clone(),
            record,
            range: record.span,
            name: JsString::default(),
            inferred_name: None,
            own_name: None,
            place,
            is_root: record.kind == Kind::TopLevel,
            compiled: OnceCell::new(),
        }
    }

    /// Its parameters, if they are not in its source because that is only its body.
    #[must_use]
    pub fn unwritten_parameters(&self) -> Option<&[JsString]> {
        let is_whole_source = self.record.kind == Kind::Ordinary && self.record.head == 0;
        self.source.parameters.get().filter(|_| is_whole_source).map(|names| &**names)
    }

    /// What it is.
    #[inline]
    #[must_use]
    pub fn kind(&self) -> Kind {
        self.record.kind
    }

    /// Whether it is `async`, or a module with a top-level `await`.
    #[inline]
    #[must_use]
    pub fn is_async(&self) -> bool {
        self.record.is_async
    }

    /// Whether it is a generator.
    #[inline]
    #[must_use]
    pub fn is_generator(&self) -> bool {
        self.record.is_generator
    }

    /// Whether it is strict code.
    #[must_use]
    pub fn is_strict(&self) -> bool {
        self.record.is_strict
    }

    /// Its `length`.
    #[must_use]
    pub fn length(&self) -> u32 {
        self.record.length.into()
    }

    /// Its `name`, unless that is computed: `f` in `const f = () => {}`, and `get x` for a getter.
    #[must_use]
    pub fn name(&self) -> JsString {
        self.name.clone()
    }

    /// What stack traces call it if it has no name: `a.b` in `a.b = function () {}`. It may be empty.
    #[must_use]
    pub fn inferred_name(&self) -> JsString {
        self.inferred_name.clone().unwrap_or_default()
    }

    /// The source that it is in.
    #[must_use]
    pub fn source(&self) -> &Rc<Source> {
        &self.source
    }

    /// The offsets of its text. For a constructor, that is the whole class.
    #[must_use]
    pub fn range(&self) -> Range<u32> {
        self.range.start..self.range.end
    }

    /// Its bytecode, which the first call compiles. After an error, it may be asked for again.
    pub fn bytecode(&self, interrupt: Interrupt<'_>) -> Result<&Rc<Bytecode>, Error> {
        if let Some(compiled) = self.compiled.get() {
            return Ok(&compiled.bytecode);
        }
        let compiled = with_stack(|| self.compile(interrupt)).map_err(|error| *error)?;
        Ok(&self.compiled.get_or_init(|| compiled).bytecode)
    }

    /// What the heap is charged for its bytecode, once it is compiled.
    #[must_use]
    pub fn charge(&self) -> Option<&HeapBytes> {
        self.compiled.get().map(|compiled| &compiled.bytes)
    }

    /// The offset that V8 gives for the instruction that has a byte at `address`.
    #[must_use]
    pub fn offset_at(&self, address: u32) -> u32 {
        self.compiled
            .get()
            .and_then(|compiled| compiled.debug_info.offset_at(address))
            .unwrap_or(self.record.head)
    }

    /// The expression to blame if the instruction that has a byte at `address` cannot call, iterate or destructure.
    #[must_use]
    pub fn culprit_at(&self, address: u32) -> Option<Culprit> {
        let compiled = self.compiled.get()?;
        with_stack(|| {
            culprit::describe(self, compiled.debug_info.blame_at(&compiled.bytecode.code, address)?)
        })
    }

    /// For a debugger: the address and the offset of each statement, once the function is compiled.
    #[must_use]
    pub fn statements(&self) -> Vec<(u32, u32)> {
        self.compiled.get().map(|compiled| compiled.debug_info.statements()).unwrap_or_default()
    }

    /// For a debugger: the variables that can be seen at `address`, innermost first.
    #[must_use]
    pub fn variables_at(&self, address: u32) -> Vec<(JsString, Place)> {
        self.compiled
            .get()
            .map(|compiled| compiled.debug_info.variables_at(self, address))
            .unwrap_or_default()
    }

    #[cold]
    fn compile(&self, interrupt: Interrupt<'_>) -> Fallible<Compiled> {
        let source = &self.source;
        let names = &mut *source.names.try_borrow_mut().map_err(|_| Error::Interrupted)?;
        let guard = &mut Guard::new(interrupt);
        let parser = Parser::new(source.text_before(self.record.span.end), source.is_module, names, guard);
        let parsed = parser.function_again(&source.outline, self.record, self.own_name)?;
        Unit { source, tree: &parsed.tree, names, guard }.compile(self, Work::Function(parsed.root))
    }
}

impl std::fmt::Debug for Function {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Function({:?} at {:?})", self.name, self.range())
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        // Dropping recurses as deeply as functions are nested.
        if let Some(compiled) = self.compiled.take() {
            with_stack(|| drop(compiled));
        }
    }
}
