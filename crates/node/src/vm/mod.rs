//! `native:vm`: further realms, and code compiled for any realm.

mod measure;
mod module;
mod run;
mod sandbox;
mod script;

use boa_engine::host::{self, ParseError};
use coil_core::native::{Buffer, Context, Exports, FromArg, JsError, JsObject, JsResult, JsValue, property};
use coil_loader::source_maps::source_mapping_url;
use coil_loader::syntax_error;
use sha2::{Digest, Sha256};

pub(crate) use run::unless_late;
pub(crate) use sandbox::{GcIsExposed, Sandbox, realm_count};

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function(
        "createRealm",
        ["sandbox", "allowsEval", "allowsWasm", "hasOwnMicrotasks", "origin"],
        Sandbox::create,
    );
    exports.function("checkScript", ["code", "origin"], script::check);
    exports.function("runScript", ["code", "origin", "realm", "options", "compiled"], script::run);
    exports.function(
        "compileBody",
        ["code", "params", "origin", "realm", "extensions"],
        script::compile_body,
    );
    exports
        .function("sourceMappingUrl", ["code"], |code: String| source_mapping_url(&code).map(str::to_owned));
    exports.function("fingerprint", ["code"], fingerprint);
    exports.function("measureRealms", ["realms"], measure::measure);
    module::define(exports);
    Ok(())
}

/// Stands in for cached data. Its first byte is the version of this layout.
fn fingerprint(code: String) -> Buffer {
    Buffer([1].into_iter().chain(Sha256::digest(code)).collect())
}

/// What `vm/options.js` says about where code comes from. The engine keeps the object for `import()`.
struct Origin {
    filename: String,
    engine: host::Origin,
}

impl FromArg for Origin {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let fields = JsObject::from_arg(value, name, context)?;
        let filename: String = property(&fields, "filename", context)?;
        let engine = host::Origin {
            path: (!filename.is_empty()).then(|| filename.clone().into()),
            line_offset: property(&fields, "lineOffset", context)?,
            column_offset: property(&fields, "columnOffset", context)?,
            host_data: value.clone(),
        };
        Ok(Self { filename, engine })
    }
}

impl Origin {
    fn syntax_error(&self, error: ParseError, source: &str, context: &mut Context) -> JsError {
        syntax_error::throw(error, source, &self.filename, self.engine.line_offset, context)
    }
}
