//! The server that clients attach to.

use std::cell::RefCell;

use coil_core::native::{Context, ContextExt, Exports, JsObject, JsResult, property};
use coil_node_inspector::{Incoming, Server, Target};

use super::mailbox;

#[derive(Default)]
struct Listening(RefCell<Option<Server>>);

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("listen", ["host", "port", "target"], listen);
    exports.function("closeServer", [], |context: &mut Context| drop(context.state::<Listening>().0.take()));
    exports.function("send", ["client", "text"], |client: usize, text: String, context: &mut Context| {
        if let Some(server) = &*context.state::<Listening>().0.borrow() {
            server.send(client, text);
        }
    });
}

/// Returns the address that is listened on, with its port.
fn listen(host: String, port: u16, target: JsObject, context: &mut Context) -> JsResult<String> {
    let target = Target {
        id: property(&target, "id", context)?,
        title: property(&target, "title", context)?,
        url: property(&target, "url", context)?,
        is_listed: property(&target, "isListed", context)?,
    };
    let mailbox = mailbox::of(context);
    let deliver = move |client, incoming| {
        mailbox.post(match incoming {
            Incoming::Attached => ("attached", client, String::new()),
            Incoming::Message(text) => ("message", client, text),
            Incoming::Gone => ("gone", client, String::new()),
        });
    };
    let server = Server::listen(&host, port, target, deliver, context)?;
    let address = server.address().to_string();
    context.state::<Listening>().0.replace(Some(server));
    boa_engine::host::debug::compile_for_debugger();
    Ok(address)
}
