//! One engine context with its loop: what the public `Runtime` and each worker thread own.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::context::time::JsInstant;
use boa_engine::module::ModuleLoader;
use boa_engine::{Context, Finalize, Trace};
use coil_loop::{Clock, Receiver};

use crate::context::{ContextExt, Core, EventLoop};
use crate::door::{self, Door};
use crate::halt::Halt;
use crate::limits::{Deadline, Watch};
use crate::remote::Remote;
use crate::resource::Tracker;
use crate::settings::Settings;
use crate::simulation::Simulated;
use crate::{Hooks, SetupError, diagnostics, simulation};

/// One runtime.
pub struct Instance {
    /// Its engine, which leads to the rest.
    pub context: Engine,
    _errands: Receiver<Context>,
    /// `--max-run-time`.
    pub deadline: Option<Deadline>,
    /// Last, so that it is dropped when nothing holds the script's values any more.
    _heap: HeapShare,
}

/// A context that leaves its garbage to [`HeapShare`] when it drops. It never moves, since a sampler of
/// allocations reads its stack.
pub struct Engine(Option<Box<Context>>);

impl Deref for Engine {
    type Target = Context;

    fn deref(&self) -> &Context {
        self.0.as_deref().expect("only dropping takes the context")
    }
}

impl DerefMut for Engine {
    fn deref_mut(&mut self) -> &mut Context {
        self.0.as_deref_mut().expect("only dropping takes the context")
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        #[derive(Finalize, Trace)]
        #[boa_gc(unsafe_no_drop)]
        struct OnHeap {
            #[unsafe_ignore_trace]
            _context: Option<Box<Context>>,
        }

        // A context collects the thread's whole heap as it drops, except as a part of a value on that heap.
        drop(boa_gc::Gc::new(OnHeap { _context: self.0.take() }));
    }
}

thread_local! {
    /// How many instances live on this thread's heap, and how many have left their garbage there.
    static SHARES: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Frees what a dropped instance leaves. A collection visits the other instances of the thread too,
/// so it waits until as many have gone as are left. Each drop then pays for visiting two.
struct HeapShare;

impl HeapShare {
    fn new() -> Self {
        let (living, dropped) = SHARES.get();
        SHARES.set((living + 1, dropped));
        Self
    }
}

impl Drop for HeapShare {
    fn drop(&mut self) {
        let (living, dropped) = SHARES.get();
        let is_due = dropped + 1 >= living - 1;
        SHARES.set((living - 1, if is_due { 0 } else { dropped + 1 }));
        if is_due {
            boa_gc::force_collect();
        }
    }
}

/// When the engine began to start, when it was ready, and when the globals were.
pub struct StartUpTimes(pub [Duration; 3]);

/// Work that must come after the last script and before the heap goes, such as an addon's cleanup hooks.
pub struct Teardown(pub fn(&mut Context));

impl Teardown {
    /// Does the work that the context has as its data, once. The runtime has halted.
    pub fn run(context: &mut Context) {
        if let Some(teardown) = context.remove_data::<Self>() {
            (teardown.0)(context);
        }
    }
}

/// Gives `Date` the loop's time.
struct EngineClock(Rc<dyn Clock>);

impl boa_engine::context::Clock for EngineClock {
    fn now(&self) -> JsInstant {
        let now = self.0.now();
        JsInstant::new(now.as_secs(), now.subsec_nanos())
    }

    fn system_time_millis(&self) -> i64 {
        self.0.wall_time().as_millis().try_into().unwrap_or(i64::MAX)
    }
}

impl Instance {
    /// Starts an engine and a loop, and installs the globals.
    pub fn new(
        settings: Settings,
        hooks: &'static Hooks,
        loader: Rc<impl ModuleLoader>,
    ) -> Result<Self, SetupError> {
        let simulated = Simulated::from_settings(&settings)?;
        let options = simulation::loop_options(simulated.as_ref(), &settings);
        let engine_failure =
            |error| SetupError::Io(std::io::Error::other(format!("the engine did not start: {error}")));
        let clock = options.clock.clone();
        let engine_starting = clock.now();
        let mut context = Context::builder()
            .clock(Rc::new(EngineClock(clock.clone())))
            .host_hooks(Rc::new(door::EngineHooks {
                zone: crate::process::LocalZone::new(settings.process.env.clone()),
            }))
            .job_executor(Rc::new(door::Executor::default()))
            .module_loader(loader)
            .can_block(true)
            .build()
            .map_err(engine_failure)?;
        if simulated.is_some() {
            context.free_as_interpreted();
        }
        if settings.options.process.jitless {
            context.turn_jit_off();
        }
        context.set_library_prefix(crate::library::PATH_PREFIX);
        if settings.options.program.use_strict {
            context.make_scripts_strict();
        }
        let engine_ready = clock.now();
        let event_loop = EventLoop::new(options)?;
        let (remote, errands) = Remote::new(&event_loop, &mut context);
        let watch = Watch::new(&context);
        context.insert_data(Rc::new(Core {
            settings,
            hooks,
            resources: Rc::new(Tracker::new(event_loop.clone())),
            event_loop,
            door: Door::default(),
            halt: RefCell::default(),
            watch,
            remote,
            probe: OnceCell::new(),
            listened_signals: Arc::default(),
            simulated,
        }));
        let context = Engine(Some(Box::new(context)));
        let mut instance = Self { context, _errands: errands, deadline: None, _heap: HeapShare::new() };
        (hooks.install_globals)(&mut instance.context).map_err(engine_failure)?;
        let context = &mut *instance.context;
        context.insert_data(boa_engine::host::OnTimeout(crate::simulation::pass_time));
        context.insert_data(StartUpTimes([engine_starting, engine_ready, clock.now()]));
        if let Some(seed) = context.options().simulation.own_seed() {
            context.seed_random(seed);
        }
        if let Some(limit) = context.settings().memory_limit {
            context.set_memory_limit(Some(limit));
        }
        if let Some(budget) = context.settings().memory.clone() {
            context.share_memory_limit(budget.limit, budget.used);
        }
        diagnostics::start_from_flags(context)?;
        // A worker ends with its parent, and a search gives each of its runs the limit.
        let is_limited = !context.settings().is_worker() && context.options().simulation.explore.is_none();
        if let Some(limit) = context.options().limits.max_run_time.filter(|_| is_limited) {
            instance.deadline = Some(Deadline::for_run(limit, context)?);
        }
        Ok(instance)
    }

    /// Whether a seeded or virtual-time run has taken input from outside the process.
    pub fn heard_from_outside(&self) -> bool {
        self.context.core().simulated.as_ref().is_some_and(|it| it.simulation.heard_from_outside())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        diagnostics::finish(&self.context);
        self.context.core().halt.replace(Some(Halt::Stopped));
        Teardown::run(&mut self.context);
        let core = self.context.core();
        core.resources.clear();
        core.event_loop.shut_down();
        core.door.clear();
    }
}
