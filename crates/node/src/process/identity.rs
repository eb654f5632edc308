//! The user and groups of the process.

use std::ffi::CString;
use std::io;

use coil_core::native::{Context, ContextExt, Exports, SysError};
use rustix::process::{getegid, geteuid, getgid, getgroups, getuid};

pub(super) fn add_members(members: &mut Exports<'_>) {
    members.function("getuid", [], || getuid().as_raw());
    members.function("geteuid", [], || geteuid().as_raw());
    members.function("getgid", [], || getgid().as_raw());
    members.function("getegid", [], || getegid().as_raw());
    members.function("getgroups", [], || {
        let mut groups: Vec<_> = getgroups().unwrap_or_default().iter().map(|group| group.as_raw()).collect();
        if !groups.contains(&getegid().as_raw()) {
            groups.push(getegid().as_raw());
        }
        groups
    });
}

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("userId", ["name"], |name: String| look_up(name, libc::getpwnam_r, |user| user.pw_uid));
    exports
        .function("groupId", ["name"], |name: String| look_up(name, libc::getgrnam_r, |group| group.gr_gid));
    exports.function("changeIdentity", ["syscall", "ids", "user"], change);
}

type LookUp<T> =
    unsafe extern "C" fn(*const libc::c_char, *mut T, *mut libc::c_char, usize, *mut *mut T) -> i32;

fn look_up<T>(name: String, find: LookUp<T>, id: fn(&T) -> u32) -> Option<u32> {
    let name = CString::new(name).ok()?;
    let (mut entry, mut strings) = (std::mem::MaybeUninit::uninit(), vec![0; 1 << 16]);
    let mut found = std::ptr::null_mut();
    // SAFETY: every pointer is to a live local, `strings` has the length given, and `found` is
    // either null or points to the entry that the call filled in.
    unsafe {
        find(name.as_ptr(), entry.as_mut_ptr(), strings.as_mut_ptr(), strings.len(), &raw mut found);
        found.as_ref().map(id)
    }
}

/// Returns 0 or a negative error number. An embedded script may not change who its host is.
fn change(syscall: String, ids: Vec<u32>, user: Option<String>, context: &mut Context) -> i32 {
    if !context.process().is_real {
        return -libc::EPERM;
    }
    let user = CString::new(user.unwrap_or_default()).unwrap_or_default();
    // SAFETY: these take plain numbers, or a pointer to a live local and its length. libc's versions
    // change every thread, which the bare system calls do not.
    let status = unsafe {
        match (&*syscall, &*ids) {
            ("setuid", &[id]) => libc::setuid(id),
            ("seteuid", &[id]) => libc::seteuid(id),
            ("setgid", &[id]) => libc::setgid(id),
            ("setegid", &[id]) => libc::setegid(id),
            ("initgroups", &[id]) => libc::initgroups(user.as_ptr(), id),
            ("setgroups", ids) => libc::setgroups(ids.len(), ids.as_ptr()),
            _ => return -libc::EINVAL,
        }
    };
    if status == 0 { 0 } else { SysError::errno_of(&io::Error::last_os_error()) }
}
