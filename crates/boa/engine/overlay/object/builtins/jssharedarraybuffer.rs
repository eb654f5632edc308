//! The host's handle to a `SharedArrayBuffer`.

use crate::builtins::array_buffer::SharedArrayBuffer;
use crate::library::handle::handle;
use crate::library::standard::plain_instance;
use crate::{Context, JsObject};

handle!(JsSharedArrayBuffer, "SharedArrayBuffer", JsObject::is::<SharedArrayBuffer>);

impl JsSharedArrayBuffer {
    /// An object for `memory`, which may come from another thread.
    #[must_use]
    pub fn from_buffer(memory: SharedArrayBuffer, context: &Context) -> Self {
        Self(plain_instance::<SharedArrayBuffer>(memory, context))
    }

    /// The memory, which can be sent to another thread.
    #[must_use]
    pub fn inner(&self) -> SharedArrayBuffer {
        self.0.downcast_ref::<SharedArrayBuffer>().expect("the class was checked").clone()
    }
}
