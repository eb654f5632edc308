//! `native:dns`: the system's resolver on the pool, and our own queries off it.

#[cfg(feature = "resolver")]
mod names;
#[cfg(feature = "resolver")]
mod query;
#[cfg(feature = "resolver")]
mod records;
#[cfg(feature = "resolver")]
mod reply;
#[cfg(feature = "resolver")]
mod resolver;
#[cfg(feature = "resolver")]
mod sockets;
mod system;

use coil_core::native::{Completion, Context, Exports, Function, IntoJs, JsResult, submit};
use coil_core::permission::{self, Access};
use coil_loop::JobKind;
use coil_node_net::address::socket_address;

/// The callback's result is what `work` gives, or a negative errno.
fn look_up(
    name: &'static str,
    work: impl FnOnce() -> Result<Vec<String>, i32> + Send + 'static,
    callback: Function,
    context: &mut Context,
) -> JsResult<()> {
    permission::require(Access::Net, context)?;
    let finish = |result: Result<Vec<String>, i32>, context: &mut Context| match result {
        Ok(names) => names.into_js(context),
        Err(errno) => Ok(errno.into()),
    };
    submit(name, JobKind::Lookup, work, finish, Completion::callback(callback, name, context), context);
    Ok(())
}

fn get_address_info(
    host: String,
    family: i32,
    flags: i32,
    callback: Function,
    context: &mut Context,
) -> JsResult<()> {
    let work =
        move || Ok(system::addresses_of(&host, family, flags)?.iter().map(ToString::to_string).collect());
    look_up("dns.lookup", work, callback, context)
}

fn get_name_info(ip: String, port: u16, callback: Function, context: &mut Context) -> JsResult<()> {
    let work = move || system::names_of(socket_address(&ip, port).or(Err(-libc::EINVAL))?).map(Vec::from);
    look_up("dns.lookupService", work, callback, context)
}

/// The exports of `native:dns`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("addressHints", [], || system::HINTS.to_vec());
    exports.function("getAddressInfo", ["hostname", "family", "hints", "callback"], get_address_info);
    exports.function("getNameInfo", ["address", "port", "callback"], get_name_info);
    #[cfg(feature = "resolver")]
    resolver::define(exports);
    Ok(())
}
