//! How a program ends: `beforeExit`, `exit` and the exit code.

use std::cell::Cell;
use std::os::unix::process::CommandExt;
use std::process::Command;

use boa_engine::property::PropertyDescriptor;
use coil_core::door::{self, uncaught};
use coil_core::halt::{self, Halt, halt};
use coil_core::instance::Teardown;
use coil_core::native::{
    CodedError, Context, ContextExt, Exports, FromArg, Function, IntoError, IntoJs, JsObject, JsResult,
    JsValue, SysError, function, invoke, js_string,
};
use coil_core::permission::{self, Access};
use coil_core::process::emit;
use coil_core::resource::{Resource, Tracker};
use coil_sys::errno::Errno;

use super::object;

const UNCAUGHT_ERROR: i32 = 1;
const UNSETTLED_TOP_LEVEL_AWAIT: i32 = 13;
/// What a shell reports for SIGABRT.
const ABORTED: i32 = 134;

/// When the loop ended for good.
pub(crate) struct LoopExit(pub(crate) std::time::Duration);

#[derive(Default)]
struct ExitCode(Cell<Option<i32>>);

fn exit_code(context: &mut Context) -> Option<i32> {
    context.state::<ExitCode>().0.get()
}

fn set_exit_code(code: JsValue, context: &mut Context) -> JsResult<()> {
    let is_numeral = code.as_string().is_some_and(|text| !text.is_empty() && !text.to_number().is_nan());
    let code = if is_numeral { code.to_number(context)?.into() } else { code };
    let code = Option::<i64>::from_arg(&code, "code", context)?;
    context.state::<ExitCode>().0.set(code.map(|code| code as i32));
    Ok(())
}

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function(
        "raiseUncaught",
        ["error", "origin"],
        |error: JsValue, origin: String, context: &mut Context| {
            uncaught::raise(error, &origin, context);
            halt::check(context)
        },
    );
    exports.function("setCaptureCallback", ["fn"], |callback: Option<Function>, context: &mut Context| {
        context.state::<uncaught::CaptureCallback>().0.replace(callback.map(|callback| callback.0));
    });
    exports.function("replaceProgram", ["execPath", "args", "env"], replace_program);
    exports.function("refuseInWorker", ["operation"], |operation: String, context: &mut Context| {
        refuse_in_worker(&operation, context)
    });
}

pub(super) fn add_members(process: &JsObject, members: &mut Exports<'_>) {
    let accessor = PropertyDescriptor::builder()
        .get(function("get", [], exit_code, members.context))
        .set(function("set", ["code"], set_exit_code, members.context));
    process.insert_property(js_string!("exitCode"), accessor.enumerable(true).configurable(false));
    members.value("_exiting", false);
    members.function("exit", ["code"], exit);
    members.function("reallyExit", ["code"], |code: Option<i32>, context: &mut Context| {
        JsResult::<()>::Err(halt(Halt::Exit(code.unwrap_or(0)), context))
    });
    members.function("abort", [], abort);
    members.function("_fatalException", ["error", "fromPromise"], uncaught::offer);
}

pub(crate) fn refuse_in_worker(operation: &str, context: &mut Context) -> JsResult<()> {
    if context.settings().is_worker() {
        let message = format!("{operation} is not supported in workers");
        return Err(CodedError::type_error("ERR_WORKER_UNSUPPORTED_OPERATION", message).into_error(context));
    }
    Ok(())
}

/// `process.execve`. It returns only a negative error number.
fn replace_program(
    path: String,
    args: Vec<String>,
    env: Vec<Vec<String>>,
    context: &mut Context,
) -> JsResult<i32> {
    permission::require_for(Access::ChildProcess, path.as_ref(), context)?;
    if !context.process().is_real {
        return Ok(Errno::PERM.negative());
    }
    let mut command = Command::new(context.process().cwd().join(path));
    if let Some((name, rest)) = args.split_first() {
        command.arg0(name).args(rest);
    }
    let variables = env.iter().filter_map(|pair| Some((pair.first()?, pair.get(1)?)));
    coil_node_coverage::write(context);
    coil_sys::terminal::restore_modes();
    Ok(SysError::errno_of(&command.env_clear().envs(variables).exec()))
}

