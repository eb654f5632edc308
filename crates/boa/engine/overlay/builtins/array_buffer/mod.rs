//! `ArrayBuffer`, and what it has in common with `SharedArrayBuffer`.

mod bytes;
mod shared;
mod store;

use std::rc::Rc;

use boa_gc::{ExternalBytes, Finalize, Trace};
pub use bytes::Bytes;
pub use shared::SharedArrayBuffer;
pub(crate) use store::{Store, narrow, widen};

use super::DataView;
use super::typed_array::TypedArray;
use crate::context::intrinsics::StandardConstructors;
use crate::library::standard::{
    Intrinsic, Method, Standard, incompatible, index, instance, methods, plain_instance, prototype_for,
    require_new, span,
};
use crate::{Context, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsValue, js_error, js_string};

/// The state of an `ArrayBuffer`.
#[derive(Debug, Trace, Finalize, JsData)]
pub struct ArrayBuffer {
    #[unsafe_ignore_trace]
    pub(crate) store: Rc<Store>,
    /// Only who has this value can detach the buffer.
    pub(crate) detach_key: JsValue,
    charge: ExternalBytes,
}

/// An `ArrayBuffer` or a `SharedArrayBuffer`, as a view holds it.
#[derive(Debug, Clone, Trace, Finalize)]
pub(crate) struct Buffer {
    pub(crate) object: JsObject,
    #[unsafe_ignore_trace]
    pub(crate) store: Rc<Store>,
}

impl Buffer {
    pub(crate) fn of(object: &JsObject) -> Option<Self> {
        let store = match object.downcast_ref::<ArrayBuffer>() {
            Some(buffer) => buffer.store.clone(),
            None => Store::of_shared(object.downcast_ref::<SharedArrayBuffer>()?.clone()),
        };
        Some(Self { object: object.clone(), store })
    }

    /// A new `ArrayBuffer` of a fixed length.
    pub(crate) fn new(bytes: Bytes, context: &Context) -> Self {
        let buffer = ArrayBuffer::new(bytes, None);
        Self { store: buffer.store.clone(), object: plain_instance::<ArrayBuffer>(buffer, context) }
    }
}

impl ArrayBuffer {
    fn new(bytes: Bytes, max_len: Option<usize>) -> Self {
        let charge = ExternalBytes::new(bytes.len());
        Self { store: Store::new(bytes, max_len), detach_key: JsValue::undefined(), charge }
    }

    /// Whether the bytes have been taken away.
    #[must_use]
    pub fn is_detached(&self) -> bool {
        self.store.len().is_none()
    }

    /// Takes the bytes, if they are there and `key` is the right one.
    pub(crate) fn detach(&mut self, key: &JsValue) -> JsResult<Bytes> {
        self.check_key(key)?;
        let bytes = self.store.change(Option::take).ok_or_else(|| detached("a transfer"))?;
        self.charge.set(0);
        Ok(bytes)
    }

    fn check_key(&self, key: &JsValue) -> JsResult<()> {
        let is_right = JsValue::same_value(&self.detach_key, key);
        if is_right {
            Ok(())
        } else {
            Err(js_error!(TypeError: "Provided key doesn't match [[ArrayBufferDetachKey]]"))
        }
    }
}

#[cold]
pub(crate) fn detached(operation: &str) -> JsError {
    js_error!(TypeError: "Cannot perform {} on a detached ArrayBuffer", operation)
}

#[cold]
fn allocation_failed() -> JsError {
    js_error!(RangeError: "Array buffer allocation failed")
}

fn is_within_host_limit(len: usize, context: &mut Context) -> bool {
    len as u64 <= context.host_hooks().max_buffer_size(context)
}

/// `len` zeros, if the host and the memory limit allow them.
pub(crate) fn allocate(len: usize, context: &mut Context) -> JsResult<Bytes> {
    let is_allowed = is_within_host_limit(len, context) && crate::host::may_allocate(len);
    is_allowed.then(|| Bytes::zeroed(len)).flatten().ok_or_else(allocation_failed)
}

/// The length and the `maxByteLength` in a constructor's arguments.
fn requested_lengths(args: &[JsValue], context: &mut Context) -> JsResult<(usize, Option<usize>)> {
    let len = index(args.get_or_undefined(0), context)?
        .ok_or_else(|| js_error!(RangeError: "Invalid array buffer length"))?;
    let Some(options) = args.get_or_undefined(1).as_object() else { return Ok((len, None)) };
    let max_len = options.get(js_string!("maxByteLength"), context)?;
    if max_len.is_undefined() {
        return Ok((len, None));
    }
    match index(&max_len, context)? {
        Some(max_len) if len <= max_len => Ok((len, Some(max_len))),
        _ => Err(js_error!(RangeError: "Invalid array buffer max length")),
    }
}

fn store_of(this: &JsValue, method: &str) -> JsResult<Rc<Store>> {
    let store = this
        .object_ref()
        .and_then(|object| object.downcast_ref::<ArrayBuffer>().map(|buffer| buffer.store.clone()));
    store.ok_or_else(|| incompatible("ArrayBuffer", method, this))
}

