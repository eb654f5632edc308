//! Making an instance: reading its imports, choosing its store, and wrapping its exports.

use boa_engine::object::IntegrityLevel;
use boa_engine::{JsNativeError, js_error};
use boa_gc::Gc;
use coil_core::library::call_export;
use coil_core::native::{Context, JsError, JsObject, JsResult, JsString, JsValue};
use rustc_hash::FxHashMap;
use wasmtime::{Extern, ExternType, Global, GlobalType, ImportType, Instance, ValType};

use crate::api::{self, ErrorClass, GlobalState, MemoryState, ModuleState, TableState, TagState};
use crate::compile::{Builtins, Compiled};
use crate::store::{Access, Export, Placed, Store, is_tied_to_store};

/// A store with this many instances takes only those that can work in no other. Each stays as long as it does.
const CROWD: usize = 16;

/// An import, once its kind has been checked.
enum Supplied {
    Script(JsObject),
    Function(JsObject, Gc<Export>),
    Table(Gc<TableState>),
    Memory(Gc<MemoryState>),
    Global(Gc<GlobalState>),
    Constant(GlobalType),
    Tag(Gc<TagState>),
}

struct Import<'a> {
    declared: ImportType<'a>,
    value: JsValue,
    supplied: Supplied,
}

/// The objects of an instance's items, by kind and index.
type Objects = FxHashMap<(&'static str, u32), JsValue>;

/// The API's word for a kind of item.
pub(crate) fn kind_of(ty: &ExternType) -> &'static str {
    match ty {
        ExternType::Func(_) => "function",
        ExternType::Global(_) => "global",
        ExternType::Table(_) => "table",
        ExternType::Memory(_) => "memory",
        ExternType::Tag(_) => "tag",
    }
}

const STRING_BUILTINS: [&str; 13] = [
    "cast",
    "charCodeAt",
    "codePointAt",
    "compare",
    "concat",
    "equals",
    "fromCharCode",
    "fromCharCodeArray",
    "fromCodePoint",
    "intoCharCodeArray",
    "length",
    "substring",
    "test",
];

impl Builtins {
    fn has_constant(&self, import: &ImportType<'_>) -> bool {
        self.string_constants.as_deref() == Some(import.module())
    }

    /// Whether `import` needs nothing from the import object.
    pub(crate) fn supply(&self, import: &ImportType<'_>) -> bool {
        self.has_constant(import)
            || (self.has_strings
                && import.module() == "wasm:js-string"
                && STRING_BUILTINS.contains(&import.name()))
    }
}

struct Linker<'a> {
    /// The function that the script called, for messages.
    api: &'a str,
    compiled: &'a Compiled,
}

/// The exports of a new instance of `module`.
pub(crate) fn instantiate(
    api: &str,
    module: &Gc<ModuleState>,
    import_object: Option<&JsObject>,
    context: &mut Context,
) -> JsResult<JsObject> {
    let linker = Linker { api, compiled: &module.compiled };
    let imports = linker.read_imports(import_object, context)?;
    let store = linker.choose_store(&imports, context)?;
    store.with(|access| {
        let mut items = Vec::with_capacity(imports.len());
        for (index, import) in imports.iter().enumerate() {
            items.push(linker.bring(index, import, &store, access, context)?);
        }
        store.admit(module, access);
        let created =
            store.enter(access, context, |access| Instance::new(access, &module.compiled.module, &items))?;
        let instance = created.map_err(|error| linker.explain(&error, context))?;
        store.supply_waits(instance, &module.compiled.outline, access, context)?;
        let exports = linker.exports(instance, imported_objects(&imports), &store, access, context)?;
        store.notice_growth(access, context).map(|()| exports)
    })
}

