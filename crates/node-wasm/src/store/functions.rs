//! Calls in both directions. Those with only numbers take a path that allocates nothing.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::sync::Arc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsArray;
use boa_engine::{Finalize, JsSymbol, NativeFunction, Trace, js_error};
use boa_gc::Gc;
use coil_core::native::{Context, JsArgs, JsError, JsObject, JsResult, JsValue, js_string};
use rustc_hash::FxHashMap;
use wasmtime::{AsContextMut, Caller, Func, FuncType, Val, ValRaw, ValType};

use super::crossing::{Catching, as_host};
use super::values::{coerce, has_js_form, is_tied_to_store, no_js_form, number_from_raw, number_to_raw};
use super::{Access, Host, Store};
use crate::api;

/// Calls with more values than this put them on the heap.
const MOST_ON_STACK: usize = 8;

struct Signature {
    ty: FuncType,
    params: Box<[ValType]>,
    results: Box<[ValType]>,
    has_references: bool,
    has_js_form: bool,
}

impl Signature {
    fn new(ty: FuncType) -> Self {
        let (params, results): (Box<[_]>, Box<[_]>) = (ty.params().collect(), ty.results().collect());
        let has_references = params.iter().chain(&results).any(ValType::is_ref);
        let has_js_form = params.iter().chain(&results).all(has_js_form);
        Self { ty, params, results, has_references, has_js_form }
    }

    #[inline]
    fn check(&self) -> JsResult<()> {
        if self.has_js_form { Ok(()) } else { Err(no_js_form()) }
    }
}

/// A function of a store, as JavaScript has it.
#[derive(Finalize, Trace)]
pub(crate) struct Export {
    pub(crate) store: Store,
    #[unsafe_ignore_trace]
    pub(super) function: Func,
    #[unsafe_ignore_trace]
    signature: Signature,
}

#[derive(Clone, Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub(super) enum Callee {
    Script(JsObject),
    /// A function of another store, which takes numbers as they are.
    Foreign(Gc<Export>),
}

#[derive(Default, Finalize, Trace)]
pub(super) struct Functions {
    /// What the store's host functions call.
    callees: RefCell<Vec<Option<Callee>>>,
    /// The object of each function that JavaScript has seen, by the function's address.
    objects: RefCell<FxHashMap<usize, JsObject>>,
}

/// Lends `work` room for `len` values.
#[inline(always)]
fn with_room<T: Clone, R>(len: usize, blank: T, work: impl FnOnce(&mut [T]) -> R) -> R {
    let (mut on_stack, mut on_heap): ([T; MOST_ON_STACK], _);
    work(if len <= MOST_ON_STACK {
        on_stack = std::array::from_fn(|_| blank.clone());
        &mut on_stack[..len]
    } else {
        on_heap = vec![blank; len];
        &mut on_heap[..]
    })
}

/// What a call with these results returns to JavaScript.
#[inline]
fn pack(mut results: impl ExactSizeIterator<Item = JsValue>, context: &mut Context) -> JsValue {
    if results.len() > 1 {
        JsArray::from_iter(results, context).into()
    } else {
        results.next().unwrap_or_default()
    }
}

/// The `count` results in what a script returned, which is any iterable if there are several.
fn unpack(returned: JsValue, count: usize, context: &mut Context) -> JsResult<Vec<JsValue>> {
    if count < 2 {
        return Ok(vec![returned; count]);
    }
    let not_iterable = || -> JsError { js_error!(TypeError: "{} is not iterable", returned.display()) };
    let method = returned.to_object(context)?.get(JsSymbol::iterator(), context)?;
    let iterator = method.as_callable().ok_or_else(not_iterable)?.call(&returned, &[], context)?;
    let next = iterator.as_object().ok_or_else(not_iterable)?.get(js_string!("next"), context)?;
    let (next, mut values) = (next.as_callable().ok_or_else(not_iterable)?, Vec::new());
    while values.len() <= count {
        let step = next.call(&iterator, &[], context)?.as_object().ok_or_else(not_iterable)?;
        if step.get(js_string!("done"), context)?.to_boolean() {
            break;
        }
        values.push(step.get(js_string!("value"), context)?);
    }
    if values.len() == count { Ok(values) } else { Err(js_error!(TypeError: "multi-return length mismatch")) }
}

