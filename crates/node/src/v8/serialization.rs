//! The native halves of `v8.Serializer` and `v8.Deserializer`, whose methods decide what the format leaves open.

use boa_engine::builtins::dataview::DataView;
use boa_engine::builtins::typed_array::TypedArray;
use boa_engine::object::NativeObject;
use boa_engine::{Finalize, JsData, JsNativeError, Trace};
use boa_gc::Gc;
use coil_core::clone::{ReadHost, Reader, WriteHost, Writer};
use coil_core::native::{
    Buffer, Context, Exports, FromArg, JsError, JsObject, JsResult, JsString, JsValue, OwnedBytes,
    invalid_arg_type, new_object,
};

/// An object's hold on a writer or reader, which the collector can see through.
#[derive(Finalize, JsData, Trace)]
struct Held<T: Trace + 'static>(Gc<T>);

impl<T: NativeObject> FromArg for Held<T> {
    fn from_arg(value: &JsValue, _: &str, context: &mut Context) -> JsResult<Self> {
        let held = value.as_object().and_then(|object| Some(Self(object.downcast_ref::<Self>()?.0.clone())));
        held.ok_or_else(|| invalid_arg_type("this", &["Serializer", "Deserializer"], value, context))
    }
}

fn hold(value: impl NativeObject, context: &Context) -> JsObject {
    new_object(None, Held(Gc::new(value)), context)
}

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("createWriter", [], |context: &mut Context| hold(Writer::default(), context));
    exports.function("writeHeader", ["this"], |writer: Held<Writer>| writer.0.header());
    exports.function("writeValue", ["this", "value", "serializer", "claimsViews"], write_value);
    exports.function("writeVarint", ["this", "high", "low"], |writer: Held<Writer>, high: u32, low: u32| {
        writer.0.varint(u64::from(high) << 32 | u64::from(low));
        writer.0.count_bytes();
    });
    exports.function("writeDouble", ["this", "value"], |writer: Held<Writer>, value: f64| {
        writer.0.double(value);
        writer.0.count_bytes();
    });
    exports.function("writeRawBytes", ["this", "source"], |writer: Held<Writer>, bytes: OwnedBytes| {
        writer.0.raw(&bytes.0);
        writer.0.count_bytes();
    });
    exports.function(
        "writeTransferred",
        ["this", "id", "arrayBuffer"],
        |writer: Held<Writer>, id: u32, buffer: JsObject| {
            writer.0.transfer_buffer(id, buffer);
        },
    );
    exports.function("releaseBuffer", ["this"], |writer: Held<Writer>| Buffer(writer.0.take_bytes()));

    exports.function("createReader", ["buffer"], |bytes: OwnedBytes, context: &mut Context| {
        hold(Reader::new(bytes.0), context)
    });
    exports.function("readHeader", ["this"], |reader: Held<Reader>| reader.0.header());
    exports.function("wireFormatVersion", ["this"], |reader: Held<Reader>| reader.0.version());
    exports.function(
        "readValue",
        ["this", "deserializer"],
        |reader: Held<Reader>, owner: JsObject, context: &mut Context| {
            reader.0.value(&Deserializer(owner), context)
        },
    );
    exports.function("readUint32", ["this"], |reader: Held<Reader>| {
        reader.0.uint32().map_err(failed("ReadUint32"))
    });
    exports.function("readUint64", ["this"], |reader: Held<Reader>| {
        reader.0.varint().map(|number| ((number >> 32) as u32, number as u32)).map_err(failed("ReadUint64"))
    });
    exports.function("readDouble", ["this"], |reader: Held<Reader>| {
        reader.0.double().map_err(failed("ReadDouble"))
    });
    exports.function("readRawBytes", ["this", "length"], |reader: Held<Reader>, length: u64| {
        reader.0.raw(length).map(|bytes| Buffer(bytes.to_vec())).map_err(failed("ReadRawBytes"))
    });
    exports.function(
        "readTransferred",
        ["this", "id", "arrayBuffer"],
        |reader: Held<Reader>, id: u32, buffer: JsObject| {
            reader.0.transfer_buffer(id, buffer);
        },
    );
}

fn failed(operation: &str) -> impl FnOnce(JsError) -> JsError {
    move |_| JsNativeError::error().with_message(format!("{operation}() failed")).into()
}

fn write_value(
    writer: Held<Writer>,
    value: JsValue,
    owner: JsObject,
    claims_views: bool,
    context: &mut Context,
) -> JsResult<()> {
    let written = writer.0.value(&value, &Serializer { owner, claims_views }, context);
    writer.0.count_bytes();
    written
}

/// Calls the method `name` of `owner`, if it has one.
fn call_hook(
    owner: &JsObject,
    name: &str,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    let hook = owner.get(JsString::from(name), context)?.as_callable();
    hook.map(|hook| hook.call(&owner.clone().into(), arguments, context)).transpose()
}

struct Serializer {
    owner: JsObject,
    claims_views: bool,
}

impl WriteHost for Serializer {
    fn refusal(&self, message: &str, context: &mut Context) -> JsError {
        let made = call_hook(&self.owner, "_getDataCloneError", &[JsString::from(message).into()], context);
        made.map_or_else(|error| error, |error| JsError::from_opaque(error.unwrap_or_default()))
    }

    fn shared_buffer_id(&self, buffer: &JsObject, context: &mut Context) -> JsResult<u32> {
        let id = call_hook(&self.owner, "_getSharedArrayBufferId", &[buffer.clone().into()], context)?;
        id.ok_or_else(|| self.refusal("#<SharedArrayBuffer> could not be cloned.", context))?.to_u32(context)
    }

    fn claims(&self, object: &JsObject, _: &mut Context) -> JsResult<bool> {
        Ok(self.claims_views && (object.is::<TypedArray>() || object.is::<DataView>()))
    }

    fn write_object(&self, object: &JsObject, _: &Writer, context: &mut Context) -> JsResult<()> {
        let written = call_hook(&self.owner, "_writeHostObject", &[object.clone().into()], context)?;
        written.map(drop).ok_or_else(|| self.refusal("#<Object> could not be cloned.", context))
    }
}

struct Deserializer(JsObject);

impl ReadHost for Deserializer {
    fn shared_buffer(&self, id: u32, reader: &Reader, _: &mut Context) -> JsResult<JsObject> {
        reader.transferred_buffer(id)
    }

    fn read_object(&self, _: &Reader, context: &mut Context) -> JsResult<JsObject> {
        let object = call_hook(&self.0, "_readHostObject", &[], context)?.ok_or_else(Reader::corrupt)?;
        object
            .as_object()
            .ok_or_else(|| JsNativeError::typ().with_message("readHostObject must return an object").into())
    }
}
