//! Requests to a server, and what each waited for.

mod cause;
mod routes;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::Place;
use crate::frame::Plain;
pub(crate) use cause::Cause;
pub(crate) use routes::{Example, Route, Routes};

/// Of one request, both open and ended. Later ones go unseen.
const MAX_WAITS: usize = 4000;
const LONGEST_ROUTE: usize = 120;

/// A time in the life of a loop.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub(crate) at: Instant,
    /// How long the loop had worked by then, and how long it had waited for events.
    pub(crate) working: Duration,
    pub(crate) resting: Duration,
}

/// What matches the end of a wait to its start.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum WaitKey {
    /// One call of an async function, which stands at an `await`.
    Await(usize),
    /// A timer or a job, by its id.
    Resource(i64),
    /// A socket that was written to, by any number that is its own.
    Socket(usize),
}

/// What ended a wait.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Source {
    /// Bytes from this address.
    Peer(Arc<str>),
    /// A callback of this kind, such as `setTimeout`.
    Callback(&'static str),
    /// Nothing has.
    Pending,
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Peer(address) => write!(formatter, "a reply from {}", Plain(address)),
            Self::Callback("http" | "socket") => formatter.write_str("a socket"),
            Self::Callback(kind) => formatter.write_str(kind),
            Self::Pending => formatter.write_str("something that never came"),
        }
    }
}

#[derive(Clone)]
struct Open {
    place: Arc<Place>,
    /// The last of the program's functions that the request had been seen in.
    own: Option<Arc<Place>>,
    since: Instant,
    stretch: u64,
}

/// A time in which a function could not go on until the loop had turned.
#[derive(Clone)]
pub(crate) struct Wait {
    key: WaitKey,
    place: Arc<Place>,
    /// The program's function that it is for, if `place` is a package's.
    own: Option<Arc<Place>>,
    start: Instant,
    end: Instant,
    /// The stretches in which it began and ended.
    stretches: (u64, u64),
    source: Source,
}

impl Wait {
    fn length(&self) -> Duration {
        self.end.saturating_duration_since(self.start)
    }
}

/// One request, from its head until its response is complete. A `stretch` is a count of the loop's callbacks.
#[derive(Clone)]
pub struct Request {
    route: String,
    began: Moment,
    first_byte: Option<Moment>,
    last_own: Option<Arc<Place>>,
    open: FxHashMap<WaitKey, Open>,
    /// In the order of their ends.
    waits: Vec<Wait>,
}

impl Request {
    /// Of `target` it keeps only the route, so that no report has a query or an id in it.
    pub fn new(method: &str, target: &[u8], now: Moment) -> Self {
        let (first_byte, last_own, open, waits) = Default::default();
        Self { route: route_of(method, target), began: now, first_byte, last_own, open, waits }
    }

    /// The last of the body has come. The time before that was the client's.
    pub fn body_ended(&mut self, now: Moment) {
        self.began = now;
        self.waits.clear();
    }

    /// Part of the response has been written.
    pub fn answer_began(&mut self, now: impl FnOnce() -> Moment) {
        self.first_byte.get_or_insert_with(now);
    }

    /// Whether any of the response has been written.
    pub fn is_answered(&self) -> bool {
        self.first_byte.is_some()
    }

    /// The request is running the program's code at `place`.
    pub fn reached(&mut self, place: &Arc<Place>) {
        if place.is_own() {
            self.last_own = Some(place.clone());
        }
    }

    /// The last place in the program's own code that it has [reached](Self::reached).
    pub fn last_place(&self) -> Option<&Arc<Place>> {
        self.last_own.as_ref()
    }

    /// A wait may begin at `place`. One that is open under `key` goes on.
    pub fn begin_wait(&mut self, key: WaitKey, place: Arc<Place>, stretch: u64) {
        self.reached(&place);
        if self.open.len() + self.waits.len() < MAX_WAITS {
            let own = self.last_own.clone();
            self.open.entry(key).or_insert_with(|| Open { place, own, since: Instant::now(), stretch });
        }
    }

    /// Ends the wait under `key`, and gives the program's function that it was for. `None` if there was no wait, or
    /// the loop did not turn during it. `awaiter` is asked for that function if the wait is in a package.
    pub fn end_wait(
        &mut self,
        key: WaitKey,
        stretch: u64,
        source: impl FnOnce() -> Source,
        awaiter: impl FnOnce() -> Option<Arc<Place>>,
    ) -> Option<Arc<Place>> {
        let open = self.open.remove(&key).filter(|open| open.stretch != stretch)?;
        let own = if open.place.is_own() { None } else { awaiter().or(open.own) };
        let waiter = own.clone().unwrap_or_else(|| open.place.clone());
        let (start, end, stretches) =
            (open.since.max(self.began.at), Instant::now(), (open.stretch, stretch));
        self.waits.push(Wait { key, place: open.place, own, start, end, stretches, source: source() });
        self.reached(&waiter);
        Some(waiter)
    }

    /// Ends the waits of a request that got no answer, the innermost first.
    pub fn give_up(&mut self) {
        let mut open: Vec<_> = self.open.iter().map(|(key, open)| (open.since, *key)).collect();
        open.sort_by_key(|(since, _)| *since);
        for (_, key) in open {
            self.end_wait(key, u64::MAX, || Source::Pending, || None);
        }
    }

    /// How long ago it began.
    pub fn age(&self) -> Duration {
        self.began.at.elapsed()
    }
}

/// The method and the path, in which each part that has a digit, other than a version, is `:id`.
fn route_of(method: &str, target: &[u8]) -> String {
    let path = target.split(|byte| matches!(byte, b'?' | b'#')).next().unwrap_or_default();
    let mut route = String::with_capacity(method.len() + 1 + path.len().min(LONGEST_ROUTE));
    route.push_str(method);
    for (at, part) in path[..path.len().min(LONGEST_ROUTE)].split(|&byte| byte == b'/').enumerate() {
        route.push(if at == 0 { ' ' } else { '/' });
        if part.split(|&byte| byte == b'.').any(is_id) {
            route.push_str(":id");
        } else {
            route.push_str(&String::from_utf8_lossy(part));
        }
    }
    route
}

/// `word` is what lies between slashes or dots, since the name of a gRPC service has its version between dots.
fn is_id(word: &[u8]) -> bool {
    !matches!(word, [b'v', b'0'..=b'9']) && word.iter().any(|byte| byte.is_ascii_digit() || *byte == b'@')
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_route_has_no_id_and_no_query() {
        let target = b"/v2/users/17/files/9f3a-b/ada@example.com?token=secret";
        assert_eq!(super::route_of("GET", target), "GET /v2/users/:id/files/:id/:id");
        assert_eq!(super::route_of("POST", b"/shop.v1.Cart/Get"), "POST /shop.v1.Cart/Get");
    }
}