impl Export {
    pub(super) fn ty(&self) -> &FuncType {
        &self.signature.ty
    }

    /// How another store calls `export`, whose object is `object`. References cross as JavaScript values.
    pub(super) fn callee(export: &Gc<Self>, object: &JsObject) -> Callee {
        if export.signature.has_references {
            Callee::Script(object.clone())
        } else {
            Callee::Foreign(export.clone())
        }
    }

    /// Whether its values mean nothing in another store.
    pub(crate) fn is_tied_to_store(&self) -> bool {
        self.signature.params.iter().chain(&self.signature.results).any(is_tied_to_store)
    }

    fn call(&self, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let Signature { params, results, has_references, .. } = &self.signature;
        self.signature.check()?;
        if *has_references {
            return self.call_with_references(args, context);
        }
        with_room(params.len().max(results.len()), ValRaw::i64(0), |values| {
            for (index, ty) in params.iter().enumerate() {
                values[index] = number_to_raw(args.get_or_undefined(index), ty, context)?;
            }
            // SAFETY: the arguments were just made for these types, and there is room for the results.
            unsafe { self.call_raw(values, context) }?;
            Ok(pack(results.iter().zip(&*values).map(|(ty, &raw)| number_from_raw(raw, ty)), context))
        })
    }

    /// # Safety
    ///
    /// The function takes and returns no references, and `values` has its arguments and room for its results.
    #[inline]
    unsafe fn call_raw(&self, values: *mut [ValRaw], context: &mut Context) -> JsResult<()> {
        self.store.with(|access| {
            // SAFETY: the caller vouches for the values.
            self.store.call(access, context, |access| unsafe { self.function.call_unchecked(access, values) })
        })
    }

    fn call_with_references(&self, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (store, Signature { params, results, .. }) = (&self.store, &self.signature);
        let args =
            params.iter().enumerate().map(|(index, ty)| coerce(args.get_or_undefined(index), ty, context));
        let args = args.collect::<JsResult<Vec<_>>>()?;
        let returned = store.with(|access| {
            let args = store.all_to_wasm(&args, params, access, context)?;
            let mut returned = vec![Val::I32(0); results.len()];
            store.call(access, context, |access| self.function.call(access, &args, &mut returned))?;
            store.all_to_js(&returned, access, context)
        })?;
        Ok(pack(returned.into_iter(), context))
    }
}

