//! Machine code that is kept on disk between runs.
//!
//! Loading an entry runs whatever is in it, so any doubt about who could have written one means compiling afresh.
//! An entry is wasmtime's image and then a trailer: [`MAGIC`], [`VERSION`], the key, and the image's CRC-32.

use std::fs::{self, DirBuilder, File, Metadata};
use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use coil_core::native::{Context, ContextExt};
use coil_sys::beneath::{self, Modes, Opening};
use coil_sys::users::{effective_user, real_user};
use sha2::{Digest, Sha256};
use wasmtime::{Engine, Module};

use super::encode;

const MAGIC: &[u8] = b"coilwasm";
/// Raise it when the layout changes, or what is done to a module before it is compiled.
const VERSION: u32 = 1;
const TRAILER_BYTES: usize = 48;
/// Past this, the entries that were used longest ago are removed.
const MOST_BYTES: u64 = 512 << 20;
/// How exactly an entry's time says when it was last used.
const TIME_GRAIN: Duration = Duration::from_secs(3600);

/// The folder of the entries, which may not exist yet.
pub(crate) struct Cache(PathBuf);

pub(super) struct Entry {
    folder: PathBuf,
    /// A digest of the module, and of all else that shapes its machine code.
    key: [u8; 32],
}

/// Feeds what a value hashes into a digest.
struct Feed<'a>(&'a mut Sha256);

impl Hasher for Feed<'_> {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().take(8).fold(0, |hash, &byte| (hash << 8) | u64::from(byte))
    }
}

fn is_private(metadata: &Metadata) -> bool {
    metadata.uid() == effective_user() && metadata.mode() & 0o022 == 0
}

impl Cache {
    /// `None` wherever a script has fewer rights than the process, since it could gain them through an entry.
    pub(crate) fn of(context: &Context) -> Option<Self> {
        let is_trusted = context.process().is_real
            && !context.settings().permissions.is_enforced()
            && real_user() == effective_user();
        if !is_trusted || context.options().process.no_wasm_cache {
            return None;
        }
        let folder = |name| context.process().env.get(name).map(PathBuf::from).filter(|it| it.is_absolute());
        let caches = folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")))?;
        Some(Self(caches.join("coil/wasm")))
    }

    /// `None` if the folder cannot be had, or is not this user's alone.
    pub(super) fn entry(self, digest: &[u8; 32], engine: &Engine) -> Option<Entry> {
        // Under `sudo`, this leaves no folder of root's in another user's home.
        let nearest = self.0.ancestors().find_map(|folder| fs::metadata(folder).ok())?;
        if nearest.uid() != effective_user() && nearest.mode() & 0o002 == 0 {
            return None;
        }
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0).ok()?;
        fs::symlink_metadata(&self.0).ok().filter(|folder| folder.is_dir() && is_private(folder))?;
        let mut key = Sha256::new();
        key.update(digest);
        (VERSION, engine.precompile_compatibility_hash()).hash(&mut Feed(&mut key));
        Some(Entry { folder: self.0, key: key.finalize().into() })
    }
}

impl Entry {
    fn name(&self) -> String {
        encode::hex(&self.key)
    }

    fn trailer(&self, checksum: u32) -> Vec<u8> {
        [MAGIC, &VERSION.to_le_bytes(), &self.key, &checksum.to_le_bytes()].concat()
    }

    /// The entry's file, if it is whole and only this user can have written it. What is checked is the open
    /// file, so nothing can be swapped in afterwards.
    fn open(&self) -> Option<File> {
        let modes = Modes { is_nonblocking: true, ..Modes::default() };
        let (folder, opening) =
            (File::open(&self.folder).ok()?, Opening { reads: true, modes, ..Opening::default() });
        let file = File::from(beneath::open(folder.as_fd(), Path::new(&self.name()), opening).ok()?);
        // A link could make a file that was only downloaded pass for an entry.
        let metadata = file.metadata().ok().filter(|it| it.is_file() && is_private(it) && it.nlink() == 1)?;
        folder.metadata().ok().filter(is_private)?;
        let image_len = metadata.len().checked_sub(TRAILER_BYTES as u64)?;
        let mut trailer = [0; TRAILER_BYTES];
        file.read_exact_at(&mut trailer, image_len).ok()?;
        if self.trailer(checksum((&file).take(image_len)).ok()?) != trailer {
            return None;
        }
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > TIME_GRAIN) {
            _ = file.set_modified(SystemTime::now());
        }
        Some(file)
    }

    pub(super) fn load(&self, engine: &Engine) -> Option<Module> {
        let file = self.open()?;
        // SAFETY: this user's Coil wrote the image for this key, and replaces entries instead of changing them.
        let mapped = unsafe { Module::deserialize_open_file(engine, file.try_clone().ok()?) };
        mapped.ok().or_else(|| {
            // A file system that is mounted `noexec` can only be read.
            let mut image = vec![0; file.metadata().ok()?.len() as usize];
            file.read_exact_at(&mut image, 0).ok()?;
            // SAFETY: as above.
            unsafe { Module::deserialize(engine, image) }.ok()
        })
    }

    pub(super) fn save(&self, module: &Module) -> io::Result<()> {
        let image = module.serialize().map_err(|error| io::Error::other(error.to_string()))?;
        let unique = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
        let draft = self.folder.join(format!("{}.{unique:x}", self.name()));
        let mut file = File::options().write(true).create_new(true).mode(0o600).open(&draft)?;
        let saved = file
            .write_all(&image)
            .and_then(|()| file.write_all(&self.trailer(crc32fast::hash(&image))))
            .and_then(|()| fs::rename(&draft, self.folder.join(self.name())));
        if saved.is_err() {
            fs::remove_file(&draft)?;
        }
        saved.and_then(|()| trim(&self.folder))
    }
}

fn checksum(image: impl Read) -> io::Result<u32> {
    let (mut image, mut hasher) = (BufReader::with_capacity(128 << 10, image), crc32fast::Hasher::new());
    loop {
        let chunk = image.fill_buf()?;
        let len = chunk.len();
        if len == 0 {
            return Ok(hasher.finalize());
        }
        hasher.update(chunk);
        image.consume(len);
    }
}

fn trim(folder: &Path) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((std::cmp::Reverse(metadata.modified().ok()?), metadata.len(), entry.path()))
    };
    let mut entries: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
    entries.sort();
    let mut total = 0;
    for (_, len, path) in entries {
        total += len;
        if total > MOST_BYTES {
            // Another process may have been first.
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}
