//! A function's bytecode as one realm runs it, with that realm's caches and constants.

use std::{cell::OnceCell, fmt, rc::Rc};

use boa_gc::{Finalize, Gc, HeapBytes, Trace};
use coil_compiler::{
    Function, Kind,
    bytecode::{Bytecode, Child, Entry, Reg},
};
use rustc_hash::FxHashMap;

use super::{Unit, jit::Tier};
use crate::{
    Context, JsResult, JsString, JsValue,
    builtins::regexp::CompiledRegExp,
    error::PanicError,
    host::heap::{Link, Listing},
    js_string,
    object::{PropertyCache, shape::Shape},
    property::PropertyKey,
    realm::Realm,
};

/// What all the closures of one function in the source share.
#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Code {
    #[unsafe_ignore_trace]
    pub(crate) function: Rc<Function>,
    pub(crate) unit: Gc<Unit>,
    body: OnceCell<Box<Body>>,
    /// What machine code calls, once the function has been compiled.
    #[cfg(feature = "jit")]
    #[unsafe_ignore_trace]
    pub(super) prologue: std::cell::Cell<Option<std::ptr::NonNull<u8>>>,
}

/// The part of [`Code`] that is made on the first call.
#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Body {
    /// The first instruction.
    #[unsafe_ignore_trace]
    pub(super) start: *const u8,
    pub(super) registers: u16,
    pub(super) parameters: u16,
    /// Whether a call only has to push a frame.
    pub(super) is_plain: bool,
    /// Whether `new` only has to make the instance, push a frame, and fill `new_target`.
    pub(super) is_plain_constructor: bool,
    pub(super) is_derived: bool,
    #[unsafe_ignore_trace]
    pub(super) new_target: Option<Reg>,
    #[unsafe_ignore_trace]
    pub(super) tier: Tier,
    pub(super) realm: Realm,
    pub(super) caches: Box<[PropertyCache]>,
    /// Each of the bytecode's names as a value, and as a key.
    #[unsafe_ignore_trace]
    pub(super) strings: Box<[JsValue]>,
    #[unsafe_ignore_trace]
    pub(super) keys: Box<[PropertyKey]>,
    pub(super) literals: Box<[OnceCell<Constant>]>,
    pub(super) children: Box<[OnceCell<Gc<Code>>]>,
    #[unsafe_ignore_trace]
    pub(super) string_switches: Box<[OnceCell<FxHashMap<JsString, u32>>]>,
    /// Where `new.target` has its `prototype`.
    pub(super) prototype_cache: PropertyCache,
    #[unsafe_ignore_trace]
    pub(super) bytecode: Rc<Bytecode>,
    #[unsafe_ignore_trace]
    pub(super) function: Rc<Function>,
    pub(super) unit: Gc<Unit>,
    _bytes: HeapBytes,
}

/// What is kept of a literal once it has been evaluated.
#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) enum Constant {
    Value(JsValue),
    RegExp(#[unsafe_ignore_trace] Box<CompiledRegExp>),
    Shape(Option<Shape>),
}

impl Code {
    pub(crate) fn new(function: Rc<Function>, unit: Gc<Unit>) -> Gc<Self> {
        Gc::new(Self {
            function,
            unit,
            body: OnceCell::new(),
            #[cfg(feature = "jit")]
            prologue: None.into(),
        })
    }

    #[inline(always)]
    pub(super) fn compiled(&self) -> Option<&Body> {
        self.body.get().map(|body| &**body)
    }

    /// Compiles the function if this is its first call.
    #[inline(always)]
    pub(crate) fn body(&self, context: &mut Context) -> JsResult<&Body> {
        match self.compiled() {
            Some(body) => Ok(body),
            None => self.compile(context),
        }
    }

    #[cold]
    fn compile(&self, context: &mut Context) -> JsResult<&Body> {
        let (path, source) = (self.unit.path.as_deref(), &**self.function.source());
        let compiled =
            context.compiling(path, Some(source), |interrupt| self.function.bytecode(interrupt).cloned())?;
        let bytecode = compiled.map_err(crate::host::compile::thrown)?;
        // It costs little beside compiling, and no flaw in the compiler can then corrupt memory.
        bytecode.verify().map_err(|flaw| PanicError::new(format!("invalid bytecode: {flaw:?}")))?;
        let tier = Tier::new(bytecode.code.len(), &context.vm.jit);
        let body = Box::new(Body::new(self, bytecode, tier));
        Ok(self.body.get_or_init(|| body))
    }

