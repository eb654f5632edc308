//! `process.stdin`, `stdout` and `stderr`. The stream objects are made on first use.

use std::cell::RefCell;
use std::io::IsTerminal;

use boa_engine::property::PropertyDescriptor;
use coil_core::library::call_export;
use coil_core::native::{
    Buffer, Context, ContextExt, Exports, JsObject, JsResult, JsString, JsValue, OwnedBytes, SysContext,
    SysError, function,
};
use coil_sys::descriptors::{self, Kind};

const STREAMS: [(&str, &str); 3] =
    [("stdin", "createStdin"), ("stdout", "createStdout"), ("stderr", "createStderr")];

#[derive(Default)]
struct Streams([RefCell<Option<JsValue>>; 3]);

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function(
        "writeStdio",
        ["fd", "chunk"],
        |stream: i32, chunk: OwnedBytes, context: &mut Context| {
            context
                .settings()
                .stdio
                .write(stream, &chunk.0)
                .map_or_else(|error| SysError::errno_of(&error), |()| 0)
        },
    );
    exports.function("stdioKind", ["fd"], kind);
    exports.function("readCapturedStdin", [], |context: &mut Context| {
        context.settings().stdio.read_all().map(Buffer).syscall("read")
    });
}

pub(super) fn add_accessors(process: &JsObject, context: &Context) {
    for (number, (name, _)) in STREAMS.into_iter().enumerate() {
        let get = function("get", [], move |context: &mut Context| stream(number, context), context);
        let accessor = PropertyDescriptor::builder().get(get).set(JsValue::undefined());
        process.insert_property(JsString::from(name), accessor.enumerable(true).configurable(true));
    }
}

pub(crate) fn is_created(stream: i32, context: &mut Context) -> bool {
    context.state::<Streams>().0.get(stream as usize).is_some_and(|slot| slot.borrow().is_some())
}

/// Writes to stream 1 or 2, through its object if the script has that, since it may have replaced `write`.
pub(crate) fn write(number: i32, bytes: &[u8], context: &mut Context) -> JsResult<()> {
    if !is_created(number, context) {
        _ = context.settings().stdio.write(number, bytes);
        return Ok(());
    }
    let (stream, chunk) = (
        stream(number as usize, context)?.to_object(context)?,
        coil_core::native::new_buffer(bytes, context)?,
    );
    coil_core::native::invoke(&stream, "write".into(), &[chunk.into()], context).map(drop)
}

fn stream(number: usize, context: &mut Context) -> JsResult<JsValue> {
    let slot = &context.state::<Streams>().0[number];
    if let Some(stream) = &*slot.borrow() {
        return Ok(stream.clone());
    }
    let stream = call_export("process/stdio.js", STREAMS[number].1, &[], context)?;
    Ok(slot.borrow_mut().get_or_insert(stream).clone())
}

fn kind(stream: i32, context: &mut Context) -> &'static str {
    let Some(descriptor) = context.settings().stdio.inherited(stream) else { return "captured" };
    match descriptors::kind(descriptor) {
        Err(_) => "closed",
        Ok(Kind::Pipe) => "pipe",
        Ok(Kind::Socket) => "socket",
        Ok(_) if descriptor.is_terminal() => "tty",
        Ok(_) => "file",
    }
}
