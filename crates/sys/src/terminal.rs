//! The size and the mode of terminals.

pub use crate::os::terminal::{Mode, forget, remember, restore_modes, window_size};
