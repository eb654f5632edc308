//! The one error type.

/// Why a call into a runtime gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A flag or a setting is wrong.
    #[error("{0}")]
    InvalidOption(String),
    /// The system refused something that the runtime itself needs.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
