//! Waiting in the kernel for descriptors and for other threads.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use mio::unix::SourceFd;
use mio::{Interest, Token};

use crate::handle::Handles;
use crate::mailbox::{Address, Letter, Mailbox};
use crate::{JobId, Loop};

const MAILBOX: Token = Token(0);
const EVENTS_PER_WAIT: usize = 1024;

pub(crate) type OnReady<C> = Rc<dyn Fn(Ready, &mut C)>;

/// What a descriptor can do without blocking. An error or a hang-up counts as both.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Ready {
    /// A read returns bytes, the end of input or an error.
    pub readable: bool,
    /// A write takes bytes or returns an error.
    pub writable: bool,
    /// The peer has stopped writing. No later event comes, so read on past a short read.
    pub read_closed: bool,
}

impl Ready {
    /// Only readable.
    pub const READABLE: Self = Self { readable: true, writable: false, read_closed: false };
    /// Only writable.
    pub const WRITABLE: Self = Self { readable: false, writable: true, read_closed: false };
}

/// Something for the poll phase to deliver.
pub struct Event(pub(crate) Source);

pub(crate) enum Source {
    Descriptor { watcher: u64, ready: Ready },
    Letter(Letter),
}

impl Event {
    /// The job that has finished, if that is the event.
    pub fn job(&self) -> Option<JobId> {
        match self.0 {
            Source::Letter(Letter { address: Address::Job(id), .. }) => Some(JobId(id)),
            _ => None,
        }
    }

    /// Numbers the watcher, job or channel behind the event, in order of creation.
    /// Events of one origin must keep their order.
    pub fn origin(&self) -> u64 {
        match self.0 {
            Source::Descriptor { watcher: id, .. }
            | Source::Letter(Letter { address: Address::Job(id) | Address::Channel(id), .. }) => id,
        }
    }
}

/// The kernel's side of the poll phase, as a [`Schedule`](crate::Schedule) sees it.
pub struct Poller {
    poll: mio::Poll,
    events: mio::Events,
    mailbox: Arc<Mailbox>,
    /// mio is edge-triggered, so the kernel does not repeat what a watcher left unread.
    still_ready: Vec<Event>,
    watchers: usize,
    /// Whether another loop waits for `poll`, which then must be emptied in every turn.
    is_embedded: bool,
    handles: Rc<Handles>,
}

impl Poller {
    pub(crate) fn new(handles: Rc<Handles>) -> io::Result<Self> {
        let poll = mio::Poll::new()?;
        let mailbox = Arc::new(Mailbox::new(mio::Waker::new(poll.registry(), MAILBOX)?));
        let events = mio::Events::with_capacity(EVENTS_PER_WAIT);
        Ok(Self { poll, events, mailbox, still_ready: Vec::new(), watchers: 0, is_embedded: false, handles })
    }

    pub(crate) fn mailbox(&self) -> Arc<Mailbox> {
        self.mailbox.clone()
    }

    /// Whether events are waiting of which the descriptor will give no new sign.
    pub(crate) fn has_backlog(&self) -> bool {
        !self.still_ready.is_empty() || self.events.iter().count() == EVENTS_PER_WAIT
    }

    /// Whether a handle of one of these kinds keeps the loop alive.
    pub fn is_held_by(&self, kinds: &[&str]) -> bool {
        self.handles.holding_kinds().iter().any(|kind| kinds.contains(kind))
    }

    /// Appends what is ready, after sleeping for up to `timeout` if nothing is. It may return early.
    pub fn wait(&mut self, timeout: Option<Duration>, events: &mut Vec<Event>) -> io::Result<()> {
        let timeout = if self.still_ready.is_empty() { timeout } else { Some(Duration::ZERO) };
        let letters =
            |mailbox: &Mailbox| mailbox.take().into_iter().map(|letter| Event(Source::Letter(letter)));
        if timeout == Some(Duration::ZERO) && self.watchers == 0 && !self.is_embedded {
            // The kernel could only tell us to look in the mailbox.
            events.extend(letters(&self.mailbox));
        } else {
            match self.poll.poll(&mut self.events, timeout) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => self.events.clear(),
                result => result?,
            }
            for event in &self.events {
                match event.token() {
                    MAILBOX => events.extend(letters(&self.mailbox)),
                    Token(id) => {
                        events
                            .push(Event(Source::Descriptor { watcher: id as u64, ready: readiness(event) }));
                    }
                }
            }
        }
        events.append(&mut self.still_ready);
        Ok(())
    }
}

