//! The end of a runtime's addons. No script runs any more, but they may still call Node-API.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use coil_core::native::Context;

use crate::addons::Addons;
use crate::api::{detach, threadsafe};
use crate::{jobs, uv};

/// How often to look for the signal of a thread that a cleanup hook waits for.
const PAUSE: Duration = Duration::from_millis(1);

pub fn tear_down(context: &mut Context) {
    let addons = Addons::of(context);
    context.terminate();
    let _memory = context.enter_memory();
    // The runtime may be dropping, and has ended in any case.
    _ = catch_unwind(AssertUnwindSafe(|| run_callbacks(addons, context)));
    uv::close(context);
    addons.close();
}

fn run_callbacks(addons: &Addons, context: &mut Context) {
    // This comes first, since a job may be waiting for room in a queue.
    threadsafe::refuse_all(context);
    finish_work(context);
    addons.cleanup_hooks.run_all(addons, context);
    finish_work(context);
    while addons.cleanup_hooks.is_awaited() && uv::may_be_signalled(context) {
        std::thread::sleep(PAUSE);
        finish_work(context);
    }
    threadsafe::finalize_all(context);
    // The host may still hold one of these, whose memory a finalizer is about to free.
    addons.attachments.borrowed_buffers().into_iter().for_each(|buffer| _ = detach(buffer, addons));
    while let Some(finalizer) = addons.finalizers.take_newest() {
        _ = addons.run(context, || finalizer.call());
    }
    finish_work(context);
}

/// Stands in for the loop, which has stopped.
fn finish_work(context: &mut Context) {
    loop {
        jobs::finish_all(context);
        if !uv::flush(context) && !jobs::any(context) {
            break;
        }
    }
}
