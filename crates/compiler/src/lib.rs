//! Turns JavaScript into register bytecode, one function at a time. See `docs/engine/compiler.md`.
//!
//! An *offset* counts code units from the start of the source.

#![allow(unused_variables, dead_code)]

pub mod bytecode;

use std::{ops::Range, rc::Rc};

use boa_string::JsString;
use bytecode::{Bytecode, Child};

/// Asked now and then during long work. If it gives `true`, the work stops with [`Error::Interrupted`].
pub type Interrupt<'a> = &'a mut dyn FnMut() -> bool;

/// Why a source was not compiled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// It is not valid.
    Syntax {
        /// In V8's words.
        message: String,
        /// The offsets of what V8 underlines.
        range: Range<u32>,
    },
    /// It is nested too deeply, or is past another limit. This is a `RangeError`.
    TooLarge {
        /// In V8's words.
        message: &'static str,
    },
    /// The [`Interrupt`] said so.
    Interrupted,
}

/// The text of a script or module, and what all of its functions share.
#[derive(Debug)]
pub struct Source {}

impl Source {
    /// All of the text.
    #[must_use]
    pub fn text(&self) -> &JsString { todo!() }
    /// The line and the column of `offset`, each counted from zero. The table of lines is made on first use.
    #[must_use]
    pub fn locate(&self, offset: u32) -> (u32, u32) { todo!() }
    /// The value of the last `//# sourceURL=` comment.
    #[must_use]
    pub fn source_url(&self) -> Option<&JsString> { todo!() }
    /// The value of the last `//# sourceMappingURL=` comment.
    #[must_use]
    pub fn source_map_url(&self) -> Option<&JsString> { todo!() }
}

/// As [`Source::locate`], for a text that did not compile.
#[must_use]
pub fn locate(text: &JsString, offset: u32) -> (u32, u32) { todo!() }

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
#[derive(Debug)]
pub struct Function {}

impl Function {
    /// What it is.
    #[must_use]
    pub fn kind(&self) -> Kind { todo!() }
    /// Whether it is `async`, or a module with a top-level `await`.
    #[must_use]
    pub fn is_async(&self) -> bool { todo!() }
    /// Whether it is a generator.
    #[must_use]
    pub fn is_generator(&self) -> bool { todo!() }
    /// Whether it is strict code.
    #[must_use]
    pub fn is_strict(&self) -> bool { todo!() }
    /// Its `length`.
    #[must_use]
    pub fn length(&self) -> u32 { todo!() }
    /// Its `name`, unless that is computed: `f` in `const f = () => {}`, and `get x` for a getter.
    #[must_use]
    pub fn name(&self) -> JsString { todo!() }
    /// What stack traces call it if it has no name: `a.b` in `a.b = function () {}`. It may be empty.
    #[must_use]
    pub fn inferred_name(&self) -> JsString { todo!() }
    /// The source that it is in.
    #[must_use]
    pub fn source(&self) -> &Rc<Source> { todo!() }
    /// The offsets of its text. For a constructor, that is the whole class.
    #[must_use]
    pub fn range(&self) -> Range<u32> { todo!() }
    /// Its bytecode, which the first call compiles. After an error, it may be asked for again.
    pub fn bytecode(&self, interrupt: Interrupt<'_>) -> Result<&Rc<Bytecode>, Error> { todo!() }
    /// The offset that V8 gives for the instruction that has a byte at `address`.
    #[must_use]
    pub fn offset_at(&self, address: u32) -> u32 { todo!() }
    /// The expression to blame if the instruction that has a byte at `address` cannot call, iterate or destructure.
    #[must_use]
    pub fn culprit_at(&self, address: u32) -> Option<Culprit> { todo!() }
    /// For a debugger: the address and the offset of each statement, once the function is compiled.
    #[must_use]
    pub fn statements(&self) -> Vec<(u32, u32)> { todo!() }
    /// For a debugger: the variables that can be seen at `address`, innermost first.
    #[must_use]
    pub fn variables_at(&self, address: u32) -> Vec<(JsString, Place)> { todo!() }
}

/// Where a variable is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// In the frame.
    Register(bytecode::Reg),
    /// In a scope.
    Slot(bytecode::Slot),
}

