//! The `WebAssembly` namespace. Each realm has its own, so it is all Rust.

mod arguments;
mod errors;
mod global;
mod instance;
mod memory;
mod module;
mod table;
mod tag;

use std::cell::OnceCell;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::{JsWeakMap, JsWeakSet};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Finalize, JsData, JsSymbol, NativeFunction, Trace, js_error};
use boa_gc::Gc;
use coil_core::clone::{Marks, Portable};
use coil_core::native::{
    Context, ContextExt, JsObject, JsResult, JsString, JsValue, RawFunction, define_method, js_string,
    raw_function,
};

use crate::store::Export;
pub(crate) use errors::{ErrorClass, as_not_implemented, error, is_trap, mark_as_trap, trap};
pub(crate) use global::GlobalState;
pub(crate) use memory::MemoryState;
pub(crate) use module::ModuleState;
pub(crate) use table::TableState;
pub(crate) use tag::{ExceptionState, TagState, js_tag};

/// A name, a `length` and a body.
type Method = (&'static str, usize, RawFunction);

/// A class of the namespace, as the state that its objects have.
pub(crate) trait Interface: Trace + Sized + 'static {
    const NAME: &'static str;
    const STATICS: &'static [Method] = &[];
    const METHODS: &'static [Method] = &[];
    /// A name, a getter and perhaps a setter.
    const ACCESSORS: &'static [(&'static str, RawFunction, Option<RawFunction>)] = &[];

    /// `api` is how messages name the constructor.
    fn construct(api: &str, args: &[JsValue], context: &mut Context) -> JsResult<Self>;

    /// Adds own properties to an object that the constructor has made.
    fn finish(_object: &JsObject, _args: &[JsValue], _context: &mut Context) -> JsResult<()> {
        Ok(())
    }
}

/// The data of an object. The state is apart from it, so that it can be used while scripts run.
#[derive(Finalize, JsData, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Holder<T: Trace + 'static>(Gc<T>);

/// What a realm made for its namespace, whatever scripts have done to that since.
#[derive(Finalize, Trace)]
struct Intrinsics {
    namespace: JsObject,
    /// By the name of the class.
    prototypes: Vec<(&'static str, JsObject)>,
    errors: [JsObject; 3],
}

/// What the realms of a runtime share.
#[derive(Default)]
struct Registry {
    /// From the object of each exported function to a holder of its [`Export`].
    exports: OnceCell<JsWeakMap>,
    traps: OnceCell<JsWeakSet>,
    js_tag: OnceCell<Gc<TagState>>,
}

pub(crate) fn wrap<T: Trace + 'static>(
    state: Gc<T>,
    prototype: Option<JsObject>,
    context: &Context,
) -> JsObject {
    coil_core::native::new_object(prototype, Holder(state), context)
}

pub(crate) fn state_of<T: Trace + 'static>(value: &JsValue) -> Option<Gc<T>> {
    Some(value.as_object()?.downcast_ref::<Holder<T>>()?.0.clone())
}

/// An object of the current realm's class.
pub(crate) fn object_for<T: Interface>(state: Gc<T>, context: &mut Context) -> JsObject {
    let intrinsics = intrinsics(context);
    let prototype = intrinsics.prototypes.iter().find(|(name, _)| *name == T::NAME);
    wrap(state, prototype.map(|(_, prototype)| prototype.clone()), context)
}

pub(crate) fn new_object<T: Interface>(state: T, context: &mut Context) -> JsObject {
    object_for(Gc::new(state), context)
}

fn receiver<T: Interface>(this: &JsValue, api: &str) -> JsResult<Gc<T>> {
    state_of(this).ok_or_else(|| js_error!(TypeError: "{}: Receiver is not a WebAssembly.{}", api, T::NAME))
}

pub(crate) fn register_export(
    function: &JsObject,
    export: Gc<Export>,
    context: &mut Context,
) -> JsResult<()> {
    let (registry, holder) = (context.state::<Registry>(), wrap(export, None, context));
    registry.exports.get_or_init(|| JsWeakMap::new(context)).set(function, holder.into(), context).map(drop)
}

/// What `value` stands for, if it is an exported function.
pub(crate) fn export_of(value: &JsValue, context: &mut Context) -> JsResult<Option<Gc<Export>>> {
    match (value.as_object(), context.state::<Registry>().exports.get()) {
        (Some(object), Some(exports)) => Ok(state_of(&exports.get(&object, context)?)),
        _ => Ok(None),
    }
}

/// The current realm's `WebAssembly`.
pub(crate) fn namespace(context: &mut Context) -> JsObject {
    intrinsics(context).namespace.clone()
}

