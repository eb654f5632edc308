//! `ArrayBuffer`, `SharedArrayBuffer` and `Buffer`, over the engine's memory or an addon's.

use std::ptr::NonNull;

use boa_engine::JsNativeError;
use boa_engine::builtins::array_buffer::{ArrayBuffer, Bytes, SharedArrayBuffer};
use boa_engine::host::ByteView;
use boa_engine::object::builtins::{JsArrayBuffer, JsSharedArrayBuffer};
use coil_core::clone::Marks;
use coil_core::native::{Context, ContextExt, JsObject, JsValue, View, buffer_over, js_string};

use super::errors::coded;
use super::is_object_that;
use crate::abi::{Data, List, Out, Value};
use crate::addons::Addons;
use crate::env::{Env, EnvPtr};
use crate::finalizers::{Finalize, Finalizer};
use crate::status::{Outcome, Status};

/// Keeps a script from moving an addon's memory out of the object whose end frees it.
fn borrowed_key() -> JsValue {
    js_string!("addon").into()
}

pub(super) fn address(view: &ByteView) -> Data {
    Data(view.as_ptr().cast())
}

fn bytes_of(buffer: &JsObject) -> Outcome<ByteView> {
    Ok(ByteView::of(buffer).ok_or(Status::InvalidArg)?)
}

/// The bytes of an `ArrayBuffer` or a `SharedArrayBuffer`.
pub(super) fn whole_buffer(value: Value) -> Outcome<ByteView> {
    Ok(View::of_buffer(value.get()?).ok_or(Status::InvalidArg)?.0)
}

fn allocate(length: usize, data: &Out<Data>, context: &mut Context) -> Outcome<ByteView> {
    let view = bytes_of(&JsArrayBuffer::new(length, context)?.into())?;
    data.offer(address(&view));
    Ok(view)
}

/// A buffer over the addon's memory. Without an address it is detached, as on Node.
fn borrow(
    env: &Env,
    data: Data,
    length: usize,
    finalizer: Option<Finalizer>,
    context: &mut Context,
) -> Outcome<ByteView> {
    let start = NonNull::new(data.0.cast());
    Status::InvalidArg.unless((start.is_some() || length == 0) && isize::try_from(length).is_ok())?;
    // SAFETY: the addon keeps the memory until its finalizer runs. By then the object has gone or is detached,
    // and the key keeps the bytes from outliving it.
    let bytes = unsafe { Bytes::foreign(start.unwrap_or(NonNull::dangling()), length, || {}) };
    let buffer = JsObject::from(JsArrayBuffer::from_bytes(bytes, context).with_detach_key(borrowed_key()));
    Marks::add(&context.state::<Marks>().untransferable, &buffer.clone().into(), context)?;
    let attachments = env.addons.attachments.find_or_add(&buffer);
    attachments.is_borrowed.set(true);
    attachments
        .triggers
        .borrow_mut()
        .extend(finalizer.map(|it| it.into_trigger(env.addons.next_id(), false)));
    if start.is_none() {
        detach(buffer.clone(), env.addons)?;
    }
    bytes_of(&buffer)
}

/// Takes the memory from an `ArrayBuffer`, and gives an addon's back to it.
pub fn detach(object: JsObject, addons: &Addons) -> Outcome {
    let is_borrowed =
        addons.attachments.find(&object).is_some_and(|attachments| attachments.is_borrowed.get());
    let buffer = JsArrayBuffer::from_object(object.clone()).map_err(|_| Status::ArrayBufferExpected)?;
    let key = if is_borrowed { borrowed_key() } else { JsValue::undefined() };
    Status::DetachableArrayBufferExpected.unless(is_detached(&object) || buffer.detach(&key).is_ok())
}

