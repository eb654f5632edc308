//! A runtime's options, read once from Node's command-line flags and Coil's own. `table.rs` declares them.

mod choices;
mod declare;
mod environment;
mod flag;
mod ignored;
mod output_guard;
mod table;
#[cfg(test)]
mod tests;
mod values;
mod words;

pub use choices::{DnsResultOrder, InputType, ProtoMode, TestIsolation, UnhandledRejections};
pub use environment::{environment_flags, environment_options};
pub use flag::{Flag, v8_help};
pub use ignored::warn_of_ignored;
pub use table::{
    CompatibilityOptions, CryptoOptions, DiagnosticOptions, ErrorOptions, LimitOptions, ModuleOptions,
    NetworkOptions, Options, PermissionOptions, ProcessOptions, ProgramOptions, SimulationOptions,
    TestOptions, options_object,
};
pub use values::{AllowedHosts, EnvFile, Inspector, OptionalValue, SeedChoices, Shard};

use crate::SetupError;
use crate::process::Env;
use flag::Rule;
use words::{Given, parse_node_options, parse_words};

impl Options {
    /// Reads and checks the flags of a command line.
    pub fn parse(words: Vec<String>) -> Result<Self, SetupError> {
        Self::from_given(parse_words(&words)?, words)
    }

    /// Adds the flags of `NODE_OPTIONS`. They count as coming first, so that the command line wins.
    pub fn with_node_options(self, text: &str) -> Result<Self, SetupError> {
        let mut given = parse_node_options(text)?;
        if given.is_empty() {
            return Ok(self);
        }
        if let Some(Given { flag, .. }) = given.iter().find(|it| it.flag.is(Rule::CommandLineOnly)) {
            return Err(SetupError::InvalidOption(format!("{} is not allowed in NODE_OPTIONS", flag.name())));
        }
        given.extend(self.given);
        Self::from_given(given, self.words)
    }

    /// The options of a worker with its own environment, and perhaps its own `execArgv`.
    pub fn for_worker(&self, words: Option<Vec<String>>, env: &Env) -> Result<Self, SetupError> {
        let is_process_wide =
            |name: &&str| Flag::all().iter().any(|it| it.is(Rule::ProcessWide) && it.name() == *name);
        if let Some(name) =
            words.iter().flatten().filter_map(|word| word.split('=').next()).find(is_process_wide)
        {
            return Err(SetupError::InvalidOption(name.into()));
        }
        let mut words = words.unwrap_or_else(|| self.words.clone());
        words.pop_if(|word| word == "--");
        let options = Self::parse(words)?.with_node_options(&environment_options(env))?;
        // That file is written with no permission check, so a script may not choose it.
        if options.process.watch_report.is_some() && options.process.watch_report != self.process.watch_report
        {
            return Err(SetupError::InvalidOption("--watch-report".into()));
        }
        Ok(options)
    }

    fn from_given(given: Vec<Given>, words: Vec<String>) -> Result<Self, SetupError> {
        let mut options = Self::default();
        for this in given {
            (this.flag.store)(&mut options, &this)?;
            options.given.push(this);
        }
        options.crypto.check_heap_sizes()?;
        options.network.refuse_conflicts()?;
        options.program.refuse_conflicts()?;
        options.apply_diagnostic_dir();
        Ok(Self { words, ..options })
    }

    fn apply_diagnostic_dir(&mut self) {
        let Some(folder) = &self.report.diagnostic_dir else { return };
        if self.diagnostics.cpu_prof {
            self.diagnostics.cpu_prof_dir.get_or_insert_with(|| folder.clone());
        }
        if self.diagnostics.heap_prof {
            self.heap.prof_dir.get_or_insert_with(|| folder.clone());
        }
    }

    /// The command line's flags as they were typed: `process.execArgv`.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The flags of the command line again, for a child, but for those whose long names are `unwanted`.
    pub fn words_without(&self, unwanted: impl Fn(&str) -> bool) -> Vec<String> {
        let kept =
            parse_words(&self.words).unwrap_or_default().into_iter().filter(|it| !unwanted(it.flag.name()));
        kept.map(|it| it.word()).collect()
    }
}

impl ProgramOptions {
    fn refuse_conflicts(&self) -> Result<(), SetupError> {
        if self.check && self.code().is_some() {
            return Err(SetupError::InvalidOption("either --check or --eval can be used, not both".into()));
        }
        Ok(())
    }

    /// The code to run in place of a script.
    pub fn code(&self) -> Option<&str> {
        self.eval.as_deref().or(self.print.value.as_deref())
    }

    /// Whether code is evaluated in place of a script. It comes from standard input if no flag holds it.
    pub fn evaluates(&self) -> bool {
        self.eval.is_some() || self.print.is_given
    }
}

impl NetworkOptions {
    fn refuse_conflicts(&self) -> Result<(), SetupError> {
        let flags = if self.tls_min_v1_3 && self.tls_max_v1_2 {
            "--tls-min-v1.3 or --tls-max-v1.2"
        } else if self.use_openssl_ca && self.use_bundled_ca {
            "--use-openssl-ca or --use-bundled-ca"
        } else {
            return Ok(());
        };
        Err(SetupError::InvalidOption(format!("either {flags} can be used, not both")))
    }
}

impl ProcessOptions {
    /// Whether the program runs in a child that is restarted when files change.
    pub fn watches(&self) -> bool {
        self.watch || !self.watch_paths.is_empty()
    }

    /// Whether the arguments belong to another program, and name no script.
    pub fn runs_command(&self) -> bool {
        self.run.is_some() || self.as_node
    }
}

impl CryptoOptions {
    /// OpenSSL aborts on other sizes.
    fn check_heap_sizes(&self) -> Result<(), SetupError> {
        let sizes = [("--secure-heap", self.secure_heap), ("--secure-heap-min", self.secure_heap_min)];
        let wrong =
            sizes.iter().filter(|(_, size)| size.is_some_and(|size| size > 0 && !size.is_power_of_two()));
        let problems: Vec<_> = wrong.map(|(flag, _)| format!("{flag} must be a power of 2")).collect();
        if problems.is_empty() { Ok(()) } else { Err(SetupError::InvalidOption(problems.join(", and "))) }
    }
}

impl DiagnosticOptions {
    /// Whether the loop must be observed from the start.
    pub fn needs_probe(&self) -> bool {
        self.warn_blocked.or(self.warn_pool_wait).is_some()
            || self.loop_trace.is_given
            || self.why_alive.is_given
            || self.heap_prof
            || self.needs_profile()
    }

    /// Whether stacks must be sampled from the start.
    pub fn needs_profile(&self) -> bool {
        self.loop_report.is_some() || self.prof || self.cpu_prof
    }
}
