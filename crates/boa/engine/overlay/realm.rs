//! A global object with its own builtins.

use std::{cell::OnceCell, fmt};

use boa_gc::{Finalize, Gc, GcRef, GcRefCell, GcRefMut, Trace};

use crate::{
    HostDefined, JsExpect, JsObject, JsResult,
    builtins::error::stack::StackIntrinsics,
    context::{HostHooks, intrinsics::Intrinsics},
    library::{self, Library},
    object::shape::RootShape,
};

/// A handle to a realm.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub struct Realm(Gc<Parts>);

#[derive(Trace, Finalize)]
struct Parts {
    global_object: JsObject,
    lexicals: JsObject,
    string_prototype: JsObject,
    intrinsics: Intrinsics,
    library: OnceCell<Library>,
    host_defined: GcRefCell<HostDefined>,
    stack_intrinsics: GcRefCell<StackIntrinsics>,
}

impl Realm {
    /// A realm with its builtins, which are not yet properties of its global object.
    pub fn create(hooks: &dyn HostHooks, root_shape: &RootShape) -> JsResult<Self> {
        let intrinsics = Intrinsics::uninit(root_shape).js_expect("symbols have not run out")?;
        let (global_object, lexicals) =
            (hooks.create_global_object(&intrinsics), JsObject::with_null_proto());
        // Caches tell these two apart by their shapes.
        global_object.use_dictionary();
        lexicals.use_dictionary();
        let realm = Self(Gc::new(Parts {
            global_object,
            lexicals,
            string_prototype: intrinsics.constructors().string().prototype(),
            intrinsics,
            library: OnceCell::new(),
            host_defined: GcRefCell::default(),
            stack_intrinsics: GcRefCell::default(),
        }));
        realm.initialize();
        realm.library();
        Ok(realm)
    }

    /// Its builtins, as they were before any script ran.
    #[inline]
    #[must_use]
    pub fn intrinsics(&self) -> &Intrinsics {
        &self.0.intrinsics
    }

    /// Its global object.
    #[inline]
    #[must_use]
    pub fn global_object(&self) -> &JsObject {
        &self.0.global_object
    }

    /// What the host keeps with it.
    #[must_use]
    pub fn host_defined(&self) -> GcRef<'_, HostDefined> {
        self.0.host_defined.borrow()
    }

    /// As [`host_defined`](Self::host_defined), for writing.
    #[must_use]
    pub fn host_defined_mut(&self) -> GcRefMut<'_, HostDefined> {
        self.0.host_defined.borrow_mut()
    }

    /// Holds the `let`, `const` and `class` variables of scripts as its properties.
    #[inline]
    pub(crate) fn lexicals(&self) -> &JsObject {
        &self.0.lexicals
    }

    #[inline]
    pub(crate) fn string_prototype(&self) -> &JsObject {
        &self.0.string_prototype
    }

    #[inline]
    pub(crate) fn library(&self) -> &Library {
        self.0.library.get_or_init(|| library::install(self))
    }

    /// The word that a handle to it is.
    #[cfg(feature = "jit")]
    pub(crate) fn address(&self) -> *const () {
        Gc::as_raw(&self.0).as_ptr().cast()
    }

    pub(crate) fn stack_intrinsics(&self) -> &GcRefCell<StackIntrinsics> {
        &self.0.stack_intrinsics
    }
}

impl PartialEq for Realm {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Gc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Realm {}

impl fmt::Debug for Realm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Realm").finish_non_exhaustive()
    }
}
