//! The parent's hold on a worker's thread.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use boa_gc::{Finalize, Trace};
use coil_core::clone::{Message, Parcel};
use coil_core::door;
use coil_core::halt::{Halt, halt};
use coil_core::library::call_export;
use coil_core::memory::Charge;
use coil_core::mutex::lock;
use coil_core::native::{
    Buffer, CodedError, Context, ContextExt, Function, IntoError, IntoJs, JsObject, JsResult, JsValue,
    NativeValue, invalid_arg_value, property,
};
use coil_core::permission::{self, Access};
use coil_core::remote::Errand;
use coil_core::resource::{Kind, OpenResource, Request, Resource};
use coil_core::settings::Settings;
use coil_core::simulation;
use coil_loader::Entry;
use coil_loop::Receiver;
use coil_sys::process::resource_usage;

use super::family::Family;
use super::thread::{Launch, Reach, Report, Startup};
use crate::process::streams;

/// Address space only. The engine moves to a new segment when it needs more.
const STACK_SIZE: usize = 4 << 20;
/// About what a worker touches outside its heap: its stacks and its loop.
const BYTES_PER_THREAD: usize = 1 << 20;
/// A worker in a blocking call cannot describe itself, and must not hold its parent's report up for ever.
const REPORT_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Worker {
    #[unsafe_ignore_trace]
    thread_id: u32,
    #[unsafe_ignore_trace]
    reach: Arc<Mutex<Reach>>,
    #[unsafe_ignore_trace]
    reports: coil_loop::Sender<Report>,
    #[unsafe_ignore_trace]
    open: OpenResource,
    /// Whether the script has a stream for standard output, and for standard error.
    #[unsafe_ignore_trace]
    is_captured: [Cell<bool>; 2],
    /// Callbacks for the answers still to come, each keeping the loop alive.
    questions: RefCell<VecDeque<Request>>,
    /// `None` once the worker has exited.
    running: RefCell<Option<Running>>,
}

impl NativeValue for Worker {
    fn resource(&self) -> Option<&OpenResource> {
        Some(&self.open)
    }
}

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Running {
    listener: JsObject,
    #[unsafe_ignore_trace]
    thread: JoinHandle<()>,
    #[unsafe_ignore_trace]
    _reports: Receiver<Context>,
    #[unsafe_ignore_trace]
    _charge: Charge,
}

/// The workers that a runtime has started and that have not exited. They end with it.
#[derive(Default)]
struct Children(RefCell<rustc_hash::FxHashMap<u32, Rc<Worker>>>);

impl Drop for Children {
    fn drop(&mut self) {
        let workers = self.0.take();
        workers.values().for_each(|worker| worker.clone().stop());
        workers
            .values()
            .filter_map(|worker| worker.running.take())
            .for_each(|running| _ = running.thread.join());
    }
}

/// Ends the workers of a runtime that has ended, and waits for them.
pub(crate) fn stop_workers(context: &mut Context) {
    drop(Children(context.state::<Children>().0.take().into()));
}

impl Worker {
    pub(crate) fn start(
        options: JsObject,
        data: JsValue,
        transfer_list: Vec<JsValue>,
        endpoint: Rc<Parcel>,
        listener: Function,
        context: &mut Context,
    ) -> JsResult<Rc<Self>> {
        // `module.register` has never needed a permission, and its one thread has no more than its parent.
        if property::<String>(&options, "kind", context)? != "hooks" {
            permission::require(Access::Worker, context)?;
        }
        let (mut settings, entry) = settings_and_entry(&options, context)?;
        let startup = Startup {
            name: property(&options, "name", context)?,
            data: Some(Message::pack(&data, &transfer_list, context)?),
            parent_endpoint: endpoint.open(),
        };
        let charge = Charge::new(BYTES_PER_THREAD, context)?;
        let family = Family::of(context);
        let thread_id = family.reserve_thread_id();
        settings.thread_id = thread_id;
        settings.process.descriptors.closer =
            if property(&options, "tracksDescriptors", context)? { thread_id } else { 0 };

        let (reports, receiver) = context.event_loop().channel(move |report, context| {
            let worker = context.state::<Children>().0.borrow().get(&thread_id).cloned();
            worker.into_iter().zip([report]).for_each(|(worker, report)| worker.receive(report, context));
        });
        let reach = Arc::new(Mutex::new(Reach::Starting(Vec::new())));
        let launch = Launch {
            settings,
            entry,
            family: family.clone(),
            startup,
            time_origin: crate::perf_hooks::SentOrigin::of(context),
            reach: reach.clone(),
            reports: reports.clone(),
        };
        let builder = std::thread::Builder::new().name(format!("worker {thread_id}")).stack_size(STACK_SIZE);
        let thread = builder.spawn(|| launch.run()).map_err(|error| {
            family.release_thread_id(thread_id);
            CodedError::new("ERR_WORKER_INIT_FAILED", format!("Worker initialization failure: {error}"))
                .into_error(context)
        })?;
        let running = Running { listener: listener.0, thread, _reports: receiver, _charge: charge };
        let worker = Rc::new(Self {
            thread_id,
            reach,
            reports,
            open: OpenResource::holding(Resource::new(Kind::Worker, context), context),
            is_captured: Default::default(),
            questions: RefCell::default(),
            running: RefCell::new(Some(running)),
        });
        context.state::<Children>().0.borrow_mut().insert(thread_id, worker.clone());
        Ok(worker)
    }

