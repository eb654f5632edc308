//! Making Buffers.

use std::cell::{OnceCell, RefCell};

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsArrayBuffer;
use boa_engine::{JsSymbol, NativeFunction};
use coil_core::clone::Marks;
use coil_core::codec::{self, Encoding};
use coil_core::native::{View, *};

use super::{MAX_LENGTH, bounded, coerced, edit, out_of_bounds, receiver, type_error};

/// Slices of the pool start at multiples of this, so that any typed array can lie over one.
const ALIGNMENT: usize = 8;

#[derive(Default)]
struct Allocator {
    /// `Buffer` and its prototype.
    class: OnceCell<(JsObject, JsObject)>,
    /// What is left of the `ArrayBuffer` that small Buffers share.
    pool: RefCell<Option<View>>,
}

pub(super) fn define_statics(exports: &mut Exports<'_>, constructor: &JsObject, prototype: &JsObject) {
    exports.context.state::<Allocator>().class.get_or_init(|| (constructor.clone(), prototype.clone()));
    factory(exports, "from", 3, |_, args, context| {
        from(args.get_or_undefined(0), args.get(1..).unwrap_or_default(), context)
    });
    factory(exports, "alloc", 3, alloc);
    factory(exports, "allocUnsafe", 1, |_, args, context| {
        wrap(&pooled(size(args, context)?, context)?, context)
    });
    factory(exports, "allocUnsafeSlow", 1, |_, args, context| {
        wrap(&separate(size(args, context)?, context)?, context)
    });
    factory(exports, "concat", 2, |_, args, context| {
        let list = FromArg::from_arg(args.get_or_undefined(0), "list", context)?;
        concat(list, FromArg::from_arg(args.get_or_undefined(1), "length", context)?, context)
    });
}

/// Declares a function that makes a `Buffer`. Node's are plain functions, and packages call them with `new`.
fn factory(exports: &mut Exports<'_>, name: &str, length: usize, body: RawFunction) {
    let builder = FunctionObjectBuilder::new(exports.context.realm(), NativeFunction::from_fn_ptr(body));
    let function = builder.name(name).length(length).constructor(true).build();
    exports.value(name, function);
}

fn class(context: &mut Context) -> JsResult<(JsObject, JsObject)> {
    context.state::<Allocator>().class.get().cloned().ok_or_else(|| type_error("Buffer is not loaded"))
}

fn constructor(context: &mut Context) -> JsResult<JsObject> {
    Ok(class(context)?.0)
}

/// A `Buffer` over the same memory as `view`.
fn wrap(view: &View, context: &mut Context) -> JsResult<JsValue> {
    Ok(view.0.to_uint8_array(class(context)?.1).into())
}

fn separate(size: usize, context: &mut Context) -> JsResult<View> {
    View::from_arg(&JsArrayBuffer::new(size, context)?.into(), "size", context)
}

/// No part of the pool is given out twice, so these bytes too are always zero.
fn pooled(size: usize, context: &mut Context) -> JsResult<View> {
    let pool_size = constructor(context)?.get(js_string!("poolSize"), context)?.to_u32(context)? as usize;
    if size == 0 || size >= pool_size / 2 {
        return separate(size, context);
    }
    let allocator = context.state::<Allocator>();
    let free = match allocator.pool.take().filter(|free| free.read(<[u8]>::len) >= size) {
        Some(free) => free,
        None => new_pool(pool_size, context)?,
    };
    allocator.pool.replace(Some(free.part(size.next_multiple_of(ALIGNMENT), free.len())));
    Ok(free.part(0, size))
}

/// Transferring a pool would take the memory from under all the other Buffers in it.
fn new_pool(size: usize, context: &mut Context) -> JsResult<View> {
    let pool = JsValue::from(JsArrayBuffer::new(size, context)?);
    Marks::add(&context.state::<Marks>().untransferable, &pool, context)?;
    View::from_arg(&pool, "pool", context)
}

fn size(args: &[JsValue], context: &mut Context) -> JsResult<usize> {
    let value = args.get_or_undefined(0);
    match f64::from_arg(value, "size", context)? {
        size if (0.0..=MAX_LENGTH as f64).contains(&size) => Ok(size as usize),
        _ => Err(out_of_range("size", &format!(">= 0 && <= {MAX_LENGTH}"), value, context)),
    }
}

fn alloc(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let view = separate(size(args, context)?, context)?;
    let filler = args.get_or_undefined(1);
    if !filler.is_undefined() && !view.is_empty() {
        let pattern = edit::pattern(filler, args.get_or_undefined(2), context)?;
        edit::repeat(&view, &pattern, filler, context)?;
    }
    wrap(&view, context)
}

