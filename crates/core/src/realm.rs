//! Working in a realm other than the current one.

use boa_engine::realm::Realm;
use boa_engine::{Context, Finalize, JsData, Trace};

/// Marks a realm in which `eval` and `new Function` throw.
#[derive(Finalize, JsData, Trace)]
pub struct ForbidsEval;

/// Marks a realm in which no WebAssembly can be compiled.
#[derive(Finalize, JsData, Trace)]
pub struct ForbidsWasm;

pub(crate) fn forbids_eval(realm: &Realm) -> bool {
    realm.host_defined().has::<ForbidsEval>()
}

/// Runs `work` in `realm`, or for `None` in the current one.
pub fn in_realm<T>(realm: Option<Realm>, context: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    let Some(realm) = realm else { return work(context) };
    let outer = context.enter_realm(realm);
    let result = work(context);
    context.enter_realm(outer);
    result
}
