//! Every flag that a runtime understands.

use crate::SetupError;

/// A flag that `Builder::flags` accepts, described so that a command-line
/// front end can offer it.
#[derive(Debug)]
pub struct Flag {
    /// `[-s ]--long`, then `=VALUE` if a value is needed or `[=VALUE]` if one is optional.
    /// A value of `a|b` lists the choices.
    usage: &'static str,
    help: &'static str,
}

const fn flag(usage: &'static str, help: &'static str) -> Flag {
    Flag { usage, help }
}

/// Accepted, and left out of the help.
const fn unlisted(usage: &'static str) -> Flag {
    flag(usage, "")
}

/// Flags that ask for a default, each with the flag that it cancels by coming later.
const CANCELLATIONS: [(&str, &str); 2] = [
    ("--experimental-strip-types", "--no-strip-types"),
    ("--experimental-require-module", "--no-experimental-require-module"),
];

/// These choose what to run, which the environment may not do.
const COMMAND_LINE_ONLY: &[&str] = &[
    "--eval",
    "--print",
    "--check",
    "--interactive",
    "--test",
    "--run",
    "--watch",
    "--watch-path",
    "--watch-report",
    "--env-file",
    "--env-file-if-exists",
    "--explore",
];

#[rustfmt::skip]
static FLAGS: &[Flag] = &[
    flag("-e --eval=CODE", "Run CODE"),
    flag("-p --print[=CODE]", "Run CODE and print its value"),
    flag("-c --check", "Check the script's syntax without running it"),
    flag("-i --interactive", "Open the REPL even if standard input is not a terminal"),
    flag("-r --require=MODULE", "Load a CommonJS module first"),
    flag("--import=MODULE", "Load an ES module first"),
    flag("--input-type=commonjs|module|commonjs-typescript|module-typescript", "How to read code that is not in a file"),
    flag("-C --conditions=NAME", "Add a condition for exports and imports in package.json"),
    flag("--preserve-symlinks", "Do not follow symbolic links when resolving modules"),
    flag("--preserve-symlinks-main", "Do not follow a symbolic link to the script"),
    flag("--no-strip-types", "Do not run TypeScript files"),
    flag("--experimental-transform-types", "Also compile TypeScript's enums, namespaces and parameter properties"),
    flag("--no-experimental-require-module", "Make require() refuse ES modules"),
    flag("--experimental-vm-modules", "Add the module classes to node:vm"),
    flag("--experimental-import-meta-resolve", "Let import.meta.resolve take a parent URL"),
    flag("--enable-source-maps", "Show original positions in stack traces"),
    flag("--env-file=FILE", "Set environment variables from FILE"),
    flag("--env-file-if-exists=FILE", "As --env-file, but FILE may be missing"),
    flag("--run=SCRIPT", "Run a script from package.json"),
    flag("--watch", "Restart when the script or a module that it loaded changes"),
    flag("--watch-path=PATH", "Restart when anything under PATH changes"),
    flag("--watch-preserve-output", "Do not clear the terminal on a restart"),
    // Given by `--watch` to its child, and so left out of the help.
    unlisted("--watch-report=FILE"),
    flag("--title=TITLE", "Set process.title"),
    flag("--expose-gc", "Define the global gc()"),
    flag("--stack-trace-limit=N", "Set SetupError.stackTraceLimit"),

    flag("--unhandled-rejections=throw|strict|warn|warn-with-error-code|none", "What an unhandled rejection does"),
    flag("--abort-on-uncaught-exception", "Abort instead of exiting on an uncaught error"),
    flag("--no-warnings", "Print no warnings"),
    flag("--disable-warning=CODE", "Print no warning with this code or type"),
    flag("--redirect-warnings=FILE", "Append warnings to FILE"),
    flag("--trace-exit", "Print the stack of a call to process.exit"),
    flag("--trace-uncaught", "Print where an uncaught error was thrown"),
    flag("--trace-warnings", "Print the stack of each warning"),
    flag("--no-deprecation", "Print no deprecation warnings"),
    flag("--pending-deprecation", "Also warn of deprecations that are only documented"),
    flag("--throw-deprecation", "Throw deprecation warnings"),
    flag("--trace-deprecation", "Print the stack of each deprecation warning"),

    flag("--dns-result-order=verbatim|ipv4first|ipv6first", "The order of dns.lookup's addresses"),
    flag("--no-network-family-autoselection", "Connect to the first address only"),
    flag("--network-family-autoselection-attempt-timeout=MS", "How long to try each address"),
    flag("--tls-cipher-list=LIST", "The default cipher suites of TLS"),
    flag("--tls-min-v1.3", "Refuse TLS 1.2 by default"),
    flag("--tls-max-v1.2", "Refuse TLS 1.3 by default"),
    flag("--tls-min-v1.2", "Allow TLS 1.2 by default, even with --tls-min-v1.3"),
    flag("--tls-max-v1.3", "Allow TLS 1.3 by default, even with --tls-max-v1.2"),
    flag("--max-http-header-size=BYTES", "The most that HTTP headers may take (default: 16384)"),
    flag("--insecure-http-parser", "Accept malformed HTTP"),
    flag("--use-env-proxy", "Send requests through HTTP_PROXY and HTTPS_PROXY"),

    flag("--test", "Find test files and run each in a child process"),
    flag("--test-only", "Run only tests marked 'only'"),
    flag("--test-name-pattern=REGEX", "Run only tests whose names match"),
    flag("--test-skip-pattern=REGEX", "Skip tests whose names match"),
    flag("--test-reporter=NAME", "spec, tap, dot, junit or a module"),
    flag("--test-reporter-destination=FILE", "stdout, stderr or a file"),
    flag("--test-concurrency=N", "How many test files run at once"),
    flag("--test-timeout=MS", "Fail a test that takes longer"),
    flag("--test-shard=INDEX/TOTAL", "Run one share of the test files"),
    flag("--test-isolation=process|none", "Whether each test file gets a process"),
    flag("--test-force-exit", "Exit when the tests end, whatever is still open"),
    flag("--test-global-setup=MODULE", "Call the module's globalSetup first, and its globalTeardown last"),
    flag("--experimental-test-module-mocks", "Allow mock.module"),
    flag("--test-update-snapshots", "Write snapshots instead of comparing them"),

    flag("--max-run-time=MS", "End the run after this long, with exit code 124"),
    flag("--max-memory=MB", "End the run if it needs more memory, with exit code 125"),
    flag("--permission", "Deny files, the network, children and workers unless allowed"),
    flag("--allow-fs-read=PATH", "Allow reading PATH and what is under it"),
    flag("--allow-fs-write=PATH", "Allow changing PATH and what is under it"),
    flag("--allow-net", "Allow the network"),
    flag("--allow-child-process", "Allow child processes"),
    flag("--allow-worker", "Allow worker threads"),
    flag("--allow-inspector", "Allow the inspector"),

    flag("--warn-blocked=MS", "Report what holds the loop for this long"),
    flag("--warn-pool-wait=MS", "Report jobs that wait this long for a pool thread"),
    flag("--loop-trace[=FILE]", "Print each turn of the loop, or write a Chrome trace to FILE"),
    flag("--loop-report=FILE", "Write an HTML page that says why the program was slow"),
    flag("--trace-sync-io", "Print a stack for blocking I/O after the first turn"),
    flag("--prof", "Write a text profile and a flame graph"),
    flag("--cpu-prof", "Write a .cpuprofile for Chrome DevTools"),
    flag("--cpu-prof-dir=FOLDER", "Where profiles go"),
    flag("--cpu-prof-name=FILE", "The name of the .cpuprofile"),
    flag("--cpu-prof-interval=MICROSECONDS", "The time between samples (default: 1000)"),
    flag("--inspect[=HOST:PORT]", "Listen for DevTools (default: 127.0.0.1:9229)"),
    flag("--inspect-wait[=HOST:PORT]", "As --inspect, and run the script once a client has attached"),
    flag("--inspect-port=HOST:PORT", "Where --inspect and inspector.open() listen"),

    flag("--seed=N", "Make the choices that Node leaves to chance from a seed, repeatably"),
    flag("--seed-choices=LIST", "Follow the seed only in these choices, as --explore prints them"),
    flag("--explore=N", "Run under N seeds and compare the outcomes"),
    flag("--explore-status-only", "Compare exit statuses and ignore output"),
    flag("--explore-timeout=MS", "Count a run as hung after this long (default: 10000)"),
    flag("--virtual-time", "Jump to the next timer whenever nothing else can happen"),

    // Coil behaves so by default.
    unlisted("--experimental-strip-types"),
    unlisted("--experimental-require-module"),
    unlisted("--experimental-detect-module"),
    unlisted("--experimental-json-modules"),
    unlisted("--experimental-modules"),
    unlisted("--experimental-worker"),
    unlisted("--no-addons"),
    unlisted("--use-system-ca"),
    unlisted("--use-openssl-ca"),

    // These tune V8, and have no effect. `ignored.rs` warns of those that a user may count on.
    unlisted("--harmony"),
    unlisted("--max-old-space-size=MB"),
    unlisted("--max-semi-space-size=MB"),
    unlisted("--stack-size=KB"),
];

