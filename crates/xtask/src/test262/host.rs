//! A process that runs tests one after another, and is replaced when one kills it or hangs.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::report::{Outcome, Verdict};

/// The status with which a Rust program ends after a panic.
const PANIC_STATUS: i32 = 101;

pub struct Host {
    child: Child,
    replies: Receiver<String>,
}

impl Host {
    pub fn start(program: &Path, harness: &Path) -> Result<Self> {
        let mut command = Command::new(program);
        command
            .arg(harness)
            .env("TZ", "UTC")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
        let output = BufReader::new(child.stdout.take().context("the host has no output")?);
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Ok(Self { child, replies })
    }

    /// Runs one test. After anything but a pass or a failure, this host is of no more use.
    pub fn run(&mut self, test: &Path, timeout: Duration) -> Result<Outcome> {
        writeln!(self.child.stdin.as_mut().context("the host has no input")?, "{}", test.display())?;
        Ok(match self.replies.recv_timeout(timeout) {
            Ok(reply) => {
                let (verdict, reason) = reply.split_once(' ').unwrap_or((&reply, ""));
                Outcome {
                    verdict: if verdict == "pass" { Verdict::Pass } else { Verdict::Fail },
                    reason: reason.to_owned(),
                }
            }
            Err(RecvTimeoutError::Timeout) => Outcome { verdict: Verdict::Timeout, reason: String::new() },
            Err(RecvTimeoutError::Disconnected) => {
                let status = self.child.wait()?;
                let verdict =
                    if status.code() == Some(PANIC_STATUS) { Verdict::Panic } else { Verdict::Abort };
                Outcome { verdict, reason: status.to_string() }
            }
        })
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
