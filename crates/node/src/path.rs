//! The part of `node:path` that every join and resolve goes through.

use coil_core::native::{Exports, JsResult};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("collapse", ["path", "canClimb"], |path: String, can_climb: bool| {
        collapse(&path, can_climb)
    });
    Ok(())
}

/// The names in `path` with `.`, `..` and extra slashes resolved, and no slash at either end.
/// A `..` that leads above the start is kept if `can_climb`.
fn collapse(path: &str, can_climb: bool) -> String {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => _ = names.pop(),
            ".." if !can_climb => {}
            _ => names.push(name),
        }
    }
    names.join("/")
}

#[cfg(test)]
mod tests {
    use super::collapse;

    #[test]
    fn only_a_relative_path_climbs_above_its_start() {
        assert_eq!(collapse("a/../../b/./c//", true), "../b/c");
        assert_eq!(collapse("/a/../../b/./c//", false), "b/c");
    }
}
