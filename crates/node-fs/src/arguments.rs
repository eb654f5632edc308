//! The kinds of argument that several `fs` functions take.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::time::{SystemTime, UNIX_EPOCH};

use boa_engine::object::builtins::JsDate;
use coil_core::codec::{self, Encoding};
use coil_core::native::*;
use coil_sys::files::OpenFlags;

/// The same checks, for the functions that are written in JavaScript.
pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("checkEncoding", ["options"], |_: Format| ());
    exports.function("checkReadable", ["path"], |_: ReadPath| ());
    exports.function("checkCopyMode", ["mode"], |_: ThreeBits| ());
    exports.function(
        "pathText",
        ["path", "name"],
        |path: JsValue, name: Option<String>, context: &mut Context| {
            let path = PathArg::from_arg(&path, name.as_deref().unwrap_or("path"), context)?;
            JsResult::Ok(path.given().to_string_lossy().into_owned())
        },
    );
}

/// An options object, which may be left out.
pub(super) struct Options(Option<JsObject>);

impl Options {
    /// Anything but an object counts as no options.
    pub(super) fn lenient(value: &JsValue) -> Self {
        Self(value.as_object())
    }

    /// Refuses anything but an object or `undefined`.
    pub(super) fn strict(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        match value.as_object().filter(|object| !object.is_array() && !object.is_callable()) {
            None if !value.is_undefined() => Err(invalid_arg_type("options", &["Object"], value, context)),
            object => Ok(Self(object)),
        }
    }

    pub(super) fn get(&self, key: JsString, context: &mut Context) -> JsResult<JsValue> {
        self.0.as_ref().map_or(Ok(JsValue::undefined()), |object| object.get(key, context))
    }

    /// The property that `name`, such as `"options.force"`, ends in. `None` if it is `undefined`.
    pub(super) fn checked<T: FromArg>(&self, name: &str, context: &mut Context) -> JsResult<Option<T>> {
        let value = self.get(name.trim_start_matches("options.").into(), context)?;
        (!value.is_undefined()).then(|| T::from_arg(&value, name, context)).transpose()
    }
}

/// How bytes go back to the script: in an encoding, or as a `Buffer`.
#[derive(Clone, Copy)]
pub(super) enum Format {
    Text(Encoding),
    Buffer,
}

impl Format {
    /// Reads an argument that is an encoding or an object with one, where `default` stands for none.
    pub(super) fn of(options: &JsValue, default: Self, context: &mut Context) -> JsResult<Self> {
        if !options.is_string() && !options.is_object() && !options.is_null_or_undefined() {
            return Err(invalid_arg_type("options", &["string", "Object"], options, context));
        }
        let name = match options.as_object() {
            Some(options) => options.get(js_string!("encoding"), context)?,
            None if options.is_string() => options.clone(),
            None => return Ok(default),
        };
        match name.as_string().map(|name| (Encoding::from_name(&name), name)) {
            Some((Some(encoding), _)) => Ok(Self::Text(encoding)),
            Some((None, name)) if name == "buffer" => Ok(Self::Buffer),
            _ if !name.to_boolean() => Ok(default),
            _ => Err(invalid_arg_value("encoding", &name, "is invalid encoding", context)),
        }
    }

    pub(super) fn present(self, bytes: &[u8], context: &mut Context) -> JsResult<JsValue> {
        match self {
            Self::Text(encoding) => codec::try_decode(bytes, encoding).into_js(context),
            Self::Buffer => new_buffer(bytes, context).map(Into::into),
        }
    }
}

/// For functions that return file names, which are UTF-8 by default.
impl FromArg for Format {
    fn from_arg(value: &JsValue, _: &str, context: &mut Context) -> JsResult<Self> {
        Self::of(value, Self::Text(Encoding::Utf8), context)
    }
}

/// A file name or a path as a result.
pub(super) struct Name(pub(super) OsString, pub(super) Format);

impl IntoJs for Name {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        self.1.present(self.0.as_bytes(), context)
    }
}

/// Permission bits, as a number or an octal string.
#[derive(Clone, Copy)]
pub(super) struct Mode(pub(super) u32);

impl Mode {
    /// The mode of something new: `value` or `default`, less the runtime's umask.
    pub(super) fn for_creation(value: &JsValue, default: u32, context: &mut Context) -> JsResult<Self> {
        let mode = Option::<Self>::from_arg(value, "mode", context)?.map_or(default, |mode| mode.0);
        // The system applies the real mask, except where a folder's default ACL overrides it.
        Ok(Self(if context.process().is_real { mode } else { mode & !context.process().umask() }))
    }
}

