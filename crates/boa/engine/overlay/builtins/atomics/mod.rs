//! `Atomics`.

mod futex;

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use super::array_buffer::detached;
use super::typed_array::{TypedArray, TypedArrayKind as Kind};
use super::{BuiltInObject, IntrinsicObject, Number};
use crate::context::intrinsics::Intrinsics;
use crate::library::standard::{Method, clamped, index, integer, methods, namespace};
use crate::realm::Realm;
use crate::vm::messages::describe;
use crate::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_error, js_string};

pub(crate) struct Atomics;

const FUNCTIONS: &[Method] = methods![
    "load" 2 load,
    "store" 3 store,
    "add" 3 |_, args, context| modify(args, context, u64::wrapping_add),
    "sub" 3 |_, args, context| modify(args, context, u64::wrapping_sub),
    "and" 3 |_, args, context| modify(args, context, |old, operand| old & operand),
    "or" 3 |_, args, context| modify(args, context, |old, operand| old | operand),
    "xor" 3 |_, args, context| modify(args, context, |old, operand| old ^ operand),
    "exchange" 3 |_, args, context| modify(args, context, |_, operand| operand),
    "compareExchange" 4 compare_exchange,
    "isLockFree" 1 |_, args, context| Ok(matches!(integer(args.get_or_undefined(0), context)?, 1 | 2 | 4 | 8).into()),
    "wait" 4 wait,
    "waitAsync" 4 wait_async,
    "notify" 3 notify,
    "pause" 0 pause,
];

impl IntrinsicObject for Atomics {
    fn init(realm: &Realm) {
        namespace::<Self>(realm, FUNCTIONS);
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.objects().atomics()
    }
}

impl BuiltInObject for Atomics {
    const NAME: JsString = js_string!("Atomics");
}

#[cold]
fn invalid_index() -> JsError {
    js_error!(RangeError: "Invalid atomic access index")
}

/// The array that is the first argument, and its length.
fn integer_array(args: &[JsValue], is_for_waiting: bool) -> JsResult<(TypedArray, usize)> {
    let value = args.get_or_undefined(0);
    let array = TypedArray::of(value).ok().filter(|array| match array.kind() {
        Kind::Int32 | Kind::BigInt64 => true,
        kind => !is_for_waiting && !kind.is_float() && kind != Kind::Uint8Clamped,
    });
    let wanted = if is_for_waiting { "int32 or BigInt64" } else { "integer" };
    let array =
        array.ok_or_else(|| js_error!(TypeError: "{} is not an {} typed array.", describe(value), wanted))?;
    let len = array.length().ok_or_else(|| detached("Atomics"))?;
    Ok((array, len))
}

/// The element that the first two arguments name.
struct Place {
    array: TypedArray,
    kind: Kind,
    at: usize,
}

impl Place {
    fn new((array, len): (TypedArray, usize), args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let index = index(args.get_or_undefined(1), context)?
            .filter(|index| *index < len)
            .ok_or_else(invalid_index)?;
        Ok(Self { at: array.bytes_of(index..index).start, kind: array.kind(), array })
    }

    fn operand(&self, value: &JsValue, context: &mut Context) -> JsResult<u64> {
        Ok(self.kind.encode(value, context)? & self.kind.mask())
    }

    /// The element, before `change` if there is one. Converting an argument may have shrunk the buffer.
    fn access(&self, change: Option<&dyn Fn(u64) -> u64>) -> JsResult<JsValue> {
        self.array.length().ok_or_else(|| detached("Atomics"))?;
        let (store, size) = (self.array.store(), self.kind.size());
        let old = match (store.shared(), change) {
            (Some(shared), Some(change)) => shared.update(self.at, size, change),
            (Some(shared), None) => shared.load(self.at, size, SeqCst),
            (None, _) => store.load_closed(self.at, size).inspect(|old| {
                change.and_then(|change| store.store_closed(self.at, size, change(*old)));
            }),
        };
        old.map(|old| self.kind.decode(old)).ok_or_else(|| detached("Atomics"))
    }
}

fn load(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Place::new(integer_array(args, false)?, args, context)?.access(None)
}

fn store(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (place, value) = (Place::new(integer_array(args, false)?, args, context)?, args.get_or_undefined(2));
    let value = if place.kind.is_bigint() {
        value.to_bigint(context)?.into()
    } else {
        let number = value.to_number(context)?;
        JsValue::from(if number.is_nan() { 0.0 } else { number.trunc() + 0.0 }).narrowed()
    };
    let bits = place.operand(&value, context)?;
    place.access(Some(&|_| bits)).map(|_| value)
}

fn modify(args: &[JsValue], context: &mut Context, combine: fn(u64, u64) -> u64) -> JsResult<JsValue> {
    let place = Place::new(integer_array(args, false)?, args, context)?;
    let operand = place.operand(args.get_or_undefined(2), context)?;
    place.access(Some(&|old| combine(old, operand)))
}

fn compare_exchange(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let place = Place::new(integer_array(args, false)?, args, context)?;
    let expected = place.operand(args.get_or_undefined(2), context)?;
    let replacement = place.operand(args.get_or_undefined(3), context)?;
    place.access(Some(&|old| if old == expected { replacement } else { old }))
}

fn requested_wait(args: &[JsValue], context: &mut Context) -> JsResult<futex::Wait> {
    let array = integer_array(args, true)?;
    let Some(memory) = array.0.store().shared().cloned() else {
        return Err(
            js_error!(TypeError: "{} is not a shared typed array.", describe(args.get_or_undefined(0))),
        );
    };
    let place = Place::new(array, args, context)?;
    let expected = place.operand(args.get_or_undefined(2), context)?;
    let nanoseconds = args.get_or_undefined(3).to_number(context)? * 1e6;
    let timeout = (nanoseconds < u64::MAX as f64).then(|| Duration::from_nanos(nanoseconds as u64));
    Ok(futex::Wait { memory, at: place.at, size: place.kind.size(), expected, timeout })
}

fn wait(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let wait = requested_wait(args, context)?;
    if !context.can_block() {
        return Err(js_error!(TypeError: "Atomics.wait cannot be called in this context"));
    }
    wait.block(context).map(JsValue::from)
}

fn wait_async(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = requested_wait(args, context)?.promise(context);
    let result = JsObject::with_object_proto(context.intrinsics());
    result.create_data_property_or_throw(js_string!("async"), value.is_object(), context)?;
    result.create_data_property_or_throw(js_string!("value"), value, context)?;
    Ok(result.into())
}

fn notify(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let place = Place::new(integer_array(args, true)?, args, context)?;
    let most = clamped(args.get_or_undefined(2), isize::MAX as usize, usize::MAX, context)?;
    Ok(place.array.store().shared().map_or(0, |shared| futex::notify(shared.address(place.at), most)).into())
}

fn pause(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    if args.first().is_some_and(|hint| !hint.is_undefined() && !Number::is_integer(hint)) {
        return Err(js_error!(TypeError: "Atomics.pause argument must be undefined or an integer"));
    }
    std::hint::spin_loop();
    Ok(JsValue::undefined())
}
