//! The host's handle to a `DataView`. Its bytes are reached through [`crate::host::ByteView`].

use crate::JsObject;
use crate::builtins::DataView;
use crate::library::handle::handle;

handle!(JsDataView, "DataView", JsObject::is::<DataView>);

impl JsDataView {
    /// Whether the buffer still has the bytes of the view.
    #[must_use]
    pub fn is_in_bounds(&self) -> bool {
        self.0.downcast_ref::<DataView>().is_some_and(|view| view.length().is_some())
    }
}
