//! The seeds of workers and children, which follow from their parent's.

use boa_engine::Context;
use coil_loop::Seed;

use crate::SetupError;
use crate::context::ContextExt;
use crate::options::{Options, SimulationOptions};
use crate::process::Env;

/// Carries a seed's flags to a child, one on each line. A variable also gets past a shell or `npm`.
pub const SEED_VARIABLE: &str = "COIL_SEED";

impl SimulationOptions {
    /// The seed that this runtime follows: the user's, or one derived from it.
    pub fn own_seed(&self) -> Option<u64> {
        self.seed.map(|seed| self.seed_branch.map_or(seed, |branch| Seed::derive(seed, branch)))
    }

    /// The number of the callback that a debugger stops in, if that is one of this runtime's.
    pub(super) fn own_pause(&self) -> Option<u64> {
        self.seed_pause.filter(|_| self.seed_pause_in == self.seed_branch)
    }
}

/// The options of the next worker or child, if this runtime has a seed.
fn next_options(context: &Context) -> Option<SimulationOptions> {
    let (own, count) = (&context.options().simulation, &context.core().simulated.as_ref()?.offspring);
    count.set(count.get() + 1);
    let branch = Seed::derive(own.seed_branch.unwrap_or(0), count.get());
    own.seed.map(|_| SimulationOptions { seed_branch: Some(branch), ..own.clone() })
}

/// What a worker gets in place of the options that it `asked` for.
pub fn options_for_worker(asked: &SimulationOptions, context: &Context) -> SimulationOptions {
    // A journal is written with no permission check, so a script may not choose it.
    next_options(context).unwrap_or_else(|| SimulationOptions { seed_journal: None, ..asked.clone() })
}

/// The `NAME=value` that gives the next child its seed.
pub fn variable_for_child(context: &Context) -> Option<String> {
    let options = next_options(context)?;
    let flags = [
        options.seed.map(|seed| format!("--seed={seed}")),
        options.seed_branch.map(|branch| format!("--seed-branch={branch}")),
        options.seed_choices.map(|choices| format!("--seed-choices={choices}")),
        options.seed_journal.map(|path| format!("--seed-journal={}", path.display())),
        options.seed_pause.map(|number| format!("--seed-pause={number}")),
        options.seed_pause_in.map(|branch| format!("--seed-pause-in={branch}")),
        options.explore_delay.map(|delay| format!("--explore-delay={}", delay.as_millis())),
        options.explore_faults.then(|| "--explore-faults".to_owned()),
    ];
    Some(format!("{SEED_VARIABLE}={}", flags.into_iter().flatten().collect::<Vec<_>>().join("\n")))
}

/// Takes the seed that a parent left in `env`, unless the command line has another seed or a search.
pub fn inherit(options: &mut Options, env: &Env) -> Result<(), SetupError> {
    let Some(flags) = env.get(SEED_VARIABLE) else { return Ok(()) };
    env.remove(SEED_VARIABLE);
    let inherited = Options::parse(flags.lines().map(String::from).collect())
        .map_err(|error| SetupError::InvalidOption(format!("{SEED_VARIABLE}: {error}")))?
        .simulation;
    // `fork` repeats the parent's flags, so the parent's own seed is no choice of another.
    let own = &mut options.simulation;
    if own.explore.is_none() && own.seed.is_none_or(|seed| inherited.seed == Some(seed)) {
        *own = SimulationOptions { virtual_time: own.virtual_time, explore: None, ..inherited };
        if own.own_pause().is_some() {
            let inspector = &mut options.diagnostics.inspector;
            (inspector.listens, inspector.waits) = (true, true);
        }
    }
    Ok(())
}
