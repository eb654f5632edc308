//! The host's handle to a `Date`.

use crate::builtins::date::{Date, set_time, time_of};
use crate::library::handle::handle;
use crate::library::standard::plain_instance;
use crate::{Context, JsObject, JsResult, JsValue};

handle!(JsDate, "Date", JsObject::is::<Date>);

impl JsDate {
    /// The present moment.
    #[must_use]
    pub fn new(context: &mut Context) -> Self {
        Self(plain_instance::<Date>(Date::now(context), context))
    }

    /// As `getTime`.
    pub fn get_time(&self, _: &mut Context) -> JsResult<JsValue> {
        time_of(&self.clone().into()).map(JsValue::from)
    }

    /// As `setTime`.
    pub fn set_time(&self, time: impl Into<JsValue>, context: &mut Context) -> JsResult<JsValue> {
        set_time(&self.clone().into(), &[time.into()], context)
    }
}
