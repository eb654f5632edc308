//! Listing folders.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::{DirEntry, ReadDir};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use coil_core::mutex::lock;
use coil_core::native::*;
use coil_core::permission::{Access, Permissions, file_identity};
use coil_core::resource::Kind;
use coil_core::{library, plain_native_value};
use coil_sys::errno::Errno;
use rustc_hash::FxHashMap;

use super::arguments::{Format, Name, Options};

/// The system follows at most this many links in one path, which is what ends Node's walk round a cycle.
const MAX_LAPS: usize = 40;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.job(Kind::File, "fs.readdir", ["path", "options"], |root: ReadPath, options: ListOptions| {
        readdir(root, options, Style::Callbacks)
    });
    exports.job(Kind::File, "fs.scandir", ["path", "options"], |root: ReadPath, options: ListOptions| {
        readdir(root, options, Style::Promises)
    });
    exports.job(Kind::File, "fs.opendir", ["path", "options"], opendir);
    exports.job(Kind::File, "fs.readEntries", ["dir", "bufferSize"], read_entries);
    exports
        .job(Kind::File, "fs.closedir", ["dir"], |directory: OpenDirectory| drop(lock(&directory.0).take()));
}

/// Node's `fs.promises.readdir` does not walk a tree as its other two forms do.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Breadth first, and through links.
    Callbacks,
    /// The folder that was found last comes first. It goes through links only without file types.
    Promises,
}

#[derive(Clone)]
struct ListOptions {
    format: Format,
    is_recursive: bool,
    has_types: bool,
    permissions: Permissions,
}

impl ListOptions {
    /// A link may lead out of what the script may read. Under permissions every path is absolute.
    fn may_enter(&self, folder: &Path) -> bool {
        self.permissions.allows(Access::Read(folder), Path::new("/"))
    }
}

impl FromArg for ListOptions {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let options = Options::lenient(value);
        Ok(Self {
            format: Format::from_arg(value, name, context)?,
            permissions: context.settings().permissions.clone(),
            is_recursive: options.checked("options.recursive", context)?.flatten().unwrap_or(false),
            has_types: options.get(js_string!("withFileTypes"), context)?.to_boolean(),
        })
    }
}

struct Entry {
    name: OsString,
    /// One of `fs.constants.UV_DIRENT_*`.
    kind: u8,
    /// The entry's folder, from the one that is listed.
    within: Arc<Path>,
}

const DIRECTORY: u8 = 2;
const LINK: u8 = 3;

impl Entry {
    fn new(entry: &DirEntry, within: &Arc<Path>) -> Self {
        let kind = entry.file_type().ok().and_then(|it| {
            let kinds = [
                it.is_file(),
                it.is_dir(),
                it.is_symlink(),
                it.is_fifo(),
                it.is_socket(),
                it.is_char_device(),
                it.is_block_device(),
            ];
            (1..).zip(kinds).find(|&(_, matches)| matches)
        });
        Self { name: entry.file_name(), kind: kind.map_or(0, |(kind, _)| kind), within: within.clone() }
    }

    fn path(&self) -> PathBuf {
        self.within.join(&self.name)
    }
}

struct Listing {
    root: ReadPath,
    entries: Vec<Entry>,
    options: ListOptions,
}

fn below(root: &Path, within: &Path) -> PathBuf {
    if within.as_os_str().is_empty() {
        root.into()
    } else {
        root.strip_prefix(".").unwrap_or(root).join(within)
    }
}

impl IntoJs for Listing {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        let format = self.options.format;
        if !self.options.has_types {
            return self
                .entries
                .iter()
                .map(|entry| Name(entry.path().into(), format))
                .collect::<Vec<_>>()
                .into_js(context);
        }
        let class = library::export("fs/dirent.js", "Dirent", context)?.to_object(context)?;
        let mut dirents = Vec::with_capacity(self.entries.len());
        for siblings in self.entries.chunk_by(|one, next| Arc::ptr_eq(&one.within, &next.within)) {
            let parent = JsString::from(&*below(self.root.given(), &siblings[0].within).to_string_lossy());
            for entry in siblings {
                let name = Name(entry.name.clone(), format).into_js(context)?;
                dirents.push(class.construct(
                    &[name, entry.kind.into(), parent.clone().into()],
                    None,
                    context,
                )?);
            }
        }
        dirents.into_js(context)
    }
}

