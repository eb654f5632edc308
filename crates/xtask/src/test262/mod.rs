//! `cargo xtask test262`: scores the engine on the language's conformance suite.

mod host;
mod report;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, process, thread};

use anyhow::{Context, Result, anyhow, ensure};
use host::Host;
use report::{Outcome, Report, Verdict};

/// `intl402` is not among them, since `Intl` is the runtime's and not the engine's.
const DEFAULT_FOLDERS: [&str; 3] = ["annexB", "built-ins", "language"];
/// Tests that mention these need `Temporal`, which Node 24 lacks, or threads, which the host lacks.
const LEFT_OUT: [&str; 2] = ["Temporal", "$262.agent"];

#[derive(clap::Args)]
pub struct Command {
    /// A checkout of <https://github.com/tc39/test262>.
    checkout: PathBuf,
    /// Folders or files under its `test` folder.
    #[arg(default_values = DEFAULT_FOLDERS)]
    paths: Vec<PathBuf>,
    /// Write the result of each test to this file.
    #[arg(long)]
    save: Option<PathBuf>,
    /// List the tests that passed in this saved run and no longer do.
    #[arg(long)]
    compare: Option<PathBuf>,
    /// Use this build of the engine's `test262_host` example instead of building it.
    #[arg(long)]
    host: Option<PathBuf>,
    /// How many tests run at once [default: one for each core].
    #[arg(long)]
    jobs: Option<usize>,
    /// The seconds that one test may take.
    #[arg(long, default_value_t = 60)]
    timeout: u64,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let before = self.compare.as_deref().map(Report::load).transpose()?;
        let checkout = self
            .checkout
            .canonicalize()
            .with_context(|| format!("cannot find {}", self.checkout.display()))?;
        let mut tests = Vec::new();
        self.paths.iter().try_for_each(|path| collect(&checkout.join("test").join(path), &mut tests))?;
        ensure!(!tests.is_empty(), "there are no tests there");

        let program = self.host.clone().map_or_else(build_host, Ok)?;
        let jobs = self.jobs.map_or_else(|| thread::available_parallelism().map(usize::from), Ok)?;
        let queue = Mutex::new(tests);
        let outcomes = thread::scope(|scope| {
            let workers: Vec<_> =
                (0..jobs).map(|_| scope.spawn(|| self.work(&program, &checkout, &queue))).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().map_err(|_| anyhow!("a worker panicked"))?)
                .collect::<Result<Vec<_>>>()
        })?;

        let report = Report::new(outcomes.into_iter().flatten().collect());
        self.save.iter().try_for_each(|path| report.save(path))?;
        let crashes = report.print_score();
        let lost = before.map_or(0, |before| report.print_changes(&before));
        ensure!(crashes + lost == 0, "{crashes} tests crashed the engine and {lost} were lost");
        Ok(())
    }

    fn work(
        &self,
        program: &Path,
        checkout: &Path,
        queue: &Mutex<Vec<PathBuf>>,
    ) -> Result<BTreeMap<String, Outcome>> {
        let start = || Host::start(program, &checkout.join("harness"));
        let (mut host, mut outcomes) = (start()?, BTreeMap::new());
        while let Some(test) = queue.lock().ok().and_then(|mut queue| queue.pop()) {
            let outcome = host.run(&test, Duration::from_secs(self.timeout))?;
            if !matches!(outcome.verdict, Verdict::Pass | Verdict::Fail) {
                host = start()?;
            }
            outcomes.insert(test.strip_prefix(checkout.join("test"))?.display().to_string(), outcome);
        }
        Ok(outcomes)
    }
}

fn collect(path: &Path, tests: &mut Vec<PathBuf>) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !path.is_file() {
        let mut entries = fs::read_dir(path).with_context(|| format!("cannot read {}", path.display()))?;
        entries.try_for_each(|entry| collect(&entry?.path(), tests))?;
    } else if name.ends_with(".js") && !name.contains("_FIXTURE") {
        let source = fs::read_to_string(path)?;
        tests.extend((!LEFT_OUT.iter().any(|word| source.contains(word))).then(|| path.to_owned()));
    }
    Ok(())
}

fn build_host() -> Result<PathBuf> {
    let mut cargo = process::Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--package",
        "coil-boa-engine",
        "--example",
        "test262_host",
        "--message-format",
        "json-render-diagnostics",
    ]);
    let built = cargo.current_dir(crate::workspace_root()).stderr(process::Stdio::inherit()).output()?;
    ensure!(built.status.success(), "the test host did not build");
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<serde_json::Value>();
    messages
        .flatten()
        .filter_map(|message| message["executable"].as_str().map(PathBuf::from))
        .last()
        .context("cargo named no executable")
}
