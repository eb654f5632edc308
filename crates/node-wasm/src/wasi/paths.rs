//! The calls that take a folder and a path beneath it.

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use coil_core::native::ContextExt;
use coil_sys::beneath::{self, Opening};

use super::Call;
use super::abi::{ANY_SYNC, Errno, FileKind, Outcome, filestat, modes, new_times, rights};
use super::descriptors::{Entry, Source};

/// `lookupflags`.
const FOLLOW: u64 = 1;
/// `oflags`.
const CREATE: u64 = 1;
const DIRECTORY: u64 = 2;
const EXCLUSIVE: u64 = 4;
const TRUNCATE: u64 = 8;

struct Place {
    folder: Rc<File>,
    path: PathBuf,
}

impl Place {
    fn parts(&self) -> (BorrowedFd<'_>, &Path) {
        (self.folder.as_fd(), &self.path)
    }

    /// A descriptor that only names the file.
    fn find(&self, lookup: u64) -> Outcome<File> {
        let opening = Opening { follows_link: lookup & FOLLOW != 0, ..Opening::default() };
        Ok(beneath::open(self.folder.as_fd(), &self.path, opening)?.into())
    }
}

impl Call<'_> {
    fn folder(&self, number: u64, rights: u64) -> Outcome<Rc<File>> {
        if self.entry(number, 0)?.kind == FileKind::Directory {
            self.file(number, rights)
        } else {
            Err(Errno::NOTDIR.into())
        }
    }

    fn place(&self, [number, path, len]: [u64; 3], rights: u64) -> Outcome<Place> {
        Ok(Place { folder: self.folder(number, rights)?, path: self.guest.path(path, len)? })
    }

    fn mode(&self, widest: u32) -> u32 {
        widest & !self.context.process().umask()
    }
}

pub(super) fn open(
    call: &mut Call<'_>,
    [number, lookup, path, len, how, base, inherited, flags, result]: [u64; 9],
) -> Outcome {
    let has = |flag| how & flag != 0;
    let needed = rights::OPEN
        | if has(CREATE) { rights::CREATE_FILE } else { 0 }
        | if has(TRUNCATE) { rights::PATH_SET_SIZE } else { 0 };
    let place = call.place([number, path, len], needed)?;
    call.guest.locate(result, 4)?;
    let most = call.entry(number, 0)?.inherited_rights.get();
    if base & rights::WRITE & !most != 0 {
        return Err(Errno::NOTCAPABLE.into());
    }
    let (base, inherited) = (base & most, inherited & most);
    let writes = base & rights::WRITING != 0 && !has(DIRECTORY);
    let opening = Opening {
        reads: base & (rights::READ | rights::READDIR) != 0 || !writes,
        writes,
        creates: has(CREATE).then(|| call.mode(0o666)),
        is_exclusive: has(EXCLUSIVE),
        truncates: has(TRUNCATE),
        is_folder: has(DIRECTORY),
        follows_link: lookup & FOLLOW != 0,
        is_synchronous: flags & ANY_SYNC != 0,
        modes: modes(flags),
    };
    let file = File::from(beneath::open(place.folder.as_fd(), &place.path, opening)?);
    let entry = Entry::new(Source::Own(file.into()), base, inherited, call.context)?;
    entry.flags.set(flags & 0xffff);
    call.guest.write_size(result, call.system.descriptors.borrow_mut().insert(entry))
}

pub(super) fn create_directory(call: &mut Call<'_>, [number, path, len, ..]: [u64; 9]) -> Outcome {
    let Place { folder, path } = call.place([number, path, len], rights::CREATE_DIRECTORY)?;
    Ok(beneath::make_folder(folder.as_fd(), &path, call.mode(0o777))?)
}

pub(super) fn remove_directory(call: &mut Call<'_>, [number, path, len, ..]: [u64; 9]) -> Outcome {
    let Place { folder, path } = call.place([number, path, len], rights::REMOVE_DIRECTORY)?;
    Ok(beneath::remove(folder.as_fd(), &path, true)?)
}

pub(super) fn unlink_file(call: &mut Call<'_>, [number, path, len, ..]: [u64; 9]) -> Outcome {
    let Place { folder, path } = call.place([number, path, len], rights::UNLINK)?;
    Ok(beneath::remove(folder.as_fd(), &path, false)?)
}