impl Store {
    /// The one object for `function`. The API names it after its index, which only an export tells.
    pub(crate) fn function_to_js(
        &self,
        function: Func,
        index: Option<u32>,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<JsObject> {
        if let Some(object) = self.object_of(function, access) {
            return Ok(object);
        }
        let signature = Signature::new(function.ty(&*access));
        let (name, length) =
            (index.map(|index| index.to_string()).unwrap_or_default(), signature.params.len());
        let export = Gc::new(Export { store: self.clone(), function, signature });
        let body = NativeFunction::from_copy_closure_with_captures(
            |_, args, export: &Gc<Export>, context| export.call(args, context),
            export.clone(),
        );
        let builder = FunctionObjectBuilder::new(context.realm(), body);
        let object = JsObject::from(builder.name(name.as_str()).length(length).build());
        api::register_export(&object, export, context)?;
        self.name_function(function, &object, access);
        Ok(object)
    }

    /// Makes `object` what JavaScript gets for `function`.
    pub(crate) fn name_function(&self, function: Func, object: &JsObject, access: &mut Access<'_>) {
        self.functions.objects.borrow_mut().insert(function.to_raw(access).addr(), object.clone());
    }

    pub(super) fn object_of(&self, function: Func, access: &mut Access<'_>) -> Option<JsObject> {
        self.functions.objects.borrow().get(&function.to_raw(access).addr()).cloned()
    }

    pub(super) fn forget_function(&self, function: Func, access: &mut Access<'_>) {
        self.functions.objects.borrow_mut().remove(&function.to_raw(access).addr());
    }

    /// A function of the type `ty` that calls a script's.
    pub(crate) fn import_function(&self, callee: &JsObject, ty: FuncType, access: &mut Access<'_>) -> Func {
        let (function, index) = self.host_function(ty, access);
        self.set_callee(index, Some(Callee::Script(callee.clone())));
        function
    }

    /// A [`Callee::Foreign`] must have the type of the host function at `index`.
    pub(super) fn set_callee(&self, index: usize, callee: Option<Callee>) {
        self.functions.callees.borrow_mut()[index] = callee;
    }

    #[inline]
    fn callee(&self, index: usize) -> JsResult<Callee> {
        let callee = self.functions.callees.borrow()[index].clone();
        callee.ok_or_else(|| js_error!(TypeError: "the function is no longer in its table"))
    }

    /// A function that calls whatever is set as the callee at the index which comes with it.
    pub(super) fn host_function(&self, ty: FuncType, access: &mut Access<'_>) -> (Func, usize) {
        let index = self.functions.callees.borrow().len();
        self.functions.callees.borrow_mut().push(None);
        let signature = Arc::new(Signature::new(ty.clone()));
        if signature.has_references {
            let function = Func::new(access, ty, move |mut caller, args, results| {
                as_host(&mut caller.as_context_mut(), Catching::Allowed, |store, access, context| {
                    let returned =
                        store.call_out_with_references(index, &signature, args, access, context)?;
                    results.copy_from_slice(&returned);
                    Ok(())
                })
            });
            return (function, index);
        }
        let body = move |mut caller: Caller<'_, Host>, values: &mut [MaybeUninit<ValRaw>]| {
            as_host(&mut caller.as_context_mut(), Catching::Allowed, |store, access, context| {
                let callee = store.callee(index)?;
                store.outside(access, context, |context| match &callee {
                    // SAFETY: wasmtime passes the arguments of this signature, and room for its results.
                    Callee::Script(callee) => unsafe { call_out(callee, &signature, values, context) },
                    // SAFETY: as above, and the bridge was given the type of the export.
                    Callee::Foreign(export) => unsafe {
                        export.call_raw(std::ptr::from_mut(values) as *mut [ValRaw], context)
                    },
                })
            })
        };
        // SAFETY: the body reads and writes only numbers, of the types that `ty` has.
        (unsafe { Func::new_unchecked(access, ty, body) }, index)
    }

    fn call_out_with_references(
        &self,
        index: usize,
        signature: &Signature,
        args: &[Val],
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Vec<Val>> {
        signature.check()?;
        let Callee::Script(callee) = self.callee(index)? else { return Err(no_js_form()) };
        let args = self.all_to_js(args, access, context)?;
        let results = self.outside(access, context, |context| {
            let returned = callee.call(&JsValue::undefined(), &args, context)?;
            let results = unpack(returned, signature.results.len(), context)?;
            results
                .iter()
                .zip(&signature.results)
                .map(|(it, ty)| coerce(it, ty, context))
                .collect::<JsResult<Vec<_>>>()
        })?;
        self.all_to_wasm(&results, &signature.results, access, context)
    }
}

/// # Safety
///
/// `values` starts with the arguments of `signature`.
#[inline]
unsafe fn call_out(
    callee: &JsObject,
    signature: &Signature,
    values: &mut [MaybeUninit<ValRaw>],
    context: &mut Context,
) -> JsResult<()> {
    signature.check()?;
    let returned = with_room(signature.params.len(), JsValue::undefined(), |args| {
        for ((arg, ty), raw) in args.iter_mut().zip(&signature.params).zip(&*values) {
            // SAFETY: the caller vouches for the arguments.
            *arg = number_from_raw(unsafe { raw.assume_init() }, ty);
        }
        callee.call(&JsValue::undefined(), args, context)
    })?;
    match &*signature.results {
        [] => {}
        [ty] => _ = values[0].write(number_to_raw(&returned, ty, context)?),
        types => {
            for ((result, ty), raw) in unpack(returned, types.len(), context)?.iter().zip(types).zip(values) {
                raw.write(number_to_raw(result, ty, context)?);
            }
        }
    }
    Ok(())
}
