// The modules in Boa's tree. `src/lib.rs` includes this, and declares the others.

pub mod bigint;
pub mod builtins;
pub mod context;
pub mod error;
mod host_defined;
pub mod job;
pub mod native_function;
pub mod object;
pub mod property;
pub mod realm;
pub mod string;
pub mod symbol;
mod sys;
pub mod value;
