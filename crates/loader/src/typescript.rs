//! Strips types from TypeScript, leaving every line and column where it was.

use std::borrow::Cow;

use boa_engine::{Context, JsResult};
use coil_core::native::ContextExt;

use super::failure::Failure;
use super::format::Format;

/// What to do with TypeScript.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Blank out the types, and keep every position.
    Strip,
    /// Also compiles enums, namespaces and parameter properties, which moves code.
    Transform {
        /// Whether to make a source map.
        source_map: bool,
    },
}

/// JavaScript that was made from TypeScript.
pub struct Output {
    /// The code.
    pub code: String,
    /// Its source map, as JSON.
    pub source_map: Option<String>,
}

/// The JavaScript to compile for `source`, which is `source` itself unless `format` has types.
pub(super) fn to_javascript<'a>(
    source: &'a str,
    name: &str,
    format: Format,
    context: &mut Context,
) -> JsResult<Cow<'a, str>> {
    if format == format.without_types() || context.options().modules.no_strip_types {
        return Ok(source.into());
    }
    if name.contains("/node_modules/") {
        let message =
            format!("Stripping types is currently unsupported for files under node_modules, for \"{name}\"");
        return Err(Failure::error("ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING", message).throw(context));
    }
    let transforms = context.options().modules.transform_types;
    let is_inspected = context.options().diagnostics.inspector.listens || context.is_debugging();
    let source_map = context.options().modules.enable_source_maps
        || context.core().probe.get().is_some()
        || is_inspected
        || context.has_data::<boa_engine::host::Counting>();
    let mode = if transforms { Mode::Transform { source_map } } else { Mode::Strip };
    let Output { mut code, source_map } = strip(source, name, mode, context)?;
    if let Some(map) = source_map {
        code += "\n//# sourceMappingURL=data:application/json;base64,";
        base64_simd::STANDARD.encode_append(map, &mut code);
    } else if is_inspected && !name.contains(char::is_whitespace) {
        // This tells a debugger not to expect the text that is on disk.
        code += &format!("\n\n//# sourceURL={name}");
    }
    Ok(code.into())
}

/// Refuses, since this build has no TypeScript.
#[cfg(not(feature = "typescript"))]
pub fn strip(_: &str, _: &str, _: Mode, context: &mut Context) -> JsResult<Output> {
    let message = "Coil is built without its \"typescript\" feature";
    Err(Failure::error("ERR_NO_TYPESCRIPT", message).throw(context))
}

/// Turns TypeScript into JavaScript.
#[cfg(feature = "typescript")]
pub fn strip(source: &str, name: &str, mode: Mode, context: &mut Context) -> JsResult<Output> {
    use super::syntax_error::{Place, line_of, point_at};

    if super::nesting::is_too_deep(source) {
        return Err(boa_engine::js_error!(RangeError: "Maximum call stack size exceeded"));
    }
    super::nesting::with_room(source.len(), || swc::strip(source, name, mode)).map_err(|problem| {
        let code = if problem.is_unsupported {
            "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX"
        } else {
            "ERR_INVALID_TYPESCRIPT_SYNTAX"
        };
        let error =
            Failure::from(coil_core::native::CodedError::syntax_error(code, problem.message)).throw(context);
        let Some((line, column, width)) = problem.place else { return error };
        point_at(error, line_of(source, line), Place { name, line: line.into(), column, width }, context)
    })
}

#[cfg(feature = "typescript")]
mod swc {
    use std::sync::mpsc;

    use swc_common::errors::{DiagnosticBuilder, Emitter, HANDLER, Handler};
    use swc_common::sync::Lrc;
    use swc_common::{GLOBALS, Globals, SourceMap, Span};
    use swc_ts_fast_strip::{ErrorCode, Options, TransformConfig};

    use super::{Mode, Output};

    pub struct Problem {
        pub message: String,
        /// The line, the column and the width.
        pub place: Option<(u32, u32, u32)>,
        pub(crate) is_unsupported: bool,
    }

    struct Diagnostics(mpsc::Sender<(String, Option<Span>)>);

    impl Emitter for Diagnostics {
        fn emit(&mut self, diagnostic: &mut DiagnosticBuilder<'_>) {
            _ = self.0.send((diagnostic.message(), diagnostic.span.primary_span()));
        }
    }

    pub fn strip(source: &str, name: &str, mode: Mode) -> Result<Output, Problem> {
        let mut transform = TransformConfig::default();
        // An import with no `type` keyword stays, as it does when types are only blanked.
        transform.typescript.verbatim_module_syntax = true;
        transform.typescript.native_class_properties = true;
        transform.typescript.no_empty_export = true;
        let mut options = Options {
            filename: Some(name.to_owned()),
            mode: match mode {
                Mode::Strip => swc_ts_fast_strip::Mode::StripOnly,
                Mode::Transform { .. } => swc_ts_fast_strip::Mode::Transform,
            },
            source_map: mode == Mode::Transform { source_map: true },
            transform: Some(transform),
            deprecated_ts_module_as_error: Some(true),
            ..Default::default()
        };
        options.parser.decorators = true;

        let files = Lrc::<SourceMap>::default();
        let (sender, diagnostics) = mpsc::channel();
        let handler = Handler::with_emitter(false, false, Box::new(Diagnostics(sender)));
        let operate = || swc_ts_fast_strip::operate(&files, &handler, source.to_owned(), options);
        match GLOBALS.set(&Globals::new(), || HANDLER.set(&handler, operate)) {
            Ok(output) => Ok(Output { code: output.code, source_map: output.map }),
            Err(error) => {
                let (message, span) = diagnostics.try_recv().unwrap_or((error.message, None));
                let place = span.and_then(|span| {
                    let start = files.try_lookup_char_pos(span.lo).ok()?;
                    Some((start.line as u32, start.col.0 as u32 + 1, span.hi.0 - span.lo.0))
                });
                Err(Problem {
                    message,
                    place,
                    is_unsupported: matches!(error.code, ErrorCode::UnsupportedSyntax),
                })
            }
        }
    }
}
