//! Making, moving, following and removing the names of files.

use std::io;
use std::os::unix::fs::FileTypeExt;
use std::path::{Component, Path, PathBuf};

use coil_core::native::*;
use coil_core::permission::{self, Access};
use coil_core::resource::Kind;

use super::arguments::{Format, Name};

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.job(Kind::File, "fs.rename", ["oldPath", "newPath"], rename);
    exports.job(Kind::File, "fs.link", ["existingPath", "newPath"], link);
    exports.operation(Kind::File, "fs.symlink", 3, symlink);
    exports.job(Kind::File, "fs.unlink", ["path"], unlink);
    exports.job(Kind::File, "fs.readlink", ["path", "options"], readlink);
    exports.job(Kind::File, "fs.realpath", ["path", "options"], realpath);
    exports.job(Kind::File, "fs.nativeRealpath", ["path", "options"], native_realpath);
}

/// A file that gets a new name, under which other permissions may hold.
struct ExistingPath(WriteLinkPath);

impl FromArg for ExistingPath {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let readable = ReadLinkPath::from_arg(value, name, context)?;
        WriteLinkPath::check(PathArg::clone(&readable), context).map(Self)
    }
}

/// Matters only on Windows, but is checked everywhere.
struct LinkType;

impl FromArg for LinkType {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        if value.is_null_or_undefined()
            || value
                .as_string()
                .is_some_and(|kind| ["dir", "file", "junction"].iter().any(|known| kind == *known))
        {
            return Ok(Self);
        }
        Err(invalid_arg_value(
            name,
            value,
            "must be one of: 'dir', 'file', 'junction', null, undefined",
            context,
        ))
    }
}

fn rename(ExistingPath(from): ExistingPath, to: WriteLinkPath) -> SysResult<()> {
    std::fs::rename(&from, &to).syscall("rename").paths(&from, &to)
}

fn link(ExistingPath(from): ExistingPath, to: WriteLinkPath) -> SysResult<()> {
    std::fs::hard_link(&from, &to).syscall("link").paths(&from, &to)
}

fn symlink(args: &[JsValue], context: &mut Context) -> JsResult<impl Operation + use<>> {
    let target = PathArg::from_arg(args.get_or_undefined(0), "target", context)?;
    let path = WriteLinkPath::from_arg(args.get_or_undefined(1), "path", context)?;
    LinkType::from_arg(args.get_or_undefined(2), "type", context)?;
    // The host, or any other program, may later follow the link with no check.
    let reached = path.parent().unwrap_or(&path).join(target.given());
    for access in [Access::Read(&reached), Access::Write(&reached)] {
        permission::require_for(access, target.given(), context)?;
    }
    Ok(pooled(move || {
        std::os::unix::fs::symlink(target.given(), &path).syscall("symlink").paths(&target, &path)
    }))
}

fn unlink(path: WriteLinkPath) -> SysResult<()> {
    std::fs::remove_file(&path).syscall("unlink").path(&path)
}

fn readlink(path: ReadLinkPath, format: Format) -> SysResult<Name> {
    Ok(Name(std::fs::read_link(&path).syscall("readlink").path(&path)?.into(), format))
}

fn native_realpath(path: ReadPath, format: Format) -> SysResult<Name> {
    Ok(Name(std::fs::canonicalize(&path).syscall("realpath").path(&path)?.into(), format))
}

/// A path that the script may read once each `..` has been folded into the name before it.
struct FoldablePath(PathArg);

impl FromArg for FoldablePath {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let path = PathArg::from_arg(value, name, context)?;
        permission::require_for(Access::Read(&fold_dots(&path)), path.given(), context)?;
        Ok(Self(path))
    }
}

/// Unlike the system's, Node's `realpath` folds `..` before it follows links, and names the step that failed.
fn realpath(FoldablePath(path): FoldablePath, format: Format) -> SysResult<Name> {
    let absolute = std::path::absolute(Path::new(".").join(&path)).syscall("realpath").path(&path)?;
    let folded = fold_dots(&absolute);
    Ok(Name(folded.canonicalize().or_else(|_| follow_each_link(&folded))?.into(), format))
}

fn fold_dots(path: &Path) -> PathBuf {
    let mut folded = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = folded.pop(),
            _ => folded.push(component),
        }
    }
    folded
}

fn follow_each_link(path: &Path) -> SysResult<PathBuf> {
    fn at<T>(result: io::Result<T>, syscall: &'static str, path: &Path) -> SysResult<T> {
        result.syscall(syscall).amend(|error| error.path = Some(path.into()))
    }
    let mut reached = PathBuf::new();
    for component in path.components() {
        reached.push(component);
        if at(reached.symlink_metadata(), "lstat", &reached)?.is_symlink() {
            let kind = at(reached.metadata(), "stat", &reached)?.file_type();
            match reached.canonicalize() {
                // A link such as /dev/stdin can lead to something that has no path.
                Err(_) if kind.is_fifo() || kind.is_socket() => {}
                target => reached = at(target, "realpath", &reached)?,
            }
        }
    }
    Ok(reached)
}
