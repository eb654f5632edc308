//! How other threads reach the loop: one queue of letters, and one wake-up for a whole batch.

use std::any::Any;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Loop;

pub(crate) type Payload = Box<dyn Any + Send>;
pub(crate) type Recipient<C> = Rc<dyn Fn(Payload, &mut C)>;

pub(crate) enum Address {
    Job(u64),
    Channel(u64),
}

pub(crate) struct Letter {
    pub(crate) address: Address,
    pub(crate) payload: Payload,
}

pub(crate) struct Mailbox {
    letters: Mutex<Vec<Letter>>,
    waker: mio::Waker,
    closed: AtomicBool,
}

impl Mailbox {
    pub(crate) fn new(waker: mio::Waker) -> Self {
        Self { letters: Mutex::default(), waker, closed: AtomicBool::new(false) }
    }

    fn letters(&self) -> MutexGuard<'_, Vec<Letter>> {
        self.letters.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// False once the loop has shut down.
    pub(crate) fn post(&self, letter: Letter) -> bool {
        let mut letters = self.letters();
        if self.is_closed() {
            return false;
        }
        letters.push(letter);
        let is_first = letters.len() == 1;
        drop(letters);
        // Whoever posted the batch's first letter has woken the loop.
        !is_first || self.waker.wake().is_ok()
    }

    pub(crate) fn take(&self) -> Vec<Letter> {
        std::mem::take(&mut *self.letters())
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Acquire)
    }

    pub(crate) fn close(&self) {
        self.closed.store(true, Ordering::Release);
        drop(self.take());
    }
}

/// Sends values to a loop from any thread.
pub struct Sender<T> {
    mailbox: Arc<Mailbox>,
    channel: u64,
    message: PhantomData<fn(T)>,
}

impl<T> Clone for Sender<T> {
    fn clone(&self) -> Self {
        Self { mailbox: self.mailbox.clone(), channel: self.channel, message: PhantomData }
    }
}

impl<T: Send + 'static> Sender<T> {
    /// Queues `message` for the poll phase. False if the loop has shut down.
    pub fn send(&self, message: T) -> bool {
        self.mailbox.post(Letter { address: Address::Channel(self.channel), payload: Box::new(message) })
    }
}

/// The loop's end of a channel. Once it drops, messages are thrown away.
#[must_use = "dropping a receiver closes its channel"]
pub struct Receiver<C: 'static> {
    event_loop: Loop<C>,
    channel: u64,
}

impl<C> Drop for Receiver<C> {
    fn drop(&mut self) {
        let recipient = self.event_loop.0.channels.borrow_mut().remove(&self.channel);
        drop(recipient);
    }
}

impl<C: 'static> Loop<C> {
    /// Opens a channel whose messages reach `on_message` in the poll phase, in the order sent.
    /// It does not keep the loop alive: take a [`handle`](Self::handle) for that.
    pub fn channel<T: Send + 'static>(
        &self,
        on_message: impl Fn(T, &mut C) + 'static,
    ) -> (Sender<T>, Receiver<C>) {
        let channel = self.next_serial();
        let recipient = move |payload: Payload, context: &mut C| {
            if let Ok(message) = payload.downcast() {
                on_message(*message, context);
            }
        };
        self.0.channels.borrow_mut().insert(channel, Rc::new(recipient));
        let sender = Sender { mailbox: self.0.mailbox.clone(), channel, message: PhantomData };
        (sender, Receiver { event_loop: self.clone(), channel })
    }

    pub(crate) fn deliver(&self, Letter { address, payload }: Letter, context: &mut C) {
        match address {
            Address::Job(id) => {
                let job = self.0.jobs.borrow_mut().remove(&id);
                if let Some(job) = job {
                    (job.on_done)(payload, context);
                }
            }
            Address::Channel(id) => {
                let recipient = self.0.channels.borrow().get(&id).cloned();
                if let Some(recipient) = recipient {
                    recipient(payload, context);
                }
            }
        }
    }
}
