//! From a program's headers to the fields that are sent.

use std::borrow::Cow;
use std::cell::RefCell;
use std::time::UNIX_EPOCH;

use boa_engine::JsSymbol;
use boa_engine::property::PropertyKey;
use boa_engine::string::JsStrVariant;
use coil_core::codec::{self, Encoding};
use coil_core::native::{
    CodedError, Context, ContextExt, FromArg, IntoError, JsObject, JsResult, JsString, JsValue,
    invalid_arg_value,
};
use coil_http::{DateCache, is_token};

use crate::fields::{Field, Fields, is_single};
use crate::incoming::text;

/// What a block is for, which decides its pseudo-headers.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Request,
    Response,
    Trailers,
}

impl Purpose {
    fn allows(self, pseudo_header: &[u8]) -> bool {
        match self {
            Self::Request => {
                matches!(
                    pseudo_header,
                    b":authority" | b":method" | b":path" | b":protocol" | b":scheme" | b":status"
                )
            }
            Self::Response => pseudo_header == b":status",
            Self::Trailers => false,
        }
    }
}

/// How one session reads a program's headers.
pub(crate) struct Rules {
    /// `http2.sensitiveHeaders`.
    pub(crate) sensitive_key: JsSymbol,
    /// `strictSingleValueFields`.
    pub(crate) refuses_repeats: bool,
}

fn bytes(text: &JsString) -> Cow<'_, [u8]> {
    codec::encoded(text, Encoding::Latin1)
}

/// A character outside ASCII becomes one that no token has.
fn lower_case(name: &JsString) -> Vec<u8> {
    match name.variant() {
        JsStrVariant::Latin1(bytes) => bytes.to_ascii_lowercase(),
        JsStrVariant::Utf16(units) => {
            units.iter().map(|&unit| u8::try_from(unit).unwrap_or(u8::MAX).to_ascii_lowercase()).collect()
        }
    }
}

fn is_about_connection(name: &[u8]) -> bool {
    matches!(
        name,
        b"connection"
            | b"http2-settings"
            | b"keep-alive"
            | b"proxy-connection"
            | b"transfer-encoding"
            | b"upgrade"
    )
}

/// `name` in lower case, if it is an ordinary one that needs no further look.
pub(crate) fn field_name(name: JsValue) -> Option<JsString> {
    let name = name.as_string()?;
    let lower = lower_case(&name);
    is_token(&lower).then(|| if *bytes(&name) == *lower { name.clone() } else { text(&lower) })
}

/// The value of the `date` header for now.
pub(crate) fn http_date(context: &mut Context) -> JsString {
    let now = UNIX_EPOCH + context.event_loop().clock().wall_time();
    text(context.state::<RefCell<DateCache>>().borrow_mut().format(now).as_bytes())
}

fn elements(value: &JsValue, context: &mut Context) -> JsResult<Option<Vec<JsValue>>> {
    let is_array = value.as_object().is_some_and(|object| object.is_array());
    is_array.then(|| Vec::from_arg(value, "headers", context)).transpose()
}

struct Packer {
    fields: Fields,
    purpose: Purpose,
    refuses_repeats: bool,
    sensitive_names: Vec<Vec<u8>>,
}

impl Packer {
    fn check(&self, name: &[u8], value: &[u8], given: &JsString) -> Result<(), CodedError> {
        let shown = || given.to_std_string_lossy().to_lowercase();
        let is_pseudo = name.starts_with(b":");
        let (code, message) = if is_pseudo && !self.purpose.allows(name) {
            let message = format!("\"{}\" is an invalid pseudoheader or is used incorrectly", shown());
            ("ERR_HTTP2_INVALID_PSEUDOHEADER", message)
        } else if !is_pseudo && !is_token(name) {
            ("ERR_INVALID_HTTP_TOKEN", format!("Header name must be a valid HTTP token [\"{}\"]", shown()))
        } else if is_about_connection(name) || (name == b"te" && value != b"trailers") {
            let message = format!("HTTP/1 Connection specific headers are forbidden: \"{}\"", shown());
            ("ERR_HTTP2_INVALID_CONNECTION_HEADERS", message)
        } else if self.refuses_repeats
            && is_single(name)
            && self.fields.iter().any(|field| field.name == name)
        {
            let message = format!("Header field \"{}\" must only have a single value", shown());
            ("ERR_HTTP2_HEADER_SINGLE_VALUE", message)
        } else {
            return Ok(());
        };
        Err(CodedError::type_error(code, message))
    }

    fn add(&mut self, given: &JsString, value: &JsValue, context: &mut Context) -> JsResult<()> {
        if given.is_empty() || value.is_undefined() {
            return Ok(());
        }
        let name = lower_case(given);
        let is_sensitive = self.sensitive_names.contains(&name);
        let list = elements(value, context)?;
        for item in list.as_deref().unwrap_or(std::slice::from_ref(value)) {
            let item = item.to_string(context)?;
            let value = bytes(&item);
            self.check(&name, &value, given).map_err(|error| error.into_error(context))?;
            // A peer must ignore such a field or refuse the message, and a careless proxy would split it in two.
            if name.starts_with(b":") || !value.iter().any(|byte| matches!(byte, 0 | b'\r' | b'\n')) {
                self.fields.push(Field { name: &name, value: &value, is_sensitive });
            }
        }
        Ok(())
    }
}

impl Rules {
    fn sensitive_names(&self, headers: &JsObject, context: &mut Context) -> JsResult<Vec<Vec<u8>>> {
        let listed = headers.get(self.sensitive_key.clone(), context)?;
        match elements(&listed, context)? {
            Some(names) => names.iter().map(|name| Ok(lower_case(&name.to_string(context)?))).collect(),
            None if listed.is_undefined() => Ok(Vec::new()),
            None => Err(invalid_arg_value("headers[http2.neverIndex]", &listed, "is invalid", context)),
        }
    }

    /// `headers` is a plain copy of a program's object, or a list of names and values in turn.
    pub(crate) fn pack(
        &self,
        headers: &JsObject,
        purpose: Purpose,
        context: &mut Context,
    ) -> JsResult<Fields> {
        let sensitive_names = self.sensitive_names(headers, context)?;
        let refuses_repeats = self.refuses_repeats;
        let mut packer = Packer { fields: Fields::roomy(), purpose, refuses_repeats, sensitive_names };
        if let Some(list) = elements(&headers.clone().into(), context)? {
            for [name, value] in list.as_chunks().0 {
                packer.add(&name.to_string(context)?, value, context)?;
            }
            return Ok(packer.fields);
        }
        for key in headers.own_property_keys(context)? {
            let name = match &key {
                PropertyKey::String(name) => name.clone(),
                PropertyKey::Index(index) => JsString::from(index.get().to_string()),
                PropertyKey::Symbol(_) => continue,
            };
            packer.add(&name, &headers.get(key, context)?, context)?;
        }
        Ok(packer.fields)
    }
}
