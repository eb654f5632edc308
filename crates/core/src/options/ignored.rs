//! Warns of the flags and variables that have no effect, where a user may count on one.

use super::Options;
use super::flag::Rule;
use crate::library::call_export;
use crate::native::{Context, ContextExt, JsResult, JsString};
use crate::process::Env;

/// Tools pass this much or more to lift V8's own limit, which Coil does not have.
const GENEROUS_HEAP_MB: u64 = 2048;

/// The sections of `NODE_DEBUG` that Node's own modules write to, and Coil's do not.
const SILENT_SECTIONS: &str = "child_process esm fetch https inspect module net repl source_map stream \
    timer tls undici websocket worker";

/// What has no effect, and the reason or the alternative.
type Ignored = (String, &'static str);

/// Emits a warning for each.
pub fn warn_of_ignored(context: &mut Context) -> JsResult<()> {
    // A worker has what its parent was warned of.
    if context.settings().is_worker() {
        return Ok(());
    }
    let mut ignored = ignored_flags(context.options());
    ignored.extend(stray_values(context.options()).chain(lone_settings(context.options())));
    ignored.extend(inert_flags(context.options()));
    if context.process().is_real {
        ignored.extend(ignored_variables(&context.process().env));
    }
    for (subject, reason) in ignored {
        let args = [JsString::from(subject).into(), JsString::from(reason).into()];
        call_export("internal/no-effect.js", "warnAtStartUp", &args, context)?;
    }
    Ok(())
}

fn ignored_flags(options: &Options) -> Vec<Ignored> {
    let Options { limits, permission, compatibility, .. } = options;
    let limits_heap =
        compatibility.max_old_space_mb.is_some_and(|megabytes| (1..GENEROUS_HEAP_MB).contains(&megabytes));
    let grants = options.given.iter().any(|it| it.flag.is_permission());
    [
        (grants && !permission.is_on, "--allow-* without --permission", "everything is allowed"),
        (
            limits_heap && limits.max_memory_mb.is_none(),
            "--max-old-space-size",
            "use --max-memory to set a limit",
        ),
        (compatibility.has_stack_size, "--stack-size", "the depth of calls is fixed"),
        (compatibility.traces_gc, "--trace-gc", "collections are not printed"),
    ]
    .into_iter()
    .filter(|(applies, ..)| *applies)
    .map(|(_, subject, reason)| (subject.to_owned(), reason))
    .collect()
}

fn inert_flags(options: &Options) -> impl Iterator<Item = Ignored> {
    let inert = options.given.iter().filter(|it| it.flag.is(Rule::Inert) && !it.is_negated);
    inert.map(|it| (it.flag.name().to_owned(), it.flag.help.trim_start()))
}

fn stray_values(options: &Options) -> impl Iterator<Item = Ignored> {
    let stray = options.given.iter().filter(|it| it.flag.value_name().is_none() && it.value.is_some());
    stray.map(|it| (format!("The value of {}", it.flag.name()), "that flag takes none"))
}

/// Flags that only adjust another flag, which was not given.
fn lone_settings(Options { diagnostics, heap, simulation, .. }: &Options) -> impl Iterator<Item = Ignored> {
    let (profiles, explores) = (diagnostics.cpu_prof || diagnostics.prof, simulation.explore.is_some());
    let is_seeded = explores || simulation.seed.is_some();
    [
        (diagnostics.cpu_prof_name.is_some() && !diagnostics.cpu_prof, "--cpu-prof-name without --cpu-prof"),
        (diagnostics.cpu_prof_dir.is_some() && !profiles, "--cpu-prof-dir without --cpu-prof"),
        (heap.prof_name.is_some() && !diagnostics.heap_prof, "--heap-prof-name without --heap-prof"),
        (heap.prof_dir.is_some() && !diagnostics.heap_prof, "--heap-prof-dir without --heap-prof"),
        (heap.prof_interval.is_some() && !diagnostics.heap_prof, "--heap-prof-interval without --heap-prof"),
        (simulation.explore_status_only && !explores, "--explore-status-only without --explore"),
        (simulation.explore_timeout.is_some() && !explores, "--explore-timeout without --explore"),
        (simulation.explore_shard.is_some() && !explores, "--explore-shard without --explore"),
        (simulation.explore_faults && !is_seeded, "--explore-faults without --explore or --seed"),
        (simulation.explore_delay.is_some() && !is_seeded, "--explore-delay without --explore or --seed"),
        (simulation.seed_choices.is_some() && simulation.seed.is_none(), "--seed-choices without --seed"),
        (simulation.seed_pause.is_some() && simulation.seed.is_none(), "--seed-pause without --seed"),
        (
            simulation.seed_pause_in.is_some() && simulation.seed_pause.is_none(),
            "--seed-pause-in without --seed-pause",
        ),
    ]
    .into_iter()
    .filter(|(applies, _)| *applies)
    .map(|(_, subject)| (subject.to_owned(), "it is a setting of that flag"))
}

fn is_heeded(name: &str, value: &str) -> bool {
    name == "NODE_DEBUG_NATIVE" && value.eq_ignore_ascii_case("wasi")
}

fn ignored_variables(env: &Env) -> Vec<Ignored> {
    let variables = [("NODE_DEBUG_NATIVE", "it names parts of Node's C++ code")];
    let mut ignored: Vec<Ignored> = variables
        .into_iter()
        .filter(|(name, _)| env.get(name).is_some_and(|value| !value.is_empty() && !is_heeded(name, &value)))
        .map(|(name, reason)| (name.to_owned(), reason))
        .collect();
    let sections = env.get("NODE_DEBUG").unwrap_or_default().to_lowercase();
    let is_silent = |section: &&str| SILENT_SECTIONS.split(' ').any(|name| name == *section);
    let silent: Vec<_> = sections.split(',').filter(is_silent).collect();
    if !silent.is_empty() {
        ignored.push((
            format!("NODE_DEBUG={}", silent.join(",")),
            "of the builtin modules, only http, http2 and test_runner log",
        ));
    }
    ignored
}
