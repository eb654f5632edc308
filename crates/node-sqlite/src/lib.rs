//! The Rust half of `node:sqlite`.
//!
//! It calls SQLite through `rusqlite::ffi`. rusqlite's own statements borrow their connection, and its
//! callbacks must be `Send`, and a script's objects can do neither.
//!
//! This crate is a part of `coiljs`, and has no stable API of its own.

mod authorizer;
mod backup;
mod connection;
mod database;
mod error;
mod extensions;
mod files;
mod functions;
mod image;
mod local_time;
mod memory;
mod parameters;
mod scope;
#[cfg(sessions)]
mod session;
mod statement;
mod values;

use coil_core::native::{Exports, JsResult};

use backup::Backup;
use database::Database;
use statement::Statement;

/// The version of SQLite that is built in.
pub fn version() -> &'static str {
    rusqlite::version()
}

/// Defines `native:sqlite`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    memory::count_allocations();
    local_time::follow_runtimes();
    exports
        .class("Database", [], Database::new)
        .getter("isOpen", Database::is_open)
        .getter("isTransaction", Database::is_in_transaction)
        .method("open", ["path", "readOnly", "timeout"], Database::open)
        .method("close", [], Database::close)
        .method("exec", ["sql"], Database::exec)
        .method("configure", ["setting", "isOn"], Database::configure)
        .method("limit", ["limit", "value"], Database::limit)
        .method("location", ["dbName"], Database::location)
        .method("loadExtension", ["path", "entryPoint"], Database::load_extension)
        .method("serialize", ["dbName"], Database::serialize)
        .method("deserialize", ["buffer", "dbName"], Database::deserialize)
        .method("setAuthorizer", ["callback"], authorizer::set)
        .method("defineFunction", ["name", "arity", "options", "function"], functions::define_scalar)
        .method("defineAggregate", ["name", "arity", "options", "steps"], functions::define_aggregate);
    exports
        .class("Statement", ["database", "sql"], Statement::new)
        .getter("isFinalized", Statement::is_finalized)
        .getter("sourceSQL", Statement::source)
        .getter("expandedSQL", Statement::expanded_source)
        .method("configure", ["setting", "isOn"], Statement::configure)
        .method("columns", [], Statement::columns)
        .method("next", ["run"], Statement::next)
        .method("stop", ["run"], Statement::stop)
        .variadic_method("start", 0, statement::start)
        .variadic_method("run", 0, statement::run)
        .variadic_method("get", 0, statement::get)
        .variadic_method("all", 0, statement::all);
    exports
        .class("Backup", ["database", "path", "source", "target"], Backup::new)
        .method("step", ["pages"], Backup::step)
        .method("finish", [], Backup::finish);
    exports.function("requireExtensions", [], extensions::require_extensions);
    #[cfg(sessions)]
    session::define(exports);
    Ok(())
}
