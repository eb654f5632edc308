//! Writing. A write is tried at once, and only what the kernel does not take goes through the loop.

use std::io::{self, IoSlice};
use std::os::fd::OwnedFd;
use std::rc::Rc;

use boa_gc::{Finalize, Trace};
use coil_core::native::{Context, JsValue, SysError, js_string, new_buffer};
use coil_core::resource::{OpenResource, Request};
use coil_sys::errno::Errno;

use super::outbox::Outbox;
use super::transport::Transport;
use super::{State, Stream};
use crate::device::Device;
use crate::link::Linked;
use crate::status;

/// The most parts that a system takes in one call.
const MAX_PARTS: usize = 1024;

/// How a write stands when the call returns.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Written {
    /// The kernel has it all.
    All,
    /// Some waits in the queue, and a drain event follows.
    Queued,
}

#[derive(Default, Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Output {
    #[unsafe_ignore_trace]
    pub(super) outbox: Outbox,
    /// The kernel had no room, and has not reported any since.
    #[unsafe_ignore_trace]
    pub(super) is_blocked: bool,
    #[unsafe_ignore_trace]
    pub(super) may_wait: bool,
    /// Somebody was told [`Written::Queued`].
    #[unsafe_ignore_trace]
    owes_drain: bool,
    /// That write, if the script made it.
    #[unsafe_ignore_trace]
    pub(super) queued_write: Option<OpenResource>,
    pub(super) on_shutdown: Option<Request>,
    #[unsafe_ignore_trace]
    pub(super) total: u64,
}

/// The callbacks that were still owed when the stream closed.
pub(super) struct Unfinished {
    write: Option<OpenResource>,
    shutdown: Option<Request>,
}

impl Output {
    pub(super) fn take_unfinished(&mut self) -> Option<Unfinished> {
        let unfinished = Unfinished { write: self.queued_write.take(), shutdown: self.on_shutdown.take() };
        (unfinished.write.is_some() || unfinished.shutdown.is_some()).then_some(unfinished)
    }
}

impl Unfinished {
    pub(super) fn cancel(self, stream: &Stream, context: &mut Context) {
        let cancelled = || vec![JsValue::from(Errno::CANCELED.negative())];
        if let Some(write) = self.write {
            stream.link.emit_from(&write.resource(), js_string!("ondrain"), context, |_| Ok(cancelled()));
        }
        if let Some(request) = self.shutdown {
            request.finish(&cancelled(), context);
        }
    }
}

impl State {
    fn queued_bytes(&self) -> usize {
        self.output.outbox.len() + self.secure.as_ref().map_or(0, |secure| secure.unsent())
    }

    fn is_bridge_busy(&self) -> bool {
        matches!(&self.transport, Transport::Bridge(bridge) if bridge.is_busy)
    }

    fn is_flushed(&self) -> bool {
        self.queued_bytes() == 0 && !self.is_bridge_busy()
    }

    fn can_shut_down(&self) -> bool {
        self.output.on_shutdown.is_some() && self.is_flushed() && !self.is_gated()
    }

    pub(super) fn has_output_work(&self) -> bool {
        let can_flush = !self.output.outbox.is_empty() && !self.output.is_blocked && !self.is_bridge_busy();
        can_flush || self.output.owes_drain && self.is_flushed() || self.can_shut_down()
    }

    /// Puts `parts` on the wire as they are, or in the queue.
    pub(super) fn transmit(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        let mut sent = 0;
        if self.output.outbox.is_empty() && self.is_connected() && self.transport.device().is_some() {
            let result = match parts {
                [only] => self.transport.write(&[IoSlice::new(only)], None, self.output.may_wait),
                _ => {
                    let slices: Vec<_> =
                        parts.iter().take(MAX_PARTS).map(|part| IoSlice::new(part)).collect();
                    self.transport.write(&slices, None, self.output.may_wait)
                }
            };
            match result {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.output.is_blocked = true,
                result => sent = result?,
            }
        }
        for part in parts {
            let skipped = sent.min(part.len());
            sent -= skipped;
            self.output.outbox.push(&part[skipped..], None);
        }
        if self.output.may_wait { self.flush() } else { Ok(()) }
    }

    /// After an error nothing in the queue can be sent, so it is dropped.
    fn flush(&mut self) -> io::Result<()> {
        let Self { output, transport, .. } = self;
        let may_wait = output.may_wait;
        match output
            .outbox
            .flush(|bytes, attached| transport.write(&[IoSlice::new(bytes)], attached, may_wait))
        {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                output.is_blocked = true;
                Ok(())
            }
            result => result.inspect_err(|_| output.outbox = Outbox::default()),
        }
    }
}