pub(super) fn filestat_get(
    call: &mut Call<'_>,
    [number, lookup, path, len, result, ..]: [u64; 9],
) -> Outcome {
    let metadata = call.place([number, path, len], rights::PATH_STAT)?.find(lookup)?.metadata()?;
    call.guest.write_words(result, &filestat(&metadata))
}

pub(super) fn set_times(
    call: &mut Call<'_>,
    [number, lookup, path, len, accessed, modified, flags, ..]: [u64; 9],
) -> Outcome {
    let (accessed, modified) = new_times(accessed, modified, flags)?;
    let file = call.place([number, path, len], rights::PATH_SET_TIMES)?.find(lookup)?;
    Ok(beneath::set_times(file.as_fd(), accessed, modified)?)
}

pub(super) fn link(
    call: &mut Call<'_>,
    [number, lookup, path, len, to_number, to_path, to_len, ..]: [u64; 9],
) -> Outcome {
    let from = call.place([number, path, len], rights::LINK_SOURCE)?;
    let to = call.place([to_number, to_path, to_len], rights::LINK_TARGET)?;
    // The kernel cannot confine the following of this link.
    if lookup & FOLLOW != 0 && from.find(0)?.metadata()?.is_symlink() {
        return Err(Errno::NOTSUP.into());
    }
    Ok(beneath::link(from.parts(), to.parts())?)
}

pub(super) fn rename(
    call: &mut Call<'_>,
    [number, path, len, to_number, to_path, to_len, ..]: [u64; 9],
) -> Outcome {
    let from = call.place([number, path, len], rights::RENAME_SOURCE)?;
    Ok(beneath::rename(
        from.parts(),
        call.place([to_number, to_path, to_len], rights::RENAME_TARGET)?.parts(),
    )?)
}

pub(super) fn symlink(call: &mut Call<'_>, [target, target_len, number, path, len, ..]: [u64; 9]) -> Outcome {
    let Place { folder, path } = call.place([number, path, len], rights::SYMLINK)?;
    let target = call.guest.path(target, target_len)?;
    // It would mean one thing to the program, and another to the rest of the machine.
    if target.is_absolute() {
        return Err(Errno::PERM.into());
    }
    Ok(beneath::symlink(&target, folder.as_fd(), &path)?)
}

pub(super) fn readlink(
    call: &mut Call<'_>,
    [number, path, len, buffer, room, result, ..]: [u64; 9],
) -> Outcome {
    let Place { folder, path } = call.place([number, path, len], rights::READLINK)?;
    let target = beneath::read_link(folder.as_fd(), &path)?;
    let target = &target.as_bytes()[..target.len().min(room as usize)];
    call.guest.write(buffer, target)?;
    call.guest.write_size(result, target.len())
}

/// As on Node, `.` and `..` are left out. A cookie is a place in the listing.
pub(super) fn readdir(call: &mut Call<'_>, [number, buffer, room, cookie, result, ..]: [u64; 9]) -> Outcome {
    let (folder, entry) = (call.folder(number, rights::READDIR)?, call.entry(number, 0)?);
    call.guest.locate(buffer, room)?;
    let mut listing = entry.listing.borrow_mut();
    if cookie == 0 || listing.is_empty() {
        *listing = beneath::entries(folder.as_fd())?;
    }
    let mut records = Vec::new();
    for (index, name) in listing.iter().enumerate().skip(cookie as usize) {
        if records.len() as u64 >= room {
            break;
        }
        records.extend(record(&folder, name, index as u64 + 1));
    }
    records.truncate(room as usize);
    call.guest.write(buffer, &records)?;
    call.guest.write_size(result, records.len())
}

/// A `dirent` and its name. A file that cannot be looked at is of no known type.
fn record(folder: &File, name: &OsString, next: u64) -> Vec<u8> {
    let metadata = beneath::open(folder.as_fd(), name.as_ref(), Opening::default())
        .and_then(|it| File::from(it).metadata());
    let (inode, kind) = metadata.map_or((0, FileKind::Unknown), |it| (it.ino(), it.file_type().into()));
    let words = [next, inode, name.len() as u64 | ((kind as u64) << 32)];
    [words.map(u64::to_le_bytes).as_flattened(), name.as_bytes()].concat()
}
