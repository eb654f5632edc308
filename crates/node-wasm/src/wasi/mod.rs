//! WASI preview 1. A program reaches the descriptors that it was given, and what lies beneath them.

mod abi;
mod descriptors;
mod files;
mod guest;
mod paths;
mod poll;
mod process;
mod streams;

use std::cell::{OnceCell, RefCell};
use std::fs::File;
use std::rc::Rc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::{Finalize, JsNativeError, NativeFunction, Trace};
use boa_gc::ExternalBytes;
use coil_core::native::{
    CodedError, Context, ContextExt, Exports, FromArg, IntoError, JsError, JsObject, JsResult, JsString,
    JsValue, NativeValue, PathArg, ReadPath,
};
use coil_core::permission::{self, Access};

use crate::api::{MemoryState, state_of};
use abi::{Errno, Fault, Outcome, rights};
use descriptors::{Descriptors, Entry, Source};
use guest::Guest;

/// A system's descriptors stay open until it is collected, so this brings that about sooner.
const BYTES_PER_SYSTEM: usize = 64 << 10;
const MOST_ARGUMENTS: usize = 9;

type Body = fn(&mut Call<'_>, [u64; MOST_ARGUMENTS]) -> Outcome;

/// A call's name, its parameters (`i` for 32 bits and `I` for 64), and its body.
type Definition = (&'static str, &'static str, Body);

const CALLS: &[Definition] = &[
    ("args_get", "ii", process::args_get),
    ("args_sizes_get", "ii", process::args_sizes_get),
    ("clock_res_get", "ii", process::clock_res_get),
    ("clock_time_get", "iIi", process::clock_time_get),
    ("environ_get", "ii", process::environ_get),
    ("environ_sizes_get", "ii", process::environ_sizes_get),
    ("fd_advise", "iIIi", files::advise),
    ("fd_allocate", "iII", files::allocate),
    ("fd_close", "i", descriptors::close),
    ("fd_datasync", "i", files::datasync),
    ("fd_fdstat_get", "ii", descriptors::fdstat_get),
    ("fd_fdstat_set_flags", "ii", descriptors::set_flags),
    ("fd_fdstat_set_rights", "iII", descriptors::set_rights),
    ("fd_filestat_get", "ii", files::filestat_get),
    ("fd_filestat_set_size", "iI", files::set_size),
    ("fd_filestat_set_times", "iIIi", files::set_times),
    ("fd_pread", "iiiIi", streams::pread),
    ("fd_prestat_get", "ii", descriptors::prestat_get),
    ("fd_prestat_dir_name", "iii", descriptors::prestat_dir_name),
    ("fd_pwrite", "iiiIi", streams::pwrite),
    ("fd_read", "iiii", streams::read),
    ("fd_readdir", "iiiIi", paths::readdir),
    ("fd_renumber", "ii", descriptors::renumber),
    ("fd_seek", "iIii", files::seek),
    ("fd_sync", "i", files::sync),
    ("fd_tell", "ii", files::tell),
    ("fd_write", "iiii", streams::write),
    ("path_create_directory", "iii", paths::create_directory),
    ("path_filestat_get", "iiiii", paths::filestat_get),
    ("path_filestat_set_times", "iiiiIIi", paths::set_times),
    ("path_link", "iiiiiii", paths::link),
    ("path_open", "iiiiiIIii", paths::open),
    ("path_readlink", "iiiiii", paths::readlink),
    ("path_remove_directory", "iii", paths::remove_directory),
    ("path_rename", "iiiiii", paths::rename),
    ("path_symlink", "iiiii", paths::symlink),
    ("path_unlink_file", "iii", paths::unlink_file),
    ("poll_oneoff", "iiii", poll::poll_oneoff),
    ("random_get", "ii", process::random_get),
    ("sched_yield", "", process::sched_yield),
    ("sock_accept", "iii", streams::accept),
    ("sock_recv", "iiiiii", streams::recv),
    ("sock_send", "iiiii", streams::send),
    ("sock_shutdown", "ii", streams::shutdown),
];

/// What one program sees of the machine.
#[derive(Finalize, Trace)]
struct System {
    args: Vec<String>,
    variables: Vec<String>,
    #[unsafe_ignore_trace]
    descriptors: RefCell<Descriptors>,
    #[unsafe_ignore_trace]
    guest: OnceCell<Guest>,
    /// Whether `NODE_DEBUG_NATIVE` asks for each call to be printed.
    is_logged: bool,
    charge: ExternalBytes,
}

impl NativeValue for System {}

/// A system call in progress.
struct Call<'a> {
    system: &'a System,
    guest: &'a Guest,
    context: &'a mut Context,
}

pub(crate) fn define(exports: &mut Exports<'_>) {
    exports
        .class("System", ["args", "env", "names", "preopens", "stdio"], System::new)
        .method("setMemory", ["memory"], System::set_memory)
        .method("calls", [], calls);
}

