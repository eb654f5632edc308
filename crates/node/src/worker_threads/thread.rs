//! A worker's own side: the thread that starts a runtime, runs it, and reports how it ended.

use std::cell::RefCell;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use boa_engine::property::PropertyDescriptor;
use coil_core::clone::{Message, Parcel};
use coil_core::halt::{Halt, after_halt};
use coil_core::library::call_export;
use coil_core::mutex::lock;
use coil_core::native::{
    Context, ContextExt, JsResult, JsString, JsValue, define_method, function, js_string,
};
use coil_core::panics;
use coil_core::process::{Input, Output, Stdio};
use coil_core::remote::{Errand, Remote};
use coil_core::settings::Settings;
use coil_loader::Entry;
use coil_loop::{Sender, Utilization};

use super::channel::Endpoint;
use super::family::Family;
use crate::process::lifecycle::refuse_in_worker;

/// The exit code of a worker that did not end by its own choice.
const CUT_SHORT: i32 = 1;
const INTERNAL_ERROR: &str = "ERR_INTERNAL_ASSERTION";

const MAIN_THREAD_METHODS: [&str; 8] =
    ["abort()", "chdir()", "initgroups()", "setegid()", "seteuid()", "setgid()", "setgroups()", "setuid()"];
const CHANNEL_MEMBERS: [&str; 4] = ["channel", "connected", "disconnect()", "send()"];