fn is_detached(object: &JsObject) -> bool {
    object.downcast_ref::<ArrayBuffer>().is_some_and(|buffer| buffer.is_detached())
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_arraybuffer(
    env: EnvPtr,
    length: usize,
    data: Out<Data>,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| result.set(env.keep(allocate(length, &data, context)?.buffer())))
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_external_arraybuffer(
    env: EnvPtr,
    data: Data,
    length: usize,
    finalize: Option<Finalize>,
    hint: Data,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        result.require()?;
        result.set(
            env.keep(borrow(env, data, length, Finalizer::new(env, finalize, data, hint), context)?.buffer()),
        )
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_is_arraybuffer(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    is_object_that(env, value, &result, JsObject::is::<ArrayBuffer>)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_arraybuffer_info(
    env: EnvPtr,
    value: Value,
    data: Out<Data>,
    length: Out<usize>,
) -> Status {
    env.call(|_, _| {
        let view = whole_buffer(value)?;
        data.offer(address(&view));
        length.offer(view.range().len());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_detach_arraybuffer(env: EnvPtr, value: Value) -> Status {
    env.call(|env, _| detach(value.object(Status::ArrayBufferExpected)?, env.addons))
}

#[unsafe(no_mangle)]
extern "C" fn napi_is_detached_arraybuffer(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    is_object_that(env, value, &result, is_detached)
}

#[unsafe(no_mangle)]
extern "C" fn node_api_create_sharedarraybuffer(
    env: EnvPtr,
    length: usize,
    data: Out<Data>,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        let class = context.intrinsics().constructors().shared_array_buffer().constructor();
        let buffer = class.construct(&[length.into()], None, context)?;
        data.offer(address(&bytes_of(&buffer)?));
        result.set(env.keep(buffer))
    })
}

#[unsafe(no_mangle)]
extern "C" fn node_api_create_external_sharedarraybuffer(
    env: EnvPtr,
    data: Data,
    length: usize,
    finalize: Option<extern "C" fn(Data, Data)>,
    hint: Data,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        // `Atomics` needs the alignment.
        Status::InvalidArg.unless(
            result.is_given() && data.0.cast::<u64>().is_aligned() && isize::try_from(length).is_ok(),
        )?;
        let start = NonNull::new(data.0.cast()).ok_or(Status::InvalidArg)?;
        // SAFETY: the addon keeps the memory until its finalizer runs, which it allows on any thread.
        let bytes =
            unsafe { Bytes::foreign(start, length, move || _ = finalize.inspect(|it| it(data, hint))) };
        result.set(env.keep(JsSharedArrayBuffer::from_buffer(SharedArrayBuffer::from_bytes(bytes), context)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn node_api_is_sharedarraybuffer(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    is_object_that(env, value, &result, JsObject::is::<SharedArrayBuffer>)
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_buffer(env: EnvPtr, length: usize, data: Out<Data>, result: Out<Value>) -> Status {
    env.run(|env, context| result.set(env.keep(buffer_over(&allocate(length, &data, context)?, context)?)))
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_buffer_copy(
    env: EnvPtr,
    length: usize,
    bytes: List<u8>,
    data: Out<Data>,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        let (bytes, view) = (bytes.items(length)?, allocate(length, &data, context)?);
        view.write(|target| target.copy_from_slice(bytes));
        result.set(env.keep(buffer_over(&view, context)?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_external_buffer(
    env: EnvPtr,
    length: usize,
    data: Data,
    finalize: Option<Finalize>,
    hint: Data,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        result.require()?;
        let view = borrow(env, data, length, Finalizer::new(env, finalize, data, hint), context)?;
        result.set(env.keep(buffer_over(&view, context)?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn node_api_create_buffer_from_arraybuffer(
    env: EnvPtr,
    buffer: Value,
    offset: usize,
    length: usize,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        let view = whole_buffer(buffer)?;
        let Some(end) = offset.checked_add(length).filter(|end| *end <= view.range().end) else {
            let (code, message) = ("ERR_OUT_OF_RANGE", "The byte offset + length is out of range");
            return Err(coded(Status::PendingException, JsNativeError::range(), code, message, context));
        };
        result.set(env.keep(buffer_over(&view.with_range(offset..end), context)?))
    })
}

/// Any view of a buffer counts, as on Node.
#[unsafe(no_mangle)]
extern "C" fn napi_is_buffer(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    env.call(|_, _| result.set(View::of_view(value.get()?).is_some()))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_buffer_info(env: EnvPtr, value: Value, data: Out<Data>, length: Out<usize>) -> Status {
    env.call(|_, _| {
        let view = View::of_view(value.get()?).ok_or(Status::InvalidArg)?;
        data.offer(address(&view.0));
        length.offer(view.len());
        Ok(())
    })
}