fn from(value: &JsValue, rest: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(text) = value.as_string() {
        return from_string(&text, rest.get_or_undefined(0), context);
    }
    if let Some(whole) = View::of_buffer(value) {
        return from_array_buffer(&whole, rest, context);
    }
    if let Some(source) = View::of_uint8_array(value) {
        let copy = pooled(source.len(), context)?;
        copy.copy_from(&source);
        return wrap(&copy, context);
    }
    if let Some(object) = value.as_object().filter(|object| !object.is_callable())
        && let Some(buffer) = from_object(&object, rest, context)?
    {
        return Ok(buffer);
    }
    let expected = ["string", "Buffer", "ArrayBuffer", "Array", "Array-like Object"];
    Err(invalid_arg_type("first argument", &expected, value, context))
}

fn from_string(text: &JsString, encoding: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let is_named = encoding.as_string().is_some_and(|name| !name.is_empty());
    let encoding = if is_named { Encoding::from_arg(encoding, "encoding", context)? } else { Encoding::Utf8 };
    let bytes = codec::encoded(text, encoding);
    let view = pooled(bytes.len(), context)?;
    view.store(&bytes);
    wrap(&view, context)
}

fn from_array_buffer(whole: &View, bounds: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let offset = coerced(bounds.get_or_undefined(0), 0, context)?;
    let offset = usize::try_from(offset).ok().filter(|&offset| offset <= whole.len());
    let offset = offset.ok_or_else(|| out_of_bounds(Some("offset"), context))?;
    if bounds.get_or_undefined(1).is_undefined() {
        // With no length, the Buffer follows a resizable `ArrayBuffer`.
        let base = context.intrinsics().constructors().typed_uint8_array().constructor();
        let args = [whole.0.buffer().into(), offset.into()];
        return Ok(base.construct(&args, Some(&constructor(context)?), context)?.into());
    }
    let length = coerced(bounds.get_or_undefined(1), 0, context)?.max(0) as usize;
    if length > whole.len() - offset {
        return Err(out_of_bounds(Some("length"), context));
    }
    wrap(&whole.part(offset, offset + length), context)
}

/// Tries, in Node's order: `valueOf`, an array-like, the result of `toJSON`, and `Symbol.toPrimitive`.
fn from_object(object: &JsObject, rest: &[JsValue], context: &mut Context) -> JsResult<Option<JsValue>> {
    let this = JsValue::from(object.clone());
    if let Some(value_of) = object.get(js_string!("valueOf"), context)?.as_callable() {
        let value = value_of.call(&this, &[], context)?;
        if value.is_string() || value.is_object() && !value.strict_equals(&this) {
            // Going through the engine puts a chain that never ends under its depth limit.
            let from: Function = property(&constructor(context)?, "from", context)?;
            return from.0.call(&JsValue::undefined(), &[&[value], rest].concat(), context).map(Some);
        }
    }
    let length = object.get(js_string!("length"), context)?;
    if !length.is_undefined() || View::of_buffer(&object.get(js_string!("buffer"), context)?).is_some() {
        return from_elements(object, length.as_number().unwrap_or(0.0) as usize, context).map(Some);
    }
    if object.get(js_string!("type"), context)?.strict_equals(&js_string!("Buffer").into())
        && let Some(data) = object.get(js_string!("data"), context)?.as_object().filter(JsObject::is_array)
    {
        return from_elements(&data, property(&data, "length", context)?, context).map(Some);
    }
    let Some(to_primitive) = object.get(JsSymbol::to_primitive(), context)?.as_callable() else {
        return Ok(None);
    };
    let text = to_primitive.call(&this, &[js_string!("string").into()], context)?.as_string();
    text.map(|text| from_string(&text, rest.get_or_undefined(0), context)).transpose()
}

fn from_elements(elements: &JsObject, length: usize, context: &mut Context) -> JsResult<JsValue> {
    let view = pooled(length, context)?;
    let bytes = (0..length).map(|index| Ok(elements.get(index, context)?.to_u32(context)? as u8));
    view.store(&bytes.collect::<JsResult<Vec<u8>>>()?);
    wrap(&view, context)
}

fn concat(list: Vec<JsValue>, length: JsValue, context: &mut Context) -> JsResult<JsValue> {
    if list.is_empty() {
        return wrap(&separate(0, context)?, context);
    }
    let length =
        (!length.is_undefined()).then(|| bounded(&length, "length", 0, MAX_LENGTH, context)).transpose()?;
    let parts = list.iter().enumerate().map(|(index, part)| match View::of_uint8_array(part) {
        Some(view) => Ok(view),
        None => View::of_bytes(part, &format!("list[{index}]"), context),
    });
    let parts = parts.collect::<JsResult<Vec<_>>>()?;
    let whole = pooled(length.unwrap_or_else(|| parts.iter().map(View::len).sum()), context)?;
    parts.iter().fold(0, |filled, part| filled + whole.part(filled, whole.len()).copy_from(part));
    wrap(&whole, context)
}

pub(super) fn subarray(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let view = receiver(this, context)?;
    let position = |index: i64| if index < 0 { (view.len() as i64).saturating_add(index).max(0) } else { index } as usize;
    let start = position(coerced(args.get_or_undefined(0), 0, context)?).min(view.len());
    let end = position(coerced(args.get_or_undefined(1), view.len(), context)?).max(start);
    wrap(&view.part(start, end), context)
}
