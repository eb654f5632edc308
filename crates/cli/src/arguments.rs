//! The command line.

use std::io::{Write, stdout};
use std::path::PathBuf;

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

/// Clap only has to find the script. The runtime judges spellings, negations, unknown flags and stray values.
fn as_clap_reads(word: &str) -> String {
    const ANY_SWITCH: &str = "--no-warnings";
    let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    match (Flag::find(name), value) {
        (Some(flag), Some(value)) if flag.value_name().is_some() => format!("{}={value}", flag.name()),
        (Some(flag), _) => flag.name().into(),
        _ if word == "-pe" => "-e".into(),
        _ if name.starts_with("--") && !["--", "--help", "--version"].contains(&name) => ANY_SWITCH.into(),
        _ => word.into(),
    }
}

/// Whether the command was started through a link in Node's name, such as those of `--as-node`.
fn is_called_node() -> bool {
    let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    program.ends_with("node") || program.ends_with("nodejs")
}

fn count_script_words(words: &[String]) -> usize {
    match command().try_get_matches_from(words.iter().map(|word| as_clap_reads(word))) {
        Ok(matches) => matches.get_many::<String>(SCRIPT).map_or(0, |words| words.len()),
        // Scripts parse what `node --version` prints.
        Err(error) if error.kind() == ErrorKind::DisplayVersion && is_called_node() => {
            _ = writeln!(stdout(), "v{}", coiljs::NODE_VERSION);
            std::process::exit(0)
        }
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => {
            let culprit = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
            let culprit = culprit.split([' ', '=']).next().unwrap_or_default().trim_end_matches("...");
            crate::refuse(&match error.kind() {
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
        .override_usage("coil [OPTIONS] [FILE [ARG...]]\n       coil --as-node COMMAND [ARG...]")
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
    let Some(value_name) = flag.value_name() else {
        return option.action(ArgAction::SetTrue).overrides_with(name);
    };
    let option = option.value_name(value_name).action(ArgAction::Append).allow_negative_numbers(true);
    match name {
        _ if flag.needs_value() => option,
        "print" => option.num_args(0..=1),
        _ => option.num_args(0..=1).require_equals(true),
    }
}
