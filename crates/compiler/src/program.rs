//! Whole sources: scripts, modules, the code of an `eval`, and functions made from text.

use std::{ops::Range, rc::Rc};

use boa_string::JsString;

use crate::bytecode::Child;
use crate::codegen::{Unit, Work};
use crate::limits::{Fallible, Guard, too_large, with_stack};
use crate::names::Names;
use crate::parser::{Context, Linkage, Parsed, Parser};
use crate::tree::Id;
use crate::{Error, EvalPlace, Function, Interrupt, Source};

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
    /// Whether this is an `import source`, whose one binding is listed as an import of `default`.
    pub is_source: bool,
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

/// Makes the first pass over `text`, and then compiles what that kept.
fn load<R>(
    text: JsString,
    is_module: bool,
    interrupt: Interrupt<'_>,
    parse: impl FnOnce(Parser<'_, '_>) -> Fallible<Parsed>,
    compile: impl FnOnce(Unit<'_, '_>, Id, Linkage) -> Fallible<R>,
) -> Result<R, Error> {
    let work = || {
        if i32::try_from(text.len()).is_err() {
            return Err(too_large());
        }
        let (mut names, guard) = (Names::new(), &mut Guard::new(interrupt));
        let Parsed { tree, root, outline, notes, linkage } =
            parse(Parser::new(text.as_str(), is_module, &mut names, guard))?;
        let source = &Rc::new(Source::new(text, is_module, names, outline, notes));
        compile(Unit { source, tree: &tree, names: &mut source.names.borrow_mut(), guard }, root, linkage)
    };
    with_stack(work).map_err(|error| *error)
}

fn compile_root_function(mut unit: Unit<'_, '_>, root: Id, _: Linkage) -> Fallible<Rc<Function>> {
    let node = unit.tree.function(root);
    let mut function = Function::new(unit.source, node.record, EvalPlace::default());
    function.name = node.name.map(|name| unit.names.text(name).clone()).unwrap_or_default();
    function.is_root = true;
    function.compiled = unit.compile(&function, Work::Function(root))?.into();
    Ok(Rc::new(function))
}

/// Checks a script.
pub fn compile_script(text: JsString, interrupt: Interrupt<'_>) -> Result<Script, Error> {
    load_script(text, Context::default(), interrupt)
}

/// Checks a script as if it began with `'use strict'`.
pub fn compile_strict_script(text: JsString, interrupt: Interrupt<'_>) -> Result<Script, Error> {
    load_script(text, Context { is_strict: true, ..Context::default() }, interrupt)
}

fn load_script(text: JsString, context: Context, interrupt: Interrupt<'_>) -> Result<Script, Error> {
    load(
        text,
        false,
        interrupt,
        |parser| parser.script(context, &|_| false),
        |unit, root, _| unit.script(root, None),
    )
}

/// Checks the code of an `eval`: a direct one at `place`, or else an indirect one.
pub fn compile_eval(
    text: JsString,
    place: Option<&EvalPlace>,
    interrupt: Interrupt<'_>,
) -> Result<Script, Error> {
    let place = place.cloned().unwrap_or_default();
    load(
        text,
        false,
        interrupt,
        |parser| parser.script(place.context, &|name| place.has(name)),
        |unit, root, _| unit.script(root, Some(&place)),
    )
}

/// Checks a module.
pub fn compile_module(text: JsString, interrupt: Interrupt<'_>) -> Result<Module, Error> {
    load(text, true, interrupt, |parser| parser.module(), |unit, root, linkage| unit.module(root, linkage))
}

/// Checks all of `body`, which may start with a hashbang, as a nameless function in the global scope. CommonJS loads so.
pub fn compile_function(
    body: JsString,
    parameters: &[JsString],
    interrupt: Interrupt<'_>,
) -> Result<Rc<Function>, Error> {
    let function =
        load(body, false, interrupt, |parser| parser.bare_function(parameters), compile_root_function)?;
    function.source.parameters.get_or_init(|| parameters.into());
    Ok(function)
}

/// Checks what `new Function` and its kin made: `text` is `(function anonymous(a,b\n) {\nbody\n})` or the like.
///
/// The parameters must end at the `)` at offset `parameters_end`, and the function at the last `}`. Its name is not in scope.
pub fn compile_dynamic_function(
    text: JsString,
    parameters_end: u32,
    interrupt: Interrupt<'_>,
) -> Result<Rc<Function>, Error> {
    load(text, false, interrupt, |parser| parser.dynamic_function(parameters_end), compile_root_function)
}