impl Flag {
    /// Every flag, in the order for a help text.
    pub fn all() -> &'static [Self] {
        FLAGS
    }

    /// Finds `--name` or `-n`. As in Node, underscores may stand for dashes.
    pub fn find(name: &str) -> Option<&'static Self> {
        let name = name.replace('_', "-");
        FLAGS
            .iter()
            .find(|flag| flag.name() == name || flag.usage.split_once(' ').is_some_and(|(it, _)| it == name))
    }

    /// The long name, with its two dashes.
    pub fn name(&self) -> &'static str {
        self.usage.split([' ', '[', '=']).find(|part| part.starts_with("--")).unwrap_or(self.usage)
    }

    /// The one-letter name, if it has one.
    pub fn short(&self) -> Option<char> {
        self.usage.split_once(' ')?.0.chars().last()
    }

    /// A word for the value, if the flag can take one.
    pub fn value_name(&self) -> Option<&'static str> {
        Some(self.usage.split_once('=')?.1.trim_end_matches(']'))
    }

    /// Whether the flag must have a value.
    pub fn needs_value(&self) -> bool {
        self.value_name().is_some() && !self.usage.ends_with(']')
    }

    /// One line of help. It is empty for a flag that a help text should leave out.
    pub fn help(&self) -> &'static str {
        self.help
    }

    pub(super) fn is_allowed_in_node_options(&self) -> bool {
        !COMMAND_LINE_ONLY.contains(&self.name())
    }

    pub(super) fn is_permission(&self) -> bool {
        self.name() == "--permission" || self.name().starts_with("--allow-")
    }

    /// The flag whose earlier uses this one cancels.
    pub(super) fn cancels(&self) -> Option<&'static str> {
        CANCELLATIONS.iter().find(|(later, _)| *later == self.name()).map(|(_, earlier)| *earlier)
    }

    fn takes_number(&self) -> bool {
        self.value_name().is_some_and(|name| ["N", "MS", "MICROSECONDS", "MB", "BYTES"].contains(&name))
    }

    pub(super) fn check(&self, value: Option<&str>) -> Result<(), SetupError> {
        match (self.value_name().filter(|name| name.contains('|')), value) {
            (Some(choices), Some(value)) if !choices.split('|').any(|choice| choice == value) => {
                Err(SetupError::InvalidOption(format!(
                    "invalid value for {}: choose from {}",
                    self.name(),
                    choices.replace('|', ", ")
                )))
            }
            (_, Some(value)) if self.takes_number() && value.parse::<u64>().is_err() => {
                Err(SetupError::InvalidOption(format!(
                    "invalid value for {}: '{value}' is not a whole number from 0 up",
                    self.name()
                )))
            }
            _ => Ok(()),
        }
    }
}
