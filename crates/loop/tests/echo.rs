//! A TCP echo through every phase.
