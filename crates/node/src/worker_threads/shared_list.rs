//! A list of strings that only grows, and that the clones of an object share across threads.

use std::rc::Rc;
use std::sync::{Arc, Mutex};

use coil_core::clone::Parcel;
use coil_core::memory::Charge;
use coil_core::mutex::lock;
use coil_core::native::{Context, Exports, JsResult};
use coil_core::plain_native_value;

#[derive(Clone, Default)]
struct SharedList(Arc<Mutex<Vec<(String, Charge)>>>);

plain_native_value!(SharedList);

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("openSharedList", ["parcel"], |parcel: Option<Rc<Parcel>>| {
        Rc::new(parcel.and_then(|parcel| parcel.open_shared::<SharedList>()).unwrap_or_default())
    });
    exports.function("sendSharedList", ["list"], |list: Rc<SharedList>| {
        Parcel::shared(SharedList::clone(&list))
    });
    exports.function("addToSharedList", ["list", "item"], add);
    exports.function("readSharedList", ["list", "start"], |list: Rc<SharedList>, start: usize| {
        lock(&list.0).get(start..).unwrap_or_default().iter().map(|item| item.0.clone()).collect::<Vec<_>>()
    });
}

fn add(list: Rc<SharedList>, item: String, context: &mut Context) -> JsResult<()> {
    // The vector may have room for as many again.
    let charge = Charge::new(item.capacity() + 2 * size_of::<(String, Charge)>(), context)?;
    lock(&list.0).push((item, charge));
    Ok(())
}
