//! A value on its way to another thread, with the things that move along with it.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::JsSymbol;
use boa_engine::builtins::array_buffer::{ArrayBuffer, Bytes, SharedArrayBuffer};
use boa_engine::object::builtins::{JsArrayBuffer, JsSharedArrayBuffer, JsWeakSet};
use rustc_hash::FxHashMap;

use super::reader::new_buffer;
use super::writer::{class_name, max_byte_length, refuse};
use super::{ReadHost, Reader, WriteHost, Writer};
use crate::library::{call_export, export};
use crate::memory::Charge;
use crate::native::{
    Context, ContextExt, FromArg, IntoJs, JsError, JsObject, JsResult, JsString, JsValue, instance, native,
};
use crate::plain_native_value;

const HOST_OBJECTS: &str = "worker_threads/host-objects.js";

/// The kinds of host object in a message.
const CLONED: u32 = 0;
const MOVED: u32 = 1;
const PARCEL: u32 = 2;
const PORTABLE: u32 = 3;

/// Makes, on any thread, an object that shares its Rust value with the one that was sent.
pub type Portable = Arc<dyn Fn(&mut Context) -> JsResult<JsObject> + Send + Sync>;

/// Something of Rust's that a script can only hand on, once: one end of a channel, for example.
pub struct Parcel(RefCell<Option<Box<dyn Any + Send>>>);

plain_native_value!(Parcel);

type SharedContents = Arc<dyn Any + Send + Sync>;

impl Parcel {
    /// Wraps a Rust value for the journey to another thread.
    pub fn new(contents: impl Any + Send) -> Rc<Self> {
        Rc::new(Self(RefCell::new(Some(Box::new(contents)))))
    }

    /// Wraps a value that several threads can hold at once, so that a broadcast can carry it.
    pub fn shared(contents: impl Any + Send + Sync) -> Rc<Self> {
        Self::new(Arc::new(contents) as SharedContents)
    }

    /// As [`open`](Self::open), for a parcel that [`shared`](Self::shared) made.
    pub fn open_shared<T: Any + Clone>(&self) -> Option<T> {
        self.open::<SharedContents>()?.downcast_ref().cloned()
    }

    /// Takes the value out, if it is a `T` and has not been taken.
    pub fn open<T: Any>(&self) -> Option<T> {
        self.0.take()?.downcast().ok().map(|contents| *contents)
    }
}

/// What the script has said about objects, and the symbols of `internal/transfer.js`.
#[derive(Default)]
pub struct Marks {
    /// From `markAsUncloneable`.
    pub uncloneable: OnceCell<JsWeakSet>,
    /// From `markAsUntransferable`.
    pub untransferable: OnceCell<JsWeakSet>,
    /// Knows the objects that are cloned without any symbol, since a standard fixes their properties.
    pub find_portable: OnceCell<fn(&JsObject) -> Option<Portable>>,
    symbols: OnceCell<Symbols>,
}

#[derive(Clone)]
struct Symbols {
    clone: JsSymbol,
    transfer: JsSymbol,
    check_transfer: JsSymbol,
}

impl Marks {
    /// Marks `value`, if it is an object.
    pub fn add(set: &OnceCell<JsWeakSet>, value: &JsValue, context: &mut Context) -> JsResult<()> {
        value.as_object().map_or(Ok(()), |object| {
            set.get_or_init(|| JsWeakSet::new(context)).add(&object, context).map(drop)
        })
    }

    /// Whether `object` is marked.
    pub fn includes(set: &OnceCell<JsWeakSet>, object: &JsObject, context: &mut Context) -> JsResult<bool> {
        set.get().map_or(Ok(false), |set| set.has(object, context))
    }

    fn portable(&self, object: &JsObject) -> Option<Portable> {
        self.find_portable.get()?(object)
    }

    fn symbols(&self, context: &mut Context) -> JsResult<&Symbols> {
        if let Some(symbols) = self.symbols.get() {
            return Ok(symbols);
        }
        let mut symbol =
            |name| export("internal/transfer.js", name, context)?.as_symbol().ok_or_else(Reader::corrupt);
        let symbols = Symbols {
            clone: symbol("kClone")?,
            transfer: symbol("kTransfer")?,
            check_transfer: symbol("kCheckTransfer")?,
        };
        Ok(self.symbols.get_or_init(|| symbols))
    }
}

/// A cloned value with what was transferred beside it, which can cross threads.
#[derive(Default)]
pub struct Message {
    body: Vec<u8>,
    /// An array that describes the host objects that move. They are made before the body, which refers to them.
    moved_objects: Vec<u8>,
    /// Each with its limit, if it is resizable.
    buffers: Vec<(Bytes, Option<u64>)>,
    shared_buffers: Vec<SharedArrayBuffer>,
    parcels: Vec<Box<dyn Any + Send>>,
    portables: Vec<Portable>,
    charge: Charge,
}

