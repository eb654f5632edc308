//! The functions of scripts.

use boa_gc::{Finalize, Gc, Trace};

use crate::{
    JsData, JsObject, JsString,
    builtins::OrdinaryObject,
    object::{
        FunctionShape,
        internal_methods::{InternalObjectMethods, ORDINARY_INTERNAL_METHODS},
    },
    realm::Realm,
    vm::{
        Code, Scope,
        calls::{call_script, construct_script},
    },
};

/// A closure. Whatever else a function needs, such as its home object, is a variable in its scope.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub struct OrdinaryFunction {
    pub(crate) code: Gc<Code>,
    pub(crate) scope: Option<Scope>,
}

impl JsData for OrdinaryFunction {
    #[inline]
    fn internal_methods(&self) -> &'static InternalObjectMethods {
        static CALLABLE: InternalObjectMethods =
            InternalObjectMethods { __call__: call_script, ..ORDINARY_INTERNAL_METHODS };
        static CONSTRUCTOR: InternalObjectMethods = InternalObjectMethods {
            __call__: call_script,
            __construct__: construct_script,
            ..ORDINARY_INTERNAL_METHODS
        };
        if self.code.is_constructor() { &CONSTRUCTOR } else { &CALLABLE }
    }
}

impl OrdinaryFunction {
    #[inline]
    pub(crate) fn create(code: Gc<Code>, scope: Option<Scope>) -> JsObject {
        let shape = match (code.function.is_async(), code.function.is_generator()) {
            (false, false) if code.function.kind() == coil_compiler::Kind::Ordinary => {
                FunctionShape::Constructor
            }
            (false, false) => FunctionShape::Method,
            (true, false) => FunctionShape::Async,
            (false, true) => FunctionShape::Generator,
            (true, true) => FunctionShape::AsyncGenerator,
        };
        let realm = code.unit.realm.clone();
        JsObject::new_function(Self { code, scope }, shape, &realm)
    }

    /// The realm that it was made in.
    #[must_use]
    pub fn realm(&self) -> &Realm {
        &self.code.unit.realm
    }

    pub(crate) fn length(&self) -> u32 {
        self.code.function.length()
    }

    pub(crate) fn name(&self) -> JsString {
        self.code.function.name()
    }

    /// The first value of the `prototype` of `function`, whose data this is.
    pub(crate) fn new_prototype(&self, function: &JsObject) -> JsObject {
        let intrinsics = self.realm().intrinsics();
        match (self.code.function.is_generator(), self.code.function.is_async()) {
            (false, _) => {
                intrinsics.templates().function_prototype().create(OrdinaryObject, [function.clone().into()])
            }
            (true, false) => JsObject::from_proto_and_data(intrinsics.objects().generator(), OrdinaryObject),
            (true, true) => {
                JsObject::from_proto_and_data(intrinsics.objects().async_generator(), OrdinaryObject)
            }
        }
    }
}