fn intrinsics(context: &mut Context) -> Gc<Intrinsics> {
    let realm = context.realm().clone();
    let known = realm.host_defined().get::<Holder<Intrinsics>>().map(|holder| holder.0.clone());
    known.unwrap_or_else(|| {
        let intrinsics = Gc::new(create_intrinsics(context));
        realm.host_defined_mut().insert(Holder(intrinsics.clone()));
        intrinsics
    })
}

fn create_intrinsics(context: &mut Context) -> Intrinsics {
    context.state::<Marks>().find_portable.get_or_init(|| find_portable);
    let namespace = JsObject::with_object_proto(context.intrinsics());
    add_methods(&namespace, module::FUNCTIONS, context);
    let mut prototypes = vec![
        add_class::<ModuleState>(&namespace, context),
        add_class::<instance::InstanceState>(&namespace, context),
        add_class::<TableState>(&namespace, context),
        add_class::<MemoryState>(&namespace, context),
        add_class::<GlobalState>(&namespace, context),
    ];
    let (name, tag_prototype) = add_class::<TagState>(&namespace, context);
    define_constant(
        &namespace,
        js_string!("JSTag"),
        wrap(js_tag(context), Some(tag_prototype.clone()), context),
        true,
    );
    prototypes.extend([(name, tag_prototype), add_class::<ExceptionState>(&namespace, context)]);
    let errors = ErrorClass::ALL.map(|class| errors::add_class(class, &namespace, context));
    add_methods(&namespace, module::STREAMING_FUNCTIONS, context);
    define_constant(&namespace, JsSymbol::to_string_tag(), js_string!("WebAssembly"), true);
    Intrinsics { namespace, prototypes, errors }
}

fn find_portable(object: &JsObject) -> Option<Portable> {
    let value = JsValue::from(object.clone());
    match state_of::<ModuleState>(&value) {
        Some(module) => Some(module.portable()),
        None => state_of::<MemoryState>(&value)?.portable(),
    }
}

fn define_constant(
    target: &JsObject,
    key: impl Into<PropertyKey>,
    value: impl Into<JsValue>,
    is_configurable: bool,
) {
    let property = PropertyDescriptor::builder().value(value.into()).writable(false).enumerable(false);
    target.insert_property(key.into(), property.configurable(is_configurable));
}

fn add_methods(target: &JsObject, methods: &[Method], context: &Context) {
    for &(name, length, body) in methods {
        let property = PropertyDescriptor::builder().value(raw_function(name, length, body, context));
        target.insert_property(
            JsString::from(name),
            property.writable(true).enumerable(true).configurable(true),
        );
    }
}

/// Returns the constructor and its prototype.
fn add_constructor(
    namespace: &JsObject,
    name: &str,
    body: NativeFunction,
    context: &Context,
) -> (JsObject, JsObject) {
    let builder = FunctionObjectBuilder::new(context.realm(), body);
    let constructor = JsObject::from(builder.name(name).length(1).constructor(true).build());
    let prototype = JsObject::with_object_proto(context.intrinsics());
    define_constant(&constructor, js_string!("prototype"), prototype.clone(), false);
    define_method(&prototype, js_string!("constructor"), constructor.clone());
    define_method(namespace, JsString::from(name), constructor.clone());
    (constructor, prototype)
}

fn construct<T: Interface>(
    new_target: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let api = format!("WebAssembly.{}()", T::NAME);
    let Some(new_target) = new_target.as_object() else {
        return Err(js_error!(TypeError: "{}: WebAssembly.{} must be invoked with 'new'", api, T::NAME));
    };
    let object = new_object(T::construct(&api, args, context)?, context);
    if let Some(prototype) = new_target.get(js_string!("prototype"), context)?.as_object() {
        object.set_prototype(Some(prototype));
    }
    T::finish(&object, args, context).map(|()| object.into())
}

fn add_class<T: Interface>(namespace: &JsObject, context: &Context) -> (&'static str, JsObject) {
    let (constructor, prototype) =
        add_constructor(namespace, T::NAME, NativeFunction::from_fn_ptr(construct::<T>), context);
    add_methods(&constructor, T::STATICS, context);
    add_methods(&prototype, T::METHODS, context);
    for &(name, get, set) in T::ACCESSORS {
        let get = raw_function(&format!("get {name}"), 0, get, context);
        let set = set.map_or_else(JsValue::undefined, |set| {
            raw_function(&format!("set {name}"), 1, set, context).into()
        });
        let property = PropertyDescriptor::builder().get(get).set(set);
        prototype.insert_property(JsString::from(name), property.enumerable(true).configurable(true));
    }
    define_constant(
        &prototype,
        JsSymbol::to_string_tag(),
        JsString::from(format!("WebAssembly.{}", T::NAME)),
        true,
    );
    (T::NAME, prototype)
}
