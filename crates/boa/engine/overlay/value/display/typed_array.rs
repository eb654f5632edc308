//! A typed array, for `JsValue::display`.

use std::fmt;

use crate::JsObject;
use crate::builtins::typed_array::TypedArray;

pub(super) fn log_typed_array(
    f: &mut fmt::Formatter<'_>,
    object: &JsObject,
    with_elements: bool,
    _: bool,
) -> fmt::Result {
    let Some(array) = object.downcast_ref::<TypedArray>() else { return Ok(()) };
    write!(f, "{}({})", array.kind().js_name().display_lossy(), array.length().unwrap_or(0))?;
    if !with_elements {
        return Ok(());
    }
    let elements: Vec<_> = (0..).map_while(|index| Some(array.read(index)?.display().to_string())).collect();
    if elements.is_empty() { f.write_str(" []") } else { write!(f, " [ {} ]", elements.join(", ")) }
}
