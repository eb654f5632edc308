//! The engine's debugger, for `inspector/protocol`. Places have the protocol's shapes.

use std::path::Path;

use boa_engine::host::debug::{
    self, Action, DebugFrame, DebugScope, DebugScript, Debugger, Event, Site, StepKind,
};
use boa_engine::host::{boxed_value, error_stack};
use coil_core::library::PATH_PREFIX;
use coil_core::native::{
    Context, ContextExt, Exports, IntoJs, JsObject, JsResult, JsString, JsValue, object,
};
use coil_core::realm::in_realm;
use sha2::{Digest, Sha256};

use super::{call_protocol, contexts};

const DEBUGGER: Debugger = Debugger {
    report,
    realm_id: contexts::id_of,
    running_task: |context| context.resources().current_ids().0,
};

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("setDebugger", ["isOn"], |is_on: bool, context: &mut Context| {
        context.set_debugger(is_on.then_some(DEBUGGER));
    });
    define_scripts(exports);
    define_running(exports);
    define_values(exports);
}

fn define_scripts(exports: &mut Exports<'_>) {
    exports.function("takeScripts", [], |context: &mut Context| {
        let scripts = context.take_new_scripts();
        scripts.iter().map(|script| describe_script(script, context)).collect::<JsResult<Vec<_>>>()
    });
    exports.function("scriptSource", ["id"], |id: u32, context: &mut Context| {
        context.debug_script(id).map(|script| script.source.text().clone())
    });
    exports.function(
        "ignoreScript",
        ["id", "isIgnored"],
        |id: u32, is_ignored: bool, context: &mut Context| {
            context.ignore_script(id, is_ignored);
        },
    );
    exports.function(
        "possibleBreakpoints",
        ["id", "line", "column", "endLine", "endColumn"],
        |id: u32, line: u32, column: u32, end_line: u32, end_column: u32, context: &mut Context| {
            let name = |action| match action {
                Action::Call => Some("call"),
                Action::Return(_) => Some("return"),
                Action::Debugger => Some("debuggerStatement"),
                Action::Await | Action::Other => None,
            };
            let found = context.possible_breakpoints(id, (line, column), (end_line, end_column));
            found.into_iter().map(|((line, column), action)| (line, column, name(action))).collect::<Vec<_>>()
        },
    );
    exports.function(
        "nextBreakpoint",
        ["id", "line", "column"],
        |id: u32, line: u32, column: u32, context: &mut Context| context.next_breakpoint(id, (line, column)),
    );
    exports.function(
        "setBreakpoint",
        ["id", "line", "column", "isSet"],
        |id: u32, line: u32, column: u32, is_set: bool, context: &mut Context| {
            context.set_breakpoint(id, (line, column), is_set);
        },
    );
}

fn define_running(exports: &mut Exports<'_>) {
    exports.function("setStep", ["kind"], |kind: Option<String>, context: &mut Context| {
        context.set_step(kind.map(|kind| match &*kind {
            "into" => StepKind::Into,
            "over" => StepKind::Over,
            "out" => StepKind::Out,
            "topLevel" => StepKind::TopLevel,
            _ => StepKind::Anywhere,
        }));
    });
    exports.function("reportExceptions", ["isOn"], |is_on: bool, context: &mut Context| {
        context.report_exceptions(is_on);
    });
    exports.function("keepAsyncStacks", ["isOn"], |is_on: bool, context: &mut Context| {
        context.keep_async_stacks(is_on);
    });
    exports.function("asyncStacks", ["limit"], |limit: usize, context: &mut Context| {
        let stacks = context.async_stacks(limit).into_iter();
        stacks
            .map(|stack| (stack.description, stack.sites.into_iter().map(Place).collect::<Vec<_>>()))
            .collect::<Vec<_>>()
    });
    exports.function("scriptStack", ["limit"], |limit: usize, context: &mut Context| {
        context.script_sites(limit).into_iter().map(Place).collect::<Vec<_>>()
    });
    exports.function("pausedFrames", ["limit"], |limit: usize, context: &mut Context| {
        let frames = context.debug_frames(limit);
        frames.into_iter().map(|frame| describe_frame(frame, context)).collect::<JsResult<Vec<_>>>()
    });
    exports.function("frameScopes", ["index"], |index: usize, context: &mut Context| {
        context.frame_scopes(index).into_iter().map(Variables).collect::<Vec<_>>()
    });
    exports.function(
        "setFrameVariable",
        ["index", "position", "name", "value"],
        |index: usize, position: usize, name: JsString, value: JsValue, context: &mut Context| {
            context.set_frame_variable(index, position, &name, value)
        },
    );
    exports.function(
        "setReturned",
        ["index", "value"],
        |index: usize, value: JsValue, context: &mut Context| context.set_returned(index, value),
    );
}

