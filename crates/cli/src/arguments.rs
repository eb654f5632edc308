//! The command line.

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command};
use coiljs::Flag;

const SCRIPT: &str = "FILE";

/// The command line, split where the runtime's flags end.
pub(crate) struct Invocation {
    pub(crate) flags: Vec<String>,
    /// The script and its arguments.
    pub(crate) args: Vec<String>,
}

impl Invocation {
    /// Exits after `--help`, `--version` or a mistake.
    pub(crate) fn from_env() -> Self {
        let mut words: Vec<String> =
            std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
        // With no flag to parse, start-up need not pay for building the parser.
        let has_flags = words.first().is_some_and(|word| word.starts_with('-'));
        let script_words = if has_flags { count_script_words(&words) } else { words.len() };
        let args = words.split_off(words.len() - script_words);
        words.pop_if(|word| word == "--");
        // Node takes `-pe` for `-p -e`, where clap would see `-p` with the value `e`.
        let split = |word: String| if word == "-pe" { vec!["-p".into(), "-e".into()] } else { vec![word] };
        Self { flags: words.into_iter().flat_map(split).collect(), args }
    }
}

/// The runtime judges a value on a flag that takes none, so clap does not see it.
fn as_clap_reads(word: &str) -> &str {
    match word.split_once('=') {
        Some((name, _)) if Flag::find(name).is_some_and(|flag| flag.value_name().is_none()) => name,
        _ if word == "-pe" => "-e",
        _ => word,
    }
}

fn count_script_words(words: &[String]) -> usize {
    match command().try_get_matches_from(words.iter().map(|word| as_clap_reads(word))) {
        Ok(matches) => matches.get_many::<String>(SCRIPT).map_or(0, |words| words.len()),
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => {
            let culprit = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
            let culprit = culprit.split([' ', '=']).next().unwrap_or_default().trim_end_matches("...");
            crate::refuse(&match error.kind() {
                ErrorKind::UnknownArgument if matches!(culprit, "--debug" | "--debug-brk") => {
                    "[DEP0062]: `node --debug` and `node --debug-brk` are invalid. \
                    Please use `node --inspect` and `node --inspect-brk` instead."
                        .into()
                }
                ErrorKind::UnknownArgument => format!("bad option: {culprit}"),
                ErrorKind::InvalidValue => format!("{culprit} requires an argument"),
                _ => error.to_string(),
            })
        }
    }
}

fn command() -> Command {
    let script = Arg::new(SCRIPT)
        .num_args(1..)
        .trailing_var_arg(true)
        .help("The script, or - for standard input, and then the script's own arguments");
    Command::new("coil")
        .about("Runs Node.js programs. With no script, it reads one from standard input or opens a REPL.")
        .override_usage("coil [OPTIONS] [FILE [ARG...]]")
        .version(format!("{} (Node.js v{})", env!("CARGO_PKG_VERSION"), coiljs::NODE_VERSION))
        .no_binary_name(true)
        .disable_version_flag(true)
        .arg(
            Arg::new("version")
                .short('v')
                .long("version")
                .action(ArgAction::Version)
                .help("Print the version"),
        )
        .args(Flag::all().iter().map(option))
        .arg(script)
}

fn option(flag: &Flag) -> Arg {
    let name = flag.name().trim_start_matches('-');
    let option = Arg::new(name).long(name).short(flag.short()).help(flag.help()).hide(flag.help().is_empty());
    let option = if name.contains('-') { option.alias(name.replace('-', "_")) } else { option };
    let Some(value_name) = flag.value_name() else { return option.action(ArgAction::Count) };
    let option = option.value_name(value_name).action(ArgAction::Append).allow_negative_numbers(true);
    match name {
        _ if flag.needs_value() => option,
        "print" => option.num_args(0..=1),
        _ => option.num_args(0..=1).require_equals(true),
    }
}
