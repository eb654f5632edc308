//! Making and removing folders.

use std::ffi::OsString;
use std::fs::DirBuilder;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use coil_core::library::call_export;
use coil_core::native::*;
use coil_core::permission::{self, Access};
use coil_core::resource::Kind;
use coil_sys::errno::Errno;
use coil_sys::files::make_unique_folder;

use super::arguments::{Format, Mode, Name, Options};

const RANDOM_PART: &str = "XXXXXX";
const DEFAULT_RETRY_DELAY_MS: i32 = 100;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.operation(Kind::File, "fs.mkdir", 2, |args, context| {
        let path = PathArg::from_arg(args.get_or_undefined(0), "path", context)?;
        let options = MkdirOptions::from_arg(args.get_or_undefined(1), "options", context)?;
        check_mkdir(&path, options.is_recursive, context)?;
        Ok(pooled(move || mkdir(path, options)))
    });
    exports.job(Kind::File, "fs.mkdtemp", ["prefix", "options"], mkdtemp);
    exports.job(Kind::File, "fs.rm", ["path", "options"], rm);
    exports.job(Kind::File, "fs.rmdir", ["path", "options"], rmdir);
}

struct MkdirOptions {
    mode: Mode,
    is_recursive: bool,
}

impl FromArg for MkdirOptions {
    fn from_arg(value: &JsValue, _: &str, context: &mut Context) -> JsResult<Self> {
        let options = Options::lenient(value);
        let is_recursive = options.checked("options.recursive", context)?.unwrap_or(false);
        let mode = if value.is_number() || value.is_string() {
            value.clone()
        } else {
            options.get(js_string!("mode"), context)?
        };
        Ok(Self { mode: Mode::for_creation(&mode, 0o777, context)?, is_recursive })
    }
}

fn check_mkdir(path: &PathArg, is_recursive: bool, context: &mut Context) -> JsResult<()> {
    if !is_recursive || !context.settings().permissions.is_enforced() {
        return path.require(Access::WriteLink, context);
    }
    path.require(Access::Write, context)?;
    // `new/../wanted` also makes `new`, which is not on the way to the folder that was just checked.
    let detours = path.ancestors().filter(|step| step.ends_with("..")).filter_map(Path::parent);
    detours
        .filter(|folder| !folder.is_dir())
        .try_for_each(|folder| permission::require_for(Access::Write(folder), path.given(), context))
}

/// A recursive call returns the first folder that it made.
fn mkdir(path: PathArg, options: MkdirOptions) -> SysResult<Option<String>> {
    let is_missing =
        |folder: &&Path| !folder.as_os_str().is_empty() && folder.try_exists().is_ok_and(|exists| !exists);
    let missing = if options.is_recursive { path.ancestors().take_while(is_missing).count() } else { 0 };
    // The standard library takes an empty path for a folder that exists.
    let is_recursive = options.is_recursive && !path.as_os_str().is_empty();
    DirBuilder::new()
        .mode(options.mode.0)
        .recursive(is_recursive)
        .create(&path)
        .syscall("mkdir")
        .path(&path)?;
    Ok(path.given().ancestors().take(missing).last().map(|first| first.to_string_lossy().into_owned()))
}

/// A prefix with the placeholder for the random part after it.
struct Template(WriteLinkPath);

impl FromArg for Template {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let mut template = OsString::from(PathArg::from_arg(value, name, context)?.given());
        if template.as_bytes().ends_with(b"X") {
            call_export("fs/errors.js", "warnOfUnportableTemplate", &[], context)?;
        }
        template.push(RANDOM_PART);
        WriteLinkPath::check(PathArg::new(template.into(), context), context).map(Self)
    }
}

fn mkdtemp(Template(template): Template, format: Format) -> SysResult<Name> {
    let mut made =
        make_unique_folder(&template).syscall("mkdtemp").path(&template)?.into_os_string().into_vec();
    let as_given = made.split_off(made.len() - template.given().as_os_str().len());
    Ok(Name(OsString::from_vec(as_given), format))
}

struct RemoveOptions {
    is_recursive: bool,
    is_forced: bool,
    retries: u32,
    retry_delay: Duration,
}

impl FromArg for RemoveOptions {
    fn from_arg(value: &JsValue, _: &str, context: &mut Context) -> JsResult<Self> {
        let options = Options::strict(value, context)?;
        let delay = options.checked::<i32>("options.retryDelay", context)?.unwrap_or(DEFAULT_RETRY_DELAY_MS);
        let negative =
            |_| out_of_range("options.retryDelay", ">= 0 && <= 2147483647", &delay.into(), context);
        Ok(Self {
            retry_delay: Duration::from_millis(delay.try_into().map_err(negative)?),
            is_recursive: options.checked("options.recursive", context)?.unwrap_or(false),
            is_forced: options.checked("options.force", context)?.unwrap_or(false),
            retries: options.checked("options.maxRetries", context)?.unwrap_or(0),
        })
    }
}

struct RmdirOptions(RemoveOptions);

impl FromArg for RmdirOptions {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let options = RemoveOptions::from_arg(value, name, context)?;
        if options.is_recursive {
            call_export("fs/errors.js", "warnOfRecursiveRmdir", &[], context)?;
        }
        Ok(Self(options))
    }
}

enum RemoveError {
    System(SysError),
    IsDirectory(PathBuf),
}

impl IntoError for RemoveError {
    fn into_error(self, context: &mut Context) -> JsError {
        match self {
            Self::System(error) => error.into_error(context),
            Self::IsDirectory(path) => {
                let path = JsString::from(&*path.to_string_lossy());
                call_export("fs/errors.js", "cannotRemoveDirectory", &[path.into()], context)
                    .map_or_else(|failure| failure, JsError::from_opaque)
            }
        }
    }
}

fn rm(path: WriteLinkPath, options: RemoveOptions) -> Result<(), RemoveError> {
    let removed = match path.symlink_metadata() {
        Err(error) if options.is_forced && error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error).syscall("lstat"),
        Ok(found) if !found.is_dir() => unless_gone(std::fs::remove_file(&path)).syscall("unlink"),
        Ok(_) if options.is_recursive => remove_tree(&path, &options).syscall("rmdir"),
        Ok(_) => return Err(RemoveError::IsDirectory(path.given().into())),
    };
    removed.path(&path).map_err(RemoveError::System)
}

fn rmdir(path: WriteLinkPath, RmdirOptions(options): RmdirOptions) -> SysResult<()> {
    let is_tree = options.is_recursive && path.symlink_metadata().syscall("lstat").path(&path)?.is_dir();
    if is_tree { remove_tree(&path, &options) } else { std::fs::remove_dir(&path) }
        .syscall("rmdir")
        .path(&path)
}

/// Another process that removes the same thing first is no failure.
fn unless_gone(removed: io::Result<()>) -> io::Result<()> {
    removed.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn remove_tree(path: &Path, options: &RemoveOptions) -> io::Result<()> {
    const PASSING: [Errno; 5] = [Errno::BUSY, Errno::MFILE, Errno::NFILE, Errno::NOTEMPTY, Errno::PERM];
    let mut attempts = 1..=options.retries;
    loop {
        let removed = unless_gone(std::fs::remove_dir_all(path));
        let may_pass = removed
            .as_ref()
            .is_err_and(|error| Errno::from_io_error(error).is_some_and(|errno| PASSING.contains(&errno)));
        match attempts.next() {
            Some(attempt) if may_pass => std::thread::sleep(options.retry_delay.saturating_mul(attempt)),
            _ => return removed,
        }
    }
}
