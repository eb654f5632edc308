//! A list of strings that only grows, and that the clones of an object share across threads.

use std::rc::Rc;
use std::sync::{Arc, Mutex};

use coil_core::clone::Parcel;
use coil_core::mutex::lock;
use coil_core::native::Exports;
use coil_core::plain_native_value;

#[derive(Clone, Default)]
struct SharedList(Arc<Mutex<Vec<String>>>);

plain_native_value!(SharedList);

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("openSharedList", ["parcel"], |parcel: Option<Rc<Parcel>>| {
        Rc::new(parcel.and_then(|parcel| parcel.open_shared::<SharedList>()).unwrap_or_default())
    });
    exports.function("sendSharedList", ["list"], |list: Rc<SharedList>| {
        Parcel::shared(SharedList::clone(&list))
    });
    exports.function("addToSharedList", ["list", "item"], |list: Rc<SharedList>, item: String| {
        lock(&list.0).push(item);
    });
    exports.function("readSharedList", ["list", "start"], |list: Rc<SharedList>, start: usize| {
        lock(&list.0).get(start..).unwrap_or_default().to_vec()
    });
}