impl Stream {
    /// Writes `parts` as one piece. An error is only returned: the caller destroys the socket.
    pub fn write(self: &Rc<Self>, parts: &[&[u8]]) -> io::Result<Written> {
        self.write_with(parts.iter().map(|part| part.len()).sum(), |state| match state.secure {
            Some(_) => state.encrypt(parts),
            None => state.transmit(parts),
        })
    }

    /// Sends `descriptor` over a Unix socket, along with the first of `bytes`.
    pub(super) fn write_with_descriptor(
        self: &Rc<Self>,
        bytes: &[u8],
        descriptor: OwnedFd,
    ) -> io::Result<Written> {
        self.write_with(bytes.len(), |state| {
            state.output.outbox.push(bytes, Some(descriptor));
            state.flush()
        })
    }

    fn write_with(
        self: &Rc<Self>,
        length: usize,
        write: impl FnOnce(&mut State) -> io::Result<()>,
    ) -> io::Result<Written> {
        if self.is_closed() {
            return Err(Errno::BADF.into());
        }
        self.touch();
        {
            let mut state = self.state();
            state.output.total += length as u64;
            if length > 0 {
                if let Some(Device { wire: Some(wire), .. }) = state.transport.device() {
                    wire.risk_fault(&self.link.open.resource());
                }
                write(&mut state)?;
            }
            if state.is_flushed() {
                return Ok(Written::All);
            }
            state.output.owes_drain = true;
        }
        self.queue_charge.borrow_mut().set(self.queued_bytes());
        self.settle();
        Ok(Written::Queued)
    }

    pub(crate) fn queued_bytes(&self) -> usize {
        self.state.borrow().queued_bytes()
    }

    /// Ends the output once the queue has emptied.
    pub(super) fn shut_down(self: &Rc<Self>, request: Request) -> io::Result<()> {
        if !self.state().is_connected() {
            return Err(Errno::NOTCONN.into());
        }
        self.state().output.on_shutdown = Some(request);
        self.state().prompt_handshake();
        self.settle();
        Ok(())
    }

    pub(super) fn write_turn(self: &Rc<Self>, context: &mut Context) {
        if !self.state.borrow().has_output_work() || !self.state().is_connected() {
            return;
        }
        let before = self.queued_bytes();
        let errno = if self.state().transport.bridge().is_some() {
            self.flush_to_bridge(context);
            0
        } else {
            self.state().flush().map_or_else(|error| SysError::errno_of(&error), |()| 0)
        };
        if self.queued_bytes() < before {
            self.queue_charge.borrow_mut().set(self.queued_bytes());
            self.touch();
        }
        self.report_drain(errno, context);
        self.finish_shutdown(context);
    }

    pub(super) fn flush_to_bridge(&self, context: &mut Context) {
        let mut chunk = Vec::new();
        {
            let State { output, transport, .. } = &mut *self.state();
            let Some(bridge) =
                transport.bridge().filter(|bridge| !bridge.is_busy && !output.outbox.is_empty())
            else {
                return;
            };
            bridge.is_busy = true;
            _ = output.outbox.flush(|bytes, _| io::Write::write(&mut chunk, bytes));
        }
        self.link
            .emit(js_string!("onoutput"), context, |context| Ok(vec![new_buffer(&chunk, context)?.into()]));
    }

    fn report_drain(&self, errno: i32, context: &mut Context) {
        let (write, consumer) = {
            let mut state = self.state();
            if !state.output.owes_drain || errno == 0 && !state.is_flushed() {
                return;
            }
            state.output.owes_drain = false;
            (state.output.queued_write.take(), state.input.consumer.clone())
        };
        if write.is_some() || errno < 0 {
            let resource = write.as_ref().unwrap_or(self.link.outermost()).resource();
            self.link.emit_from(&resource, js_string!("ondrain"), context, |_| Ok(vec![errno.into()]));
        }
        if let Some(consumer) = consumer.filter(|_| errno == 0 && !self.is_closed()) {
            consumer.on_drain(context);
        }
    }

    fn finish_shutdown(&self, context: &mut Context) {
        let request = {
            let mut state = self.state();
            if state.can_shut_down() {
                state.say_goodbye();
            }
            if !state.can_shut_down() {
                return;
            }
            state.output.on_shutdown.take()
        };
        let is_bridged = self.state().transport.bridge().is_some();
        let errno = if is_bridged {
            self.link.emit(js_string!("onoutputend"), context, |_| Ok(Vec::new()));
            0
        } else {
            status(self.with_open_device(Device::shut_down))
        };
        if let Some(request) = request {
            request.finish(&[errno.into()], context);
        }
    }
}
