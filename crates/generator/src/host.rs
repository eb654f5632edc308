//! A process of a runtime that answers many requests, and is replaced when one kills it or hangs.

use std::fmt;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};

pub(crate) const PRELUDE: &str = include_str!("../js/prelude.js");
const SERVE: &str = include_str!("../js/serve.js");

/// How long one request may take. It is generous, since a loaded machine is no hang.
const PATIENCE: Duration = Duration::from_secs(60);

/// What became of one request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// What the script answered.
    Answered(String),
    /// The process ended. This is its status and standard error.
    Crashed(String),
    /// There was no answer in time.
    Hung,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Answered(answer) => f.write_str(answer),
            Self::Crashed(last_words) => write!(f, "crashed: {last_words}"),
            Self::Hung => f.write_str("hung"),
        }
    }
}

/// A runtime with a script that answers requests.
pub struct Host {
    runtime: PathBuf,
    script: String,
    process: Option<Process>,
}

impl Host {
    /// `script` defines `answer(request)`, which returns a string or a promise of one.
    pub fn new(runtime: &Path, script: &str) -> Self {
        Self { runtime: runtime.to_owned(), script: format!("{script}\n{SERVE}"), process: None }
    }

    /// A host that takes the source of a generated program, and answers with its log.
    pub fn for_programs(runtime: &Path) -> Self {
        Self::new(runtime, PRELUDE)
    }

    /// The outcome of each request, in order.
    pub fn ask(&mut self, requests: &[String]) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        while outcomes.len() < requests.len() {
            let mut process = match self.process.take() {
                Some(process) => process,
                None => Process::start(&self.runtime, &self.script)?,
            };
            if process.ask(&requests[outcomes.len()..], &mut outcomes)? {
                self.process = Some(process);
            }
        }
        Ok(outcomes)
    }

    /// Ends the process, and so frees its memory. The next request starts another.
    pub fn restart(&mut self) {
        self.process = None;
    }
}

struct Process {
    child: Child,
    answers: Receiver<String>,
    errors: Option<JoinHandle<io::Result<String>>>,
}

impl Process {
    fn start(runtime: &Path, script: &str) -> Result<Self> {
        let mut child = Command::new(runtime)
            // In a function, so that the script's own names are not globals that a program could reach.
            .args([
                "--experimental-vm-modules",
                "--no-warnings",
                "-e",
                &format!("(() => {{\n{script}\n}})()"),
            ])
            .env("TZ", "UTC")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", runtime.display()))?;
        let output = BufReader::new(child.stdout.take().context("the host has no output")?);
        let errors = child.stderr.take().map(|errors| thread::spawn(|| io::read_to_string(errors)));
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Ok(Self { child, answers, errors })
    }

    /// Adds outcomes up to the first request that ends the process, and returns whether it is still of use.
    fn ask(&mut self, requests: &[String], outcomes: &mut Vec<Outcome>) -> Result<bool> {
        let line = serde_json::to_string(requests)? + "\n";
        // If the process is gone, the missing answer says so.
        let _ = self.child.stdin.as_mut().context("the host has no input")?.write_all(line.as_bytes());
        for _ in requests {
            outcomes.push(match self.answers.recv_timeout(PATIENCE) {
                Ok(answer) => Outcome::Answered(serde_json::from_str(&answer)?),
                Err(RecvTimeoutError::Timeout) => Outcome::Hung,
                Err(RecvTimeoutError::Disconnected) => {
                    let errors = self.errors.take().and_then(|reader| reader.join().ok()?.ok());
                    Outcome::Crashed(format!("{}\n{}", self.child.wait()?, errors.unwrap_or_default().trim()))
                }
            });
            if !matches!(outcomes.last(), Some(Outcome::Answered(_))) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
