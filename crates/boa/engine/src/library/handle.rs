//! The boilerplate of a Rust handle to an object of a builtin class.

/// Declares `$name`, a `JsObject` for which `$test` holds.
macro_rules! handle {
    ($name:ident, $class:literal, $test:expr) => {
        #[doc = concat!("A handle to a `", $class, "`.")]
        #[derive(Debug, Clone, boa_gc::Trace, boa_gc::Finalize)]
        pub struct $name($crate::JsObject);

        impl $name {
            /// Fails with a `TypeError` if `object` is of another class.
            pub fn from_object(object: $crate::JsObject) -> $crate::JsResult<Self> {
                let test: fn(&$crate::JsObject) -> bool = $test;
                if test(&object) { Ok(Self(object)) } else { Err($crate::js_error!(TypeError: "object is not a {}", $class)) }
            }
        }

        impl From<$name> for $crate::JsObject {
            fn from(handle: $name) -> Self {
                handle.0.clone()
            }
        }

        impl From<$name> for $crate::JsValue {
            fn from(handle: $name) -> Self {
                handle.0.clone().into()
            }
        }

        impl std::ops::Deref for $name {
            type Target = $crate::JsObject;

            fn deref(&self) -> &$crate::JsObject {
                &self.0
            }
        }
    };
}
pub(crate) use handle;
