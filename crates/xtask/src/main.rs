//! Maintainers' commands.

mod engine;
mod test262;

use std::path::Path;

use clap::Parser;

/// Commands for maintaining Coil.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Read and change the edits that Coil makes to Boa.
    #[command(subcommand)]
    Engine(engine::Command),
    /// Score the engine on test262, and compare with another run.
    Test262(test262::Command),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Engine(command) => command.run(),
        Task::Test262(command) => command.run(),
    }
}

/// The top of the repository.
fn workspace_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}
