//! `DataView`.

use boa_gc::{Finalize, Trace};

use super::array_buffer::{Buffer, detached};
use super::typed_array::TypedArrayKind as Kind;
use crate::context::intrinsics::StandardConstructors;
use crate::library::standard::{
    Intrinsic, Method, Standard, incompatible, index, instance, methods, prototype_for, require_new,
};
use crate::vm::messages::describe;
use crate::{Context, JsArgs, JsData, JsError, JsResult, JsString, JsValue, js_error, js_string};

/// The state of a `DataView`.
#[derive(Debug, Clone, Trace, Finalize, JsData)]
pub struct DataView {
    pub(crate) buffer: Buffer,
    pub(crate) offset: usize,
    /// Without it, the view reaches the end of the buffer however that moves.
    fixed_len: Option<usize>,
}

impl DataView {
    #[inline]
    fn of(this: &JsValue, method: &str) -> JsResult<Self> {
        let view =
            this.object_ref().and_then(|object| object.downcast_ref::<Self>().map(|view| view.clone()));
        view.ok_or_else(|| incompatible("DataView", method, this))
    }

    /// The number of bytes, or `None` if the buffer is detached or has shrunk past the view.
    #[inline]
    pub(crate) fn length(&self) -> Option<usize> {
        let room = self.buffer.store.len()?.checked_sub(self.offset)?;
        self.fixed_len.map_or(Some(room), |len| (len <= room).then_some(len))
    }

    #[inline]
    pub(crate) fn length_for(&self, method: &str) -> JsResult<usize> {
        self.length().ok_or_else(|| detached(&format!("DataView.prototype.{method}")))
    }

    /// Where the `size` bytes at `index` are in the buffer.
    #[inline]
    fn place(&self, index: usize, size: usize, method: &str) -> JsResult<usize> {
        if index + size <= self.length_for(method)? { Ok(self.offset + index) } else { Err(outside()) }
    }
}

#[cold]
fn outside() -> JsError {
    js_error!(RangeError: "Offset is outside the bounds of the DataView")
}

/// Puts the low `N` bytes in the order that the `littleEndian` argument asks for, or back.
#[inline]
fn ordered<const N: usize>(bits: u64, little_endian: Option<&JsValue>) -> u64 {
    if little_endian.is_some_and(JsValue::is_truthy) { bits } else { bits.swap_bytes() >> (64 - 8 * N) }
}

#[inline]
fn get<const N: usize>(
    kind: Kind,
    method: &str,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let view = DataView::of(this, method)?;
    let index = index(args.get_or_undefined(0), context)?.ok_or_else(outside)?;
    let bits = view.buffer.store.load::<N>(view.place(index, N, method)?).ok_or_else(outside)?;
    Ok(kind.decode(ordered::<N>(bits, args.get(1))))
}

#[inline]
fn set<const N: usize>(
    kind: Kind,
    method: &str,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let view = DataView::of(this, method)?;
    let index = index(args.get_or_undefined(0), context)?.ok_or_else(outside)?;
    let bits = ordered::<N>(kind.encode(args.get_or_undefined(1), context)?, args.get(2));
    view.buffer.store.store::<N>(view.place(index, N, method)?, bits).ok_or_else(outside)?;
    Ok(JsValue::undefined())
}

macro_rules! accessors {
    ($($kind:ident $get:literal $set:literal),* $(,)?) => {
        methods![$(
            $get 1 |this, args, context| get::<{ Kind::$kind.size() }>(Kind::$kind, $get, this, args, context),
            $set 2 |this, args, context| set::<{ Kind::$kind.size() }>(Kind::$kind, $set, this, args, context)
        ),*]
    };
}

impl Standard for DataView {
    const CLASS: JsString = js_string!("DataView");
    const INTRINSIC: Intrinsic = StandardConstructors::data_view;
    const LENGTH: usize = 1;
    const IS_TAGGED: bool = true;
    const GETTERS: &[Method] = methods![
        "buffer" 0 |this, _, _| Ok(Self::of(this, "buffer")?.buffer.object.clone().into()),
        "byteLength" 0 |this, _, _| Ok(Self::of(this, "byteLength")?.length_for("byteLength")?.into()),
        "byteOffset" 0 |this, _, _| {
            let view = Self::of(this, "byteOffset")?;
            view.length_for("byteOffset").map(|_| view.offset.into())
        },
    ];
    const METHODS: &[Method] = accessors![
        Int8 "getInt8" "setInt8",
        Uint8 "getUint8" "setUint8",
        Int16 "getInt16" "setInt16",
        Uint16 "getUint16" "setUint16",
        Int32 "getInt32" "setInt32",
        Uint32 "getUint32" "setUint32",
        Float16 "getFloat16" "setFloat16",
        Float32 "getFloat32" "setFloat32",
        Float64 "getFloat64" "setFloat64",
        BigInt64 "getBigInt64" "setBigInt64",
        BigUint64 "getBigUint64" "setBigUint64",
    ];

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        require_new::<Self>(new_target)?;
        let buffer = args.get_or_undefined(0).object_ref().and_then(|object| Buffer::of(&object));
        let buffer = buffer.ok_or_else(
            || js_error!(TypeError: "First argument to DataView constructor must be an ArrayBuffer"),
        )?;
        let (start, len) = (args.get_or_undefined(1), args.get_or_undefined(2));
        let bad_start =
            || js_error!(RangeError: "Start offset {} is outside the bounds of the buffer", describe(start));
        let bad_len = || js_error!(RangeError: "Invalid DataView length {}", describe(len));

        let offset = index(start, context)?.ok_or_else(bad_start)?;
        let room = || {
            buffer.store.len().ok_or_else(|| detached("DataView"))?.checked_sub(offset).ok_or_else(bad_start)
        };
        let first_room = room()?;
        let fixed_len = if len.is_undefined() {
            buffer.store.max_len.get().is_none().then_some(first_room)
        } else {
            Some(index(len, context)?.filter(|len| *len <= first_room).ok_or_else(bad_len)?)
        };
        // Reading the prototype may resize the buffer.
        let prototype = prototype_for(new_target, Self::INTRINSIC, context)?;
        if room()? < fixed_len.unwrap_or(0) {
            return Err(bad_len());
        }
        Ok(instance(prototype, Self { buffer, offset, fixed_len }, context).into())
    }
}
