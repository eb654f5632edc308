//! `fs.watch`: one kernel queue for each runtime, which all its watchers share.

use std::cell::RefCell;
use std::io;
use std::os::fd::AsFd;
use std::rc::Rc;

use boa_gc::{Finalize, Trace};
use coil_core::native::*;
use coil_core::resource::{Kind, OpenResource, Resource};
use coil_loop::{Interest, Ready, Watcher};
use coil_sys::files::{ChangeQueue, WatchId};
use rustc_hash::FxHashMap;

use super::arguments::{Format, Name};

pub(super) fn define(exports: &mut Exports<'_>) {
    exports
        .class("PathWatch", ["filename", "options", "listener"], PathWatch::new)
        .method("close", [], PathWatch::close)
        .method("setRef", ["isReferenced"], |this: Rc<PathWatch>, is_referenced: bool| {
            this.open.set_ref(is_referenced)
        })
        .method("hasRef", [], |this: Rc<PathWatch>| this.open.has_ref());
}

#[derive(Default)]
struct Watches {
    /// Present while anything is watched. The watcher is first, so that it is dropped first.
    queue: RefCell<Option<(Watcher<Context>, Rc<ChangeQueue>)>>,
    /// The kernel gives one id to all watches of one file.
    by_id: RefCell<FxHashMap<WatchId, Vec<Rc<PathWatch>>>>,
}

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
struct PathWatch {
    #[unsafe_ignore_trace]
    id: WatchId,
    #[unsafe_ignore_trace]
    path: ReadPath,
    #[unsafe_ignore_trace]
    format: Format,
    /// Gets `(eventType, filename, isInside)`. `None` once the watch is closed.
    listener: RefCell<Option<JsObject>>,
    #[unsafe_ignore_trace]
    open: OpenResource,
}

impl NativeValue for PathWatch {
    fn resource(&self) -> Option<&OpenResource> {
        Some(&self.open)
    }
}

impl Watches {
    fn queue(&self, context: &Context) -> io::Result<Rc<ChangeQueue>> {
        if let Some((_, queue)) = &*self.queue.borrow() {
            return Ok(queue.clone());
        }
        let queue = Rc::new(ChangeQueue::new()?);
        let watcher =
            context.event_loop().watch(queue.as_fd(), Interest::READABLE, |_, context| deliver(context))?;
        self.queue.replace(Some((watcher, queue.clone())));
        Ok(queue)
    }
}

fn deliver(context: &mut Context) {
    let watches = context.state::<Watches>();
    let changes = watches.queue.borrow().as_ref().map(|(watcher, queue)| {
        let changes = queue.take_some();
        if !changes.is_empty() {
            watcher.still_ready(Ready::READABLE);
        }
        changes
    });
    for change in changes.into_iter().flatten() {
        let interested = watches.by_id.borrow().get(&change.watch).cloned().unwrap_or_default();
        for watch in interested {
            let Some(listener) = watch.listener.borrow().clone() else { continue };
            let name = change.name.as_deref().or(watch.path.given().file_name()).unwrap_or_default();
            watch.open.call(&listener, context, |context| {
                let kind = if change.is_rename { "rename" } else { "change" };
                Ok(vec![
                    kind.into_js(context)?,
                    Name(name.into(), watch.format).into_js(context)?,
                    change.name.is_some().into(),
                ])
            });
        }
    }
}

impl PathWatch {
    fn new(path: ReadPath, format: Format, listener: Function, context: &mut Context) -> JsResult<Rc<Self>> {
        let watches = context.state::<Watches>();
        let id = watches.queue(context).and_then(|queue| queue.add(&path)).syscall("watch").path(&path);
        let watch = Rc::new(Self {
            id: id.map_err(|error| error.into_error(context))?,
            path,
            format,
            listener: RefCell::new(Some(listener.0)),
            open: OpenResource::holding(Resource::new(Kind::FileWatch, context), context),
        });
        watches.by_id.borrow_mut().entry(watch.id).or_default().push(watch.clone());
        Ok(watch)
    }

    fn close(self: Rc<Self>, context: &mut Context) {
        if self.listener.take().is_none() {
            return;
        }
        self.open.close();
        let watches = context.state::<Watches>();
        let mut by_id = watches.by_id.borrow_mut();
        let sharing = by_id.entry(self.id).or_default();
        sharing.retain(|other| !Rc::ptr_eq(other, &self));
        if sharing.is_empty() {
            by_id.remove(&self.id);
            watches.queue.borrow().iter().for_each(|(_, queue)| queue.remove(self.id));
        }
        if by_id.is_empty() {
            watches.queue.take();
        }
    }
}
