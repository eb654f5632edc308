//! `uv_timer_t`, and the handles that are called in one phase of every turn.

use std::ffi::c_int;
use std::rc::Rc;

use coil_core::native::{Context, ContextExt};

use super::handles::{Callback, HandlePtr, Kind, Run};
use super::{EINVAL, Loop};

/// The handle is what keeps the loop alive, so the timer does not.
fn arm_timer(run: &Rc<Run>, callback: Callback, delay: u64, repeat: u64, context: &Context) {
    let weak = Rc::downgrade(run);
    let timer = context.event_loop().start_timer(delay, move |context| {
        let Some((handle, run)) = weak.upgrade().and_then(|run| Some((run.handle.upgrade()?, run))) else {
            return;
        };
        if repeat == 0 {
            handle.stop(context)
        } else {
            arm_timer(&run, callback, repeat, repeat, context)
        }
        handle.call_back(context, || callback(handle.pointer));
    });
    context.event_loop().set_timer_ref(timer, false);
    run.timer.set(Some(timer));
}

fn arm_phase(run: &Rc<Run>, kind: Kind, callback: Callback, context: &Context) {
    let (weak, event_loop) = (Rc::downgrade(run), context.event_loop());
    let turn = move |context: &mut Context| {
        let Some(handle) = weak.upgrade().and_then(|run| run.handle.upgrade()) else { return };
        handle.call_back(context, || callback(handle.pointer));
        weak.upgrade().inspect(|run| arm_phase(run, kind, callback, context));
    };
    match kind {
        Kind::Idle => event_loop.on_idle(turn),
        Kind::Prepare => event_loop.on_prepare(turn),
        _ => event_loop.set_immediate_ref(event_loop.set_immediate(turn), false),
    }
}

fn start_phase(pointer: HandlePtr, kind: Kind, callback: Option<Callback>) -> c_int {
    let Some(callback) = callback else { return EINVAL };
    pointer.start(|run, context| {
        arm_phase(run, kind, callback, context);
        0
    })
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_init(event_loop: &'static Loop, pointer: HandlePtr) -> c_int {
    pointer.init(event_loop, Kind::Timer, |_| {})
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_start(
    pointer: HandlePtr,
    callback: Option<Callback>,
    delay: u64,
    repeat: u64,
) -> c_int {
    /// Some 35 years. Addons say "never" with the greatest number, which the loop could not add to its time.
    const LONGEST_MS: u64 = 1 << 40;
    let Some(callback) = callback else { return EINVAL };
    pointer.start(|run, context| {
        arm_timer(run, callback, delay.min(LONGEST_MS), repeat.min(LONGEST_MS), context);
        0
    })
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_stop(pointer: HandlePtr) -> c_int {
    pointer.stop()
}

macro_rules! phase_handle {
    ($kind:ident, $init:ident, $start:ident, $stop:ident) => {
        #[unsafe(no_mangle)]
        extern "C" fn $init(event_loop: &'static Loop, pointer: HandlePtr) -> c_int {
            pointer.init(event_loop, Kind::$kind, |_| {})
        }

        #[unsafe(no_mangle)]
        extern "C" fn $start(pointer: HandlePtr, callback: Option<Callback>) -> c_int {
            start_phase(pointer, Kind::$kind, callback)
        }

        #[unsafe(no_mangle)]
        extern "C" fn $stop(pointer: HandlePtr) -> c_int {
            pointer.stop()
        }
    };
}

phase_handle!(Idle, uv_idle_init, uv_idle_start, uv_idle_stop);
phase_handle!(Prepare, uv_prepare_init, uv_prepare_start, uv_prepare_stop);
phase_handle!(Check, uv_check_init, uv_check_start, uv_check_stop);
