//! `--explore-faults`: asks the seed whether an operation fails.

use boa_engine::{Context, JsValue};
use coil_loop::{Fault, Simulation};

use super::origin::file_named_by;
use crate::context::ContextExt;
use crate::resource::{Kind, Resource};

/// Which of the `possible` faults, if any, strikes an operation of `resource` now.
/// What a test runner does before any of the project's code has run is spared.
pub fn fault(possible: &[Fault], resource: &Resource, simulation: &Simulation) -> Option<Fault> {
    let origin =
        resource.origin().filter(|origin| simulation.has_faults_left() && origin.is_from_project())?;
    simulation.fault(possible, &**origin)
}

/// Whether the write called `name`, to the path or descriptor `target`, is to fail for lack of space.
pub fn is_disk_full(name: &'static str, target: &JsValue, context: &Context) -> bool {
    let core = context.core();
    let Some((simulated, origins)) = core.simulated.as_ref().zip(core.origins()) else { return false };
    // The standard streams carry the run's own report, even when they lead to a file.
    if !simulated.simulation.has_faults_left() || matches!(target.as_i32(), Some(0..=2)) {
        return false;
    }
    let Some(file) = file_named_by(target, context) else { return false };
    let origin = origins.here(Kind::File, name, context);
    origin.set_subject(file.to_string_lossy().into_owned());
    let is_on_disk = file.metadata().map_or(target.is_string(), |found| found.is_file());
    is_on_disk && origin.is_from_project() && simulated.simulation.fault(&[Fault::NoSpace], &origin).is_some()
}
