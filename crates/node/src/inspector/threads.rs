//! Lets the inspectors of a runtime and its workers reach each other.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use coil_core::mutex::lock;
use coil_core::native::{Context, ContextExt, Exports, JsResult};
use coil_loader::Entry;
use serde_json::json;

use super::mailbox::{self, Mailbox};
use super::{call_protocol, debugger};
use crate::worker_threads::inspected_threads;

const MAIN: u32 = 0;

/// The threads of one family.
#[derive(Default)]
pub(crate) struct Threads {
    mailboxes: BTreeMap<u32, Arc<Mailbox>>,
    /// The description of each worker that is running, as JSON.
    workers: BTreeMap<u32, String>,
    /// Whether the main thread wants to hear of workers, and whether new ones should wait for its clients.
    is_watched: bool,
    holds_workers: bool,
}

impl Threads {
    pub(crate) fn admit(threads: &Mutex<Self>, context: &mut Context) {
        let mailbox = mailbox::of(context);
        lock(threads).mailboxes.insert(context.settings().thread_id, mailbox);
    }

    fn watcher(&self) -> Option<Arc<Mailbox>> {
        self.mailboxes.get(&MAIN).filter(|_| self.is_watched).cloned()
    }
}

pub(super) fn define(exports: &mut Exports<'_>) {
    let id = exports.context.settings().thread_id;
    exports.value("threadId", id);
    exports.function("postToThread", ["id", "text"], |id: u32, text: String, context: &mut Context| {
        let mailbox = lock(&inspected_threads(context)).mailboxes.get(&id).cloned();
        mailbox.map(|it| it.post(("thread", context.settings().thread_id as usize, text))).is_some()
    });
    exports.function("watchWorkers", ["isWatched", "holds"], watch_workers);
}

/// Returns the descriptions of the workers that are running.
fn watch_workers(is_watched: bool, holds: bool, context: &mut Context) -> Vec<String> {
    let threads = inspected_threads(context);
    let mut threads = lock(&threads);
    (threads.is_watched, threads.holds_workers) = (is_watched, holds);
    threads.workers.values().cloned().collect()
}

/// Announces a worker to the main thread's clients, and waits if one of them, or the worker's own flags, asked for that.
pub(crate) fn start_worker(entry: &Entry, name: &str, context: &mut Context) -> JsResult<()> {
    let (id, threads) = (context.settings().thread_id, inspected_threads(context));
    let url = match entry {
        Entry::File(path) => debugger::url_of(path),
        Entry::Url(url) => url.to_string(),
        _ => String::new(),
    };
    let (watcher, is_held, description) = {
        let mut threads = lock(&threads);
        let describe = |is_held| json!({ "id": id, "url": url, "name": name, "isHeld": is_held }).to_string();
        threads.workers.insert(id, describe(false));
        (threads.watcher(), threads.holds_workers, describe(threads.holds_workers))
    };
    let flags = context.options().diagnostics.inspector.clone();
    if watcher.is_some() || flags.listens {
        boa_engine::host::debug::compile_for_debugger();
    }
    watcher.inspect(|main| main.post(("workerStarted", id as usize, description)));
    if is_held || flags.waits {
        call_protocol("holdAtStart", vec![(is_held || flags.breaks).into()], context)?;
    }
    Ok(())
}

pub(super) fn end_worker(context: &mut Context) {
    if context.settings().is_worker() {
        let (id, threads) = (context.settings().thread_id, inspected_threads(context));
        let watcher = {
            let mut threads = lock(&threads);
            threads.mailboxes.remove(&id);
            threads.workers.remove(&id).and(threads.watcher())
        };
        watcher.inspect(|main| main.post(("workerEnded", id as usize, String::new())));
    }
}
