//! A directory of Rust source, in memory.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::{Edit, checksum};

/// The Rust files under one directory.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tree {
    /// Each file's text, by its relative path with `/` between the parts.
    pub files: BTreeMap<String, String>,
}

impl Tree {
    /// Reads the Rust files under `root`. A directory that is absent is an empty tree.
    pub fn read(root: &Path) -> Result<Self> {
        let mut tree = Self::default();
        if !root.exists() {
            return Ok(tree);
        }
        for entry in WalkDir::new(root) {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "rs") {
                let name = path.strip_prefix(root)?.to_string_lossy().replace('\\', "/");
                tree.files.insert(name, fs::read_to_string(&path)?);
            }
        }
        Ok(tree)
    }

    /// Makes `root` hold this tree. Unchanged files keep their times, so that builds stay incremental.
    pub fn write(&self, root: &Path) -> Result<()> {
        let old = Self::read(root)?;
        for name in old.files.keys().filter(|name| !self.files.contains_key(*name)) {
            fs::remove_file(root.join(name))?;
        }
        for (name, text) in self.files.iter().filter(|(name, text)| old.files.get(*name) != Some(text)) {
            let path = root.join(name);
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(path, text)?;
        }
        Ok(())
    }

    /// Applies `edits`, whose line numbers all refer to this tree, so that their order does not matter.
    pub fn edited(&self, edits: &[Edit]) -> Result<Self> {
        let mut hunks_by_file = BTreeMap::<_, Vec<_>>::new();
        for edit in edits {
            for (path, file) in &edit.files {
                let text =
                    self.files.get(path).with_context(|| format!("{}: there is no {path}", edit.name))?;
                ensure!(
                    checksum(text) == file.checksum,
                    "{}: written for another version of {path}",
                    edit.name
                );
                hunks_by_file
                    .entry(path)
                    .or_default()
                    .extend(file.hunks.iter().map(|hunk| (hunk, &edit.name)));
            }
        }

        let mut result = self.clone();
        for (path, mut hunks) in hunks_by_file {
            hunks.sort_by_key(|(hunk, _)| (hunk.old.start, hunk.old.end));
            let old: Vec<_> = self.files[path].lines().collect();
            let mut new = Vec::new();
            let (mut next, mut previous) = (0, "");
            for (hunk, name) in hunks {
                ensure!(hunk.old.start >= next, "{previous} and {name} overlap at {path}:{next}");
                ensure!(hunk.old.end <= old.len(), "{name}: {path} has no line {}", hunk.old.end);
                new.extend(&old[next..hunk.old.start]);
                new.extend(hunk.new.iter().map(String::as_str));
                (next, previous) = (hunk.old.end, name);
            }
            new.extend(&old[next..]);
            result.files.insert(path.clone(), new.join("\n") + "\n");
        }
        Ok(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "one\ntwo\nthree\n";

    fn apply(hunks: &[&str]) -> Result<String> {
        let tree = Tree { files: [("a.rs".to_owned(), SOURCE.to_owned())].into() };
        let text = |hunks| format!("coil-edit 1\nWhy.\n\n@@ a.rs {:08x}\n{hunks}", checksum(SOURCE));
        let edits =
            hunks.iter().map(|hunks| Edit::parse("test", &text(hunks))).collect::<Result<Vec<_>>>()?;
        Ok(tree.edited(&edits)?.files["a.rs"].clone())
    }

    #[test]
    fn edits_apply_in_any_order() {
        let (insert, replace) = ("@ after 0\n+zero\n", "@ 2-3\n+rest\n");
        assert_eq!(apply(&[insert, replace]).unwrap(), "zero\none\nrest\n");
        assert_eq!(apply(&[replace, insert]).unwrap(), "zero\none\nrest\n");
    }

    #[test]
    fn overlapping_edits_are_refused() {
        assert!(apply(&["@ 1-2\n", "@ 2-3\n"]).unwrap_err().to_string().contains("overlap"));
    }

    #[test]
    fn other_source_is_refused() {
        let tree = Tree { files: [("a.rs".to_owned(), SOURCE.to_owned())].into() };
        let edit = Edit::parse("test", "coil-edit 1\nWhy.\n\n@@ a.rs 00000000\n@ 1-1\n").unwrap();
        assert!(tree.edited(&[edit]).unwrap_err().to_string().contains("another version"));
    }
}
