//! One staged package and its edit files.

use std::{
    fs::{self, File},
    ops::Range,
    path::PathBuf,
    process::Command,
};

use anyhow::{Result, ensure};
use coil_boa_stage::{Edit, Hunk, Published, Tree, checksum};
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Each directory under `crates/boa`, with the published crate that it stages.
const PACKAGES: [(&str, &str); 3] =
    [("engine", "boa_engine"), ("regress", "regress"), ("string", "boa_string")];

pub struct Package {
    pub directory: &'static str,
    pub published: Tree,
    pub edits: Vec<Edit>,
}

impl Package {
    pub fn read_all(published: &Published) -> Result<Vec<Self>> {
        let read = |(directory, name)| {
            let edits = Edit::read_all(&edits_directory(directory))?;
            Ok(Self { directory, published: published.source(name)?, edits })
        };
        PACKAGES.into_iter().map(read).collect()
    }

    /// The part of a scratch repository's path that is inside this package.
    pub fn relative<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(self.directory)?.strip_prefix('/')
    }

    /// Changes the edits so that they turn the published file `path` into `text`.
    ///
    /// A hunk stays with the edit that had those lines, and otherwise goes to the edit `name`.
    pub fn record(&mut self, name: &str, reason: &str, path: &str, text: &str) {
        let fallback = self.edits.iter().position(|edit| edit.name == name).unwrap_or_else(|| {
            self.edits.push(Edit { name: name.to_owned(), ..Edit::default() });
            self.edits.len() - 1
        });
        reason.clone_into(&mut self.edits[fallback].reason);

        let mut owners = Vec::new();
        for (index, edit) in self.edits.iter_mut().enumerate() {
            let hunks = edit.files.remove(path).into_iter().flat_map(|file| file.hunks);
            owners.extend(hunks.map(|hunk| (hunk.old, index)));
        }
        let published = &self.published.files[path];
        for hunk in diff(published, text) {
            let owner = owners.iter().find(|(lines, _)| touches(lines, &hunk.old));
            let edit = &mut self.edits[owner.map_or(fallback, |(_, index)| *index)];
            let file = edit.files.entry(path.to_owned()).or_default();
            file.checksum = checksum(published);
            file.hunks.push(hunk);
        }
    }

    /// Each file goes through standard input, because rustfmt would look for its modules beside it.
    pub fn format_overlay(&self, check: bool) -> Result<()> {
        let root = edits_directory(self.directory).with_file_name("overlay");
        let mut tree = Tree::read(&root)?;
        for (path, text) in &mut tree.files {
            let mut rustfmt = Command::new("rustfmt");
            let output = rustfmt
                .arg("--edition=2024")
                .current_dir(&root)
                .stdin(File::open(root.join(path))?)
                .output()?;
            ensure!(
                output.status.success(),
                "rustfmt failed on {path}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            ensure!(
                !check || output.stdout == text.as_bytes(),
                "{} is not formatted",
                root.join(path).display()
            );
            *text = String::from_utf8(output.stdout)?;
        }
        tree.write(&root)
    }

    /// Writes the edit files that changed, and removes those that no longer change anything.
    pub fn write_edits(&self) -> Result<()> {
        for edit in &self.edits {
            let path = edits_directory(self.directory).join(format!("{}.edit", edit.name));
            let (old, new) = (fs::read_to_string(&path).ok(), edit.to_string());
            match old {
                Some(_) if edit.files.is_empty() => fs::remove_file(path)?,
                old if !edit.files.is_empty() && old.as_ref() != Some(&new) => fs::write(path, new)?,
                _ => {}
            }
        }
        Ok(())
    }
}

fn edits_directory(package: &str) -> PathBuf {
    crate::workspace_root().join("crates/boa").join(package).join("edits")
}

fn touches(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start <= b.end && b.start <= a.end
}

fn diff(old: &str, new: &str) -> Vec<Hunk> {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let mut hunks = Vec::<Hunk>::new();
    let mut line = 0;
    for operation in capture_diff_slices(Algorithm::Patience, &old, &new) {
        let replaced = line..line + operation.old_range().len();
        line = replaced.end;
        if operation.tag() == DiffTag::Equal {
            continue;
        }
        let added = new[operation.new_range()].iter().map(|&line| line.to_owned());
        match hunks.last_mut().filter(|last| last.old.end == replaced.start) {
            Some(last) => {
                last.old.end = replaced.end;
                last.new.extend(added);
            }
            None => hunks.push(Hunk { old: replaced, new: added.collect() }),
        }
    }
    hunks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_stays_with_the_edit_that_has_its_lines() {
        let published = Tree { files: [("a.rs".to_owned(), "1\n2\n3\n4\n5\n".to_owned())].into() };
        let mut package = Package { directory: "engine", published, edits: Vec::new() };
        package.record("first", "Why.", "a.rs", "one\n2\n3\n4\n5\n");
        package.record("second", "Why.", "a.rs", "ONE\n2\n3\n5\nsix\n");

        assert_eq!(package.edits[0].files["a.rs"].hunks, [Hunk { old: 0..1, new: vec!["ONE".to_owned()] }]);
        assert_eq!(package.published.edited(&package.edits).unwrap().files["a.rs"], "ONE\n2\n3\n5\nsix\n");
        for edit in &package.edits {
            assert_eq!(&Edit::parse(&edit.name, &edit.to_string()).unwrap(), edit);
        }
    }
}