    pub(crate) fn thread_id(self: Rc<Self>) -> u32 {
        self.thread_id
    }

    /// Whether the thread has ended, for a parent that is blocked and so gets no report.
    pub(crate) fn has_ended(self: Rc<Self>) -> bool {
        self.running.borrow().as_ref().is_none_or(|running| running.thread.is_finished())
    }

    pub(crate) fn set_ref(self: Rc<Self>, is_referenced: bool) {
        self.open.set_ref(is_referenced);
    }

    pub(crate) fn capture_output(self: Rc<Self>, stream: i32) {
        self.is_captured[usize::from(stream == 2)].set(true);
    }

    fn run_there(&self, task: Errand) {
        match &mut *lock(&self.reach) {
            Reach::Starting(tasks) => tasks.push(task),
            Reach::Running(remote, _) => _ = remote.run(task),
        }
    }

    pub(crate) fn stop(self: Rc<Self>) {
        self.run_there(Box::new(|context| Err(halt(Halt::Stopped, context))));
    }

    /// Calls back with the worker's `"cpu"` or `"heap"` figures or what `coil_node_heap` answers, or with nothing if it exits first.
    pub(crate) fn ask(self: Rc<Self>, question: String, callback: Function, context: &mut Context) {
        let reports = self.expect_answer(callback, context);
        self.run_there(Box::new(move |context| {
            if let Some(answer) = coil_node_heap::answer(&question, context) {
                reports.send(Report::HeapAnswer(answer));
                return Ok(());
            }
            let figures = if question == "cpu" {
                resource_usage(true)[..2].iter().map(|&time| time as f64).collect()
            } else {
                crate::v8::heap_figures(context)
            };
            reports.send(Report::Answer(figures));
            Ok(())
        }));
    }

    /// Has the worker's `v8/cpu-profile.js` obey `command`, and calls back as [`ask`](Self::ask) does.
    pub(crate) fn profile(self: Rc<Self>, command: String, callback: Function, context: &mut Context) {
        let reports = self.expect_answer(callback, context);
        self.run_there(Box::new(move |context| {
            let answer = call_export("v8/cpu-profile.js", "obey", &[command.into_js(context)?], context)?;
            reports.send(Report::Text(answer.to_string(context)?.to_std_string_lossy()));
            Ok(())
        }));
    }

    fn expect_answer(&self, callback: Function, context: &mut Context) -> coil_loop::Sender<Report> {
        let waiting = Request::holding(callback, Resource::new(Kind::WorkerQuestion, context), context);
        self.questions.borrow_mut().push_back(waiting);
        self.reports.clone()
    }

    fn answer(&self, answer: impl IntoJs, context: &mut Context) {
        let Some(question) = self.questions.borrow_mut().pop_front() else { return };
        question.finish_with(context, |context| Ok(vec![answer.into_js(context)?]));
    }

    /// The milliseconds for which the worker's loop has been idle, and active.
    pub(crate) fn loop_times(self: Rc<Self>) -> (f64, f64) {
        let Reach::Running(_, utilization) = &*lock(&self.reach) else { return (0.0, 0.0) };
        let (idle, active) = utilization.idle_and_active();
        (idle.as_secs_f64() * 1000.0, active.as_secs_f64() * 1000.0)
    }

    fn receive(&self, report: Report, context: &mut Context) {
        let Some(listener) = self.running.borrow().as_ref().map(|running| running.listener.clone()) else {
            return;
        };
        match report {
            Report::Output(stream, bytes) if !self.is_captured[usize::from(stream == 2)].get() => {
                door::enter(&Resource::root("Worker"), context, |context| {
                    streams::write(stream, &bytes, context)
                });
            }
            Report::Output(stream, bytes) => self.open.call(&listener, context, |context| {
                Ok(vec!["output".into_js(context)?, stream.into(), Buffer(bytes).into_js(context)?])
            }),
            Report::Online => {
                self.open.call(&listener, context, |context| Ok(vec!["online".into_js(context)?]))
            }
            Report::Answer(figures) => self.answer(figures, context),
            Report::HeapAnswer(answer) => self.answer(answer, context),
            Report::Text(text) => self.answer(text, context),
            Report::Thrown(message) => {
                self.open.call(&listener, context, |context| {
                    Ok(vec!["error".into_js(context)?, message.unpack(context)?.0])
                });
            }
            Report::Failure(code, message) => self.open.call(&listener, context, |context| {
                ["failure", code, &message].into_iter().map(|text| text.into_js(context)).collect()
            }),
            Report::Exit(code) => {
                context.state::<Children>().0.borrow_mut().remove(&self.thread_id);
                self.open.set_active(false);
                self.running.take();
                // Dropping the `Remote` closes the last descriptor of the worker's loop.
                *lock(&self.reach) = Reach::Starting(Vec::new());
                self.open.call(&listener, context, |context| Ok(vec!["exit".into_js(context)?, code.into()]));
                for question in self.questions.take() {
                    question.finish(&[], context);
                }
                self.open.close();
            }
        }
    }
}