fn readiness(event: &mio::event::Event) -> Ready {
    let read_closed = event.is_read_closed() || event.is_error();
    Ready {
        readable: event.is_readable() || read_closed,
        writable: event.is_writable() || event.is_write_closed() || event.is_error(),
        read_closed,
    }
}

/// Reports readiness to a [`Watcher`] in place of the kernel. Once that has dropped, nobody hears.
pub struct Notifier<C: 'static> {
    event_loop: Loop<C>,
    id: u64,
}

impl<C> Notifier<C> {
    /// The watcher hears of it in a later poll phase.
    pub fn notify(&self, ready: Ready) {
        let event = Event(Source::Descriptor { watcher: self.id, ready });
        self.event_loop.0.poller.borrow_mut().still_ready.push(event);
    }

    /// The [origin](Event::origin) of the watcher's events.
    pub fn origin(&self) -> u64 {
        self.id
    }
}

/// A watched descriptor, or something in memory that stands for one. Drop it before the descriptor is closed.
#[must_use = "dropping a watcher stops it"]
pub struct Watcher<C: 'static> {
    notifier: Notifier<C>,
    descriptor: Option<RawFd>,
}

impl<C> Watcher<C> {
    /// Asks for another call in the next poll phase. Use it on stopping short of `WouldBlock`:
    /// after a capped number of reads, or when reading resumes after a pause.
    pub fn still_ready(&self, ready: Ready) {
        self.notifier.notify(ready);
    }

    /// Lets somebody else on this thread report readiness.
    pub fn notifier(&self) -> Notifier<C> {
        Notifier { event_loop: self.notifier.event_loop.clone(), id: self.notifier.id }
    }
}

impl<C> Drop for Watcher<C> {
    fn drop(&mut self) {
        let (inner, id) = (&self.notifier.event_loop.0, self.notifier.id);
        if let Some(descriptor) = self.descriptor {
            let mut poller = inner.poller.borrow_mut();
            poller.watchers -= 1;
            // This fails only if the descriptor is closed, which has removed it already.
            let _ = poller.poll.registry().deregister(&mut SourceFd(&descriptor));
        }
        inner.schedule.unwatching(id);
        let on_ready = inner.watchers.borrow_mut().remove(&id);
        drop(on_ready);
    }
}

impl<C: 'static> Loop<C> {
    /// Calls `on_ready` in the poll phase each time the non-blocking `descriptor` becomes ready.
    /// It does not keep the loop alive: take a [`handle`](Self::handle) for that.
    pub fn watch(
        &self,
        descriptor: BorrowedFd<'_>,
        interest: Interest,
        on_ready: impl Fn(Ready, &mut C) + 'static,
    ) -> io::Result<Watcher<C>> {
        let (id, raw) = (self.next_serial(), descriptor.as_raw_fd());
        let mut poller = self.0.poller.borrow_mut();
        poller.poll.registry().register(&mut SourceFd(&raw), Token(id as usize), interest)?;
        poller.watchers += 1;
        Ok(self.add_watcher(id, Some(raw), Rc::new(on_ready)))
    }

    /// As [`watch`](Self::watch), for what has no descriptor. Only its [`Notifier`]s make it ready.
    pub fn watch_memory(&self, on_ready: impl Fn(Ready, &mut C) + 'static) -> Watcher<C> {
        self.add_watcher(self.next_serial(), None, Rc::new(on_ready))
    }

    fn add_watcher(&self, id: u64, descriptor: Option<RawFd>, on_ready: OnReady<C>) -> Watcher<C> {
        self.0.schedule.watching(id);
        self.0.watchers.borrow_mut().insert(id, on_ready);
        Watcher { notifier: Notifier { event_loop: self.clone(), id }, descriptor }
    }

    /// A descriptor that is readable when the poll phase has news, for another loop to wait on.
    /// [`timeout`](Self::timeout) says for how long.
    pub fn descriptor(&self) -> io::Result<OwnedFd> {
        let mut poller = self.0.poller.borrow_mut();
        poller.is_embedded = true;
        poller.poll.registry().as_fd().try_clone_to_owned()
    }

    pub(crate) fn dispatch(&self, event: Event, context: &mut C) {
        match event.0 {
            Source::Letter(letter) => self.deliver(letter, context),
            Source::Descriptor { watcher, ready } => {
                let on_ready = self.0.watchers.borrow().get(&watcher).cloned();
                if let Some(on_ready) = on_ready {
                    on_ready(ready, context);
                }
            }
        }
    }
}
