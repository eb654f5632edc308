//! `RegExp.escape`.

use crate::library::string::finish;
use crate::string::{CodePoint, TextBuffer};
use crate::{Context, JsArgs, JsResult, JsStr, JsValue, js_error};

pub(super) fn escape(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let text = args
        .get_or_undefined(0)
        .as_string()
        .ok_or_else(|| js_error!(TypeError: "input argument must be a string"))?;
    let mut out = TextBuffer::with_capacity(text.len());
    for (index, point) in text.code_points().enumerate() {
        let is_blank = |c: char| c == '\u{FEFF}' || c.is_whitespace() && c != '\u{85}';
        match point {
            CodePoint::Unicode(c) if "^$\\.*+?()[]{}|/".contains(c) => {
                out.push(JsStr::latin1(&[b'\\', c as u8]))
            }
            CodePoint::Unicode(c @ '\t'..='\r') => {
                out.push(JsStr::latin1(&[b'\\', b"tnvfr"[c as usize - 9]]))
            }
            // A leading letter or digit could continue an escape that the result is put after.
            CodePoint::Unicode(c)
                if !(is_blank(c)
                    || ",-=<>#&!%:;@~'`\"".contains(c)
                    || index == 0 && c.is_ascii_alphanumeric()) =>
            {
                out.push(JsStr::utf16(c.encode_utf16(&mut [0; 2])));
            }
            _ if point.as_u32() <= 0xFF => out.push_ascii(&format!("\\x{:02x}", point.as_u32())),
            _ => out.push_ascii(&format!("\\u{:04x}", point.as_u32())),
        }
    }
    finish(out)
}
