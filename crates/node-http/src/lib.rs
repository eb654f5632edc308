//! `native:http`: what HTTP does for each request, header and byte.

mod body;
mod head;
mod header_table;
mod reader;
mod received;
mod text;
mod websocket;

use coil_core::diagnostics::Connection;
use coil_core::native::{Exports, JsObject, JsResult, JsString};

/// The exports of `native:http`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("methods", [], || coil_http::METHODS.to_vec());
    exports.function("isToken", ["text"], |text: JsString| text::token(&text).is_some());
    exports.function("isFieldValue", ["text"], |text: JsString| text::field_value(&text).is_some());
    exports.function("duplicate", ["model"], |model: JsObject| model.duplicate());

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
    exports.function("noteAnswered", ["parser"], reader::note_answered);
    let is_watched = Connection::watch(exports.context).is_some();
    exports.value("areRequestsWatched", is_watched);
    exports.function("messageAge", ["parser"], reader::message_age);

    exports.function("listFields", ["lines"], received::list);
    exports.function("joinFields", ["lines", "joinDuplicates"], received::join);
    exports.function("groupFields", ["lines"], received::group);
    exports.function("repetitionOf", ["name", "joinDuplicates"], received::describe_repetition);

    exports.function("putHeader", ["table", "name", "value", "keepsName"], header_table::put);
    exports.function("findHeader", ["table", "name"], header_table::find);
    exports.function("deleteHeader", ["table", "name"], header_table::delete);
    exports.function("listHeaders", ["table"], header_table::list);

    exports.function("renderHead", ["message", "startLine", "headers", "uniqueNames"], head::render);
    exports.function("bodySize", ["chunk", "encoding"], body::size);
    exports.function("frameChunk", ["chunk", "encoding"], body::frame_chunk);
    exports.function("transmit", ["handle", "head", "chunk", "encoding", "trailers"], body::transmit);

    websocket::define(exports);
    Ok(())
}
