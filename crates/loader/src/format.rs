//! What kind of module a file holds.

use std::path::Path;

use super::failure::Failure;
use super::resolve::Resolver;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    CommonJs,
    Module,
    /// Either of the two above, whichever its syntax is.
    JavaScript,
    CommonJsTypeScript,
    ModuleTypeScript,
    TypeScript,
    Json,
    Addon,
    Wasm,
    Builtin,
}

/// The names that hooks, `_compile` and `--input-type` use.
const NAMES: [(Format, &str); 9] = [
    (Format::CommonJs, "commonjs"),
    (Format::Module, "module"),
    (Format::CommonJsTypeScript, "commonjs-typescript"),
    (Format::ModuleTypeScript, "module-typescript"),
    (Format::TypeScript, "typescript"),
    (Format::Json, "json"),
    (Format::Addon, "addon"),
    (Format::Builtin, "builtin"),
    (Format::Wasm, "wasm"),
];

impl Format {
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    pub fn name(self) -> Option<&'static str> {
        NAMES.iter().find(|entry| entry.0 == self).map(|entry| entry.1)
    }

    /// The format that a file's extension and package give it, or `None` for an extension with no meaning.
    pub(crate) fn of_file(path: &Path, resolver: &Resolver) -> Result<Option<Self>, Failure> {
        let declared =
            || Ok::<_, Failure>(resolver.manifests.governing(path)?.and_then(|manifest| manifest.format));
        Ok(Some(match path.extension().unwrap_or_default().as_encoded_bytes() {
            b"js" | b"" => declared()?.unwrap_or(Self::JavaScript),
            b"cjs" => Self::CommonJs,
            b"mjs" => Self::Module,
            b"ts" => match declared()? {
                Some(Self::Module) => Self::ModuleTypeScript,
                Some(_) => Self::CommonJsTypeScript,
                None => Self::TypeScript,
            },
            b"cts" => Self::CommonJsTypeScript,
            b"mts" => Self::ModuleTypeScript,
            b"json" => Self::Json,
            b"node" => Self::Addon,
            b"wasm" => Self::Wasm,
            _ => return Ok(None),
        }))
    }

    /// The format that is left once types are stripped.
    pub(crate) fn without_types(self) -> Self {
        match self {
            Self::CommonJsTypeScript => Self::CommonJs,
            Self::ModuleTypeScript => Self::Module,
            Self::TypeScript => Self::JavaScript,
            other => other,
        }
    }
}
