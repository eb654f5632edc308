//! The ends of channels. They move between threads, and hold the messages that wait for them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use coil_core::clone::Message;
use coil_core::mutex::lock;
use coil_loop::Sender;

#[derive(Default)]
struct Inbox {
    messages: VecDeque<Message>,
    is_peer_gone: bool,
    /// Wakes the loop of the thread that has this end open.
    bell: Option<Sender<()>>,
    /// Whether that loop has yet to answer, so that a burst of messages wakes it once.
    is_ringing: bool,
}

impl Inbox {
    fn ring(&mut self) {
        self.is_ringing = self.is_ringing || self.bell.as_ref().is_some_and(|bell| bell.send(()));
    }

    fn receive(&mut self, message: Message) {
        self.messages.push_back(message);
        self.ring();
    }
}

/// The ends that share one `BroadcastChannel` name.
#[derive(Default)]
pub(super) struct Group(Mutex<Vec<Arc<Mutex<Inbox>>>>);

enum Link {
    Peer(Weak<Mutex<Inbox>>),
    Group(Arc<Group>),
}

/// Dropping it closes the channel.
pub(super) struct Endpoint {
    inbox: Arc<Mutex<Inbox>>,
    link: Link,
}

impl Endpoint {
    pub(crate) fn pair() -> (Self, Self) {
        let (first, second) = (Arc::default(), Arc::default());
        let links = (Link::Peer(Arc::downgrade(&second)), Link::Peer(Arc::downgrade(&first)));
        (Self { inbox: first, link: links.0 }, Self { inbox: second, link: links.1 })
    }

    pub(crate) fn join(group: Arc<Group>) -> Self {
        let inbox = Arc::<Mutex<Inbox>>::default();
        lock(&group.0).push(inbox.clone());
        Self { inbox, link: Link::Group(group) }
    }

    pub(crate) fn is_peer_of(&self, other: &Self) -> bool {
        matches!(&self.link, Link::Peer(peer) if peer.as_ptr() == Arc::as_ptr(&other.inbox))
    }

    pub(crate) fn post(&self, message: Message) {
        match &self.link {
            Link::Peer(peer) => _ = peer.upgrade().map(|inbox| lock(&inbox).receive(message)),
            Link::Group(group) => {
                let members = lock(&group.0);
                let others = members.iter().filter(|inbox| !Arc::ptr_eq(inbox, &self.inbox));
                others.for_each(|inbox| lock(inbox).receive(message.copy()));
            }
        }
    }

    /// Says whom to wake from now on.
    pub(crate) fn set_bell(&self, bell: Option<Sender<()>>) {
        let mut inbox = lock(&self.inbox);
        (inbox.bell, inbox.is_ringing) = (bell, false);
    }

    /// Wakes this end's own loop, if there is anything for it.
    pub(crate) fn ring_if_needed(&self) {
        let mut inbox = lock(&self.inbox);
        if inbox.is_peer_gone || !inbox.messages.is_empty() {
            inbox.ring();
        }
    }

    /// Lets the bell ring again, and says how many messages wait.
    pub(crate) fn answer(&self) -> usize {
        let mut inbox = lock(&self.inbox);
        inbox.is_ringing = false;
        inbox.messages.len()
    }

    pub(crate) fn take(&self) -> Option<Message> {
        lock(&self.inbox).messages.pop_front()
    }

    /// Whether no message waits and none can come.
    pub(crate) fn is_spent(&self) -> bool {
        let inbox = lock(&self.inbox);
        inbox.is_peer_gone && inbox.messages.is_empty()
    }

    fn take_all(&self) -> VecDeque<Message> {
        std::mem::take(&mut lock(&self.inbox).messages)
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        match &self.link {
            Link::Peer(peer) => {
                if let Some(peer) = peer.upgrade() {
                    let mut inbox = lock(&peer);
                    inbox.is_peer_gone = true;
                    inbox.ring();
                }
            }
            Link::Group(group) => lock(&group.0).retain(|inbox| !Arc::ptr_eq(inbox, &self.inbox)),
        }
        // Unread messages may carry ports with unread messages. A loop keeps a long chain off the stack.
        let mut unread = self.take_all();
        while let Some(message) = unread.pop_front() {
            unread.extend(message.parcels::<Self>().flat_map(Self::take_all));
        }
    }
}
