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

use coil_core::native::{Completion, Context, ContextExt, Exports, Function, IntoJs, JsResult, submit};
use coil_core::resource::{Kind, Resource};
use coil_loop::JobKind;
use coil_node_net::permitted::NetHost;
use coil_sys::errno::Errno;

/// The callback's result is what `work` gives, or a negative errno.
fn look_up(
    kind: Kind,
    work: impl FnOnce() -> Result<Vec<String>, Errno> + Send + 'static,
    callback: Function,
    context: &mut Context,
) {
    let finish = |result: Result<Vec<String>, Errno>, context: &mut Context| match result {
        Ok(names) => names.into_js(context),
        Err(errno) => Ok(errno.negative().into()),
    };
    let completion = Completion::callback(callback, Resource::new(kind, context), context);
    submit(JobKind::Lookup, work, finish, completion, context);
}

fn get_address_info(host: NetHost, family: i32, flags: i32, callback: Function, context: &mut Context) {
    let permissions = context.settings().permissions.clone();
    let work = move || {
        let addresses = system::addresses_of(&host, family, flags)?;
        permissions.note_lookup(host.as_str(), &addresses);
        Ok(addresses.iter().map(ToString::to_string).collect())
    };
    look_up(Kind::AddressLookup, work, callback, context);
}

fn get_name_info(ip: NetHost, port: u16, callback: Function, context: &mut Context) {
    let work = move || system::names_of(&ip, port).map(Vec::from);
    look_up(Kind::NameLookup, work, callback, context);
}

/// The exports of `native:dns`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("addressHints", [], || coil_sys::resolver::HINTS.to_vec());
    exports.function("getAddressInfo", ["hostname", "family", "hints", "callback"], get_address_info);
    exports.function("getNameInfo", ["address", "port", "callback"], get_name_info);
    #[cfg(feature = "resolver")]
    resolver::define(exports);
    Ok(())
}
