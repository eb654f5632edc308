//! Starting a runtime that has the `node:` modules, and running a program in it.

use std::rc::Rc;

use coil_core::halt::{Halt, after_halt};
use coil_core::instance::Instance;
use coil_core::native::{Context, ContextExt, JsResult, JsValue};
use coil_core::resource::Resource;
use coil_core::settings::Settings;
use coil_core::{Hooks, SetupError, door, library, simulation};
use coil_loader::Loader;

use crate::process::lifecycle;
use crate::{find_native, globals, worker_threads};

static HOOKS: Hooks = Hooks {
    find_native,
    install_globals: globals::install,
    announce_crash: lifecycle::announce_crash,
    measure_memory: coil_node_heap::leak::measure,
    write_heap_profile: coil_node_heap::write_flagged_profile,
};

/// A runtime with Node's globals and modules, which has run no script yet.
pub fn new_instance(settings: Settings) -> Result<Instance, SetupError> {
    let mut instance = Instance::new(settings, &HOOKS, Rc::new(Loader))?;
    coil_node_heap::start_from_flags(&mut instance.context)?;
    Ok(instance)
}

/// Runs `start` as a program's first script, and then the loop to its end.
pub fn run_program(instance: &mut Instance, start: impl FnOnce(&mut Context) -> JsResult<()>) -> Halt {
    let context = &mut *instance.context;
    coil_node_coverage::start_from_settings(context);
    let started = door::enter(&Resource::script(), context, |context| {
        globals::prepare_for_script(context)?;
        start(context)
    });
    if started.is_none() {
        door::drain_leftovers(context);
    }
    let ending = lifecycle::run_to_end(context);
    if let Halt::Uncaught { error, .. } = &ending {
        report_uncaught(error, context);
    }
    crate::inspector::finish(&ending, context);
    write_last_coverage(context);
    if instance.heard_from_outside() {
        simulation::note_outside("input from outside the process", &instance.context);
    }
    ending
}

/// Writes a diagnostic report, if a flag or the script has asked for one.
fn report_uncaught(error: &JsValue, context: &mut Context) {
    if context.options().report.on_uncaught_exception
        || library::is_loaded("process/report/index.js", context)
    {
        // The uncaught error is the one to show, whatever becomes of the report.
        _ = after_halt(context, |context| {
            library::call_export(
                "process/report/index.js",
                "reportUncaught",
                std::slice::from_ref(error),
                context,
            )
        });
    }
}

/// Workers that are still running write theirs as they stop.
fn write_last_coverage(context: &mut Context) {
    if coil_node_coverage::is_writing(context) {
        worker_threads::stop_workers(context);
        coil_node_coverage::write(context);
    }
}