impl Message {
    /// Nothing in `transfer_list` moves unless all of it and the whole of `value` can go.
    pub fn pack(value: &JsValue, transfer_list: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let mut packer = Packer {
            marks: context.state(),
            buffers: Vec::new(),
            objects: Vec::new(),
            places: FxHashMap::default(),
            message: RefCell::default(),
        };
        transfer_list.iter().try_for_each(|each| packer.list(each, context))?;
        let body = packer.write(value, context)?;

        // A getter may have run meanwhile, and used up something that is listed.
        for object in packer.buffers.iter().chain(&packer.objects) {
            packer.check_movable(object, context)?;
        }
        let mut moved_objects = Vec::new();
        if !packer.objects.is_empty() {
            let transfer = packer.marks.symbols(context)?.transfer.clone();
            let descriptions = packer.objects.iter().map(|object| call(object, &transfer, context));
            moved_objects =
                packer.write(&descriptions.collect::<JsResult<Vec<_>>>()?.into_js(context)?, context)?;
        }
        let mut message = Self { body, moved_objects, ..packer.message.take() };
        for buffer in packer.buffers {
            let most_bytes = max_byte_length(&buffer, context)?;
            message
                .buffers
                .push((JsArrayBuffer::from_object(buffer)?.detach(&JsValue::undefined())?, most_bytes));
        }
        let moved_bytes: usize = message.buffers.iter().map(|(bytes, _)| bytes.len()).sum();
        message.charge = Charge::new(size_of::<Self>() + message.body.len() + moved_bytes, context)?;
        Ok(message)
    }

    /// The value, and the host objects that moved.
    pub fn unpack(self, context: &mut Context) -> JsResult<(JsValue, Vec<JsObject>)> {
        let buffers =
            self.buffers.into_iter().map(|(bytes, most_bytes)| new_buffer(bytes, most_bytes, context));
        let mut unpacker = Unpacker {
            buffers: buffers.collect::<JsResult<_>>()?,
            shared_buffers: self.shared_buffers,
            parcels: self
                .parcels
                .into_iter()
                .map(|contents| Rc::new(Parcel(Some(contents).into())))
                .collect(),
            portables: self.portables,
            objects: Vec::new(),
        };
        if !self.moved_objects.is_empty() {
            let descriptions =
                Vec::from_arg(&unpacker.read(self.moved_objects, context)?, "transferList", context)?;
            unpacker.objects =
                descriptions.into_iter().map(|each| revive(each, context)).collect::<JsResult<_>>()?;
        }
        Ok((unpacker.read(self.body, context)?, unpacker.objects))
    }

    /// A copy for one of several receivers, without anything that moves.
    pub fn copy(&self) -> Self {
        // The body refers to parcels by their places, so one that cannot be shared leaves an empty one.
        let parcels = self.parcels.iter().map(|contents| match contents.downcast_ref::<SharedContents>() {
            Some(shared) => Box::new(shared.clone()) as Box<dyn Any + Send>,
            None => Box::new(()),
        });
        Self {
            body: self.body.clone(),
            shared_buffers: self.shared_buffers.clone(),
            parcels: parcels.collect(),
            portables: self.portables.clone(),
            ..Self::default()
        }
    }

    /// The parcels in this message that hold a `T`.
    pub fn parcels<T: Any>(&self) -> impl Iterator<Item = &T> {
        self.parcels.iter().filter_map(|contents| contents.downcast_ref())
    }
}

fn data_clone_error(message: &str, context: &mut Context) -> JsError {
    call_export(HOST_OBJECTS, "dataCloneError", &[JsString::from(message).into()], context)
        .map_or_else(|error| error, JsError::from_opaque)
}

fn call(object: &JsObject, method: &JsSymbol, context: &mut Context) -> JsResult<JsValue> {
    object.get(method.clone(), context)?.to_object(context)?.call(&object.clone().into(), &[], context)
}

fn revive(description: JsValue, context: &mut Context) -> JsResult<JsObject> {
    let realm_key = context.intrinsics().constructors().object().prototype();
    call_export(HOST_OBJECTS, "revive", &[description, realm_key.into()], context)?.to_object(context)
}

struct Packer {
    marks: Rc<Marks>,
    /// What the transfer list holds.
    buffers: Vec<JsObject>,
    objects: Vec<JsObject>,
    /// Where each is in one of those two.
    places: FxHashMap<JsObject, u32>,
    message: RefCell<Message>,
}

impl Packer {
    fn list(&mut self, value: &JsValue, context: &mut Context) -> JsResult<()> {
        let Some(object) = value.as_object() else {
            return Err(data_clone_error("Found invalid value in transferList.", context));
        };
        self.check_movable(&object, context)?;
        let is_buffer = object.is::<ArrayBuffer>();
        let list = if is_buffer { &mut self.buffers } else { &mut self.objects };
        if self.places.insert(object.clone(), list.len() as u32).is_some() {
            let kind = class_name(&object, context)?;
            return Err(data_clone_error(&format!("Transfer list contains duplicate {kind}"), context));
        }
        list.push(object);
        Ok(())
    }