    /// How many arguments it can see, if that is certain.
    pub(crate) fn most_arguments(&self) -> Option<usize> {
        let body = self.compiled().filter(|body| body.is_plain && self.function.kind() == Kind::Arrow)?;
        Some(body.parameters.into())
    }

    pub(crate) fn has_run(&self) -> bool {
        self.compiled().is_some()
    }

    pub(crate) fn is_class_constructor(&self) -> bool {
        matches!(self.function.kind(), Kind::BaseConstructor | Kind::DerivedConstructor)
    }

    /// Whether `new` can be used with it.
    pub(crate) fn is_constructor(&self) -> bool {
        let function = &self.function;
        let is_plain = function.kind() == Kind::Ordinary && !function.is_async() && !function.is_generator();
        is_plain || self.is_class_constructor()
    }

    /// Lists its unit, its constants and caches, and its bytecode.
    pub(crate) fn list(&self, listing: &mut Listing<'_>) {
        listing.fields("script", &self.unit);
        listing.fields("feedback", &self.body);
        for constant in self.compiled().into_iter().flat_map(|body| body.strings.iter()) {
            listing.value(Link::Internal("constant"), constant);
        }
        if let Some(charge) = self.function.charge() {
            listing.fields("bytecode", charge);
        }
    }

    /// The function's source.
    pub(crate) fn text(&self) -> JsString {
        let range = self.function.range();
        let source = self.function.source().text();
        let Some(parameters) = self.function.unwritten_parameters() else {
            return source.slice(range.start as usize, range.end as usize);
        };
        let names: Vec<_> = parameters.iter().map(JsString::to_std_string_lossy).collect();
        let head = JsString::from(format!("function ({}) {{\n", names.join(", ")));
        js_string!(&js_string!(&head, source), &js_string!("\n}"))
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Code").field(&self.function.name()).finish()
    }
}

fn defaults<T: Default>(len: usize) -> Box<[T]> {
    std::iter::repeat_with(T::default).take(len).collect()
}

impl Body {
    fn new(code: &Code, bytecode: Rc<Bytecode>, tier: Tier) -> Self {
        let Entry { arguments, rest, new_target, .. } = bytecode.entry;
        let has_no_list = arguments.is_none() && rest.is_none();
        let names: Vec<_> = bytecode.names.iter().map(JsString::interned).collect();
        let caches = bytecode.caches as usize * size_of::<PropertyCache>();
        let constants = names.len() * size_of::<(JsValue, PropertyKey)>();
        Self {
            _bytes: HeapBytes::new(size_of::<Self>() + caches + constants),
            start: bytecode.code.as_ptr(),
            registers: bytecode.registers,
            parameters: bytecode.parameters,
            is_plain: has_no_list && new_target.is_none() && !code.is_class_constructor(),
            is_plain_constructor: has_no_list && code.is_constructor(),
            is_derived: code.function.kind() == Kind::DerivedConstructor,
            new_target,
            tier,
            realm: code.unit.realm.clone(),
            caches: defaults(bytecode.caches as usize),
            keys: names.iter().cloned().map(PropertyKey::from).collect(),
            strings: names.into_iter().map(JsValue::from).collect(),
            literals: defaults(bytecode.literals.len()),
            children: defaults(bytecode.functions.len()),
            string_switches: defaults(bytecode.switches.len()),
            prototype_cache: PropertyCache::default(),
            function: code.function.clone(),
            unit: code.unit.clone(),
            bytecode,
        }
    }

    #[inline]
    pub(crate) fn child(&self, child: Child) -> &Gc<Code> {
        let index = child.0 as usize;
        self.children[index]
            .get_or_init(|| Code::new(self.bytecode.functions[index].clone(), self.unit.clone()))
    }

    #[inline(always)]
    pub(super) fn address_of(&self, pc: *const u8) -> u32 {
        (pc.addr() - self.start.addr()) as u32
    }

    #[inline(always)]
    pub(super) fn pc_at(&self, address: u32) -> *const u8 {
        self.start.wrapping_add(address as usize)
    }
}
