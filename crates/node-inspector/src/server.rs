//! The inspector's sockets. They have a thread of their own, so that a client can reach a script that blocks its loop.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read, Write};
use std::net::SocketAddr;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use coil_core::native::{Context, IntoError, JsResult, SysContext};
use mio::net::{TcpListener, TcpStream};
use mio::{Events, Interest, Poll, Token, Waker};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use super::address::InspectorAddress;
use super::http::{Target, answer};

const LISTENER: Token = Token(0);
const WAKER: Token = Token(1);
const MAX_CONNECTIONS: usize = 256;
const MAX_REQUEST_BYTES: usize = 16 << 10;
const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// A client that falls this far behind is dropped.
const MAX_BACKLOG_BYTES: usize = 256 << 20;

/// What a client has done.
pub enum Incoming {
    /// It has opened its WebSocket.
    Attached,
    /// It has sent this.
    Message(String),
    /// It has closed its socket, or was dropped.
    Gone,
}

/// Dropping it sends what the sockets take at once, and closes them.
pub struct Server {
    address: SocketAddr,
    outgoing: Option<Sender<(usize, String)>>,
    waker: Waker,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    /// Throws unless the script may use the inspector. `deliver` gets each client's number, on the server's thread.
    pub fn listen(
        host: &str,
        port: u16,
        target: Target,
        deliver: impl Fn(usize, Incoming) + Send + 'static,
        context: &mut Context,
    ) -> JsResult<Self> {
        let address = InspectorAddress::check(host, port, context)?;
        Self::start(address, target, deliver).syscall("listen").map_err(|error| error.into_error(context))
    }

    /// Where it listens.
    #[must_use]
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    fn start(
        address: InspectorAddress,
        target: Target,
        deliver: impl Fn(usize, Incoming) + Send + 'static,
    ) -> io::Result<Self> {
        let mut listener = TcpListener::bind(address.get())?;
        let address = listener.local_addr()?;
        let poll = Poll::new()?;
        poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
        let waker = Waker::new(poll.registry(), WAKER)?;
        let (outgoing, to_send) = mpsc::channel();
        let sockets = Sockets {
            poll,
            listener,
            target,
            deliver: Box::new(deliver),
            clients: BTreeMap::new(),
            last_id: WAKER.0,
        };
        let thread =
            thread::Builder::new().name("coil-inspector".into()).spawn(move || sockets.run(&to_send))?;
        Ok(Self { address, outgoing: Some(outgoing), waker, thread: Some(thread) })
    }

    /// Sends a message, unless the client has gone.
    pub fn send(&self, client: usize, text: String) {
        if self.outgoing.as_ref().is_some_and(|outgoing| outgoing.send((client, text)).is_ok()) {
            _ = self.waker.wake();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.outgoing = None;
        if self.waker.wake().is_ok() {
            _ = self.thread.take().map(JoinHandle::join);
        }
    }
}

enum Client {
    Requesting(TcpStream, Vec<u8>),
    Attached(Box<WebSocket<TcpStream>>),
}

struct Sockets {
    poll: Poll,
    listener: TcpListener,
    target: Target,
    deliver: Box<dyn Fn(usize, Incoming) + Send>,
    clients: BTreeMap<usize, Client>,
    last_id: usize,
}

fn is_fatal(error: &tungstenite::Error) -> bool {
    !matches!(error, tungstenite::Error::Io(error) if error.kind() == ErrorKind::WouldBlock)
}

impl Sockets {
    fn run(mut self, to_send: &Receiver<(usize, String)>) {
        let mut events = Events::with_capacity(MAX_CONNECTIONS);
        while self
            .poll
            .poll(&mut events, None)
            .err()
            .is_none_or(|error| error.kind() == ErrorKind::Interrupted)
        {
            for event in &events {
                match event.token() {
                    LISTENER => self.accept(),
                    WAKER => {}
                    Token(id) => self.serve(id),
                }
            }
            loop {
                match to_send.try_recv() {
                    Ok((id, text)) => self.send(id, text),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => return,
                }
            }
        }
    }

    fn accept(&mut self) {
        while let Ok((mut stream, _)) = self.listener.accept() {
            // The oldest of those that never sent a request makes room, so that they cannot shut a real client out.
            let idle = self.clients.iter().find(|(_, client)| matches!(client, Client::Requesting(..)));
            if let Some((&id, _)) = idle.filter(|_| self.clients.len() >= MAX_CONNECTIONS) {
                self.clients.remove(&id);
            }
            self.last_id += 1;
            let interest = Interest::READABLE | Interest::WRITABLE;
            if self.clients.len() < MAX_CONNECTIONS
                && self.poll.registry().register(&mut stream, Token(self.last_id), interest).is_ok()
            {
                _ = stream.set_nodelay(true);
                self.clients.insert(self.last_id, Client::Requesting(stream, Vec::new()));
            }
        }
    }

    fn serve(&mut self, id: usize) {
        let kept = match self.clients.remove(&id) {
            Some(Client::Requesting(stream, received)) => self.read_request(id, stream, received),
            Some(Client::Attached(socket)) => self.read_messages(id, socket),
            None => None,
        };
        self.clients.extend(kept.map(|client| (id, client)));
    }

    fn read_request(&self, id: usize, mut stream: TcpStream, mut received: Vec<u8>) -> Option<Client> {
        let room = MAX_REQUEST_BYTES - received.len();
        let outcome = (&stream).take(room as u64).read_to_end(&mut received);
        let Some((reply, length)) = answer(&received, &self.target) else {
            let may_go_on = outcome.is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
            return may_go_on.then_some(Client::Requesting(stream, received));
        };
        // Every reply fits in the buffer of a new socket.
        stream.write_all(reply.text.as_bytes()).ok().filter(|()| reply.is_upgrade)?;
        let config = WebSocketConfig::default()
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_write_buffer_size(MAX_BACKLOG_BYTES);
        let socket =
            WebSocket::from_partially_read(stream, received.split_off(length), Role::Server, Some(config));
        (self.deliver)(id, Incoming::Attached);
        self.read_messages(id, Box::new(socket))
    }

    fn read_messages(&self, id: usize, mut socket: Box<WebSocket<TcpStream>>) -> Option<Client> {
        let error = loop {
            match socket.read() {
                Ok(Message::Text(text)) => (self.deliver)(id, Incoming::Message(text.as_str().into())),
                Ok(Message::Binary(bytes)) => {
                    (self.deliver)(id, Incoming::Message(String::from_utf8_lossy(&bytes).into()))
                }
                Ok(_) => {}
                Err(error) => break error,
            }
        };
        if is_fatal(&error) || socket.flush().is_err_and(|error| is_fatal(&error)) {
            (self.deliver)(id, Incoming::Gone);
            return None;
        }
        Some(Client::Attached(socket))
    }

    fn send(&mut self, id: usize, text: String) {
        let Some(Client::Attached(socket)) = self.clients.get_mut(&id) else { return };
        if socket.send(Message::text(text)).is_err_and(|error| is_fatal(&error)) {
            self.clients.remove(&id);
            (self.deliver)(id, Incoming::Gone);
        }
    }
}
