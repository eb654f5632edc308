//! The JavaScript half of the `node:` modules.
