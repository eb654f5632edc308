//! One query: asking each server in turn, round after round.

use std::net::IpAddr;
use std::time::Duration;

use coil_node_net::permitted::{NetAddress, NetHost};
use hickory_resolver::Hosts;
use hickory_resolver::proto::op::{Message, Query};
use hickory_resolver::proto::rr::RecordType;
use rustc_hash::FxHashMap;

use super::names;
use super::reply::{Answer, Reply};
use super::sockets::{Route, Sockets};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(2);
const SHORTEST_TIMEOUT: Duration = Duration::from_millis(250);
const DEFAULT_MAX_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Outcome {
    pub(super) answer: Answer,
    /// The place in [`Question::servers`] of the one that replied, if one did.
    pub(super) server: Option<u32>,
}

impl From<Answer> for Outcome {
    fn from(answer: Answer) -> Self {
        Self { answer, server: None }
    }
}

/// How long to wait for servers. These are the options of a `Resolver`.
pub(super) struct Patience {
    /// For one server in the first round. Each later round waits twice as long as the one before.
    pub(super) timeout: Option<Duration>,
    pub(super) max_timeout: Option<Duration>,
    pub(super) rounds: u32,
}

impl Patience {
    fn in_round(&self, round: u32) -> Duration {
        let first = self.timeout.unwrap_or(DEFAULT_TIMEOUT).max(SHORTEST_TIMEOUT);
        first.saturating_mul(2u32.saturating_pow(round)).min(self.max_timeout.unwrap_or(DEFAULT_MAX_TIMEOUT))
    }
}

pub(super) struct Question {
    pub(super) name: NetHost,
    /// A record type such as `MX`, or `reverse` for the names of the address in `name`.
    pub(super) kind: String,
    pub(super) servers: Vec<NetAddress>,
    pub(super) local_addresses: Vec<IpAddr>,
    pub(super) patience: Patience,
}

impl Question {
    pub(super) async fn answer(self, sockets: &Sockets) -> Outcome {
        if self.kind == "reverse" {
            return self.answer_reverse(sockets).await;
        }
        match self.query() {
            Ok(query) => self.ask(&query, sockets).await,
            Err(code) => Err(code).into(),
        }
    }

    fn query(&self) -> Result<Query, &'static str> {
        let name = names::parse(self.name.as_str()).ok_or("EBADNAME")?;
        // RFC 7686: asking for such a name would only leak it.
        if name.iter().skip(1).next_back().is_some_and(|label| label.eq_ignore_ascii_case(b"onion")) {
            return Err("ENOTFOUND");
        }
        Ok(Query::query(name, self.kind.parse().or(Err("EBADQUERY"))?))
    }

    async fn answer_reverse(&self, sockets: &Sockets) -> Outcome {
        let Ok(address) = self.name.as_str().parse::<IpAddr>() else { return Err("EBADNAME").into() };
        let query = Query::query(address.into(), RecordType::PTR);
        if let Some(listed) = Hosts::from_system().ok().and_then(|hosts| hosts.lookup_static_host(&query)) {
            return Ok(listed.answers().to_vec()).into();
        }
        let Outcome { answer, server } = self.ask(&query, sockets).await;
        Outcome { answer: answer.or(Err("ENOTFOUND")), server }
    }

    async fn ask(&self, query: &Query, sockets: &Sockets) -> Outcome {
        // Node sends no EDNS record, and some servers choke on one. A long answer comes over TCP.
        let mut message = Message::query();
        message.metadata.recursion_desired = true;
        let Ok(bytes) = message.add_query(query.clone()).to_vec() else { return Err("EBADNAME").into() };

        let mut unanswered = FxHashMap::default();
        let (mut failure, mut is_tcp) = ("ENOSERVER", false);
        for round in 0..self.patience.rounds {
            for (place, &server) in (0..).zip(&self.servers) {
                let local = self.local_addresses.iter().copied().find(|ip| ip.is_ipv4() == server.is_ipv4());
                failure = loop {
                    let route = Route { server, local, is_tcp };
                    let mut exchange = unanswered
                        .remove(&route)
                        .unwrap_or_else(|| sockets.exchange(route, message.metadata.id, query));
                    match tokio::time::timeout(self.patience.in_round(round), exchange.ask(&bytes)).await {
                        Ok(Some(Reply::Final(answer))) => return Outcome { answer, server: Some(place) },
                        Ok(Some(Reply::Truncated)) => is_tcp = true,
                        Ok(Some(Reply::Malformed)) => break "EBADRESP",
                        Ok(None) => break "ECONNREFUSED",
                        Err(_) => {
                            unanswered.insert(route, exchange);
                            break "ETIMEOUT";
                        }
                    }
                };
            }
        }
        Err(failure).into()
    }
}
