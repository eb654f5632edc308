//! The running program, as Linux shows it in `/proc`.

use std::ffi::CString;
use std::fs::{OpenOptions, read_to_string};
use std::os::unix::fs::FileExt;

use rustix::fs::Mode;

/// The place of `arg_start` among the fields of `/proc/self/stat` that follow the command's name.
const ARGUMENTS_FIELD: usize = 45;

/// The flags of `dlopen`, by name.
pub const DLOPEN_FLAGS: &[(&str, i32)] = named! { RTLD_LAZY RTLD_NOW RTLD_GLOBAL RTLD_LOCAL RTLD_DEEPBIND };

/// Sets the bits that new files do not get, and returns the earlier ones.
pub fn replace_umask(mask: u32) -> u32 {
    rustix::process::umask(Mode::from_raw_mode(mask)).bits()
}

/// The version of the C library, or an empty string if it is not glibc.
pub fn glibc_version() -> String {
    // Neither nix nor rustix has this call.
    #[cfg(target_env = "gnu")]
    // SAFETY: it returns a pointer to a static string that ends in a null.
    return unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) }.to_string_lossy().into_owned();
    #[cfg(not(target_env = "gnu"))]
    String::new()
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
