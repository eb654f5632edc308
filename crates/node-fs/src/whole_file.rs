//! `readFile`, `writeFile` and `appendFile`.
//!
//! Node makes each system call a pool job, so `readFile` ends no sooner than four turns of the loop
//! and `writeFile` three, and programs depend on what comes first. Here the open is one job and all
//! the rest another, with idle turns between them to make up the number.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;

use coil_core::codec::{self, Encoding};
use coil_core::library::call_export;
use coil_core::native::{View, *};
use coil_core::resource::Kind;
use coil_core::simulation::is_disk_full;
use coil_loop::JobKind;
use coil_sys::errno::Errno;
use coil_sys::files::close;

use boa_engine::host::may_allocate;

use super::arguments::{Format, Options};
use super::file::OpenRequest;
use super::transfer::Channel;
use super::with_file;

const LARGEST_FILE: u64 = (1 << 31) - 1;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.operation(Kind::File, "fs.readFile", 2, read_file);
    exports.operation(Kind::File, "fs.writeFile", 3, |args, context| write_file(args, "w", context));
    exports.operation(Kind::File, "fs.appendFile", 3, |args, context| write_file(args, "a", context));
}

enum Target {
    Path(OpenRequest),
    Descriptor(Channel),
}

enum Opened {
    Ours(File),
    Callers(Channel),
}

impl Target {
    fn new(path: &JsValue, options: &Options, default_flag: &str, context: &mut Context) -> JsResult<Self> {
        if path.as_i32().is_some() {
            return Channel::from_arg(path, "fd", context).map(Self::Descriptor);
        }
        let flag = Some(options.get(js_string!("flag"), context)?).filter(JsValue::to_boolean);
        let flag = flag.unwrap_or_else(|| JsString::from(default_flag).into());
        OpenRequest::new(path, &flag, &options.get(js_string!("mode"), context)?, context).map(Self::Path)
    }

    fn open(self) -> SysResult<Opened> {
        match self {
            Self::Path(request) => Ok(Opened::Ours(request.open()?.into())),
            Self::Descriptor(channel) => Ok(Opened::Callers(channel)),
        }
    }
}

/// What is done with the open file.
trait Task: Send + 'static {
    type Output: IntoJs + Send;
    const TURNS: usize;

    fn perform(self, file: Opened) -> Self::Output;
}

struct WholeFile<T> {
    target: Target,
    task: T,
    signal: Option<JsObject>,
}

fn signal(options: &Options, context: &mut Context) -> JsResult<Option<JsObject>> {
    let signal = options.get(js_string!("signal"), context)?;
    if !signal.is_undefined() {
        call_export("internal/validators.js", "validateAbortSignal", std::slice::from_ref(&signal), context)?;
    }
    Ok(signal.as_object())
}

fn check_signal(signal: Option<&JsObject>, context: &mut Context) -> JsResult<()> {
    match signal {
        Some(signal) if signal.get(js_string!("aborted"), context)?.to_boolean() => {
            Err(JsError::from_opaque(call_export(
                "internal/errors.js",
                "abortError",
                &[signal.clone().into()],
                context,
            )?))
        }
        _ => Ok(()),
    }
}

type Rest = Box<dyn FnOnce(Completion, &mut Context)>;

/// Lets `turns` steps of Node's pass, each in a turn of the loop and as a request of its own.
fn after_idle_turns(turns: usize, completion: Completion, context: &mut Context, rest: Rest) {
    if turns == 0 {
        return rest(completion, context);
    }
    completion.next_step(context);
    context.event_loop().on_idle(move |context| after_idle_turns(turns - 1, completion, context, rest));
}

impl<T: Task> Operation for WholeFile<T> {
    fn run(self, context: &mut Context) -> JsResult<JsValue> {
        self.target.open().map(|file| self.task.perform(file)).into_js(context)
    }

    fn start(self, completion: Completion, context: &mut Context) {
        let Self { target, task, signal } = self;
        if let Err(aborted) = check_signal(signal.as_ref(), context) {
            return context
                .event_loop()
                .defer(|context| completion.finish(context, Box::new(|_| Err(aborted))));
        }
        let name = completion.label();
        let proceed = move |opened: SysResult<Opened>, context: &mut Context| {
            let turns = if opened.is_ok() { T::TURNS - 1 } else { 0 };
            let rest = move |completion: Completion, context: &mut Context| {
                let file = opened.map_err(|error| error.into_error(context));
                match file.and_then(|file| check_signal(signal.as_ref(), context).map(|()| file)) {
                    Ok(file) => {
                        let finish = move |output: T::Output, context: &mut Context| {
                            check_signal(signal.as_ref(), context)?;
                            output.into_js(context)
                        };
                        submit(JobKind::Ordinary, move || task.perform(file), finish, completion, context);
                    }
                    Err(error) if turns == 0 => completion.finish(context, Box::new(|_| Err(error))),
                    // The error waits for a poll phase, as every other result does.
                    Err(error) => submit(JobKind::Ordinary, || (), |(), _| Err(error), completion, context),
                }
            };
            after_idle_turns(turns, completion, context, Box::new(rest));
        };
        size_pool(context);
        let on_opened = |opened: Result<_, _>, context: &mut Context| {
            proceed(opened.unwrap_or(Err(SysError::new(Errno::IO.negative(), "open"))), context)
        };
        context.event_loop().submit(name, JobKind::Ordinary, || target.open(), on_opened);
    }
}