impl FromArg for Mode {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let Some(text) = value.as_string() else { return u32::from_arg(value, name, context).map(Self) };
        let text = text.to_std_string_lossy();
        let reason = "must be a 32-bit unsigned integer or an octal string";
        let mode = u32::from_str_radix(&text, 8).ok().filter(|_| !text.starts_with('+'));
        mode.map(Self).ok_or_else(|| invalid_arg_value(name, value, reason, context))
    }
}

/// Reads `'r'`, `'wx+'` and their like, or a number.
pub(super) fn open_flags(value: &JsValue, context: &mut Context) -> JsResult<OpenFlags> {
    if value.is_number() {
        return Ok(OpenFlags::from_bits(i32::from_arg(value, "flags", context)?));
    }
    let spelled = if value.is_null_or_undefined() { Some("r".into()) } else { value.as_string() };
    let flags = spelled.and_then(|spelled: JsString| {
        let spelled = spelled.to_std_string_lossy();
        let letters = spelled.strip_suffix('+').unwrap_or(&spelled);
        let flags = match letters {
            "r" => OpenFlags::READ,
            "rs" | "sr" => OpenFlags::SYNC,
            "w" => OpenFlags::CREATE | OpenFlags::TRUNCATE,
            "wx" | "xw" => OpenFlags::CREATE | OpenFlags::TRUNCATE | OpenFlags::EXCLUSIVE,
            "a" => OpenFlags::CREATE | OpenFlags::APPEND,
            "ax" | "xa" => OpenFlags::CREATE | OpenFlags::APPEND | OpenFlags::EXCLUSIVE,
            "as" | "sa" => OpenFlags::CREATE | OpenFlags::APPEND | OpenFlags::SYNC,
            _ => return None,
        };
        let one_way = if letters.contains('r') { OpenFlags::READ } else { OpenFlags::WRITE };
        Some(flags | if letters == spelled { one_way } else { OpenFlags::READ_WRITE })
    });
    flags.ok_or_else(|| invalid_arg_value("flags", value, "is invalid", context))
}

/// Three flags in one number, as `access` and `copyFile` take them.
pub(super) struct ThreeBits(pub(super) u32);

impl FromArg for ThreeBits {
    fn from_arg(value: &JsValue, _: &str, context: &mut Context) -> JsResult<Self> {
        let error = match value.as_number() {
            None if value.is_null_or_undefined() => return Ok(Self(0)),
            None => CodedError::type_error("ERR_INVALID_ARG_TYPE", "mode must be int32 or null/undefined"),
            Some(bits) if (0.0..=7.0).contains(&bits.trunc()) => return Ok(Self(bits as u32)),
            Some(bits) if bits.is_finite() => {
                CodedError::range_error("ERR_OUT_OF_RANGE", "mode is out of range: >= 0 && <= 7")
            }
            Some(_) => CodedError::range_error("ERR_OUT_OF_RANGE", "mode is out of range"),
        };
        Err(error.into_error(context))
    }
}

/// A user or a group. `None` leaves it as it is.
pub(super) struct OwnerId(pub(super) Option<u32>);

impl FromArg for OwnerId {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        match f64::from_arg(value, name, context)? {
            id if id.fract() != 0.0 => Err(out_of_range(name, "an integer", value, context)),
            id if id < -1.0 || id > u32::MAX.into() => {
                Err(out_of_range(name, ">= -1 && <= 4294967295", value, context))
            }
            id => Ok(Self(Some(id as i64 as u32).filter(|&id| id != u32::MAX))),
        }
    }
}

/// Seconds since 1970, from a `Date`, a number or a numeric string.
pub(super) struct Time(pub(super) f64);

impl Time {
    /// A number holds today's times only to the microsecond.
    pub(super) fn microseconds(&self) -> i64 {
        (self.0 * 1e6).round() as i64
    }
}

impl FromArg for Time {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        let seconds = match value.as_object().and_then(|object| JsDate::from_object(object).ok()) {
            Some(date) => date.get_time(context)?.as_number().map(|milliseconds| milliseconds / 1000.0),
            None if value.is_string() => Some(value.to_number(context)?).filter(|seconds| !seconds.is_nan()),
            None => value
                .as_number()
                .filter(|seconds| seconds.is_finite())
                .map(|at| if at < 0.0 { now() } else { at }),
        };
        seconds.map(Self).ok_or_else(|| invalid_arg_type(name, &["Date", "Time in seconds"], value, context))
    }
}
