//! The running program, as Linux shows it in `/proc`.

use std::ffi::CString;
use std::fs::{OpenOptions, read_to_string};
use std::os::unix::fs::FileExt;

/// The place of `arg_start` among the fields of `/proc/self/stat` that follow the command's name.
const ARGUMENTS_FIELD: usize = 45;

/// The bytes of resident memory that no file backs.
pub fn private_memory() -> Option<usize> {
    let statm = read_to_string("/proc/self/statm").ok()?;
    let mut pages = statm.split(' ').skip(1).map(str::parse::<usize>);
    let (resident, shared) = (pages.next()?.ok()?, pages.next()?.ok()?);
    Some(resident.saturating_sub(shared) * rustix::param::page_size())
}

/// The paths of the shared libraries that are loaded.
pub fn shared_objects() -> Vec<String> {
    let maps = read_to_string("/proc/self/maps").unwrap_or_default();
    let paths = maps.lines().filter_map(|line| line.find('/').map(|start| &line[start..]));
    let mut libraries: Vec<_> =
        paths.filter(|path| path.ends_with(".so") || path.contains(".so.")).map(String::from).collect();
    libraries.dedup();
    libraries
}

/// Sets what `ps` shows: the thread's name, and as much of the command line as the original had room for.
/// Programs do this to hide the secrets among their arguments too.
pub fn set_title(title: &str) {
    let title = title.split('\0').next().unwrap_or_default();
    _ = rustix::thread::set_name(&CString::new(title).unwrap_or_default());
    overwrite_arguments(title);
}

fn overwrite_arguments(title: &str) -> Option<()> {
    let stat = read_to_string("/proc/self/stat").ok()?;
    let mut bounds = stat.rsplit_once(") ")?.1.split(' ').skip(ARGUMENTS_FIELD).map(str::parse::<u64>);
    let (start, end) = (bounds.next()?.ok()?, bounds.next()?.ok()?);
    // The last byte stays null, since the C library's `argv` still points into this memory.
    let room = usize::try_from(end.checked_sub(start + 1)?).ok()?;
    let mut bytes = title.as_bytes().to_vec();
    bytes.resize(room, 0);
    OpenOptions::new().write(true).open("/proc/self/mem").ok()?.write_all_at(&bytes, start).ok()
}
