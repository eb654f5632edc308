//! An end of a channel that is open on this thread: the native half of a `MessagePort`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::realm::Realm;
use boa_gc::{Finalize, Trace};
use coil_core::clone::{Message, Parcel};
use coil_core::halt::is_halted;
use coil_core::native::{
    CodedError, Context, ContextExt, Function, IntoError, IntoJs, JsObject, JsResult, JsValue, NativeValue,
    object,
};
use coil_core::realm::in_realm;
use coil_core::resource::{Kind, OpenResource, Resource};
use coil_loop::Receiver;

use super::channel::Endpoint;
use crate::vm::Sandbox;

/// Two ports that answer each other on one thread get this many messages a turn, and then timers have theirs.
const LEAST_BATCH: usize = 1000;

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Port {
    /// `None` once the port has closed or moved.
    open: RefCell<Option<Open>>,
    #[unsafe_ignore_trace]
    is_closing: Cell<bool>,
    #[unsafe_ignore_trace]
    is_receiving: Cell<bool>,
    #[unsafe_ignore_trace]
    resource: OpenResource,
}

impl NativeValue for Port {
    fn resource(&self) -> Option<&OpenResource> {
        Some(&self.resource)
    }
}

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Open {
    #[unsafe_ignore_trace]
    endpoint: Option<Endpoint>,
    /// Gets the type of each event, its value, and the objects that moved with it.
    listener: JsObject,
    /// Where messages are made, if not in the main realm.
    realm: Option<Realm>,
    #[unsafe_ignore_trace]
    _bell: Receiver<Context>,
}

/// A port and its listener keep each other alive. When the loop shuts down, this parts them and ends the channel.
struct HeldByLoop(Rc<Port>);

impl HeldByLoop {
    fn answer(&self, context: &mut Context) {
        self.0.answer(context);
    }
}

impl Drop for HeldByLoop {
    fn drop(&mut self) {
        drop(self.0.open.take());
    }
}

