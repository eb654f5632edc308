//! Maintainers' commands.

mod engine;
mod generated;
mod oracle;
mod pair;
mod parse;
mod release;
mod startup;
mod test262;

use std::path::{Path, PathBuf};

use clap::Parser;

/// Commands for maintaining Coil.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Record what Node 24 prints for conformance programs. NODE names it.
    Record {
        #[arg(required = true)]
        programs: Vec<PathBuf>,
    },
    /// Run a script on Node 24 and on Coil, and show the difference.
    Compare {
        script: PathBuf,
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Install from git, build the packages, and run the README's Rust program outside the checkout.
    ReleaseCheck,
    /// List the functions that start-up runs, so that the linker keeps them together. It needs valgrind.
    StartupOrder {
        /// A release build.
        coil: PathBuf,
    },
    /// Run generated programs on Node 24 and on Coil, and shrink those on which they differ.
    Generated(generated::Command),
    /// Parse every script under a folder on Node 24 and on Coil, and list the differences.
    Parse {
        /// A folder such as `node_modules`.
        folder: PathBuf,
    },
    /// Read and change the edits that Coil makes to Boa.
    #[command(subcommand)]
    Engine(engine::Command),
    /// Score the engine on test262, and compare with another run.
    Test262(test262::Command),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Record { programs } => oracle::record(&programs),
        Task::Compare { script, args } => oracle::compare(&script, &args),
        Task::ReleaseCheck => release::check(),
        Task::StartupOrder { coil } => startup::write_order(&coil),
        Task::Generated(command) => command.run(),
        Task::Parse { folder } => parse::compare(&folder),
        Task::Engine(command) => command.run(),
        Task::Test262(command) => command.run(),
    }
}

/// The top of the repository.
fn workspace_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}