impl Standard for ArrayBuffer {
    const CLASS: JsString = js_string!("ArrayBuffer");
    const INTRINSIC: Intrinsic = StandardConstructors::array_buffer;
    const LENGTH: usize = 1;
    const IS_TAGGED: bool = true;
    const HAS_SPECIES: bool = true;
    const STATICS: &[Method] = methods![
        "isView" 1 |_, args, _| {
            let object = args.get_or_undefined(0).object_ref();
            Ok(object.is_some_and(|object| object.is::<TypedArray>() || object.is::<DataView>()).into())
        },
    ];
    const GETTERS: &[Method] = methods![
        "byteLength" 0 |this, _, _| Ok(store_of(this, "byteLength")?.least_len().into()),
        "maxByteLength" 0 |this, _, _| {
            let store = store_of(this, "maxByteLength")?;
            Ok(store.len().map_or(0, |len| store.max_len.get().unwrap_or(len)).into())
        },
        "resizable" 0 |this, _, _| Ok(store_of(this, "resizable")?.max_len.get().is_some().into()),
        "detached" 0 |this, _, _| Ok(store_of(this, "detached")?.len().is_none().into()),
    ];
    const METHODS: &[Method] = methods![
        "slice" 2 |this, args, context| slice::<Self>(this, &*store_of(this, "slice")?, args, context),
        "resize" 1 resize,
        "transfer" 0 |this, args, context| transfer(this, args, true, context),
        "transferToFixedLength" 0 |this, args, context| transfer(this, args, false, context),
    ];

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        require_new::<Self>(new_target)?;
        let (len, max_len) = requested_lengths(args, context)?;
        let prototype = prototype_for(new_target, Self::INTRINSIC, context)?;
        if max_len.is_some_and(|max_len| !is_within_host_limit(max_len, context)) {
            return Err(allocation_failed());
        }
        let bytes = allocate(len, context)?;
        Ok(instance(prototype, Self::new(bytes, max_len), context).into())
    }
}

fn slice<T: Standard>(
    this: &JsValue,
    store: &Store,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let len = || store.len().ok_or_else(|| detached("ArrayBuffer.prototype.slice"));
    let range = span(args, len()?, context)?;
    let species = this.to_object(context)?.species_constructor(T::INTRINSIC, context)?;
    let result = species.construct(&[range.len().into()], None, context)?;

    let address = |store: &Store| store.shared().map(|shared| shared.address(0));
    let target =
        Buffer::of(&result).filter(|target| target.store.shared().is_some() == store.shared().is_some());
    let target = target
        .ok_or_else(|| incompatible(&T::CLASS.to_std_string_lossy(), "slice", &result.clone().into()))?;
    let room = target.store.len().ok_or_else(|| detached("ArrayBuffer.prototype.slice"))?;
    let is_same_memory = room > 0 && address(store).is_some() && address(store) == address(&target.store);
    if is_same_memory || this.as_object().as_ref() == Some(&result) {
        return Err(js_error!(TypeError: "ArrayBuffer subclass returned this from species constructor"));
    }
    if room < range.len() {
        return Err(js_error!(TypeError: "ArrayBuffer subclass returned too short buffer"));
    }
    let len = len()?;
    store.copy_to(range.start.min(len)..range.end.min(len), &target.store, 0);
    Ok(result.into())
}

fn resize_bytes(store: &Store, len: usize, room: usize) -> JsResult<()> {
    let resized =
        crate::host::may_allocate(len).then(|| store.change(|bytes| bytes.as_mut()?.resize(len, room)));
    resized.flatten().ok_or_else(allocation_failed)
}

fn resize(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let store = store_of(this, "resize")?;
    let max_len = store.max_len.get().ok_or_else(|| incompatible("ArrayBuffer", "resize", this))?;
    let invalid = || js_error!(RangeError: "ArrayBuffer.prototype.resize: Invalid length parameter");
    let len = index(args.get_or_undefined(0), context)?.ok_or_else(invalid)?;
    store.len().ok_or_else(|| detached("ArrayBuffer.prototype.resize"))?;
    if len > max_len {
        return Err(invalid());
    }
    resize_bytes(&store, len, max_len)?;
    if let Some(buffer) = this.to_object(context)?.downcast_ref::<ArrayBuffer>() {
        buffer.charge.set(len);
    }
    Ok(JsValue::undefined())
}

fn transfer(
    this: &JsValue,
    args: &[JsValue],
    stays_resizable: bool,
    context: &mut Context,
) -> JsResult<JsValue> {
    let method = if stays_resizable { "transfer" } else { "transferToFixedLength" };
    let store = store_of(this, method)?;
    let invalid = || js_error!(RangeError: "Invalid array buffer length");
    let len = match args.get_or_undefined(0) {
        len if len.is_undefined() => store.least_len(),
        len => index(len, context)?.ok_or_else(invalid)?,
    };
    store.len().ok_or_else(|| detached(&format!("ArrayBuffer.prototype.{method}")))?;
    let max_len = store.max_len.get().filter(|_| stays_resizable);
    let is_allowed = is_within_host_limit(len, context);

    let object = this.to_object(context)?;
    let mut buffer = object.downcast_mut::<ArrayBuffer>().ok_or_else(invalid)?;
    buffer.check_key(&JsValue::undefined())?;
    if !is_allowed || max_len.is_some_and(|max_len| len > max_len) {
        return Err(invalid());
    }
    resize_bytes(&store, len, max_len.unwrap_or(len))?;
    let bytes = buffer.detach(&JsValue::undefined())?;
    drop(buffer);
    Ok(plain_instance::<ArrayBuffer>(ArrayBuffer::new(bytes, max_len), context).into())
}
