//! Compressing a long stream without a pause between its chunks.
//!
//! A write is answered when the pool takes its chunk up, so the script brings the next while that is compressed.
//! Output comes one write late, which a compressor that is not asked to flush is free to do.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boa_engine::JsNativeError;
use coil_core::native::{Completion, Context, ContextExt, Function, IntoJs, OwnedBytes, expect_job};
use coil_core::resource::{Kind, Resource};
use coil_loop::JobKind;

use super::session::{Session, Written};

const NAME: &str = "zlib.write";
/// After this many, a job gives its thread to those that wait in the pool's queue.
const CHUNKS_PER_JOB: usize = 16;

/// The chunk that waits for the job.
struct Tray {
    chunk: Option<Vec<u8>>,
    /// How many more the job will take. It takes none once it has found the tray empty.
    places: usize,
}

#[derive(Clone)]
struct SharedTray(Arc<Mutex<Tray>>);

impl SharedTray {
    fn lock(&self) -> MutexGuard<'_, Tray> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes `chunk` out of its option, if the job will still come for it.
    fn offer(&self, chunk: &mut Option<Vec<u8>>) {
        let mut tray = self.lock();
        if tray.places > 0 && tray.chunk.is_none() {
            (tray.chunk, tray.places) = (chunk.take(), tray.places - 1);
        }
    }

    fn take(&self) -> Option<Vec<u8>> {
        let mut tray = self.lock();
        if tray.chunk.is_none() {
            tray.places = 0;
        }
        tray.chunk.take()
    }
}

/// The loop's side of one job.
pub(super) struct Run {
    tray: SharedTray,
    /// The write whose chunk is in the tray. A stream makes one write at a time.
    unanswered: RefCell<Option<Completion>>,
}

/// As `zlib.write` with no flush and no limit, for a codec that compresses.
pub(super) fn write(session: Rc<Session>, chunk: OwnedBytes, callback: Function, context: &mut Context) {
    let resource = Resource::new(Kind::Zlib, context).labelled(NAME);
    let completion = Completion::callback(callback, resource.clone(), context);
    let (mut chunk, running) = (Some(chunk.0), session.run.borrow().upgrade());
    let running = running.filter(|run| {
        run.tray.offer(&mut chunk);
        chunk.is_none()
    });
    let run = running.unwrap_or_else(|| start(&session, chunk, &resource, context));
    run.unanswered.replace(Some(completion));
}

fn start(session: &Session, chunk: Option<Vec<u8>>, resource: &Resource, context: &Context) -> Rc<Run> {
    let tray = SharedTray(Arc::new(Mutex::new(Tray { chunk, places: CHUNKS_PER_JOB - 1 })));
    let run = Rc::new(Run { tray: tray.clone(), unanswered: RefCell::default() });
    session.run.replace(Rc::downgrade(&run));

    let (answered, ended) = (run.clone(), run.clone());
    let (sender, receiver) = context.event_loop().channel(move |written: Written, context| {
        if let Some(completion) = answered.unanswered.take() {
            completion.finish(context, Box::new(move |context| written.into_js(context)));
        }
    });
    let (work, allowance) = (session.work.clone(), context.allowance());
    let compress = move || {
        let _memory = allowance.enforce();
        while let Some(chunk) = tray.take() {
            work.answer_and_compress(&chunk, |written| _ = sender.send(written));
        }
    };
    expect_job(resource, context);
    context.event_loop().submit(NAME, JobKind::Ordinary, compress, move |_, context| {
        drop(receiver);
        ended.tray.lock().places = 0;
        // Every answer has come before the job's end, unless it panicked.
        if let Some(completion) = ended.unanswered.take() {
            let error = JsNativeError::error().with_message(format!("{NAME} panicked"));
            completion.finish(context, Box::new(move |_| Err(error.into())));
        }
    });
    run
}