    fn check_movable(&self, object: &JsObject, context: &mut Context) -> JsResult<()> {
        let problem = if Marks::includes(&self.marks.untransferable, object, context)? {
            "Cannot transfer object of unsupported type."
        } else if let Some(is_detached) =
            object.downcast_ref::<ArrayBuffer>().map(|buffer| buffer.is_detached())
        {
            if !is_detached {
                return Ok(());
            }
            "An ArrayBuffer is detached and could not be cloned."
        } else if object.has_property(self.marks.symbols(context)?.check_transfer.clone(), context)? {
            return call(object, &self.marks.symbols(context)?.check_transfer, context).map(drop);
        } else {
            "Found invalid value in transferList."
        };
        Err(data_clone_error(problem, context))
    }

    fn write(&self, value: &JsValue, context: &mut Context) -> JsResult<Vec<u8>> {
        let writer = Writer::default();
        (0..).zip(&self.buffers).for_each(|(id, buffer)| writer.transfer_buffer(id, buffer.clone()));
        writer.value(value, self, context)?;
        Ok(writer.take_bytes())
    }
}

impl WriteHost for Packer {
    fn refusal(&self, message: &str, context: &mut Context) -> JsError {
        data_clone_error(message, context)
    }

    fn shared_buffer_id(&self, buffer: &JsObject, _: &mut Context) -> JsResult<u32> {
        let shared = &mut self.message.borrow_mut().shared_buffers;
        shared.push(JsSharedArrayBuffer::from_object(buffer.clone())?.inner());
        Ok(shared.len() as u32 - 1)
    }

    fn claims(&self, object: &JsObject, context: &mut Context) -> JsResult<bool> {
        let is_buffer = object.is::<ArrayBuffer>();
        if !is_buffer && Marks::includes(&self.marks.uncloneable, object, context)? {
            return Err(data_clone_error("Cannot clone object of unsupported type.", context));
        }
        let is_literal = object.prototype() == Some(context.intrinsics().constructors().object().prototype());
        if is_literal || is_buffer || object.is_array() {
            return Ok(false);
        }
        let symbols = self.marks.symbols(context)?;
        Ok(native::<Parcel>(&object.clone().into()).is_some()
            || self.marks.portable(object).is_some()
            || object.has_property(symbols.clone.clone(), context)?
            || object.has_property(symbols.transfer.clone(), context)?)
    }

    fn write_object(&self, object: &JsObject, writer: &Writer, context: &mut Context) -> JsResult<()> {
        let clone = &self.marks.symbols(context)?.clone;
        if let Some(parcel) = native::<Parcel>(&object.clone().into()) {
            let Some(contents) = parcel.0.take() else { return Err(refuse(object, self, context)?) };
            let parcels = &mut self.message.borrow_mut().parcels;
            [PARCEL, parcels.len() as u32].into_iter().for_each(|number| writer.varint(number));
            parcels.push(contents);
        } else if let Some(portable) = self.marks.portable(object) {
            let portables = &mut self.message.borrow_mut().portables;
            [PORTABLE, portables.len() as u32].into_iter().for_each(|number| writer.varint(number));
            portables.push(portable);
        } else if let Some(&place) = self.places.get(object) {
            [MOVED, place].into_iter().for_each(|number| writer.varint(number));
        } else if object.has_property(clone.clone(), context)? {
            writer.varint(CLONED);
            writer.value(&call(object, clone, context)?, self, context)?;
        } else {
            let message = "Object that needs transfer was found in message but not listed in transferList";
            return Err(data_clone_error(message, context));
        }
        Ok(())
    }
}

struct Unpacker {
    buffers: Vec<JsObject>,
    shared_buffers: Vec<SharedArrayBuffer>,
    parcels: Vec<Rc<Parcel>>,
    portables: Vec<Portable>,
    objects: Vec<JsObject>,
}

impl Unpacker {
    fn read(&self, bytes: Vec<u8>, context: &mut Context) -> JsResult<JsValue> {
        let reader = Reader::new(bytes);
        (0..).zip(&self.buffers).for_each(|(id, buffer)| reader.transfer_buffer(id, buffer.clone()));
        reader.value(self, context)
    }
}

fn nth<T: Clone>(items: &[T], index: u32) -> JsResult<T> {
    items.get(index as usize).cloned().ok_or_else(Reader::corrupt)
}

impl ReadHost for Unpacker {
    fn shared_buffer(&self, id: u32, _: &Reader, context: &mut Context) -> JsResult<JsObject> {
        Ok(JsSharedArrayBuffer::from_buffer(nth(&self.shared_buffers, id)?, context).into())
    }

    fn read_object(&self, reader: &Reader, context: &mut Context) -> JsResult<JsObject> {
        match reader.uint32()? {
            CLONED => revive(reader.value(self, context)?, context),
            MOVED => nth(&self.objects, reader.uint32()?),
            PORTABLE => nth(&self.portables, reader.uint32()?)?(context),
            _ => Ok(instance(nth(&self.parcels, reader.uint32()?)?, context)),
        }
    }
}