/// An expression as V8 prints it in a message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Culprit {
    /// A callee, or something that is iterated or spread: `a.b(...).c`.
    Value(String),
    /// A call whose result is iterated. The text is the callee's.
    Result(String),
    /// What an object pattern destructures.
    Destructured {
        /// The expression.
        text: String,
        /// The pattern's first key, if it is written out.
        key: Option<String>,
    },
}

/// What a direct `eval` can see.
#[derive(Debug, Clone)]
pub struct EvalPlace {}

/// A script, or the code of an `eval`. It returns its completion value.
#[derive(Debug)]
pub struct Script {
    /// The top level. It starts in the caller's scope for a direct `eval`, and otherwise in none.
    pub body: Rc<Function>,
    /// What must be declared before it runs.
    pub globals: Globals,
}

/// The global names that a script, or a sloppy `eval` outside any function, declares.
#[derive(Debug, Default)]
pub struct Globals {
    /// With `var`, without those in `functions`.
    pub variables: Vec<JsString>,
    /// With `function`, at the top level.
    pub functions: Vec<JsString>,
    /// With `function` in a block of sloppy code. A name that cannot be declared is passed over.
    pub block_functions: Vec<JsString>,
    /// With `let`, `const` or `class`, and whether each is constant. Those of an `eval` are local.
    pub lexicals: Vec<(JsString, bool)>,
}

/// A module.
#[derive(Debug)]
pub struct Module {
    /// The top level. It starts in the module's scope, which is made when the module is linked.
    pub body: Rc<Function>,
    /// The number of slots in that scope, which exists even if this is zero.
    pub scope_len: u32,
    /// How many of them, from the first, start as the hole.
    pub scope_holes: u32,
    /// The slots that linking fills, and for each a function of the body's.
    pub hoisted: Vec<(u32, Child)>,
    /// The modules that it names, in order, each once.
    pub requests: Vec<Request>,
    /// The bindings that it imports.
    pub imports: Vec<Import>,
    /// What it exports, apart from `export * from`.
    pub exports: Vec<(JsString, Export)>,
    /// The index in `requests` of each `export * from`.
    pub star_exports: Vec<u32>,
}

/// A module that another one names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    /// The specifier.
    pub specifier: JsString,
    /// The keys and values after `with`, sorted by key.
    pub attributes: Vec<(JsString, JsString)>,
}

/// A binding of another module.
#[derive(Debug, Clone)]
pub struct Import {
    /// The index of that module in `Module::requests`.
    pub request: u32,
    /// The name that it exports, or `None` for its namespace.
    pub name: Option<JsString>,
    /// The offsets of the name, for an error.
    pub range: Range<u32>,
}

/// What an exported name stands for.
#[derive(Debug, Clone)]
pub enum Export {
    /// A slot of the module's scope.
    Local(u32),
    /// Another module's binding, whether or not this one imports it first.
    Indirect(Import),
}

/// Checks a script.
pub fn compile_script(text: JsString, interrupt: Interrupt<'_>) -> Result<Script, Error> { todo!() }

/// Checks the code of an `eval`: a direct one at `place`, or else an indirect one.
pub fn compile_eval(text: JsString, place: Option<&EvalPlace>, interrupt: Interrupt<'_>) -> Result<Script, Error> { todo!() }

/// Checks a module.
pub fn compile_module(text: JsString, interrupt: Interrupt<'_>) -> Result<Module, Error> { todo!() }

/// Checks all of `body`, which may start with a hashbang, as a nameless function in the global scope. CommonJS loads so.
pub fn compile_function(body: JsString, parameters: &[JsString], interrupt: Interrupt<'_>) -> Result<Rc<Function>, Error> { todo!() }

/// Checks what `new Function` and its kin made: `text` is `(function anonymous(a,b\n) {\nbody\n})` or the like.
///
/// The parameters must end at the `)` at offset `parameters_end`, and the function at the last `}`. Its name is not in scope.
pub fn compile_dynamic_function(text: JsString, parameters_end: u32, interrupt: Interrupt<'_>) -> Result<Rc<Function>, Error> { todo!() }