fn readdir(root: ReadPath, options: ListOptions, style: Style) -> SysResult<Listing> {
    let follows_links = style == Style::Callbacks || !options.has_types;
    let take_next = if style == Style::Callbacks { VecDeque::pop_front } else { VecDeque::pop_back };
    let mut laps = Laps::default();
    let mut entries: Vec<Entry> = Vec::new();
    let mut waiting = VecDeque::from([Arc::<Path>::from(Path::new(""))]);
    while let Some(within) = take_next(&mut waiting) {
        let folder = below(&root, &within);
        let found =
            folder.read_dir().and_then(|found| found.map(|entry| Ok(Entry::new(&entry?, &within))).collect());
        let mut found: Vec<Entry> =
            found.syscall("scandir").amend(|error| error.path = Some(below(root.given(), &within)))?;
        found.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        if options.is_recursive {
            let descends = |entry: &&Entry| match entry.kind {
                LINK if follows_links => {
                    let link = folder.join(&entry.name);
                    link.is_dir() && options.may_enter(&link) && laps.allow(&link)
                }
                kind => kind == DIRECTORY,
            };
            waiting.extend(found.iter().filter(descends).map(|entry| entry.path().into()));
        }
        entries.append(&mut found);
    }
    Ok(Listing { root, entries, options })
}

/// How often each link, by its device and inode, has led back to a folder on the way to it. With two
/// such links the system's limit alone would allow 2^40 paths.
#[derive(Default)]
struct Laps(FxHashMap<(u64, u64), usize>);

impl Laps {
    fn allow(&mut self, link: &Path) -> bool {
        let target = file_identity(link);
        if !link.ancestors().skip(1).any(|step| file_identity(&Path::new(".").join(step)) == target) {
            return true;
        }
        let Ok(link) = link.symlink_metadata() else { return false };
        let count = self.0.entry((link.dev(), link.ino())).or_default();
        *count += 1;
        *count <= MAX_LAPS
    }
}

/// The state of an `fs.Dir`.
struct Cursor {
    root: ReadPath,
    options: ListOptions,
    reading: (ReadDir, Arc<Path>),
    waiting: VecDeque<Arc<Path>>,
}

impl Cursor {
    fn next(&mut self) -> io::Result<Option<Entry>> {
        loop {
            if let Some(found) = self.reading.0.next() {
                let entry = Entry::new(&found?, &self.reading.1);
                if self.options.is_recursive && entry.kind == DIRECTORY {
                    self.waiting.push_back(entry.path().into());
                }
                return Ok(Some(entry));
            }
            let Some(within) = self.waiting.pop_front() else { return Ok(None) };
            // The script has run since this folder was found, and may have put a link in its place.
            let folder = self.root.join(&within);
            if self.options.may_enter(&folder) {
                self.reading = (folder.read_dir()?, within);
            }
        }
    }
}

/// `None` once it is closed.
#[derive(Clone)]
struct OpenDirectory(Arc<Mutex<Option<Cursor>>>);

plain_native_value!(OpenDirectory);

impl IntoJs for OpenDirectory {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        Rc::new(self).into_js(context)
    }
}

impl FromArg for OpenDirectory {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        Rc::from_arg(value, name, context).map(Rc::unwrap_or_clone)
    }
}

fn opendir(root: ReadPath, options: ListOptions) -> SysResult<OpenDirectory> {
    let reading = (root.read_dir().syscall("opendir").path(&root)?, Path::new("").into());
    let cursor = Cursor {
        root,
        options: ListOptions { has_types: true, ..options },
        reading,
        waiting: VecDeque::new(),
    };
    Ok(OpenDirectory(Arc::new(Mutex::new(Some(cursor)))))
}

fn read_entries(directory: OpenDirectory, count: usize) -> SysResult<Listing> {
    let mut cursor = lock(&directory.0);
    let cursor = cursor.as_mut().ok_or(SysError::new(Errno::BADF.negative(), "readdir"))?;
    let entries = std::iter::from_fn(|| cursor.next().transpose()).take(count).collect::<io::Result<_>>();
    Ok(Listing {
        entries: entries.syscall("readdir")?,
        root: cursor.root.clone(),
        options: cursor.options.clone(),
    })
}
