//! An event loop with the phases of libuv.
