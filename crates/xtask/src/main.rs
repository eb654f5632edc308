//! Maintainers' commands.

mod engine;

use std::path::Path;

use clap::Parser;

/// Commands for maintaining Coil.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Read and change the edits that Coil makes to Boa.
    #[command(subcommand)]
    Engine(engine::Command),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Engine(command) => command.run(),
    }
}

/// The top of the repository.
fn workspace_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}
