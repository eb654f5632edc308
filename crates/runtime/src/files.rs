//! A program's files, kept in memory.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use coil_core::files::Tree;
use coil_core::mutex::lock;

/// A tree of files in memory, for [`Builder::files`](crate::Builder::files). `import` and `require`
/// resolve in it as on disk, with `package.json`, `node_modules`, JSON and TypeScript. `node:fs` does not
/// see it.
///
/// A clone shares the files, so a change reaches every runtime that has the tree. A module that is loaded
/// stays as it was until it is [reloaded](crate::Runtime::reload).
///
/// ```
/// use coiljs::{Files, Runtime};
///
/// // Use `include_str!` or `include_bytes!` to ship real files in the binary. They are not copied.
/// let files = Files::from_iter([
///     ("main.mjs", "import greet from 'greeter'; export const run = () => greet('Ada');"),
///     ("node_modules/greeter/package.json", r#"{ "main": "lib/greet.js" }"#),
///     ("node_modules/greeter/lib/greet.js", "module.exports = (name) => `hello, ${name}`;"),
/// ]);
/// let mut runtime = Runtime::builder().files("/app", files).build()?;
///
/// let main = runtime.import("/app/main.mjs")?;
/// assert_eq!(runtime.call_method::<String>(&main, "run", ())?, "hello, Ada");
/// # Ok::<(), coiljs::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Files {
    pub(crate) tree: Tree,
}

impl Files {
    /// A tree with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file. `path` counts from the tree's root, even if it starts with `/`.
    pub fn insert(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]> + Send + Sync + 'static) {
        lock(&self.tree).insert(within_tree(path.as_ref()), Arc::new(contents));
    }

    /// Takes a file out. False if there was none.
    pub fn remove(&self, path: impl AsRef<Path>) -> bool {
        lock(&self.tree).remove(&within_tree(path.as_ref())).is_some()
    }
}

fn within_tree(path: &Path) -> PathBuf {
    coil_loader::join(Path::new("/"), path).components().skip(1).collect()
}

impl<P: AsRef<Path>, C: AsRef<[u8]> + Send + Sync + 'static> FromIterator<(P, C)> for Files {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(entries: I) -> Self {
        let files = Self::new();
        entries.into_iter().for_each(|(path, contents)| files.insert(path, contents));
        files
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Files").field("len", &lock(&self.tree).len()).finish()
    }
}
