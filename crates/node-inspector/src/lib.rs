//! `native:inspector`: carries the DevTools protocol between sockets and `inspector/remote.js`, which speaks it.

mod address;
mod http;
mod server;

use std::cell::RefCell;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use coil_core::library::call_export;
use coil_core::native::{Context, ContextExt, Exports, IntoError, JsResult, SysContext};

use self::address::InspectorAddress;
use self::http::Target;
use self::server::{Incoming, Server};

/// A wait for a client comes back this often, so that the runtime can still be ended.
const WAIT_SLICE: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Inspector(RefCell<Option<(Server, Receiver<Incoming>)>>);

/// The exports of `native:inspector`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("listen", ["host", "port", "id", "title", "url"], listen);
    exports.function("close", [], |context: &mut Context| drop(context.state::<Inspector>().0.take()));
    exports.function("send", ["client", "text"], |client: usize, text: String, context: &mut Context| {
        if let Some((server, _)) = &*context.state::<Inspector>().0.borrow() {
            server.send(client, text);
        }
    });
    exports.function("receive", ["waits"], receive);
    Ok(())
}

/// Returns the address that is listened on, with its port.
fn listen(
    host: String,
    port: u16,
    id: String,
    title: String,
    url: String,
    context: &mut Context,
) -> JsResult<String> {
    let address = InspectorAddress::check(&host, port, context)?;
    let (incoming, inbox) = mpsc::channel();
    let remote = context.core().remote.clone();
    let deliver = move |message| {
        _ = incoming.send(message);
        remote.run(|context| call_export("inspector/remote.js", "readMessages", &[], context).map(drop));
    };
    let server = Server::start(address, Target { id, title, url }, deliver).syscall("listen");
    let server = server.map_err(|error| error.into_error(context))?;
    let address = server.address.to_string();
    context.state::<Inspector>().0.replace(Some((server, inbox)));
    Ok(address)
}

fn receive(waits: bool, context: &mut Context) -> Option<Incoming> {
    let patience = if waits { WAIT_SLICE } else { Duration::ZERO };
    context.state::<Inspector>().0.borrow().as_ref()?.1.recv_timeout(patience).ok()
}
