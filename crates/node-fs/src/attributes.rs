//! Permissions, owners and times.

use std::fs::Permissions;
use std::os::fd::AsFd;
use std::os::unix::fs::{self as unix, PermissionsExt};

use coil_core::library::call_export;
use coil_core::native::*;
use coil_core::permission;
use coil_core::resource::Kind;
use coil_sys::files::{self, Times};

use super::arguments::{Mode, OwnerId, ThreeBits, Time};
use super::with_file;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.job(Kind::File, "fs.access", ["path", "mode"], access);
    exports.function("existsSync", ["path"], exists);
    exports.job(Kind::File, "fs.chmod", ["path", "mode"], chmod);
    exports.job(Kind::File, "fs.fchmod", ["fd", "mode"], fchmod);
    exports.job(Kind::File, "fs.chown", ["path", "uid", "gid"], chown);
    exports.job(Kind::File, "fs.lchown", ["path", "uid", "gid"], lchown);
    exports.job(Kind::File, "fs.fchown", ["fd", "uid", "gid"], fchown);
    exports.job(Kind::File, "fs.utimes", ["path", "time", "time"], utimes);
    exports.job(Kind::File, "fs.lutimes", ["path", "time", "time"], lutimes);
    exports.job(Kind::File, "fs.futimes", ["fd", "atime", "mtime"], futimes);
    exports.function("toUnixTimestamp", ["time"], |time: Time| time.0);
}

/// An open file that the script may change. The system lets even a descriptor that is open only for
/// reading change the file's mode, owner and times.
struct Changeable(Descriptor);

impl FromArg for Changeable {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let descriptor = Descriptor::from_arg(value, name, context)?;
        if let Ok(link) = descriptor.fd().map(files::link_to) {
            permission::require_for(permission::Access::Write(&link), "".as_ref(), context)?;
        }
        Ok(Self(descriptor))
    }
}

fn access(path: ReadPath, mode: ThreeBits) -> SysResult<()> {
    files::check_access(&path, mode.0).syscall("access").path(&path)
}

fn exists(path: JsValue, context: &mut Context) -> JsResult<bool> {
    let Ok(checked) = PathArg::from_arg(&path, "path", context) else {
        if !path.is_string() {
            call_export("fs/errors.js", "warnOfInvalidExists", &[], context)?;
        }
        return Ok(false);
    };
    Ok(access(ReadPath::check(checked, context)?, ThreeBits(0)).is_ok())
}

fn chmod(path: WritePath, mode: Mode) -> SysResult<()> {
    std::fs::set_permissions(&path, Permissions::from_mode(mode.0)).syscall("chmod").path(&path)
}

fn fchmod(Changeable(descriptor): Changeable, mode: Mode) -> SysResult<()> {
    with_file(&descriptor, |file| file.set_permissions(Permissions::from_mode(mode.0))).syscall("fchmod")
}

fn chown(path: WritePath, user: OwnerId, group: OwnerId) -> SysResult<()> {
    unix::chown(&path, user.0, group.0).syscall("chown").path(&path)
}

fn lchown(path: WriteLinkPath, user: OwnerId, group: OwnerId) -> SysResult<()> {
    unix::lchown(&path, user.0, group.0).syscall("lchown").path(&path)
}

fn fchown(Changeable(descriptor): Changeable, user: OwnerId, group: OwnerId) -> SysResult<()> {
    with_file(&descriptor, |file| unix::fchown(file, user.0, group.0)).syscall("fchown")
}

fn times(accessed: &Time, modified: &Time) -> Times {
    Times { accessed: accessed.microseconds(), modified: modified.microseconds() }
}

fn utimes(path: WritePath, accessed: Time, modified: Time) -> SysResult<()> {
    files::set_times(&path, times(&accessed, &modified)).syscall("utime").path(&path)
}

fn lutimes(path: WriteLinkPath, accessed: Time, modified: Time) -> SysResult<()> {
    files::set_link_times(&path, times(&accessed, &modified)).syscall("lutime").path(&path)
}

fn futimes(Changeable(descriptor): Changeable, accessed: Time, modified: Time) -> SysResult<()> {
    with_file(&descriptor, |file| files::set_open_times(file.as_fd(), times(&accessed, &modified)))
        .syscall("futime")
}
