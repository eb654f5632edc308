//! The timer of `socket.setTimeout`, which each read or write starts again.

use std::rc::Rc;

use boa_gc::{Finalize, Trace};
use coil_core::native::{Context, EventLoop, js_string};
use coil_core::resource::OwnedResource;
use coil_loop::TimerId;

use super::Stream;

#[derive(Default, Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct IdleTimer {
    /// 0 when there is no timeout.
    #[unsafe_ignore_trace]
    limit_ms: u64,
    #[unsafe_ignore_trace]
    timer: Option<TimerId>,
    /// The timeout that the script set.
    pub(super) resource: Option<OwnedResource>,
}

impl IdleTimer {
    pub(super) fn stop(&mut self, event_loop: &EventLoop) {
        if let Some(timer) = self.timer.take() {
            event_loop.cancel_timer(timer);
        }
    }
}

impl Stream {
    /// Makes the socket emit 'timeout' after `ms` without a read or a write. 0 turns that off.
    pub(crate) fn set_idle_timeout(self: &Rc<Self>, ms: u64) {
        if self.is_closed() {
            return;
        }
        {
            let idle = &mut self.state().idle;
            if ms != idle.limit_ms {
                idle.stop(&self.link.event_loop);
                idle.limit_ms = ms;
            }
        }
        self.touch();
    }

    pub(super) fn touch(self: &Rc<Self>) {
        let idle = &mut self.state().idle;
        match idle.timer {
            Some(timer) => self.link.event_loop.restart_timer(timer),
            None => idle.timer = (idle.limit_ms > 0).then(|| self.start_timer(idle.limit_ms)),
        }
    }

    fn start_timer(self: &Rc<Self>, delay_ms: u64) -> TimerId {
        let (stream, event_loop) = (self.clone(), &self.link.event_loop);
        let timer = event_loop.start_timer(delay_ms, move |context| stream.on_timer(context));
        event_loop.set_timer_ref(timer, false);
        timer
    }

    fn on_timer(self: &Rc<Self>, context: &mut Context) {
        let resource = {
            let idle = &mut self.state().idle;
            idle.timer = None;
            idle.resource.as_deref().cloned().unwrap_or_else(|| self.link.outermost().resource())
        };
        self.link.emit_from(&resource, js_string!("ontimeout"), context, |_| Ok(Vec::new()));
    }
}
