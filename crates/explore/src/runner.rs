//! One run of the program under one seed, in a child process.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use coil_core::SetupError;
use coil_core::settings::Settings;
use coil_sys::children;
use coil_sys::signals::{HANG_UP, INTERRUPT, Latch, TERMINATE};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const CHECK_INTERVAL: Duration = Duration::from_millis(2);
/// Output past this is read, but neither kept nor compared.
const MAX_OUTPUT_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Ending {
    Status(std::process::ExitStatus),
    Hung(Duration),
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => match status.code() {
                Some(code) => write!(formatter, "status {code}"),
                None => status.fmt(formatter),
            },
            Self::Hung(timeout) => {
                write!(formatter, "hung, and was stopped after {} ms", timeout.as_millis())
            }
        }
    }
}

pub(super) struct Outcome {
    pub(super) ending: Ending,
    pub(super) output: String,
    /// Shown but never compared, since it holds process ids and the like.
    pub(super) errors: String,
    compares_output: bool,
}

impl PartialEq for Outcome {
    fn eq(&self, other: &Self) -> bool {
        let is_hung = matches!(self.ending, Ending::Hung(_));
        self.ending == other.ending && (!self.compares_output || is_hung || self.output == other.output)
    }
}

impl Outcome {
    pub(super) fn is_success(&self) -> bool {
        matches!(self.ending, Ending::Status(status) if status.success())
    }
}

pub(super) struct Runner {
    executable: PathBuf,
    /// The command line without the flags of the search.
    words: Vec<String>,
    cwd: PathBuf,
    timeout: Duration,
    compares_output: bool,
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
        let mut words = options.words_without(|name| name.starts_with("--explore"));
        words.extend(settings.args.first().filter(|first| first.starts_with('-')).map(|_| "--".into()));
        words.extend(settings.args.iter().cloned());
        Ok(Self {
            executable: settings.executable.clone().ok_or_else(|| refuse("needs an executable"))?,
            words,
            cwd: settings.process.cwd(),
            timeout: options.simulation.explore_timeout.unwrap_or(DEFAULT_TIMEOUT),
            // A test report shows durations, which differ with the seed.
            compares_output: !options.simulation.explore_status_only && !options.test.is_on,
            interrupted,
        })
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
        if self.is_interrupted() {
            return Ok(None);
        }
        let mut child = Command::new(&self.executable)
            .args(self.arguments(seed, extra_flags))
            .current_dir(&self.cwd)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn()?;
        let (output, errors) =
            (read_in_background(child.stdout.take()), read_in_background(child.stderr.take()));
        let start = Instant::now();
        // The child stays unreaped until its group is killed, so that its number cannot be reused.
        while !children::has_ended(&child) && !self.is_interrupted() && start.elapsed() < self.timeout {
            thread::sleep(CHECK_INTERVAL);
        }
        let is_hung = !children::has_ended(&child);
        _ = children::kill_group(&child);
        let status = child.wait()?;
        let ending = if is_hung { Ending::Hung(self.timeout) } else { Ending::Status(status) };
        // A detached grandchild may hold the pipes open for ever.
        let [output, errors] =
            [output, errors].map(|text| text.recv_timeout(self.timeout).unwrap_or_default());
        Ok((!self.is_interrupted()).then_some(Outcome {
            ending,
            output,
            errors,
            compares_output: self.compares_output,
        }))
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
