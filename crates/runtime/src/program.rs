//! Running a whole program, as the `node` command does.

use std::io::IsTerminal;

use coil_core::door::uncaught::FatalThrow;
use coil_core::halt::{Halt, after_halt};
use coil_core::instance::Instance;
use coil_core::library::call_export;
use coil_core::native::{Context, ContextExt, IntoJs, JsResult, JsValue};
use coil_core::options::TestIsolation;
use coil_core::{NODE_VERSION, diagnostics, limits, panics, simulation};
use coil_loader::Entry;

const STOPPED: i32 = 1;
/// Node's exit code for a bad flag.
const INVALID_ARGUMENT: i32 = 9;
/// Node's exit code for a flag that it reads but cannot obey.
const UNUSABLE_ARGUMENT: i32 = 12;

/// Returns the exit code, after reporting an uncaught error or a limit.
pub(super) fn run(instance: &mut Instance) -> i32 {
    instance.context.core().watch.is_busy_limit_fatal.set(true);
    panics::contain(instance, |instance| &mut instance.context, run_and_report)
        .unwrap_or_else(|ending| report(ending, &mut instance.context))
}

fn run_and_report(instance: &mut Instance) -> i32 {
    let core = instance.context.core().clone();
    if core.settings.options.program.lists_v8_flags {
        return i32::from(core.settings.stdio.write(1, coil_core::options::v8_help().as_bytes()).is_err());
    }
    if let Some(name) = &core.settings.options.program.security_revert {
        let command = core.settings.executable.as_deref().unwrap_or("coil".as_ref()).display();
        let message = format!("{command}: Error: Attempt to revert an unknown CVE [{name}]\n");
        return fail(&message, UNUSABLE_ARGUMENT, &instance.context);
    }
    if core.settings.options.simulation.explore.is_some() {
        return coil_explore::run(&core.settings)
            .unwrap_or_else(|error| fail(&format!("coil: {error}\n"), INVALID_ARGUMENT, &instance.context));
    }
    simulation::announce(&core.settings);
    let ending = coil_node::run_program(instance, start);
    instance.deadline = None;
    diagnostics::finish(&instance.context);
    let code = report(ending, &mut instance.context);
    match core.settings.gaps.warning() {
        Some(warning) if code != 0 => fail(&warning, code, &instance.context),
        _ => code,
    }
}

fn fail(message: &str, code: i32, context: &Context) -> i32 {
    context.settings().stdio.report(message);
    code
}

fn report(ending: Halt, context: &mut Context) -> i32 {
    match ending {
        Halt::Exit(code) => code,
        Halt::Uncaught { error, code } => {
            after_halt(context, |context| report_crash(&error, context));
            code
        }
        Halt::Stopped => STOPPED,
        Halt::TimeLimit | Halt::CallTimeLimit => {
            fail(limits::TIME_LIMIT_MESSAGE, limits::TIME_LIMIT_EXIT_CODE, context)
        }
        Halt::MemoryLimit => fail(limits::MEMORY_LIMIT_MESSAGE, limits::MEMORY_LIMIT_EXIT_CODE, context),
        Halt::Internal(why) => fail(&format!("coil: internal error: {why}\n"), panics::EXIT_CODE, context),
    }
}

/// Whether the word in the script's place is a path. The others stand for standard input.
pub(crate) fn names_file(script: &str) -> bool {
    !matches!(script, "" | "-")
}

fn start(context: &mut Context) -> JsResult<()> {
    let core = context.core().clone();
    let (options, args) = (&core.settings.options, &core.settings.args);
    if options.process.as_node {
        let words = args.clone().into_js(context)?;
        return call_export("commands/as-node.js", "runAsNode", &[words], context).map(drop);
    }
    if options.test.is_on {
        // Otherwise each file's own process loads what `--require` and `--import` name.
        let runs_files_here = options.test.isolation == Some(TestIsolation::None);
        return if runs_files_here {
            coil_loader::run_main(&Entry::Command(run_tests), context)
        } else {
            run_tests(context)
        };
    }
    if let Some(name) = options.process.run.as_deref() {
        let arguments = [name.into_js(context)?, args.clone().into_js(context)?];
        return call_export("commands/run.js", "runScript", &arguments, context).map(drop);
    }
    if options.process.watches() {
        let args = args.clone().into_js(context)?;
        return call_export("commands/watch.js", "watch", &[args], context).map(drop);
    }
    let is_interactive =
        || options.program.interactive || core.settings.stdio.inherited(0).is_some_and(|it| it.is_terminal());
    let entry = match (options.program.code(), args.first()) {
        (Some(_), _) if options.program.interactive => Entry::Repl,
        (Some(source), _) => Entry::Eval { source: source.into(), print: options.program.print.is_given },
        (None, Some(script)) if names_file(script) => Entry::File(script.into()),
        (None, None) if is_interactive() => Entry::Repl,
        (None, _) => Entry::Stdin,
    };
    coil_loader::run_main(&entry, context)
}

fn run_tests(context: &mut Context) -> JsResult<()> {
    let patterns = context.settings().args.clone().into_js(context)?;
    call_export("test/command.js", "runTestCommand", &[patterns], context).map(drop)
}

fn report_crash(error: &JsValue, context: &mut Context) {
    let described = call_export("process/crash.js", "describeCrash", std::slice::from_ref(error), context);
    let text = described.ok().and_then(|text| text.as_string());
    let text = text.map_or_else(|| format!("{}\n", error.display()), |text| text.to_std_string_lossy());
    context.settings().stdio.report(&text);
    context.settings().gaps.forget_those_in(&text);
    if let Some(FatalThrow(site)) = context.get_data() {
        let file = site.path.as_deref().map_or("<anonymous>".into(), |path| path.to_string_lossy());
        context
            .settings()
            .stdio
            .report(&format!("Thrown at:\n    at {file}:{}:{}\n", site.line, site.column));
    }
    if !context.options().errors.no_extra_info {
        let version = env!("CARGO_PKG_VERSION");
        context.settings().stdio.report(&format!("\nCoil v{version} (Node.js v{NODE_VERSION})\n"));
    }
    if context.process().is_real && context.options().errors.abort_on_uncaught_exception {
        std::process::abort();
    }
}
