//! One engine context with its loop: what the public `Runtime` and each worker thread own.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::context::time::JsInstant;
use boa_engine::{Context, JsResult};
use coil_loop::{Clock, Options};

use crate::api::Error;
use crate::bindings::process::lifecycle;
use crate::builtins::globals;
use crate::context::{ContextExt, Core, EventLoop};
use crate::door::{self, Door, Origin};
use crate::halt::Halt;
use crate::modules::Loader;
use crate::settings::Settings;

pub(crate) struct Instance {
    pub(crate) context: Context,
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
    pub(crate) fn new(settings: Settings) -> Result<Self, Error> {
        let options = Options { pool: settings.pool.clone(), ..Options::default() };
        let engine_failure =
            |error| Error::Io(std::io::Error::other(format!("the engine did not start: {error}")));
        let mut context = Context::builder()
            .clock(Rc::new(EngineClock(options.clock.clone())))
            .host_hooks(Rc::new(door::Hooks {
                zone: crate::process::LocalZone::new(settings.process.env.clone()),
            }))
            .job_executor(Rc::new(door::Executor::default()))
            .module_loader(Rc::new(Loader))
            .can_block(true)
            .build()
            .map_err(engine_failure)?;
        let event_loop = EventLoop::new(options)?;
        context.insert_data(Rc::new(Core {
            settings,
            event_loop,
            door: Door::default(),
            halt: RefCell::default(),
        }));
        let mut instance = Self { context };
        globals::install(&mut instance.context).map_err(engine_failure)?;
        Ok(instance)
    }

    /// Runs `start` as a program's first script, and then the loop to its end.
    pub(crate) fn run_program(&mut self, start: impl FnOnce(&mut Context) -> JsResult<()>) -> Halt {
        let context = &mut self.context;
        let started = door::enter(&Origin::root("script"), context, |context| {
            globals::prepare_for_script(context)?;
            start(context)
        });
        if started.is_none() {
            door::drain_leftovers(context);
        }
        lifecycle::run_to_end(context)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let core = self.context.core();
        core.halt.replace(Some(Halt::Stopped));
        core.event_loop.shut_down();
        core.door.clear();
    }
}
