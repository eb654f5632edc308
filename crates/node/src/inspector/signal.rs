//! SIGUSR1 opens the inspector, even while a script holds the loop.

use std::os::fd::AsFd;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use coil_core::door;
use coil_core::native::{Context, ContextExt};
use coil_core::permission::Access;
use coil_core::remote::OnInterrupt;
use coil_core::resource::Resource;
use coil_loop::{Interest, Watcher};
use coil_sys::signals::{self, Deliveries};

use super::mailbox;

struct Listener {
    /// It is first, so that it is dropped before the descriptor closes.
    _watcher: Watcher<Context>,
    has_come: Arc<AtomicBool>,
    number: i32,
}

/// Without the descriptors that this takes, the signal stays ignored.
pub(super) fn listen(context: &mut Context) -> Option<()> {
    let is_wanted = context.process().is_real
        && !context.options().diagnostics.ignores_sigusr1
        && context.core().simulated.is_none()
        && context.settings().permissions.allows(Access::Inspector, "/".as_ref());
    let number = signals::number("SIGUSR1").filter(|_| is_wanted)?;
    let has_come = Arc::new(AtomicBool::new(false));
    let (flag, interrupt) = (has_come.clone(), context.interrupt_handle().clone());
    let notify = move || {
        flag.store(true, Ordering::SeqCst);
        interrupt.request();
    };
    // SAFETY: it stores to atomics, and a request is made to be called from a signal handler.
    let deliveries = Rc::new(unsafe { Deliveries::catch_and(number, notify) }.ok()?);
    let waiting = deliveries.clone();
    let watcher = context.event_loop().watch(deliveries.as_fd(), Interest::READABLE, move |_, context| {
        while waiting.take_one() {}
        door::enter(&Resource::root("inspector"), context, |context| {
            open_if_signalled(context);
            Ok(())
        });
    });
    context.insert_data(Listener { _watcher: watcher.ok()?, has_come, number });
    context.insert_data(OnInterrupt(open_if_signalled));
    Some(())
}

fn open_if_signalled(context: &mut Context) {
    let Some(Listener { has_come, number, .. }) = context.get_data::<Listener>() else { return };
    // As on Node, a script that listens for the signal takes it over.
    if has_come.swap(false, Ordering::SeqCst) && !context.core().listened_signals.contains(*number) {
        mailbox::of(context).post(("signal", 0, String::new()));
    }
}