fn abort(context: &mut Context) -> JsResult<()> {
    refuse_in_worker("process.abort()", context)?;
    if context.process().is_real {
        std::process::abort();
    }
    Err(halt(Halt::Exit(ABORTED), context))
}

fn exit(code: JsValue, context: &mut Context) -> JsResult<JsValue> {
    if !code.is_undefined() {
        set_exit_code(code, context)?;
    }
    announce_exit(0, context)?;
    // Packages such as signal-exit wrap `reallyExit`.
    let code = exit_code(context).unwrap_or(0);
    if context.options().errors.trace_exit {
        coil_core::diagnostics::warn_with_stack(&format!("Exited the environment with code {code}"), context);
    }
    invoke(&object(context), js_string!("reallyExit"), &[code.into()], context)
}

fn is_exiting(context: &mut Context) -> bool {
    object(context).get(js_string!("_exiting"), context).is_ok_and(|exiting| exiting.to_boolean())
}

/// Emits `exit`, once.
fn announce_exit(default_code: i32, context: &mut Context) -> JsResult<()> {
    if !is_exiting(context) {
        object(context).set(js_string!("_exiting"), true, false, context)?;
        let code = exit_code(context).unwrap_or(default_code);
        emit("exit", &[code.into()], context)?;
    }
    Ok(())
}

/// Emits `exit` for an uncaught error, and returns the exit code, which a listener may change.
pub(crate) fn announce_crash(context: &mut Context) -> i32 {
    if !is_exiting(context) {
        context.state::<ExitCode>().0.set(Some(UNCAUGHT_ERROR));
    }
    // The first error is the one to report, whatever a listener throws.
    _ = announce_exit(UNCAUGHT_ERROR, context);
    exit_code(context).unwrap_or(UNCAUGHT_ERROR)
}

/// Runs the loop until nothing revives it in `beforeExit`, and then emits `exit`.
pub(crate) fn run_to_end(context: &mut Context) -> Halt {
    let event_loop = context.event_loop().clone();
    loop {
        if let Err(error) = event_loop.run(context) {
            let error = SysError::new(SysError::errno_of(&error), "poll");
            let error = uncaught::thrown_value(error.into_error(context), context);
            halt(Halt::Uncaught { error, code: UNCAUGHT_ERROR }, context);
        }
        door::resume_futures(context);
        if event_loop.is_alive() {
            continue;
        }
        Tracker::tell_ends(context);
        door::enter(&Resource::root("beforeExit").shown_as(object(context)), context, |context| {
            let code = exit_code(context).unwrap_or(0).into_js(context)?;
            emit("beforeExit", &[code], context)
        });
        if !event_loop.is_alive() {
            break;
        }
    }
    context.insert_data(LoopExit(event_loop.clock().now()));
    let has_run_out = !halt::is_halted(context);
    let mut default_code = 0;
    door::enter(&Resource::root("exit").shown_as(object(context)), context, |context| {
        if exit_code(context).is_none() && coil_loader::is_entry_unsettled(context) {
            default_code = UNSETTLED_TOP_LEVEL_AWAIT;
            context.state::<ExitCode>().0.set(Some(default_code));
        }
        announce_exit(default_code, context)?;
        // Microtasks that listeners queued still run, but ticks do not.
        door::run_microtasks(context);
        let code = exit_code(context).unwrap_or(default_code);
        JsResult::<()>::Err(halt(Halt::Exit(code), context))
    });
    let code = exit_code(context).unwrap_or(default_code);
    let ending = context.core().halt.borrow_mut().get_or_insert(Halt::Exit(code)).clone();
    // The command never drops its runtime. As on Node, an early exit leaves the cleaning to the system.
    if has_run_out && matches!(ending, Halt::Exit(_)) {
        Teardown::run(context);
    }
    ending
}
