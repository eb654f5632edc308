//! Reading, for JavaScript or for a consumer in Rust.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::rc::Rc;

use coil_core::native::{Context, SysError, js_string, new_buffer};
use coil_loop::{Ready, Schedule};

use super::transport::Bridge;
use super::{State, Stream};
use crate::device::Kind;
use crate::link::{MAX_READS_PER_EVENT, with_read_buffer};

/// Takes a stream's bytes in place of JavaScript. The end of input and errors still go to the socket.
///
/// It is called from the loop, outside the door, and may call any method of the stream.
pub trait Consumer {
    /// Bytes have arrived.
    fn on_data(self: Rc<Self>, bytes: &[u8], context: &mut Context);

    /// The queue has emptied after a write that was [queued](super::Written::Queued).
    fn on_drain(self: Rc<Self>, _context: &mut Context) {}
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum End {
    #[default]
    NotYet,
    /// With 0 or a negative errno. It is reported after the bytes that came before it.
    Reached(i32),
    Reported,
}

#[derive(Default)]
pub(super) struct Input {
    pub(super) script_reads: bool,
    pub(super) consumer: Option<Rc<dyn Consumer>>,
    consumer_reads: bool,
    /// Read or decrypted, and not yet delivered.
    pub(super) inbox: VecDeque<u8>,
    pub(super) end: End,
    /// The kernel reports a change only once, so this stays set until a read finds nothing.
    pub(super) may_have_more: bool,
    has_hung_up: bool,
    /// The size of the script's own buffer.
    pub(super) size_limit: Option<usize>,
    /// Present when the script takes descriptors.
    pub(super) descriptors: Option<VecDeque<OwnedFd>>,
    pub(super) total: u64,
}

impl Input {
    pub(super) fn note(&mut self, ready: Ready) {
        self.may_have_more |= ready.readable;
        self.has_hung_up |= ready.read_closed;
    }

    pub(super) fn forget_readiness(&mut self) {
        (self.may_have_more, self.has_hung_up) = (false, false);
    }

    pub(super) fn put_back(&mut self, bytes: &[u8]) {
        self.total = self.total.saturating_sub(bytes.len() as u64);
        self.inbox = bytes.iter().chain(&self.inbox).copied().collect();
    }

    pub(super) fn reach_end(&mut self, errno: i32) {
        if self.end == End::NotYet {
            self.end = End::Reached(errno);
        }
    }
}

enum Step {
    /// This much of the buffer is for the reader.
    Deliver(usize),
    End(i32),
    Continue,
    Stop,
}

impl State {
    fn wants_data(&self) -> bool {
        let input = &self.input;
        !self.is_gated() && if input.consumer.is_some() { input.consumer_reads } else { input.script_reads }
    }

    /// A handshake reads whether or not anybody wants data.
    pub(super) fn awaits_input(&self) -> bool {
        self.input.end != End::Reported && (self.wants_data() || self.is_handshaking())
    }

    pub(super) fn has_input_work(&self) -> bool {
        let input = &self.input;
        let has_any =
            input.may_have_more || !input.inbox.is_empty() || input.end != End::NotYet || self.has_backlog();
        has_any && self.awaits_input() || self.secure.as_ref().is_some_and(|secure| secure.has_events)
    }

    /// `is_spent` turns true once this turn has read all that it should.
    fn next_step(&mut self, buffer: &mut [u8], schedule: &dyn Schedule, is_spent: &mut bool) -> Step {
        if !self.is_connected() || !self.awaits_input() {
            return Step::Stop;
        }
        let wanted = self.input.size_limit.map_or(buffer.len(), |limit| limit.clamp(1, buffer.len()));
        if !self.input.inbox.is_empty() {
            let count = self.input.inbox.read(&mut buffer[..wanted]).unwrap_or_default();
            if self.input.inbox.is_empty() {
                self.input.inbox = VecDeque::new();
            }
            return Step::Deliver(count);
        }
        if self.has_backlog() {
            self.decrypt(&[]);
            return Step::Continue;
        }
        if let End::Reached(errno) = self.input.end {
            self.input.end = End::Reported;
            return Step::End(errno);
        }
        if *is_spent || !self.input.may_have_more {
            return Step::Stop;
        }
        let capacity = if self.secure.is_some() { buffer.len() } else { wanted };
        let space = &mut buffer[..schedule.read_size(capacity).clamp(1, capacity)];
        match self.transport.read(space, self.input.descriptors.as_mut()) {
            Ok(0) => self.input.reach_end(0),
            Ok(count) => {
                *is_spent = count < space.len() && self.note_short_read();
                if self.secure.is_none() {
                    return Step::Deliver(count);
                }
                self.decrypt(&space[..count]);
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.input.may_have_more = false,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => self.input.reach_end(SysError::errno_of(&error)),
        }
        Step::Continue
    }

    /// Returns whether to leave further reads to the next turn.
    fn note_short_read(&mut self) -> bool {
        if self.transport.device().is_some_and(|device| device.kind == Kind::Tcp) {
            // TCP gives all that it has, which spares the read that would find nothing.
            self.input.may_have_more = self.input.has_hung_up;
            return true;
        }
        !self.input.has_hung_up
    }
}

impl Stream {
    /// Sends incoming bytes to `consumer`, and starts reading. It is dropped when the stream closes.
    pub fn attach(self: &Rc<Self>, consumer: Rc<dyn Consumer>) {
        if !self.is_closed() {
            let previous = self.state().input.consumer.replace(consumer);
            drop(previous);
            self.resume();
        }
    }

    /// Gives the stream back to JavaScript, which reads `left_over` first.
    pub fn detach(self: &Rc<Self>, left_over: &[u8]) {
        let consumer = self.state().input.consumer.take();
        drop(consumer);
        self.state().input.put_back(left_over);
        self.settle();
    }

    /// Stops reading for the consumer.
    pub fn pause(self: &Rc<Self>) {
        self.state().input.consumer_reads = false;
        self.settle();
    }

    /// Goes on reading after a pause.
    pub fn resume(self: &Rc<Self>) {
        self.state().input.consumer_reads = true;
        self.settle();
    }

    pub(super) fn read_turn(self: &Rc<Self>, context: &mut Context) {
        if !self.state().has_input_work() {
            return;
        }
        with_read_buffer(context, |buffer, context| {
            let mut is_spent = false;
            for _ in 0..MAX_READS_PER_EVENT {
                self.report_cipher_events(context);
                let step = self.state().next_step(buffer, self.link.event_loop.schedule(), &mut is_spent);
                match step {
                    Step::Deliver(count) => self.noting_read(|| self.deliver(&buffer[..count], context)),
                    Step::End(errno) => {
                        self.link.emit(js_string!("onend"), context, |_| Ok(vec![errno.into()]))
                    }
                    Step::Continue => {}
                    Step::Stop => break,
                }
            }
        });
        let may_resume =
            |bridge: &mut Bridge| bridge.incoming.is_empty() && std::mem::take(&mut bridge.is_paused);
        if self.state().transport.bridge().is_some_and(may_resume) {
            self.link.emit(js_string!("oninputwanted"), context, |_| Ok(Vec::new()));
        }
    }

    fn deliver(self: &Rc<Self>, bytes: &[u8], context: &mut Context) {
        self.touch();
        let consumer = {
            let input = &mut self.state().input;
            input.total += bytes.len() as u64;
            input.consumer.clone()
        };
        match consumer {
            Some(consumer) => consumer.on_data(bytes, context),
            None => self
                .link
                .emit(js_string!("onread"), context, |context| Ok(vec![new_buffer(bytes, context)?.into()])),
        }
    }
}
