//! Listing folders.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::{DirEntry, ReadDir};
use std::io;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use super::arguments::{Format, Name, Options};
use crate::binding::*;
use crate::builtins;
use crate::process::lock;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.job("fs.readdir", ["path", "options"], readdir);
    exports.job("fs.opendir", ["path", "options"], opendir);
    exports.job("fs.readEntries", ["dir", "bufferSize"], read_entries);
    exports.job("fs.closedir", ["dir"], |directory: OpenDirectory| drop(lock(&directory.0).take()));
}

#[derive(Clone, Copy)]
struct ListOptions {
    format: Format,
    is_recursive: bool,
    has_types: bool,
    /// Only the folder that is named gets its permissions checked, and a link may lead out of it.
    follows_links: bool,
}

impl FromArg for ListOptions {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let options = Options::lenient(value);
        Ok(Self {
            format: Format::from_arg(value, name, context)?,
            follows_links: !context.settings().permissions.is_enforced(),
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
        let class = builtins::export("fs/dirent.js", "Dirent", context)?.to_object(context)?;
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

fn readdir(root: ReadPath, options: ListOptions) -> SysResult<Listing> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut waiting = VecDeque::from([Arc::<Path>::from(Path::new(""))]);
    while let Some(within) = waiting.pop_front() {
        let folder = below(&root, &within);
        let found =
            folder.read_dir().and_then(|found| found.map(|entry| Ok(Entry::new(&entry?, &within))).collect());
        let mut found: Vec<Entry> =
            found.syscall("scandir").amend(|error| error.path = Some(below(root.given(), &within)))?;
        found.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        if options.is_recursive {
            let descends = |entry: &&Entry| {
                entry.kind == DIRECTORY
                    || entry.kind == LINK && options.follows_links && leads_onward(&folder, &entry.name)
            };
            waiting.extend(found.iter().filter(descends).map(|entry| entry.path().into()));
        }
        entries.append(&mut found);
    }
    Ok(Listing { root, entries, options })
}

/// Whether a link leads to a folder other than those on the way to it, which would be a circle.
fn leads_onward(folder: &Path, link: &OsString) -> bool {
    folder.join(link).canonicalize().is_ok_and(|target| {
        let is_passed =
            |step: &Path| Path::new(".").join(step).canonicalize().is_ok_and(|step| step == target);
        target.is_dir() && !folder.ancestors().any(is_passed)
    })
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
            self.reading = (self.root.join(&within).read_dir()?, within);
        }
    }
}

/// `None` once it is closed.
#[derive(Clone)]
struct OpenDirectory(Arc<Mutex<Option<Cursor>>>);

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
    let cursor = cursor.as_mut().ok_or(SysError::new(libc::EBADF, "readdir"))?;
    let entries = std::iter::from_fn(|| cursor.next().transpose()).take(count).collect::<io::Result<_>>();
    Ok(Listing { entries: entries.syscall("readdir")?, root: cursor.root.clone(), options: cursor.options })
}
