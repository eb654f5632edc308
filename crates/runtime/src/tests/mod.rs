//! Tests that need a whole runtime and a look inside it. Those of the public API are in `tests/`.

mod lazy_references;
mod native_values;
mod panics;
