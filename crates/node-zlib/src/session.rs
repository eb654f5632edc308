//! The codec of one stream, which the pool works on between writes.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boa_gc::{ExternalBytes, Finalize, Trace};
use coil_core::memory::Charge;
use coil_core::native::{
    Buffer, Context, FromArg, IntoError, IntoJs, JsResult, JsValue, NativeValue, OwnedBytes,
};

use super::ahead::Run;
use super::codec::{Codec, Failure, Pumped, Settings, pump};

/// The output, the input that was used and that is left, and the error that stopped a write.
pub(super) type Written = (Buffer, usize, usize, Option<Reported>);

const NO_FLUSH: i32 = 0;

struct Work {
    settings: Settings,
    codec: Box<dyn Codec>,
    /// The chunk being converted, which may take several jobs.
    input: Vec<u8>,
    consumed: usize,
    /// What came of a chunk whose write was answered beforehand. The next write gives it out.
    held: Pumped,
    /// What the codec and the input take beyond the session's own count. A job changes it.
    charge: Charge,
}

/// What a job takes to the pool. Empty once the session is closed.
#[derive(Clone)]
pub(super) struct SharedWork(Arc<Mutex<Option<Work>>>);

impl SharedWork {
    fn lock(&self) -> MutexGuard<'_, Option<Work>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Answers the write of `chunk` with the output of the one before, and then compresses it. The codec is locked
    /// from before the answer, so whatever the script does next comes after this chunk.
    pub(super) fn answer_and_compress(&self, chunk: &[u8], answer: impl FnOnce(Written)) {
        let mut guard = self.lock();
        let Some(work) = guard.as_mut() else { return answer((Buffer::default(), 0, 0, None)) };
        let Pumped { output, failure, .. } = std::mem::take(&mut work.held);
        answer((Buffer(output), chunk.len(), 0, failure.map(Reported)));
        work.held = pump(&mut *work.codec, chunk, NO_FLUSH, usize::MAX);
        work.charge.set(work.codec.grown_bytes() + work.held.output.len());
    }
}

#[derive(Finalize, Trace)]
pub(super) struct Session {
    #[unsafe_ignore_trace]
    pub(super) work: SharedWork,
    /// The latest job that takes chunk after chunk.
    #[unsafe_ignore_trace]
    pub(super) run: RefCell<Weak<Run>>,
    bytes: ExternalBytes,
}

impl NativeValue for Session {}

impl Session {
    pub(super) fn new(settings: Settings, context: &mut Context) -> JsResult<Rc<Self>> {
        let codec = settings.open().map_err(|failure| failure.into_error(context))?;
        let bytes = ExternalBytes::new(settings.state_size());
        let work = Work {
            settings,
            codec,
            input: Vec::new(),
            consumed: 0,
            held: Pumped::default(),
            charge: Charge::empty(context),
        };
        Ok(Rc::new(Self {
            work: SharedWork(Arc::new(Mutex::new(Some(work)))),
            run: RefCell::default(),
            bytes,
        }))
    }

    pub(super) fn reset(self: Rc<Self>) -> Result<(), Failure> {
        if let Some(work) = self.work.lock().as_mut() {
            work.codec = work.settings.open()?;
        }
        Ok(())
    }

    pub(super) fn set_params(self: Rc<Self>, level: i32, strategy: i32) {
        if let Some(work) = self.work.lock().as_mut() {
            (work.settings.level, work.settings.strategy) = (level, strategy);
            work.codec.set_params(level, strategy);
        }
    }

    /// Frees the codec now, unless a job is using it. The loop never waits for one.
    pub(super) fn close(self: Rc<Self>) {
        if let Ok(mut work) = self.work.0.try_lock() {
            *work = None;
            self.bytes.set(0);
        }
    }
}

impl FromArg for SharedWork {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        Rc::<Session>::from_arg(value, name, context).map(|session| session.work.clone())
    }
}

/// An error that is a result, and is not thrown.
pub(super) struct Reported(Failure);

impl IntoJs for Reported {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        self.0.into_error(context).into_opaque(context)
    }
}

/// Converts `chunk`, or more of the last chunk if there is none, into at most `limit` bytes.
pub(super) fn write(session: SharedWork, chunk: Option<OwnedBytes>, flush: i32, limit: usize) -> Written {
    let mut guard = session.lock();
    let Some(work) = guard.as_mut() else { return (Buffer::default(), 0, 0, None) };
    if let Some(OwnedBytes(chunk)) = chunk {
        (work.input, work.consumed) = (chunk, 0);
    }
    let pumped = pump(&mut *work.codec, &work.input[work.consumed..], flush, limit);
    work.consumed += pumped.consumed;
    let left = work.input.len() - work.consumed;
    if left == 0 {
        (work.input, work.consumed) = (Vec::new(), 0);
    }
    work.charge.set(work.codec.grown_bytes() + work.input.len());
    let held = std::mem::take(&mut work.held);
    let output = if held.output.is_empty() { pumped.output } else { [held.output, pumped.output].concat() };
    (Buffer(output), pumped.consumed, left, held.failure.or(pumped.failure).map(Reported))
}