fn define_values(exports: &mut Exports<'_>) {
    exports.function("globalLexicals", ["contextId"], |id: u32, context: &mut Context| {
        let realm = contexts::realm_of(id, context);
        entries(in_realm(realm, context, |context| context.global_lexicals()))
    });
    exports.function("functionSite", ["fn"], |function: JsObject| debug::function_site(&function).map(Place));
    exports.function("closureScopes", ["fn"], |function: JsObject| {
        debug::closure_scopes(&function).map(|scopes| scopes.into_iter().map(Variables).collect::<Vec<_>>())
    });
    exports.function("boundParts", ["fn"], |function: JsObject| debug::bound_parts(&function));
    exports.function("privateFields", ["object"], |object: JsObject| debug::private_fields(&object));
    exports.function("boxedValue", ["object"], |object: JsObject| boxed_value(&object));
    exports.function("errorSites", ["error"], |error: JsObject| {
        let calls = error_stack(&error).into_iter().filter(|call| !call.is_native);
        let describe = |call: boa_engine::host::CallSite| {
            let url = call.path.as_deref().map(url_of).unwrap_or_default();
            (call.function_name, url, call.line.saturating_sub(1), call.column.saturating_sub(1))
        };
        calls.map(describe).collect::<Vec<_>>()
    });
}

fn is_builtin(script: &DebugScript) -> bool {
    script.path.as_deref().and_then(Path::to_str).is_some_and(|path| path.starts_with(PATH_PREFIX))
}

fn report(event: Event, context: &mut Context) -> JsResult<()> {
    let (name, args) = match event {
        // A listener must not run while a builtin is half loaded, so the next event announces it.
        Event::Script(script) if is_builtin(&script) => {
            context.ignore_script(script.source.id(), true);
            return Ok(());
        }
        Event::Script(_) => ("scriptParsed", Vec::new()),
        Event::Trap { ends_step, is_statement } => ("trap", vec![ends_step.into(), is_statement.into()]),
        Event::Exception { value, is_caught, is_rejection } => {
            ("exception", vec![value, is_caught.into(), is_rejection.into()])
        }
    };
    // The protocol's own failure, as on a full stack, is not the script's.
    call_protocol(name, args, context)
        .map(drop)
        .or_else(|error| if error.is_termination() { Err(error) } else { Ok(()) })
}

/// Clients know a file by its URL.
pub(super) fn url_of(path: &Path) -> String {
    url::Url::from_file_path(path).map_or_else(|()| path.to_string_lossy().into_owned(), Into::into)
}

fn describe_script(script: &DebugScript, context: &mut Context) -> JsResult<JsObject> {
    let (source, length) = (&script.source, script.source.text().len() as u32);
    let digest = Sha256::digest(source.text().to_std_string_lossy());
    let hash: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    let (end_line, end_column) = script.position(length);
    let fields = [
        ("id", source.id().into()),
        ("url", script.path.as_deref().map(url_of).unwrap_or_default().into_js(context)?),
        ("sourceUrl", source.source_url().cloned().into_js(context)?),
        ("sourceMapURL", source.source_map_url().cloned().unwrap_or_default().into()),
        ("startLine", script.start.0.into()),
        ("startColumn", script.start.1.into()),
        ("endLine", end_line.into()),
        ("endColumn", end_column.into()),
        ("executionContextId", script.realm_id.into()),
        ("hash", hash.into_js(context)?),
        ("isModule", source.is_module().into()),
        ("length", length.into()),
    ];
    object(fields, context)
}

fn describe_frame(frame: DebugFrame, context: &mut Context) -> JsResult<JsObject> {
    let fields = [
        ("index", frame.index.into()),
        ("site", Place(frame.site).into_js(context)?),
        ("start", Place(frame.start).into_js(context)?),
        ("receiver", frame.this),
        ("isReturning", frame.returned.is_some().into()),
        ("returned", frame.returned.unwrap_or_default()),
    ];
    object(fields, context)
}

/// A `Runtime.CallFrame`.
pub(super) struct Place(pub(super) Site);

impl IntoJs for Place {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        let Site { function_name, script_id, path, position } = self.0;
        let fields = [
            ("functionName", function_name.into()),
            ("scriptId", script_id.to_string().into_js(context)?),
            ("url", path.as_deref().map(url_of).unwrap_or_default().into_js(context)?),
            ("lineNumber", position.0.into()),
            ("columnNumber", position.1.into()),
        ];
        object(fields, context).map(Into::into)
    }
}

/// Each name, whether it has a value, and the value.
fn entries(variables: Vec<(JsString, Option<JsValue>)>) -> Vec<(JsString, bool, Option<JsValue>)> {
    variables.into_iter().map(|(name, value)| (name, value.is_some(), value)).collect()
}

struct Variables(DebugScope);

impl IntoJs for Variables {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        let DebugScope { role, is_own, owner, variables } = self.0;
        let kind = match role {
            debug::ScopeRole::Function if is_own => "local",
            debug::ScopeRole::Function => "closure",
            debug::ScopeRole::Block => "block",
            debug::ScopeRole::Catch => "catch",
            debug::ScopeRole::Module => "module",
        };
        let fields = [
            ("type", kind.into_js(context)?),
            ("isOwn", is_own.into()),
            ("name", owner.into()),
            ("variables", entries(variables).into_js(context)?),
        ];
        object(fields, context).map(Into::into)
    }
}
