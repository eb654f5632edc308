//! The process's one wasmtime engine, and how running code is interrupted.
//!
//! Workers exchange modules and shared memories, which belong to an engine, so runtimes cannot each have one.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};
use std::time::Duration;

use coil_core::native::Context;
use wasmtime::{Config, Engine, WasmBacktraceDetails};

use crate::region;

/// How deep a module's calls may go, in bytes of the thread's stack. V8 allows as much.
pub(crate) const STACK_BYTES: usize = 1 << 20;
const MOST_FRAMES: NonZeroUsize = NonZeroUsize::new(64).unwrap();

static ENGINE: OnceLock<Result<Engine, String>> = OnceLock::new();
static ECHO: OnceLock<Option<Thread>> = OnceLock::new();
static IS_FRESH: AtomicBool = AtomicBool::new(false);

/// The engine, or why this machine cannot have one.
pub(crate) fn engine() -> Result<&'static Engine, String> {
    let create = || {
        let mut config = Config::new();
        config
            .epoch_interruption(true)
            .max_wasm_stack(STACK_BYTES)
            .shared_memory(true)
            .with_host_memory(Arc::new(region::Creator))
            .memory_reservation(region::RESERVATION as u64)
            .memory_guard_size(region::GUARD as u64)
            .memory_init_cow(false)
            .cranelift_debug_verifier(false)
            // Nothing but wasmtime unwinds these frames, and registering them is slow.
            .native_unwind_info(false)
            .wasm_backtrace_details(WasmBacktraceDetails::Disable)
            .wasm_backtrace_max_frames(Some(MOST_FRAMES));
        Engine::new(&config).map_err(|error| format!("{error:#}"))
    };
    ENGINE.get_or_init(create).as_ref().map_err(String::clone)
}

/// Makes each interrupt of this runtime stop running code at its next call or loop.
pub(crate) fn forward_interrupts(context: &Context) {
    context.interrupt_handle().listen(|| {
        advance_epoch();
        IS_FRESH.store(true, Ordering::SeqCst);
        if let Some(Some(echo)) = ECHO.get() {
            echo.unpark();
        }
    });
}

fn advance_epoch() {
    if let Some(Ok(engine)) = ENGINE.get() {
        engine.increment_epoch();
    }
}

/// Call it before asking wasmtime for a new deadline.
///
/// Wasmtime reads the epoch after its callback has polled, so it would miss an interrupt that comes in
/// between. A thread therefore repeats the latest one, at intervals that double.
pub(crate) fn start_echo() {
    const FIRST_DELAY: Duration = Duration::from_millis(4);
    let repeat = || {
        let mut delay = FIRST_DELAY;
        loop {
            thread::sleep(FIRST_DELAY);
            advance_epoch();
            delay =
                if IS_FRESH.swap(false, Ordering::SeqCst) { FIRST_DELAY } else { delay.saturating_mul(2) };
            thread::park_timeout(delay);
        }
    };
    ECHO.get_or_init(|| {
        let spawned = thread::Builder::new().name("coil-wasm-echo".into()).stack_size(64 << 10).spawn(repeat);
        spawned.ok().map(|handle| handle.thread().clone())
    });
}
