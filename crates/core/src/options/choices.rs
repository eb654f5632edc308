//! The values of the flags that offer a choice.

use super::Flag;
use super::values::Value;
use crate::SetupError;
use crate::native::{Context, IntoJs, JsResult, JsValue};

macro_rules! choices {
    ($(#[$doc:meta] $Choice:ident { $(#[$variant_doc:meta] $Variant:ident = $name:literal,)+ })+) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $Choice {
            $(#[$variant_doc] $Variant,)+
        }

        impl $Choice {
            /// The choice as a command line spells it, and as JavaScript gets it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$Variant => $name,)+
                }
            }
        }

        impl Value for $Choice {
            fn parse(text: &str, flag: &Flag) -> Result<Self, SetupError> {
                match text {
                    $($name => Ok(Self::$Variant),)+
                    _ => Err(SetupError::InvalidOption(format!(
                        "'{text}' is none of {}: invalid value for {}",
                        [$($name),+].join(", "),
                        flag.name(),
                    ))),
                }
            }

            fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
                self.name().into_js(context)
            }
        }
    )+};
}

choices! {
    /// How to read code that is not in a file.
    InputType {
        /// As CommonJS.
        CommonJs = "commonjs",
        /// As an ES module.
        Module = "module",
        /// As CommonJS with types.
        CommonJsTypeScript = "commonjs-typescript",
        /// As an ES module with types.
        ModuleTypeScript = "module-typescript",
    }

    /// Which calls of `require` warn that they load an ES module.
    RequireTrace {
        /// Any.
        All = "all",
        /// Those outside `node_modules`.
        NoNodeModules = "no-node-modules",
    }

    /// What an unhandled rejection does.
    UnhandledRejections {
        /// It is an uncaught error, unless `unhandledRejection` has a listener.
        Throw = "throw",
        /// It is always an uncaught error.
        Strict = "strict",
        /// It always gets a warning.
        Warn = "warn",
        /// It gets a warning and sets the exit code, unless `unhandledRejection` has a listener.
        WarnWithErrorCode = "warn-with-error-code",
        /// It only emits `unhandledRejection`.
        None = "none",
    }

    /// The order of the addresses of a name.
    DnsResultOrder {
        /// As the resolver gave them.
        Verbatim = "verbatim",
        /// IPv4 before IPv6.
        Ipv4First = "ipv4first",
        /// IPv6 before IPv4.
        Ipv6First = "ipv6first",
    }

    /// What becomes of `Object.prototype.__proto__`.
    ProtoMode {
        /// It is removed.
        Delete = "delete",
        /// Reading or writing it throws.
        Throw = "throw",
    }

    /// Whether Node moves its own code to large pages.
    LargePages {
        /// It does not.
        Off = "off",
        /// It tries, and says so if it cannot.
        On = "on",
        /// It tries.
        Silent = "silent",
    }

    /// Where test files run.
    TestIsolation {
        /// Each in a child process.
        Process = "process",
        /// All in the runner's process.
        None = "none",
    }
}
