//! Which file a path stands for, once its symbolic links and `..` are resolved as the system resolves them.

use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

/// Linux gives up on a path after this many links.
const MAX_SYMLINKS: usize = 40;

/// What a call acts on when the last name of its path is a symbolic link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LastLink {
    /// Where the link leads, as for `open` and `stat`.
    Followed,
    /// The link, as for `unlink` and `lstat`.
    Itself,
}

/// The absolute `path` with no link or `..` left in it, or `None` if that cannot be found out.
/// Unlike `canonicalize`, it takes a file that does not exist yet, which a write would create.
pub(super) fn resolve(path: &Path, last_link: LastLink) -> Option<PathBuf> {
    let mut walk = Walk { reached: PathBuf::new(), links_left: MAX_SYMLINKS, is_at_dead_end: false };
    // `Path` overlooks a trailing `/` or `/.`, after which the system does follow the link.
    let name = path.file_name().filter(|name| {
        last_link == LastLink::Itself
            && path.as_os_str().as_encoded_bytes().rsplit(|&byte| byte == b'/').next()
                == Some(name.as_encoded_bytes())
    });
    match name {
        Some(name) => {
            walk.along(path.parent()?)?;
            (!walk.is_at_dead_end).then(|| walk.reached.join(name))
        }
        None => walk.along(path).map(|()| walk.reached),
    }
}

/// The device and inode of the file that `path` leads to.
pub fn file_identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|found| (found.dev(), found.ino()))
}

struct Walk {
    reached: PathBuf,
    links_left: usize,
    /// Whether `reached` is a link to something that has no path, so that nothing past it can be named.
    is_at_dead_end: bool,
}

impl Walk {
    fn along(&mut self, path: &Path) -> Option<()> {
        for component in path.components() {
            match component {
                _ if self.is_at_dead_end => return None,
                Component::CurDir => {}
                Component::ParentDir => _ = self.reached.pop(),
                _ => {
                    self.reached.push(component);
                    self.follow_if_link()?;
                }
            }
        }
        Some(())
    }

    fn follow_if_link(&mut self) -> Option<()> {
        const NO_LINK: [ErrorKind; 3] =
            [ErrorKind::InvalidInput, ErrorKind::NotFound, ErrorKind::NotADirectory];
        let target = match self.reached.read_link() {
            Ok(target) => target,
            Err(error) => return NO_LINK.contains(&error.kind()).then_some(()),
        };
        self.links_left = self.links_left.checked_sub(1)?;
        let link = self.reached.clone();
        self.reached.pop();
        self.along(&target)?;
        // The text of a link in /proc only describes a pipe or a deleted file, and does not lead to it.
        if file_identity(&link).is_some_and(|file| Some(file) != file_identity(&self.reached)) {
            (self.reached, self.is_at_dead_end) = (link, true);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn path_text() -> impl Strategy<Value = String> {
        let name = prop::sample::select(&["a", "b", "one", "two", "three", "file", "..", "."][..]);
        prop::collection::vec(name, 1..5).prop_map(|names| names.join("/"))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_reaches_the_file_that_the_system_does(
            targets in [path_text(), path_text(), path_text()],
            paths in prop::collection::vec((path_text(), prop::sample::select(&["", "/"][..])), 40),
        ) {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path();
            fs::create_dir_all(root.join("a/b")).unwrap();
            fs::write(root.join("a/file"), "").unwrap();
            for (link, target) in ["one", "a/two", "a/b/three"].into_iter().zip(targets) {
                symlink(target, root.join(link)).unwrap();
            }
            for path in paths.iter().map(|(path, ending)| root.join(format!("{path}{ending}"))) {
                if let Ok(real) = path.canonicalize() {
                    prop_assert_eq!(resolve(&path, LastLink::Followed), Some(real));
                }
                if let Ok(found) = path.symlink_metadata() {
                    let resolved = resolve(&path, LastLink::Itself).unwrap();
                    prop_assert_eq!(resolved.symlink_metadata().unwrap().ino(), found.ino());
                }
            }
        }
    }
}