struct ReadAll(Format);

enum Contents {
    Whole(Vec<u8>, Format),
    TooLarge(u64),
}

fn read_file(args: &[JsValue], context: &mut Context) -> JsResult<WholeFile<ReadAll>> {
    let format = Format::of(args.get_or_undefined(1), Format::Buffer, context)?;
    let options = Options::lenient(args.get_or_undefined(1));
    let signal = signal(&options, context)?;
    Ok(WholeFile {
        target: Target::new(args.get_or_undefined(0), &options, "r", context)?,
        task: ReadAll(format),
        signal,
    })
}

/// How much is read of a file of unknown size before the room for it doubles.
const FIRST_STEP: u64 = 64 << 10;

impl Task for ReadAll {
    type Output = SysResult<Contents>;
    const TURNS: usize = 4;

    fn perform(self, mut file: Opened) -> Self::Output {
        let (metadata, reader): (_, &mut dyn Read) = match &mut file {
            Opened::Ours(file) => (Some(file.metadata()), file),
            Opened::Callers(channel) => (
                if let Channel::File(file) = channel { Some(with_file(file, File::metadata)) } else { None },
                channel,
            ),
        };
        let size = metadata
            .transpose()
            .syscall("fstat")?
            .filter(|found| found.is_file())
            .map_or(0, |found| found.len());
        if size > LARGEST_FILE {
            return Ok(Contents::TooLarge(size));
        }
        // Files of the kernel's, pipes and devices have a size of 0 whatever they hold.
        let (mut bytes, mut step) = (Vec::new(), if size > 0 { size } else { FIRST_STEP });
        let count = loop {
            if !may_allocate(bytes.len() + step as usize) || bytes.try_reserve_exact(step as usize).is_err() {
                return Err(SysError::new(Errno::NOMEM.negative(), "read"));
            }
            let is_full = reader.take(step).read_to_end(&mut bytes).syscall("read")? as u64 == step;
            step = bytes.len() as u64;
            if size > 0 || !is_full || step > LARGEST_FILE {
                break step;
            }
        };
        Ok(if count > LARGEST_FILE { Contents::TooLarge(count) } else { Contents::Whole(bytes, self.0) })
    }
}

impl IntoJs for Contents {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        match self {
            Self::Whole(bytes, format) => format.present(&bytes, context),
            Self::TooLarge(size) => {
                let message = format!("File size ({size}) is greater than 2 GiB");
                Err(CodedError::range_error("ERR_FS_FILE_TOO_LARGE", message).into_error(context))
            }
        }
    }
}

struct WriteAll {
    bytes: Vec<u8>,
    /// A seed's fault. The file is still opened, and so made or emptied, as on a full disk.
    lacks_space: bool,
}

fn write_file(args: &[JsValue], default_flag: &str, context: &mut Context) -> JsResult<WholeFile<WriteAll>> {
    let [path, data, options] = [0, 1, 2].map(|index| args.get_or_undefined(index));
    let encoding = if let Format::Text(encoding) = Format::of(options, Format::Buffer, context)? {
        encoding
    } else {
        Encoding::Utf8
    };
    let options = Options::lenient(options);
    options.checked::<Option<bool>>("options.flush", context)?;
    let bytes = match (data.as_string(), View::of_view(data)) {
        (Some(text), _) => codec::encode(&text, encoding),
        (_, Some(view)) => view.read(<[u8]>::to_vec),
        _ => {
            return Err(invalid_arg_type(
                "data",
                &["string", "Buffer", "TypedArray", "DataView"],
                data,
                context,
            ));
        }
    };
    let signal = signal(&options, context)?;
    let target = Target::new(path, &options, default_flag, context)?;
    let name = if default_flag == "a" { "fs.appendFile" } else { "fs.writeFile" };
    let lacks_space = !bytes.is_empty() && is_disk_full(name, path, context);
    Ok(WholeFile { target, task: WriteAll { bytes, lacks_space }, signal })
}

impl Task for WriteAll {
    type Output = SysResult<()>;
    const TURNS: usize = 3;

    fn perform(self, file: Opened) -> Self::Output {
        match file {
            _ if self.lacks_space => Err(SysError::new(Errno::NOSPC.negative(), "write")),
            Opened::Ours(mut file) => {
                file.write_all(&self.bytes).syscall("write")?;
                close(OwnedFd::from(file)).syscall("close")
            }
            Opened::Callers(mut channel) => channel.write_all(&self.bytes).syscall("write"),
        }
    }
}
