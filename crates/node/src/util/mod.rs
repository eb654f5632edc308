//! `native:util`, which `util`, `assert` and `console` share.

mod caller;
pub mod dotenv;
mod objects;
mod text;

use coil_core::native::{Exports, JsResult};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("kindOf", ["value"], objects::kind_of);
    exports.function("functionKind", ["fn"], objects::function_kind);
    exports.function("originalClassName", ["object"], objects::original_class_name);
    exports.function("externalAddress", ["external"], objects::external_address);
    exports.function("proxyParts", ["proxy"], objects::proxy_parts);
    exports.function("promiseState", ["promise"], objects::promise_state);
    exports.function("previewIterator", ["iterator"], objects::preview_iterator);
    exports.function("weakEntries", ["collection"], objects::weak_entries);
    exports.function("ownKeys", ["object", "withHidden"], objects::own_keys);
    exports.function("namedKeys", ["object", "withHidden"], objects::named_keys);
    exports.function("indexKeys", ["object"], objects::index_keys);
    exports.function("sameBytes", ["first", "second"], objects::same_bytes);

    exports.function("stringWidth", ["text"], text::width);
    exports.function("stripEscapes", ["text"], text::strip_escapes);
    exports.function("escapeText", ["text"], text::escape);
    exports.function("quote", ["text"], text::quote);
    exports.function("isPlainKey", ["key"], text::is_plain_key);
    exports.function("parseEnv", ["content"], |content: String| dotenv::parse(&content));

    exports.function("callerLine", [], caller::line);
    exports.function("lastThrowPosition", [], caller::last_throw_position);
    exports.function("isCalledFromPackage", [], caller::is_in_package);
    Ok(())
}
