//! One run of the program under one seed, in a child process.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use coil_core::SetupError;
use coil_core::settings::Settings;
use coil_core::simulation::journal::Entry;
use coil_core::simulation::{SEED_VARIABLE, banner};
use coil_sys::children;
use coil_sys::signals::{HANG_UP, INTERRUPT, Latch, TERMINATE};

use super::outcome::{Ending, Outcome};
use super::patience::{Patience, Vigil};

const CHECK_INTERVAL: Duration = Duration::from_millis(2);
/// How long a run's output may stay open after its end.
const OUTPUT_PATIENCE: Duration = Duration::from_secs(10);
/// Output past this is read, but neither kept nor compared.
const MAX_OUTPUT_BYTES: u64 = 16 << 20;
/// The flags of the search itself. The other `--explore-` flags change what a seed does, so each run gets them.
const SEARCH_FLAGS: [&str; 4] =
    ["--explore", "--explore-status-only", "--explore-shard", "--explore-timeout"];

pub(super) struct Runner {
    executable: PathBuf,
    /// The command line without the flags of the search.
    words: Vec<String>,
    /// How many of the words are the script and its arguments.
    script_words: usize,
    cwd: PathBuf,
    patience: Patience,
    compares_output: bool,
    pub(super) injects_faults: bool,
    interrupted: Latch,
}

impl Runner {
    pub(super) fn new(settings: &Settings) -> Result<Self, SetupError> {
        let options = &settings.options;
        let refuse = |reason: &str| SetupError::InvalidOption(format!("--explore {reason}"));
        if options.simulation.seed.is_some() {
            return Err(refuse("chooses the seeds, so it cannot be used with --seed"));
        }
        if settings.args.first().is_none_or(|script| script == "-")
            && !(options.program.evaluates() || options.test.is_on)
        {
            return Err(refuse("needs a script that it can run many times"));
        }
        let interrupted = Latch::default();
        for signal in [HANG_UP, INTERRUPT, TERMINATE].into_iter().filter(|_| settings.process.is_real) {
            interrupted.catch(signal)?;
        }
        let mut words = options.words_without(|name| SEARCH_FLAGS.contains(&name));
        words.extend(settings.args.first().filter(|first| first.starts_with('-')).map(|_| "--".into()));
        words.extend(settings.args.iter().cloned());
        Ok(Self {
            executable: settings.executable.clone().ok_or_else(|| refuse("needs an executable"))?,
            words,
            script_words: settings.args.len(),
            cwd: settings.process.cwd(),
            patience: options.simulation.explore_timeout.map_or(Patience::FOR_PLAIN_RUN, Patience::fixed),
            // A test report shows durations, which differ with the seed.
            compares_output: !options.simulation.explore_status_only && !options.test.is_on,
            injects_faults: options.simulation.explore_faults,
            interrupted,
        })
    }

    /// Runs the program with no seed, and from then on scales the limit on a run from that. Returns its time.
    pub(super) fn calibrate(&mut self) -> io::Result<Duration> {
        let adjusts_seed = |word: &&String| word.starts_with("--explore-") || word.starts_with("--seed-");
        let flags = self.words.len() - self.script_words;
        let words = self.words[..flags].iter().filter(|word| !adjusts_seed(word)).chain(&self.words[flags..]);
        let start = Instant::now();
        let outcome = self.run_with(words.cloned().collect(), "")?;
        // A run that hung says nothing of how long the program needs.
        let has_ended = outcome.is_some_and(|outcome| matches!(outcome.ending, Ending::Status(_)));
        let time = if has_ended { start.elapsed() } else { Duration::ZERO };
        self.patience = Patience::scaled_from(time);
        Ok(time)
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupted.is_set()
    }

    fn arguments(&self, seed: u64, extra_flags: &[String]) -> Vec<String> {
        [&[format!("--seed={seed}")], extra_flags, &self.words].concat()
    }

    /// `text` with paths made relative to the working directory.
    pub(super) fn shorten(&self, text: &str) -> String {
        let folder = format!("{}/", self.cwd.display());
        text.replace(&format!("file://{folder}"), "").replace(&folder, "")
    }

    /// The command that replays a run, quoted for a shell.
    pub(super) fn command_line(&self, seed: u64, extra_flags: &[String]) -> String {
        let quote = |word: &String| {
            let relative =
                std::path::Path::new(word).strip_prefix(&self.cwd).ok().and_then(|path| path.to_str());
            let word = relative.filter(|path| !path.is_empty() && !path.starts_with('-')).unwrap_or(word);
            let is_plain =
                !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || "-_=./,:@+".contains(it));
            if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
        };
        format!(
            "coil {}",
            self.arguments(seed, extra_flags).iter().map(quote).collect::<Vec<String>>().join(" ")
        )
    }

    /// `None` once the search is interrupted.
    pub(super) fn run(&self, seed: u64, extra_flags: &[String]) -> io::Result<Option<Outcome>> {
        self.run_with(self.arguments(seed, extra_flags), &banner(seed))
    }

    /// The choices and callbacks of a run, in order.
    pub(super) fn journal(&self, seed: u64, extra_flags: &[String]) -> io::Result<Vec<Entry>> {
        let file = tempfile::Builder::new().suffix(".tsv").tempfile()?;
        self.run(seed, &[extra_flags, &[format!("--seed-journal={}", file.path().display())]].concat())?;
        Ok(String::from_utf8_lossy(&std::fs::read(&file)?).lines().filter_map(Entry::parse).collect())
    }

    /// `banner` is left out of what the run printed.
    fn run_with(&self, arguments: Vec<String>, banner: &str) -> io::Result<Option<Outcome>> {
        if self.is_interrupted() {
            return Ok(None);
        }
        let mut child = Command::new(&self.executable)
            .args(arguments)
            .env_remove(SEED_VARIABLE)
            .current_dir(&self.cwd)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn()?;
        let (output, errors) =
            (read_in_background(child.stdout.take()), read_in_background(child.stderr.take()));
        let (mut vigil, mut stopped) = (Vigil::new(self.patience), None);
        // The child stays unreaped until its group is killed, so that its number cannot be reused.
        while stopped.is_none() && !children::has_ended(&child) && !self.is_interrupted() {
            thread::sleep(CHECK_INTERVAL);
            stopped = vigil.verdict(|| children::group_processor_time(&child));
        }
        let stopped = stopped.filter(|_| !children::has_ended(&child));
        _ = children::kill_group(&child);
        let ending = stopped.unwrap_or(Ending::Status(child.wait()?));
        // A detached grandchild may hold the pipes open for ever.
        let [output, errors] =
            [output, errors].map(|text| text.recv_timeout(OUTPUT_PATIENCE).unwrap_or_default());
        let errors = errors.replacen(banner, "", 1);
        Ok((!self.is_interrupted()).then(|| Outcome::new(ending, output, &errors, self.compares_output)))
    }
}

fn read_in_background(pipe: Option<impl Read + Send + 'static>) -> std::sync::mpsc::Receiver<String> {
    let (sender, receiver) = std::sync::mpsc::channel();
    thread::spawn(move || {
        let (mut pipe, mut bytes) = (pipe?, Vec::new());
        _ = pipe.by_ref().take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes);
        _ = io::copy(&mut pipe, &mut io::sink());
        sender.send(String::from_utf8_lossy(&bytes).into_owned()).ok()
    });
    receiver
}
