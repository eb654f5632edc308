//! The files that the loader sees: the host's in memory, and behind them the disk.

use std::io;
use std::path::{Path, PathBuf};

use coil_core::files::MemoryFiles;
use oxc_resolver::{FileMetadata, FileSystem, FileSystemOs, ResolveError};

#[derive(Clone, Default)]
pub(crate) struct Files(pub(crate) MemoryFiles);

impl Files {
    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(FileMetadata::is_file)
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        self.holds_folder(path).unwrap_or(false)
    }

    /// Whether what is at `path` is a folder. It fails if nothing is.
    pub(crate) fn holds_folder(&self, path: &Path) -> io::Result<bool> {
        self.metadata(path).map(FileMetadata::is_dir)
    }

    /// `path` without its symbolic links, which files in memory do not have.
    pub(crate) fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        if self.0.get(path).is_some() {
            return Ok(path.into());
        }
        path.canonicalize().or_else(|error| self.0.has_folder(path).then(|| path.into()).ok_or(error))
    }

    fn in_front_of(
        &self,
        path: &Path,
        on_disk: fn(&Path) -> io::Result<FileMetadata>,
    ) -> io::Result<FileMetadata> {
        if self.0.get(path).is_some() {
            Ok(FileMetadata::new(true, false, false))
        } else if self.0.has_folder(path) {
            Ok(FileMetadata::new(false, true, false))
        } else {
            on_disk(path)
        }
    }
}

impl FileSystem for Files {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).map_or_else(|| std::fs::read(path), |contents| Ok((*contents).as_ref().to_vec()))
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        FileSystemOs::validate_string(self.read(path)?)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.in_front_of(path, FileSystemOs::metadata)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.in_front_of(path, FileSystemOs::symlink_metadata)
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        FileSystemOs::read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.real_path(path)
    }
}