/// What a worker tells its parent, in order.
pub(super) enum Report {
    Online,
    Output(i32, Vec<u8>),
    /// Figures that the parent asked for.
    Answer(Vec<f64>),
    /// A snapshot or a profile that the parent asked for.
    HeapAnswer(coil_node_heap::Answer),
    /// What the profiler had to say to the parent.
    Text(String),
    /// An uncaught exception, as `thrown.js` describes it.
    Thrown(Message),
    /// Node's code and message for an end that the script had no say in.
    Failure(&'static str, String),
    Exit(i32),
}

/// How the parent reaches the worker's runtime, which may not exist yet.
pub(super) enum Reach {
    Starting(Vec<Errand>),
    Running(Remote, Utilization),
}

pub(super) struct Launch {
    pub(crate) settings: Settings,
    pub(crate) entry: Entry,
    pub(crate) family: Arc<Family>,
    pub(crate) startup: Startup,
    pub(crate) time_origin: Option<crate::perf_hooks::SentOrigin>,
    pub(crate) reach: Arc<Mutex<Reach>>,
    pub(crate) reports: Sender<Report>,
}

/// What `node:worker_threads` takes when the worker's script first loads it.
#[derive(Default)]
pub(super) struct Startup {
    pub(crate) name: String,
    pub(crate) data: Option<Message>,
    pub(crate) parent_endpoint: Option<Endpoint>,
}

pub(super) fn identity(context: &mut Context) -> (u32, String) {
    (context.settings().thread_id, context.state::<RefCell<Startup>>().borrow().name.clone())
}

pub(super) fn take_startup_data(context: &mut Context) -> JsResult<Option<JsValue>> {
    let data = context.state::<RefCell<Startup>>().borrow_mut().data.take();
    data.map(|message| Ok(message.unpack(context)?.0)).transpose()
}

pub(super) fn take_parent_endpoint(context: &mut Context) -> Option<Rc<Parcel>> {
    context.state::<RefCell<Startup>>().borrow_mut().parent_endpoint.take().map(Parcel::new)
}

/// Replaces what only the main thread may do. Packages look at `disabled` before they call.
fn disable_process_methods(context: &mut Context) {
    let process = coil_core::process::object(context);
    let has_channel = context.process().env.get("NODE_CHANNEL_FD").is_some();
    let channel_members = if has_channel { &CHANNEL_MEMBERS[..] } else { &[] };
    for &member in MAIN_THREAD_METHODS.iter().chain(channel_members) {
        let name = member.trim_end_matches("()");
        let refuse = move |context: &mut Context| refuse_in_worker(&format!("process.{member}"), context);
        let refuse = function(name, [], refuse, context);
        define_method(&refuse, js_string!("disabled"), true);
        let property = PropertyDescriptor::builder().configurable(true);
        let property = if name == member {
            property.get(refuse).set(JsValue::undefined())
        } else {
            property.value(refuse).writable(true)
        };
        process.insert_property(JsString::from(name), property.enumerable(name != member));
    }
}

/// A standard stream that leads to the parent.
struct Relay(i32, Sender<Report>);

impl Write for Relay {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.send(Report::Output(self.0, bytes.to_vec()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Launch {
    /// The body of the thread. The parent hears of the exit only once the runtime's resources are free.
    pub(crate) fn run(mut self) {
        let (reports, family, id) = (self.reports.clone(), self.family.clone(), self.settings.thread_id);
        let descriptors = self.settings.process.descriptors.clone();
        let relay = |stream| Output::Captured(Arc::new(Mutex::new(Relay(stream, reports.clone()))));
        let input = Input::Captured(Arc::new(Mutex::new(io::empty())));
        // The thread of hooks writes where its parent does, which may be blocked while it waits for a hook.
        if matches!(self.entry, Entry::Hooks) {
            self.settings.stdio.input = input;
        } else {
            self.settings.stdio = Stdio { input, output: relay(1), error: relay(2) };
        }
        let code = catch_unwind(AssertUnwindSafe(|| self.run_runtime())).unwrap_or_else(|panic| {
            reports.send(Report::Failure(INTERNAL_ERROR, panics::message(&*panic).into()));
            CUT_SHORT
        });
        descriptors.close_for(id);
        family.release_thread_id(id);
        reports.send(Report::Exit(code));
    }

    fn run_runtime(self) -> i32 {
        let Self { settings, entry, family, startup, time_origin, reach, reports } = self;
        let fail = |code, message: String| {
            reports.send(Report::Failure(code, message));
            CUT_SHORT
        };
        let mut instance = match crate::new_instance(settings) {
            Ok(instance) => instance,
            Err(error) => {
                return fail("ERR_WORKER_INIT_FAILED", format!("Worker initialization failure: {error}"));
            }
        };
        let context = &mut *instance.context;
        if let Some(origin) = time_origin {
            origin.adopt(context);
        }
        family.adopt(context);
        disable_process_methods(context);
        context.state::<RefCell<Startup>>().replace(startup);
        let running = Reach::Running(context.core().remote.clone(), context.event_loop().utilization());
        let early = match std::mem::replace(&mut *lock(&reach), running) {
            Reach::Starting(tasks) => tasks,
            Reach::Running(..) => Vec::new(),
        };
        let halt = crate::run_program(&mut instance, |context| {
            early.into_iter().try_for_each(|task| task(context))?;
            crate::inspector::start_worker(&entry, &identity(context).1, context)?;
            reports.send(Report::Online);
            coil_loader::run_main(&entry, context)
        });
        match halt {
            Halt::Exit(code) => code,
            Halt::Uncaught { error, code } => {
                let unserializable = || {
                    Report::Failure(
                        "ERR_WORKER_UNSERIALIZABLE_ERROR",
                        "Serializing an uncaught exception failed".into(),
                    )
                };
                reports.send(
                    after_halt(&mut instance.context, |context| describe(error, context))
                        .map_or_else(|_| unserializable(), Report::Thrown),
                );
                code
            }
            Halt::MemoryLimit => fail(
                "ERR_WORKER_OUT_OF_MEMORY",
                "Worker terminated due to reaching memory limit: JS heap out of memory".into(),
            ),
            Halt::Internal(why) => fail(INTERNAL_ERROR, why),
            Halt::Stopped | Halt::TimeLimit | Halt::CallTimeLimit => CUT_SHORT,
        }
    }
}

fn describe(error: JsValue, context: &mut Context) -> JsResult<Message> {
    let description = call_export("worker_threads/thrown.js", "describeThrown", &[error], context)?;
    Message::pack(&description, &[], context)
}
