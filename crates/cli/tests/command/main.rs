//! The command, run as a user runs it.

mod addons;
mod as_node;
mod bad_input;
mod crypto;
mod diagnoses;
mod diagnostics;
mod explore;
mod gaps;
mod heap;
mod invocation;
mod jit;
mod memory;
mod no_effect;
mod outputs;
mod permission;
mod sqlite;
mod wasm;
mod web_storage;
mod why_alive;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A folder to run the command in.
struct Project(tempfile::TempDir);

struct Run {
    output: String,
    errors: String,
    code: Option<i32>,
}

impl From<Output> for Run {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [output, errors] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { output, errors, code: status.code() }
    }
}

impl Project {
    /// With this `main.js`.
    fn new(script: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("main.js", script);
        project
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_coil"));
        command
            .args(args)
            .current_dir(self.0.path())
            .env_remove("NODE_OPTIONS")
            .env_remove("UV_THREADPOOL_SIZE");
        command
    }

    fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }
}

fn coil(args: &[&str]) -> Run {
    Project::new("").run(args)
}

fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name).canonicalize().unwrap()
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
