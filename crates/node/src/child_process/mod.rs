//! `node:child_process`: starting programs. Their pipes become sockets in JavaScript.

mod blocking;
mod launch;

use std::cell::RefCell;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::rc::Rc;

use boa_gc::{Finalize, Trace};
use coil_core::native::*;
use coil_core::resource::{Kind, OpenResource, Resource};
use coil_loop::{Interest, Watcher};
use coil_sys::children::Spawned;
use coil_sys::errno::Errno;
use coil_sys::signals;

use launch::Launch;

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports
        .class("Process", [], Process::new)
        .method("spawn", ["options", "onexit"], Process::spawn)
        .method("kill", ["signal"], Process::kill)
        .method("ref", [], |this: Rc<Process>| this.open.set_ref(true))
        .method("unref", [], |this: Rc<Process>| this.open.set_ref(false))
        .method("hasRef", [], |this: Rc<Process>| this.open.has_ref());
    exports.function("runToEnd", ["options", "inputs", "limits"], blocking::run_to_end);
    let has_executable = exports.context.settings().executable.is_some();
    exports.value("hasExecutable", has_executable);
    exports.function("signalNumber", ["name"], |name: String| signals::number(&name));
    exports.function("isSignal", ["number"], |number: f64| {
        signals::SIGNALS.iter().any(|&(_, known)| f64::from(known) == number)
    });
    Ok(())
}

/// `[code, signal]`, of which one is `null`.
fn describe(status: ExitStatus) -> (Nullable<i32>, Nullable<&'static str>) {
    (
        Nullable(status.code()),
        Nullable(status.signal().map(|number| signals::names(number).next().unwrap_or(""))),
    )
}

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Process {
    #[unsafe_ignore_trace]
    open: OpenResource,
    /// The watcher is first, so that it is dropped before the descriptor that it watches.
    #[unsafe_ignore_trace]
    running: RefCell<Option<(Watcher<Context>, Spawned)>>,
}

impl NativeValue for Process {
    fn resource(&self) -> Option<&OpenResource> {
        Some(&self.open)
    }
}

impl Process {
    fn new(context: &mut Context) -> JsResult<Rc<Self>> {
        let open = OpenResource::holding(Resource::new(Kind::ChildProcess, context), context);
        open.set_active(false);
        Ok(Rc::new(Self { open, running: RefCell::default() }))
    }

    /// Returns the id or a negative errno, and our end of each pipe. Those exist even if the program does not.
    fn spawn(self: Rc<Self>, launch: Launch, on_exit: Function, context: &mut Context) -> JsResult<JsValue> {
        let Function(on_exit) = on_exit;
        let (spawned, pipes) = launch.start(context);
        let id = spawned.and_then(|spawned| {
            let this = self.clone();
            let watcher =
                context.event_loop().watch(spawned.as_fd(), Interest::READABLE, move |_, context| {
                    let (this, on_exit) = (this.clone(), on_exit.clone());
                    // As in libuv, the last output that this poll phase found comes before the exit.
                    context.event_loop().defer(move |context| this.finish(&on_exit, context));
                })?;
            let id = spawned.id().cast_signed();
            self.running.replace(Some((watcher, spawned)));
            self.open.set_active(true);
            self.open.set_detail(context, || format!("with pid {id}"));
            Ok(id)
        });
        if id.is_err() {
            self.close(context);
        }
        (id.unwrap_or_else(|error| SysError::errno_of(&error)), pipes).into_js(context)
    }

    fn finish(self: Rc<Self>, on_exit: &JsObject, context: &mut Context) {
        let Some(status) = self.running.borrow_mut().as_mut().and_then(|(_, spawned)| spawned.reap()) else {
            return;
        };
        self.running.take();
        self.open.set_active(false);
        let (code, signal) = describe(status);
        self.open
            .call(on_exit, context, |context| Ok(vec![code.into_js(context)?, signal.into_js(context)?]));
        self.close(context);
    }

    fn close(self: Rc<Self>, context: &Context) {
        context.event_loop().on_close(move |_| self.open.close());
    }

    /// 0 or a negative errno.
    fn kill(self: Rc<Self>, signal: i32) -> i32 {
        match &*self.running.borrow() {
            Some((_, spawned)) => {
                spawned.signal(signal).map_or_else(|error| SysError::errno_of(&error), |()| 0)
            }
            None => Errno::SRCH.negative(),
        }
    }
}