impl Port {
    /// It starts neither receiving nor referenced. `owner` is what hooks see of it.
    pub(crate) fn open(
        parcel: Rc<Parcel>,
        listener: Function,
        sandbox: Option<Sandbox>,
        owner: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<Rc<Self>> {
        let endpoint: Endpoint = parcel.open().ok_or_else(|| closed_port().into_error(context))?;
        let resource = owner.into_iter().fold(Resource::new(Kind::MessagePort, context), Resource::shown_as);
        let resource = OpenResource::holding(resource, context);
        resource.set_ref(false);
        let port = Rc::new(Self {
            open: RefCell::default(),
            is_closing: false.into(),
            is_receiving: false.into(),
            resource,
        });
        let held = HeldByLoop(port.clone());
        let (sender, bell) = context.event_loop().channel(move |(), context| held.answer(context));
        endpoint.set_bell(Some(sender));
        endpoint.ring_if_needed();
        port.open.replace(Some(Open {
            endpoint: Some(endpoint),
            listener: listener.0,
            realm: sandbox.map(|sandbox| sandbox.realm),
            _bell: bell,
        }));
        Ok(port)
    }

    fn with_endpoint<T>(&self, act: impl FnOnce(&Endpoint) -> T) -> Option<T> {
        self.open.borrow().as_ref()?.endpoint.as_ref().map(act)
    }

    pub(crate) fn is_open(self: Rc<Self>) -> bool {
        !self.is_closing.get()
    }

    pub(crate) fn is_entangled_with(self: Rc<Self>, other: Rc<Self>) -> bool {
        self.with_endpoint(|own| other.with_endpoint(|theirs| own.is_peer_of(theirs))) == Some(Some(true))
    }

    /// On a closed port the message is still made, so what it lists is lost and what it cannot hold is an error.
    pub(crate) fn post(
        self: Rc<Self>,
        value: JsValue,
        transfer_list: Option<Vec<JsValue>>,
        context: &mut Context,
    ) -> JsResult<()> {
        let message = Message::pack(&value, &transfer_list.unwrap_or_default(), context)?;
        if !self.is_closing.get() {
            self.with_endpoint(|endpoint| endpoint.post(message));
        }
        Ok(())
    }

    pub(crate) fn set_receiving(self: Rc<Self>, is_receiving: bool) {
        self.is_receiving.set(is_receiving);
        self.with_endpoint(Endpoint::ring_if_needed);
    }

    pub(crate) fn set_ref(self: Rc<Self>, is_referenced: bool) {
        self.resource.set_ref(is_referenced);
    }

    pub(crate) fn has_ref(self: Rc<Self>) -> bool {
        self.resource.has_ref() && self.open.borrow().is_some()
    }

    /// `receiveMessageOnPort`.
    pub(crate) fn take(self: Rc<Self>, context: &mut Context) -> JsResult<Option<JsObject>> {
        let Some(message) = self.next_message() else { return Ok(None) };
        self.with_endpoint(Endpoint::ring_if_needed);
        object([("message", self.unpack(message, context)?.0)], context).map(Some)
    }

    /// Delivers whatever waits, whether or not the port is receiving.
    pub(crate) fn drain(self: Rc<Self>, context: &mut Context) {
        while self.deliver_next(context) {}
    }

    pub(crate) fn close(self: Rc<Self>, context: &mut Context) {
        if self.is_closing.replace(true) {
            return;
        }
        context.event_loop().on_close(move |context| {
            self.resource.set_active(false);
            let Some(Open { listener, endpoint, .. }) = self.open.take() else { return };
            drop(endpoint);
            self.resource.call(&listener, context, |context| Ok(vec!["close".into_js(context)?]));
            self.resource.close();
        });
    }

    /// Closes the port but not its channel, whose end can now be opened elsewhere.
    pub(crate) fn detach(self: Rc<Self>, context: &mut Context) -> Result<Rc<Parcel>, CodedError> {
        let endpoint =
            self.open.borrow_mut().as_mut().and_then(|open| open.endpoint.take()).ok_or_else(closed_port)?;
        endpoint.set_bell(None);
        self.close(context);
        Ok(Parcel::new(endpoint))
    }

    fn answer(self: &Rc<Self>, context: &mut Context) {
        let Some(waiting) = self.with_endpoint(Endpoint::answer).filter(|_| !self.is_closing.get()) else {
            return;
        };
        let batch = waiting.max(LEAST_BATCH);
        let delivered =
            (0..batch).take_while(|_| self.is_receiving.get() && self.deliver_next(context)).count();
        if self.with_endpoint(Endpoint::is_spent) == Some(true) {
            self.clone().close(context);
        } else if delivered == batch {
            self.with_endpoint(Endpoint::ring_if_needed);
        }
    }

    fn next_message(&self) -> Option<Message> {
        self.with_endpoint(Endpoint::take).flatten()
    }

    fn deliver_next(&self, context: &mut Context) -> bool {
        let listener = self.open.borrow().as_ref().map(|open| open.listener.clone());
        let Some((listener, message)) = listener.zip(self.next_message()) else { return false };
        self.resource.call(&listener, context, |context| match self.unpack(message, context) {
            Ok((value, moved)) if moved.is_empty() => Ok(vec!["message".into_js(context)?, value]),
            Ok((value, moved)) => Ok(vec!["message".into_js(context)?, value, moved.into_js(context)?]),
            Err(error) => Ok(vec!["messageerror".into_js(context)?, error.into_opaque(context)?]),
        });
        !is_halted(context)
    }

    fn unpack(&self, message: Message, context: &mut Context) -> JsResult<(JsValue, Vec<JsObject>)> {
        let realm = self.open.borrow().as_ref().and_then(|open| open.realm.clone());
        in_realm(realm, context, |context| message.unpack(context))
    }
}

fn closed_port() -> CodedError {
    CodedError::new("ERR_CLOSED_MESSAGE_PORT", "Cannot send data on closed MessagePort")
}
