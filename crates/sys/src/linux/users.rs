//! Users and groups. nix calls the C library, which changes every thread, as the bare system calls do not.

use std::ffi::CString;
use std::io;

use nix::unistd::{self, Gid, Group};

use crate::errno::Errno;
use crate::users::User;

/// The id of the user who started the process.
pub fn real_user() -> u32 {
    unistd::getuid().as_raw()
}

/// The id of the user whose rights the process has.
pub fn effective_user() -> u32 {
    unistd::geteuid().as_raw()
}

/// The id of the group that started the process.
pub fn real_group() -> u32 {
    unistd::getgid().as_raw()
}

/// The id of the group whose rights the process has.
pub fn effective_group() -> u32 {
    unistd::getegid().as_raw()
}

/// The ids of the supplementary groups.
pub fn groups() -> io::Result<Vec<u32>> {
    Ok(unistd::getgroups()?.into_iter().map(Gid::as_raw).collect())
}

/// Becomes the user `id`, for good if the process is privileged.
pub fn set_user(id: u32) -> io::Result<()> {
    Ok(unistd::setuid(id.into())?)
}

/// Takes on the rights of the user `id`.
pub fn set_effective_user(id: u32) -> io::Result<()> {
    Ok(unistd::seteuid(id.into())?)
}

/// Moves to the group `id`, for good if the process is privileged.
pub fn set_group(id: u32) -> io::Result<()> {
    Ok(unistd::setgid(id.into())?)
}

/// Takes on the rights of the group `id`.
pub fn set_effective_group(id: u32) -> io::Result<()> {
    Ok(unistd::setegid(id.into())?)
}

/// Replaces the supplementary groups.
pub fn set_groups(ids: &[u32]) -> io::Result<()> {
    Ok(unistd::setgroups(&ids.iter().copied().map(Gid::from_raw).collect::<Vec<_>>())?)
}

/// Replaces the supplementary groups with those that `user` belongs to, and `extra`.
pub fn init_groups(user: &str, extra: u32) -> io::Result<()> {
    Ok(unistd::initgroups(&CString::new(user).unwrap_or_default(), extra.into())?)
}

/// The id of the user with this name.
pub fn user_id(name: &str) -> Option<u32> {
    Some(unistd::User::from_name(name).ok()??.uid.as_raw())
}

/// The id of the group with this name.
pub fn group_id(name: &str) -> Option<u32> {
    Some(Group::from_name(name).ok()??.gid.as_raw())
}

/// The entry of the effective user.
pub fn current_user() -> io::Result<User> {
    let entry = unistd::User::from_uid(unistd::geteuid())?.ok_or(Errno::NOENT)?;
    Ok(User {
        uid: entry.uid.as_raw(),
        gid: entry.gid.as_raw(),
        name: entry.name,
        home: entry.dir.to_string_lossy().into_owned(),
        shell: entry.shell.to_string_lossy().into_owned(),
    })
}
