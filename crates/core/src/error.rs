//! Why a runtime could not be set up.

/// A failure before any script has run.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// A flag or a setting is wrong.
    #[error("{0}")]
    InvalidOption(String),
    /// The system refused something that the runtime itself needs.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