fn setup_error(errno: Errno, context: &mut Context) -> JsError {
    let code = JsString::from(format!("UVWASI_{}", errno.name()));
    let error = JsNativeError::error()
        .with_message(format!("UVWASI_{}, uvwasi_init", errno.name()))
        .into_opaque(context);
    let details: [(_, JsValue); 3] =
        [("errno", errno.0.into()), ("code", code.into()), ("syscall", JsString::from("uvwasi_init").into())];
    let described = details.into_iter().try_for_each(|(name, value)| {
        error.create_data_property(JsString::from(name), value, context).map(drop)
    });
    described.err().unwrap_or_else(|| JsError::from_opaque(error.into()))
}

/// A grant covers all beneath its folder, and the kernel keeps the program there, so this is the only check.
fn preopen(name: String, path: ReadPath, context: &mut Context) -> JsResult<Entry> {
    let permissions = &context.settings().permissions;
    let may_write = permissions.allows(Access::Write(&path), &context.process().cwd());
    let rights = if may_write { rights::ALL } else { rights::ALL & !rights::CHANGING };
    // The dot makes the system refuse anything but a folder, where opening a pipe would wait.
    let folder = File::open(if path.as_os_str().is_empty() { path.to_path_buf() } else { path.join(".") });
    let entry = folder.and_then(|folder| Entry::new(Source::Own(folder.into()), rights, rights, context));
    let entry = entry.map_err(|error| setup_error(Errno::of(&error), context))?;
    Ok(Entry { preopen: Some(name), ..entry })
}

impl System {
    fn new(
        args: Vec<String>,
        variables: Vec<String>,
        names: Vec<String>,
        folders: Vec<PathArg>,
        stdio: Vec<i32>,
        context: &mut Context,
    ) -> JsResult<Rc<Self>> {
        permission::require(Access::Wasi, context)?;
        let mut descriptors = Descriptors::default();
        for number in stdio {
            let is_hosts = number <= 2 && !context.process().is_real;
            let rights = if is_hosts { rights::OF_HOSTS_STREAM } else { rights::OF_STREAM };
            let entry = Entry::new(Source::Scripts(number), rights, 0, context);
            descriptors.insert(entry.map_err(|error| setup_error(Errno::of(&error), context))?);
        }
        for (name, folder) in names.into_iter().zip(folders) {
            descriptors.insert(preopen(name, ReadPath::check(folder, context)?, context)?);
        }
        let charge = ExternalBytes::new(BYTES_PER_SYSTEM);
        let sections = context.process().env.get("NODE_DEBUG_NATIVE").unwrap_or_default();
        let is_logged = sections.split(',').any(|section| section.eq_ignore_ascii_case("wasi"));
        Ok(Rc::new(Self {
            args,
            variables,
            descriptors: descriptors.into(),
            guest: OnceCell::new(),
            is_logged,
            charge,
        }))
    }

    fn set_memory(self: Rc<Self>, memory: JsValue) -> Result<(), CodedError> {
        let message = "\"instance.exports.memory\" property must be a WebAssembly.Memory object";
        let memory = state_of::<MemoryState>(&memory);
        let memory = memory.ok_or_else(|| CodedError::type_error("ERR_INVALID_ARG_TYPE", message))?;
        self.guest.get_or_init(|| Guest(memory.region.clone()));
        Ok(())
    }

    fn call(
        &self,
        (name, parameters, body): Definition,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<Errno> {
        if args.len() != parameters.len() {
            return Ok(Errno::INVAL);
        }
        let mut numbers = [0; MOST_ARGUMENTS];
        for ((number, arg), parameter) in numbers.iter_mut().zip(args).zip(parameters.bytes()) {
            *number = match parameter {
                b'i' if arg.is_number() => arg.to_u32(context)?.into(),
                b'I' if arg.is_bigint() => arg.to_big_int64(context)? as u64,
                _ => return Ok(Errno::INVAL),
            };
        }
        let Some(guest) = self.guest.get() else {
            return Err(CodedError::new("ERR_WASI_NOT_STARTED", "wasi.start() has not been called")
                .into_error(context));
        };
        if self.is_logged {
            let shown: Vec<_> = numbers[..args.len()].iter().map(u64::to_string).collect();
            context.settings().stdio.report(&format!("{name}({})\n", shown.join(", ")));
        }
        match body(&mut Call { system: self, guest, context }, numbers) {
            Ok(()) => Ok(Errno(0)),
            Err(Fault::Errno(errno)) => Ok(errno),
            Err(Fault::Interrupted(error)) => Err(error),
        }
    }
}

/// An object with a function for each call, which needs no `this`.
fn calls(system: JsValue, context: &mut Context) -> JsResult<JsObject> {
    let calls = JsObject::with_object_proto(context.intrinsics());
    for &(name, parameters, body) in CALLS {
        let function = NativeFunction::from_copy_closure_with_captures(
            move |_, args, system, context| {
                let system = Rc::<System>::from_arg(system, "this", context)?;
                Ok(system.call((name, parameters, body), args, context)?.0.into())
            },
            system.clone(),
        );
        let function =
            FunctionObjectBuilder::new(context.realm(), function).name(name).length(parameters.len()).build();
        calls.create_data_property_or_throw(JsString::from(name), function, context)?;
    }
    Ok(calls)
}