/// An item that is imported and exported again is the same object.
fn imported_objects(imports: &[Import<'_>]) -> Objects {
    let (mut objects, mut counts) = (Objects::default(), FxHashMap::<_, u32>::default());
    for import in imports {
        let kind = kind_of(&import.declared.ty());
        let count = counts.entry(kind).or_default();
        if !matches!(import.supplied, Supplied::Script(_) | Supplied::Constant(_)) {
            objects.insert((kind, *count), import.value.clone());
        }
        *count += 1;
    }
    objects
}

impl<'a> Linker<'a> {
    fn refuse(&self, index: usize, import: &ImportType<'_>, problem: &str, context: &mut Context) -> JsError {
        let message =
            format!("{}: Import #{index} \"{}\" \"{}\": {problem}", self.api, import.module(), import.name());
        api::error(ErrorClass::Link, &message, context)
    }

    fn explain(&self, error: &wasmtime::Error, context: &mut Context) -> JsError {
        let reason = format!("{error:#}");
        if reason.contains("incompatible import type") {
            return api::error(ErrorClass::Link, &format!("{}: {reason}", self.api), context);
        }
        JsNativeError::range().with_message(format!("{}: Out of memory: {reason}", self.api)).into()
    }

    fn read_imports(
        &self,
        import_object: Option<&JsObject>,
        context: &mut Context,
    ) -> JsResult<Vec<Import<'a>>> {
        let mut imports = Vec::new();
        for (index, declared) in self.compiled.module.imports().enumerate() {
            let value = self.look_up(index, &declared, import_object, context)?;
            let supplied = classify(&value, declared.ty(), context)?;
            let supplied = supplied.map_err(|problem| self.refuse(index, &declared, problem, context))?;
            imports.push(Import { declared, value, supplied });
        }
        Ok(imports)
    }

    fn look_up(
        &self,
        index: usize,
        import: &ImportType<'_>,
        import_object: Option<&JsObject>,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let (api, name) = (self.api, JsString::from(import.name()));
        if self.compiled.builtins.has_constant(import) {
            return Ok(name.into());
        }
        if self.compiled.builtins.supply(import) {
            return call_export("wasm/string-builtins.js", "stringBuiltin", &[name.into()], context);
        }
        let Some(import_object) = import_object else {
            return Err(
                js_error!(TypeError: "{}: Imports argument must be present and must be an object", api),
            );
        };
        match import_object.get(JsString::from(import.module()), context)?.as_object() {
            Some(module) => module.get(name, context),
            None => Err(js_error!(
                TypeError: "{}: Import #{} \"{}\": module is not an object or function", api, index, import.module()
            )),
        }
    }

    /// A table works only in its own store. Calls and globals are faster in theirs, but they can cross.
    fn choose_store(&self, imports: &[Import<'_>], context: &Context) -> JsResult<Store> {
        let rank = |import: &Import<'_>| {
            let (store, is_tied) = match &import.supplied {
                Supplied::Table(table) => return Some((0, table.placed.borrow().store.clone())),
                Supplied::Function(_, export) => (export.store.clone(), export.is_tied_to_store()),
                Supplied::Global(global) => {
                    let is_tied = is_tied_to_store(global.ty.content());
                    (is_tied || global.ty.mutability().is_var()).then_some(())?;
                    (global.placed.borrow().store.clone(), is_tied)
                }
                _ => return None,
            };
            let is_cheap = !self.compiled.outline.defines_memory && store.instance_count() < CROWD;
            (is_tied || is_cheap).then_some((if is_tied { 1 } else { 2 }, store))
        };
        let candidates = imports.iter().filter_map(rank).filter(|(_, store)| store.instance_count() > 0);
        candidates.min_by_key(|(rank, _)| *rank).map_or_else(|| Store::new(context), |(_, store)| Ok(store))
    }

    fn bring(
        &self,
        index: usize,
        import: &Import<'_>,
        store: &Store,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Extern> {
        let refuse =
            |problem: &str, context: &mut Context| self.refuse(index, &import.declared, problem, context);
        Ok(match &import.supplied {
            Supplied::Script(callee) => {
                store.import_function(callee, import.declared.ty().unwrap_func().clone(), access).into()
            }
            Supplied::Function(object, export) => store.function_to_wasm(object, export, access).into(),
            Supplied::Memory(memory) => store.import_memory(memory, access)?,
            Supplied::Global(global) => store.import_global(global, access, context)?.into(),
            Supplied::Tag(tag) => store.tag_to_wasm(tag, access)?.into(),
            Supplied::Table(table) => {
                let problem =
                    "importing tables that unrelated instances already use is not implemented in Coil";
                let table = store.import_table(table, access, context)?;
                table
                    .ok_or_else(|| api::as_not_implemented(refuse(problem, context), problem, context))?
                    .into()
            }
            Supplied::Constant(ty) => {
                let value = store.to_wasm(&import.value, ty.content(), access, context).ok();
                let global = value.and_then(|value| Global::new(access, ty.clone(), value).ok());
                global
                    .ok_or_else(|| refuse("imported global does not match the expected type", context))?
                    .into()
            }
        })
    }

    fn exports(
        &self,
        instance: Instance,
        mut objects: Objects,
        store: &Store,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<JsObject> {
        let exports = JsObject::with_null_proto();
        for export in &self.compiled.outline.exports {
            let Some(item) = instance.get_export(&mut *access, &export.name) else { continue };
            let object = match objects.get(&(export.kind, export.index)).and_then(JsValue::as_object) {
                Some(object) => {
                    if let Extern::Func(function) = item {
                        store.name_function(function, &object, access);
                    }
                    object
                }
                None => wrap(item, export.index, store, access, context)?,
            };
            objects.insert((export.kind, export.index), object.clone().into());
            exports.create_data_property_or_throw(JsString::from(export.name.as_str()), object, context)?;
        }
        exports.set_integrity_level(IntegrityLevel::Frozen, context)?;
        Ok(exports)
    }
}

/// The inner error is the reason for a `LinkError`.
fn classify(
    value: &JsValue,
    ty: ExternType,
    context: &mut Context,
) -> JsResult<Result<Supplied, &'static str>> {
    Ok(match ty {
        ExternType::Func(_) => match (value.as_callable(), api::export_of(value, context)?) {
            (Some(object), Some(export)) => Ok(Supplied::Function(object, export)),
            (Some(object), None) => Ok(Supplied::Script(object)),
            (None, _) => Err("function import requires a callable"),
        },
        ExternType::Table(_) => {
            api::state_of(value).map(Supplied::Table).ok_or("table import requires a WebAssembly.Table")
        }
        ExternType::Memory(_) => api::state_of(value)
            .map(Supplied::Memory)
            .ok_or("memory import must be a WebAssembly.Memory object"),
        ExternType::Tag(_) => {
            api::state_of(value).map(Supplied::Tag).ok_or("tag import requires a WebAssembly.Tag")
        }
        ExternType::Global(ty) => match (api::state_of(value), ty.content()) {
            (Some(global), _) => Ok(Supplied::Global(global)),
            _ if ty.mutability().is_var() => {
                Err("imported mutable global must be a WebAssembly.Global object")
            }
            (_, ValType::I32 | ValType::F32 | ValType::F64) if value.is_number() => {
                Ok(Supplied::Constant(ty))
            }
            (_, ValType::I64) if value.is_bigint() => Ok(Supplied::Constant(ty)),
            (_, ValType::Ref(_)) => Ok(Supplied::Constant(ty)),
            _ => Err("global import must be a number, valid Wasm reference, or WebAssembly.Global object"),
        },
    })
}

fn wrap(
    item: Extern,
    index: u32,
    store: &Store,
    access: &mut Access<'_>,
    context: &mut Context,
) -> JsResult<JsObject> {
    Ok(match item {
        Extern::Func(function) => store.function_to_js(function, Some(index), access, context)?,
        Extern::Global(item) => {
            let placed = Placed { store: store.clone(), item }.into();
            api::new_object(GlobalState { ty: item.ty(&*access), placed }, context)
        }
        Extern::Table(item) => {
            let placed = Placed { store: store.clone(), item }.into();
            api::new_object(TableState { ty: item.ty(&*access), placed }, context)
        }
        Extern::Memory(memory) => {
            let state = Gc::new(MemoryState::at(memory.data_ptr(&*access), memory.ty(&*access), None)?);
            store.share_memory(state.clone(), memory);
            api::object_for(state, context)
        }
        Extern::SharedMemory(memory) => {
            let state = MemoryState::at(memory.data().as_ptr().cast(), memory.ty(), Some(memory))?;
            api::new_object(state.charged(), context)
        }
        Extern::Tag(tag) => api::object_for(store.tag_to_js(tag, access)?, context),
    })
}
