//! Trees of files in memory, which the loader sees in front of the disk.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::mutex::lock;

/// The bytes of a file, in whatever holds them.
pub type Contents = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// Files by their relative paths, which have no `.` or `..`. A clone shares them.
pub type Tree = Arc<Mutex<BTreeMap<PathBuf, Contents>>>;

/// Each tree with the absolute path at which it appears. A later one hides an earlier one.
#[derive(Clone, Default)]
pub struct MemoryFiles(pub Arc<[(PathBuf, Tree)]>);

impl MemoryFiles {
    /// The file at the absolute `path`.
    pub fn get(&self, path: &Path) -> Option<Contents> {
        self.0.iter().rev().find_map(|(root, tree)| {
            let relative = path.strip_prefix(root).ok()?;
            lock(tree).get(relative).cloned()
        })
    }

    /// Whether any file lies below the absolute `path`.
    pub fn has_folder(&self, path: &Path) -> bool {
        self.0.iter().any(|(root, tree)| match path.strip_prefix(root) {
            // Paths sort by their components, so a folder's files come right after its name.
            Ok(relative) => lock(tree)
                .range::<Path, _>((Bound::Excluded(relative), Bound::Unbounded))
                .next()
                .is_some_and(|(file, _)| file.starts_with(relative)),
            Err(_) => root.starts_with(path),
        })
    }
}
