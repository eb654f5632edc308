//! Warns of the flags and variables that have no effect, where a user may count on one.

use super::Flags;
use crate::library::call_export;
use crate::native::{Context, ContextExt, JsResult, JsString};
use crate::process::Env;

/// Tools pass this much or more to lift V8's own limit, which Coil does not have.
const GENEROUS_HEAP_MB: u64 = 2048;

/// The sections of `NODE_DEBUG` that Node's own modules write to, and Coil's do not.
const SILENT_SECTIONS: &str = "child_process esm fetch https inspect module net repl source_map stream \
    test_runner timer tls undici websocket worker";

/// Flags that only adjust other flags.
const SETTINGS: [(&str, &[&str]); 5] = [
    ("--cpu-prof-name", &["--cpu-prof"]),
    ("--cpu-prof-dir", &["--cpu-prof", "--prof"]),
    ("--explore-status-only", &["--explore"]),
    ("--explore-timeout", &["--explore"]),
    ("--seed-choices", &["--seed"]),
];

/// What has no effect, and the reason or the alternative.
type Ignored = (String, &'static str);

pub fn warn_of_ignored(context: &mut Context) -> JsResult<()> {
    // A worker has what its parent was warned of.
    if context.settings().is_worker() {
        return Ok(());
    }
    let mut ignored = ignored_flags(context.flags());
    ignored.extend(stray_values(context.flags()).chain(lone_settings(context.flags())));
    if context.process().is_real {
        ignored.extend(ignored_variables(&context.process().env));
    }
    for (subject, reason) in ignored {
        let args = [JsString::from(subject).into(), JsString::from(reason).into()];
        call_export("internal/no-effect.js", "warnAtStartUp", &args, context)?;
    }
    Ok(())
}

fn ignored_flags(flags: &Flags) -> Vec<Ignored> {
    let heap_mb = flags.number::<u64>("--max-old-space-size").ok().flatten();
    let limits_heap = heap_mb.is_some_and(|megabytes| (1..GENEROUS_HEAP_MB).contains(&megabytes));
    let watches = flags.has("--watch") || flags.has("--watch-path");
    let evaluates = flags.has("--eval") || flags.has("--print");
    let grants = flags.given.iter().any(|(flag, _)| flag.is_permission());
    [
        (grants && !flags.has("--permission"), "--allow-* without --permission", "everything is allowed"),
        (
            limits_heap && !flags.has("--max-memory"),
            "--max-old-space-size",
            "use --max-memory to set a limit",
        ),
        (flags.has("--stack-size"), "--stack-size", "the depth of calls is fixed"),
        (watches && flags.has("--test"), "--watch with --test", "the tests run once"),
        (evaluates && flags.has("--interactive"), "--interactive with --eval", "no REPL follows the code"),
    ]
    .into_iter()
    .filter(|(applies, ..)| *applies)
    .map(|(_, subject, reason)| (subject.to_owned(), reason))
    .collect()
}

fn stray_values(flags: &Flags) -> impl Iterator<Item = Ignored> {
    let stray = flags.given.iter().filter(|(flag, value)| flag.value_name().is_none() && value.is_some());
    stray.map(|(flag, _)| (format!("The value of {}", flag.name()), "that flag takes none"))
}

fn lone_settings(flags: &Flags) -> impl Iterator<Item = Ignored> {
    let lone =
        SETTINGS.iter().filter(|(name, users)| flags.has(name) && !users.iter().any(|it| flags.has(it)));
    lone.map(|(name, users)| (format!("{name} without {}", users[0]), "it is a setting of that flag"))
}

fn ignored_variables(env: &Env) -> Vec<Ignored> {
    let variables = [
        ("NODE_V8_COVERAGE", "no coverage is collected"),
        ("NODE_DEBUG_NATIVE", "it names parts of Node's C++ code"),
    ];
    let mut ignored: Vec<Ignored> = variables
        .into_iter()
        .filter(|(name, _)| env.get(name).is_some_and(|value| !value.is_empty()))
        .map(|(name, reason)| (name.to_owned(), reason))
        .collect();
    let sections = env.get("NODE_DEBUG").unwrap_or_default().to_lowercase();
    let is_silent = |section: &&str| SILENT_SECTIONS.split(' ').any(|name| name == *section);
    let silent: Vec<_> = sections.split(',').filter(is_silent).collect();
    if !silent.is_empty() {
        ignored.push((format!("NODE_DEBUG={}", silent.join(",")), "of the builtin modules, only http logs"));
    }
    ignored
}
