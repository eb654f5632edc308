//! `native:http`: what HTTP does for each request, header and byte.

mod body;
mod head;
mod header_table;
mod reader;
mod received;
mod text;
mod websocket;
mod websocket_deflate;

use coil_core::brief;
use coil_core::diagnostics::Connection;
use coil_core::native::{Exports, JsObject, JsResult, JsString};

/// The exports of `native:http`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("methods", [], || coil_http::METHODS.to_vec());
    exports.raw("isToken", 1, brief!(["text"], |text: JsString| text::token(&text).is_some()));
    exports.raw("isFieldValue", 1, brief!(["text"], |text: JsString| text::field_value(&text).is_some()));
    exports.raw("duplicate", 1, brief!(["model"], |model: JsObject| model.duplicate()));

    exports.function(
        "createParser",
        ["isResponse", "maxSize", "maxCount", "lenient", "subject", "handle"],
        reader::create,
    );
    exports.function("execute", ["parser", "sink", "bytes"], reader::execute);
    exports.function("finish", ["parser", "sink"], reader::finish);
    exports.function("consume", ["parser", "sink", "handle"], reader::consume);
    exports.function("pause", ["parser"], reader::pause);
    exports.function("resume", ["parser"], reader::resume);
    exports.function("release", ["parser"], reader::release);
    exports.function("close", ["parser"], reader::close);
    exports.raw("noteAnswered", 1, brief!(["parser"], reader::note_answered));
    let is_watched = Connection::watch(exports.context).is_some();
    exports.value("areRequestsWatched", is_watched);
    exports.function("messageAge", ["parser"], reader::message_age);

    exports.raw("listFields", 1, brief!(["lines"], received::list));
    exports.raw("joinFields", 2, brief!(["lines", "joinDuplicates"], received::join));
    exports.function("groupFields", ["lines"], received::group);
    exports.function("repetitionOf", ["name", "joinDuplicates"], received::describe_repetition);

    exports.raw("putHeader", 4, brief!(["table", "name", "value", "keepsName"], header_table::put));
    exports.raw("findHeader", 2, brief!(["table", "name"], header_table::find));
    exports.raw("deleteHeader", 2, brief!(["table", "name"], header_table::delete));
    exports.raw("listHeaders", 1, brief!(["table"], header_table::list));

    exports.raw("renderHead", 4, brief!(["message", "startLine", "headers", "uniqueNames"], head::render));
    exports.raw("bodySize", 2, brief!(["chunk", "encoding"], body::size));
    exports.function("frameChunk", ["chunk", "encoding"], body::frame_chunk);
    exports.function("transmit", ["handle", "head", "chunk", "encoding", "trailers"], body::transmit);

    websocket::define(exports);
    Ok(())
}
