//! `stat` and its relatives.

use std::cell::OnceCell;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::time::UNIX_EPOCH;

use boa_engine::JsBigInt;
use coil_core::library;
use coil_core::native::*;
use coil_core::resource::Kind;

use super::arguments::Options;
use super::with_file;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.job(Kind::File, "fs.stat", ["path", "options"], stat);
    exports.job(Kind::File, "fs.lstat", ["path", "options"], lstat);
    exports.job(Kind::File, "fs.fstat", ["fd", "options"], fstat);
    exports.job(Kind::File, "fs.statfs", ["path", "options"], statfs);
}

#[derive(Clone, Copy)]
struct StatOptions {
    is_bigint: bool,
    allows_missing: bool,
}

impl FromArg for StatOptions {
    fn from_arg(value: &JsValue, _: &str, context: &mut Context) -> JsResult<Self> {
        let options = Options::lenient(value);
        Ok(Self {
            is_bigint: options.get(js_string!("bigint"), context)?.as_boolean() == Some(true),
            allows_missing: options.get(js_string!("throwIfNoEntry"), context)?.as_boolean() == Some(false),
        })
    }
}

impl StatOptions {
    fn apply(self, found: io::Result<Metadata>) -> io::Result<Option<Stats>> {
        match found {
            Err(error)
                if self.allows_missing
                    && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            found => Ok(Some(Stats { metadata: found?, is_bigint: self.is_bigint })),
        }
    }
}

fn stat(path: ReadPath, options: StatOptions) -> SysResult<Option<Stats>> {
    options.apply(std::fs::metadata(&path)).syscall("stat").path(&path)
}

fn lstat(path: ReadLinkPath, options: StatOptions) -> SysResult<Option<Stats>> {
    options.apply(std::fs::symlink_metadata(&path)).syscall("lstat").path(&path)
}

fn fstat(descriptor: Descriptor, options: StatOptions) -> SysResult<Option<Stats>> {
    options.apply(with_file(&descriptor, File::metadata)).syscall("fstat")
}

fn statfs(path: ReadPath, options: StatOptions) -> SysResult<StatFs> {
    let it = coil_sys::files::file_system(&path).syscall("statfs").path(&path)?;
    let sizes = [it.kind, it.block_size, it.fragment_size];
    let counts = [it.blocks, it.free_blocks, it.available_blocks, it.files, it.free_files];
    Ok(StatFs { fields: [&sizes[..], &counts].concat(), is_bigint: options.is_bigint })
}

fn integer(value: impl Into<i128>, is_bigint: bool) -> JsValue {
    let value = value.into();
    match i32::try_from(value) {
        _ if is_bigint => JsBigInt::from(value).into(),
        Ok(small) => small.into(),
        Err(_) => (value as f64).into(),
    }
}

struct StatFs {
    fields: Vec<u64>,
    is_bigint: bool,
}

impl IntoJs for StatFs {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        let fields: Vec<_> = self.fields.iter().map(|&field| integer(field, self.is_bigint)).collect();
        let class = library::export("fs/stats.js", "StatFs", context)?.to_object(context)?;
        Ok(class.construct(&fields, None, context)?.into())
    }
}

struct Stats {
    metadata: Metadata,
    is_bigint: bool,
}

/// A blank `Stats` and a blank `BigIntStats`, whose properties are in the order of `Stats::fields`.
#[derive(Default)]
struct Blanks([OnceCell<JsObject>; 2]);

impl Stats {
    fn fields(&self) -> Vec<JsValue> {
        let Self { metadata: it, is_bigint } = self;
        let (mode, user, group) = (it.mode().into(), it.uid().into(), it.gid().into());
        let counts = [
            it.dev(),
            mode,
            it.nlink(),
            user,
            group,
            it.rdev(),
            it.blksize(),
            it.ino(),
            it.size(),
            it.blocks(),
        ];
        let born =
            it.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        let times = [
            (it.atime(), it.atime_nsec()),
            (it.mtime(), it.mtime_nsec()),
            (it.ctime(), it.ctime_nsec()),
            (born.as_secs() as i64, born.subsec_nanos().into()),
        ];
        let mut fields = Vec::from(counts.map(|count| integer(count, *is_bigint)));
        if *is_bigint {
            let times = times
                .map(|(seconds, nanoseconds)| i128::from(seconds) * 1_000_000_000 + i128::from(nanoseconds));
            fields.extend(times.map(|time| integer(time / 1_000_000, true)));
            fields.extend(times.map(|time| integer(time, true)));
        } else {
            fields.extend(times.map(|(seconds, nanoseconds)| {
                JsValue::from(seconds as f64 * 1e3 + nanoseconds as f64 / 1e6)
            }));
        }
        fields
    }
}

impl IntoJs for Stats {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        let blanks = context.state::<Blanks>();
        let blank = &blanks.0[usize::from(self.is_bigint)];
        let stats = match blank.get() {
            Some(blank) => blank.duplicate(),
            None => {
                let made =
                    library::call_export("fs/stats.js", "zeroStats", &[self.is_bigint.into()], context)?
                        .to_object(context)?;
                blank.get_or_init(|| made).duplicate()
            }
        };
        self.fields().into_iter().enumerate().for_each(|(slot, value)| stats.set_slot(slot, value));
        Ok(stats.into())
    }
}
