//! One query: asking each server in turn, round after round, and reading the answer.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use hickory_resolver::config::{ConnectionConfig, NameServerConfig, ResolverOpts};
use hickory_resolver::net::xfer::FirstAnswer;
use hickory_resolver::net::{DnsError, DnsHandle, NetError};
use hickory_resolver::proto::op::{DnsRequestOptions, Query, ResponseCode};
use hickory_resolver::proto::rr::{Name, Record, RecordType};
use hickory_resolver::{Hosts, NameServerPool, PoolContext, TlsConfig};

use super::sockets::Sockets;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(2);
const SHORTEST_TIMEOUT: Duration = Duration::from_millis(250);
const DEFAULT_MAX_TIMEOUT: Duration = Duration::from_secs(5);

/// The records, or one of Node's codes such as `ENOTFOUND`.
pub(super) type Answer = Result<Vec<Record>, &'static str>;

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
    pub(super) name: String,
    /// A record type such as `MX`, or `reverse` for the names of the address in `name`.
    pub(super) kind: String,
    pub(super) servers: Vec<SocketAddr>,
    pub(super) local_addresses: Vec<IpAddr>,
    pub(super) patience: Patience,
}

fn code_for(error: &NetError) -> &'static str {
    match error {
        NetError::Dns(DnsError::NoRecordsFound(none)) if none.response_code == ResponseCode::NXDomain => {
            "ENOTFOUND"
        }
        NetError::Dns(DnsError::NoRecordsFound(_)) => "ENODATA",
        NetError::Dns(DnsError::ResponseCode(ResponseCode::FormErr)) => "EFORMERR",
        NetError::Dns(DnsError::ResponseCode(ResponseCode::ServFail)) => "ESERVFAIL",
        NetError::Dns(DnsError::ResponseCode(ResponseCode::NotImp)) => "ENOTIMP",
        NetError::Dns(DnsError::ResponseCode(ResponseCode::Refused)) => "EREFUSED",
        NetError::Timeout => "ETIMEOUT",
        NetError::Io(_) | NetError::NoConnections | NetError::ConnectionClosed => "ECONNREFUSED",
        _ => "EBADRESP",
    }
}

fn parse_name(text: &str) -> Option<Name> {
    let ascii = if text.is_ascii() { text.to_owned() } else { idna::domain_to_ascii(text).ok()? };
    let labels = ascii.strip_suffix('.').unwrap_or(&ascii);
    let is_plain = ascii.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./*".contains(&byte));
    match labels {
        "" => Some(Name::root()),
        _ => Name::from_labels(labels.split('.').map(str::as_bytes)).ok().filter(|_| is_plain),
    }
}

impl Question {
    pub(super) async fn answer(self) -> Answer {
        if self.kind == "reverse" {
            return self.answer_reverse().await;
        }
        let name = parse_name(&self.name).ok_or("EBADNAME")?;
        // RFC 7686: asking for such a name would only leak it.
        if name.iter().next_back().is_some_and(|label| label.eq_ignore_ascii_case(b"onion")) {
            return Err("ENOTFOUND");
        }
        self.ask_all(&Query::query(name, self.kind.parse().or(Err("EBADQUERY"))?)).await
    }

    async fn answer_reverse(&self) -> Answer {
        let address: IpAddr = self.name.parse().or(Err("EBADNAME"))?;
        let query = Query::query(address.into(), RecordType::PTR);
        match Hosts::from_system().ok().and_then(|hosts| hosts.lookup_static_host(&query)) {
            Some(listed) => Ok(listed.answers().to_vec()),
            None => self.ask_all(&query).await.or(Err("ENOTFOUND")),
        }
    }

    async fn ask_all(&self, query: &Query) -> Answer {
        let mut failure = "ENOSERVER";
        for round in 0..self.patience.rounds {
            for &server in &self.servers {
                match self.ask(server, query, self.patience.in_round(round)).await {
                    Err(code @ ("ETIMEOUT" | "ECONNREFUSED")) => failure = code,
                    answer => return answer,
                }
            }
            // Only silence may pass with time.
            if failure != "ETIMEOUT" {
                break;
            }
        }
        Err(failure)
    }

    /// This goes to hickory's pool of servers directly, below the layer that caches and follows aliases.
    async fn ask(&self, server: SocketAddr, query: &Query, timeout: Duration) -> Answer {
        let local = self.local_addresses.iter().find(|local| local.is_ipv4() == server.is_ipv4());
        let connections = [ConnectionConfig::udp(), ConnectionConfig::tcp()].map(|mut connection| {
            connection.port = server.port();
            connection.bind_addr = local.map(|&ip| SocketAddr::new(ip, 0));
            connection
        });
        let mut options = ResolverOpts::default();
        options.timeout = timeout;
        options.os_port_selection = true;
        // Node sends no EDNS record, and some servers choke on one. A long answer comes over TCP.
        let mut request = DnsRequestOptions::default();
        (options.edns0, request.use_edns) = (false, false);
        let context = PoolContext::new(options, TlsConfig::new().map_err(|error| code_for(&error))?);
        let servers = [NameServerConfig::new(server.ip(), true, connections.into())];
        let pool = NameServerPool::from_config(servers, Arc::new(context), Sockets::default());
        let response = pool.lookup(query.clone(), request).first_answer();
        match tokio::time::timeout(timeout, response).await {
            Ok(Ok(response)) => Ok(response.into_message().answers),
            Ok(Err(error)) => Err(code_for(&error)),
            Err(_) => Err("ETIMEOUT"),
        }
    }
}
