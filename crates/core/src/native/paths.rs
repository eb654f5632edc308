//! Path arguments. Every one is resolved against the runtime's own working directory and checked
//! against its permissions here, so a binding cannot forget either.

use std::ffi::OsString;
use std::ops::Deref;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use boa_engine::object::builtins::JsUint8Array;

use super::{
    Context, ContextExt, FromArg, JsResult, JsValue, invalid_arg_type, invalid_arg_value, with_bytes,
};
use crate::library::call_export;
use crate::permission::{self, Access};

/// A string, `Buffer` or `file:` URL, with no permission checked. It derefs to the path to use.
#[derive(Clone, Debug)]
pub struct PathArg {
    given: PathBuf,
    /// `None` when the system resolves `given` to the same place.
    resolved: Option<PathBuf>,
}

impl PathArg {
    /// Resolves `given` against the runtime's working directory.
    pub fn new(given: PathBuf, context: &Context) -> Self {
        let process = context.process();
        // The real working directory can be moved or changed between a permission check and the use.
        let shares_cwd = process.is_real && !context.settings().permissions.is_enforced();
        let is_usable = shares_cwd || given.is_absolute() || given.as_os_str().is_empty();
        Self { resolved: (!is_usable).then(|| process.cwd().join(&given)), given }
    }

    /// The path as the script wrote it, for errors and results.
    pub fn given(&self) -> &Path {
        &self.given
    }

    /// Throws unless the script has this access to the path.
    pub fn require<'a>(&'a self, access: fn(&'a Path) -> Access<'a>, context: &mut Context) -> JsResult<()> {
        permission::require_for(access(self), &self.given, context)
    }
}

impl Deref for PathArg {
    type Target = Path;

    fn deref(&self) -> &Path {
        self.resolved.as_ref().unwrap_or(&self.given)
    }
}

impl AsRef<Path> for PathArg {
    fn as_ref(&self) -> &Path {
        self
    }
}

impl FromArg for PathArg {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let given = if let Some(text) = value.as_string() {
            OsString::from(text.to_std_string_lossy())
        } else if value.as_object().is_some_and(|object| JsUint8Array::from_object(object).is_ok()) {
            OsString::from_vec(with_bytes(value, name, context, <[u8]>::to_vec)?)
        } else if call_export("url/convert.js", "isURL", std::slice::from_ref(value), context)?.to_boolean() {
            let path = call_export("url/convert.js", "fileURLToPath", std::slice::from_ref(value), context)?;
            return Self::from_arg(&path, name, context);
        } else {
            return Err(invalid_arg_type(name, &["string", "Buffer", "URL"], value, context));
        };
        if given.as_bytes().contains(&0) {
            let reason = "must be a string, Uint8Array, or URL without null bytes";
            return Err(invalid_arg_value(name, value, reason, context));
        }
        Ok(Self::new(given.into(), context))
    }
}

macro_rules! permitted_path {
    ($(#[$doc:meta])* $name:ident, $access:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name(PathArg);

        impl $name {
            /// Fails unless the script has this access to `path`.
            pub fn check(path: PathArg, context: &mut Context) -> JsResult<Self> {
                path.require(Access::$access, context)?;
                Ok(Self(path))
            }
        }

        impl FromArg for $name {
            fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
                Self::check(PathArg::from_arg(value, name, context)?, context)
            }
        }

        impl Deref for $name {
            type Target = PathArg;

            fn deref(&self) -> &PathArg {
                &self.0
            }
        }

        impl AsRef<Path> for $name {
            fn as_ref(&self) -> &Path {
                &self.0
            }
        }
    };
}

permitted_path!(
    /// A path that the script may read.
    ReadPath,
    Read
);
permitted_path!(
    /// A path that the script may change.
    WritePath,
    Write
);
permitted_path!(
    /// As [`ReadPath`], for a call that does not follow a link at the end of the path.
    ReadLinkPath,
    ReadLink
);
permitted_path!(
    /// As [`WritePath`], for a call that does not follow a link at the end of the path.
    WriteLinkPath,
    WriteLink
);