/// The diagnostic report of each running worker that answers in time, as JSON.
pub(super) fn collect_reports(settings: String, context: &mut Context) -> Vec<String> {
    let (sender, answers) = mpsc::channel();
    for worker in context.state::<Children>().0.borrow().values() {
        let Reach::Running(remote, _) = &*lock(&worker.reach) else { continue };
        let (sender, settings) = (sender.clone(), settings.clone());
        remote.run(move |context| {
            let settings = settings.into_js(context)?;
            let report = call_export("process/report/content.js", "describeWorker", &[settings], context)?;
            _ = sender.send(report.to_string(context)?.to_std_string_lossy());
            Ok(())
        });
    }
    drop(sender);
    let deadline = Instant::now() + REPORT_PATIENCE;
    std::iter::from_fn(|| answers.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok())
        .collect()
}

/// A worker's options can narrow its parent's permissions and limits, and never widen them.
fn settings_and_entry(options: &JsObject, context: &mut Context) -> JsResult<(Settings, Entry)> {
    let mut settings = context.settings().clone();
    let env = property::<Option<Vec<Vec<String>>>>(options, "env", context)?;
    let words = property::<Option<Vec<String>>>(options, "execArgv", context)?;
    let has_own_words = words.is_some();
    let has_own_flags = words.is_some() || env.is_some();
    let may_restrict = words.is_some() || has_own_flags && !settings.permissions.is_enforced();
    if let Some(pairs) = env {
        settings.process.env =
            pairs.into_iter().filter_map(|pair| <[String; 2]>::try_from(pair).ok()).map(Into::into).collect();
    } else if !property::<bool>(options, "sharesEnv", context)? {
        settings.process.env = settings.process.env.entries().into_iter().collect();
    }
    if has_own_flags {
        let own = settings.options.for_worker(words, &settings.process.env);
        settings.options = own.map_err(|error| invalid_flags(&error).into_error(context))?;
        settings.allows_addons &= !settings.options.modules.no_addons;
    }
    // The main thread has waited for the client that its flags ask for.
    settings.options.diagnostics.inspector.waits &= has_own_words;
    settings.options.simulation = simulation::options_for_worker(&settings.options.simulation, context);
    if let Some(megabytes) = property::<Option<f64>>(options, "heapLimitMb", context)? {
        let bytes = (megabytes * f64::from(1 << 20)) as usize;
        settings.memory_limit = Some(settings.memory_limit.map_or(bytes, |inherited| inherited.min(bytes)));
    }

    let text: String = property(options, "entry", context)?;
    let (entry, shown) = match property::<String>(options, "kind", context)?.as_str() {
        "eval" => (Entry::Eval { source: text, print: false }, "[worker eval]".into()),
        "hooks" => {
            // Its parent registers them, and a worker that a hook starts must not start another such thread.
            settings.options.modules.loaders.clear();
            settings.args.clear();
            return Ok((settings, Entry::Hooks));
        }
        "url" => match text.parse() {
            Ok(url) => (Entry::Url(url), "[worker eval]".into()),
            Err(_) => {
                return Err(invalid_arg_value("filename", &text.into_js(context)?, "is invalid", context));
            }
        },
        _ => {
            let path = coil_loader::join(&settings.process.cwd(), text);
            (Entry::File(path.clone()), path.to_string_lossy().into_owned())
        }
    };
    if may_restrict {
        let script = if let Entry::File(path) = &entry { Some(path.as_path()) } else { None };
        let restricted = settings.permissions.restrict(&settings.options, script, &settings.process.cwd());
        restricted.map_err(|error| invalid_flags(&error).into_error(context))?;
    }
    settings.args = [shown].into_iter().chain(property::<Vec<String>>(options, "argv", context)?).collect();
    Ok((settings, entry))
}

fn invalid_flags(problem: &dyn std::fmt::Display) -> CodedError {
    CodedError::new(
        "ERR_WORKER_INVALID_EXEC_ARGV",
        format!("Initiated Worker with invalid execArgv flags: {problem}"),
    )
}
