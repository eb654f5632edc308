//! Run Node.js code inside a Rust program.
