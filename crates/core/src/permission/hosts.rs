//! What `--allow-net=HOST[:PORT]` grants.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashSet;

use crate::mutex::lock;

/// A name or an IP address, in the one form that all its spellings have.
#[derive(Clone, Debug, PartialEq)]
pub enum Host {
    /// In lower case and ASCII, with no final dot.
    Name(String),
    /// An IPv4-mapped address is IPv4, and `::` is `0.0.0.0`.
    Ip(IpAddr),
}

impl Host {
    /// `None` if `text` is neither. An IPv6 address may have brackets or a zone.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some((address, _zone)) = text.split_once('%') {
            return Some(IpAddr::V6(address.parse().ok()?).into());
        }
        if let Ok(ip) = text.parse::<IpAddr>() {
            return Some(ip.into());
        }
        Some(match url::Host::parse(text).ok()? {
            url::Host::Domain(name) => Self::Name(name.strip_suffix('.').unwrap_or(&name).into()),
            url::Host::Ipv4(ip) => IpAddr::V4(ip).into(),
            url::Host::Ipv6(ip) => IpAddr::V6(ip).into(),
        })
    }
}

impl From<IpAddr> for Host {
    fn from(ip: IpAddr) -> Self {
        Self::Ip(if ip.is_unspecified() { Ipv4Addr::UNSPECIFIED.into() } else { ip.to_canonical() })
    }
}

/// A host, with one of its ports or with all of them.
#[derive(Clone, Debug)]
pub struct Endpoint {
    /// The host.
    pub host: Host,
    /// `None` stands for every port.
    pub port: Option<u16>,
}

impl FromStr for Endpoint {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !host.contains(':') || host.ends_with(']') => {
                (host, Some(port.parse().map_err(drop)?))
            }
            _ => (text, None),
        };
        // Neither a pattern nor a zone would be honoured, and a lone number is more likely a port than an address.
        let misleads = host.contains(['*', '%']) || host.bytes().all(|byte| byte.is_ascii_digit());
        Ok(Self { host: Host::parse(host).filter(|_| !misleads).ok_or(())?, port })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.host {
            Host::Name(name) => formatter.write_str(name)?,
            Host::Ip(IpAddr::V4(ip)) => write!(formatter, "{ip}")?,
            Host::Ip(IpAddr::V6(ip)) => write!(formatter, "[{ip}]")?,
        }
        self.port.map_or(Ok(()), |port| write!(formatter, ":{port}"))
    }
}

/// Sockets know only addresses, so a name stands for those that the system's resolver has given for it.
#[derive(Clone)]
pub(super) struct HostGrant {
    endpoint: Endpoint,
    /// Shared with workers.
    addresses: Arc<Mutex<FxHashSet<IpAddr>>>,
}

impl HostGrant {
    pub(super) fn new(endpoint: &Endpoint) -> Self {
        Self { endpoint: endpoint.clone(), addresses: Arc::default() }
    }

    pub(super) fn covers_host(&self, host: &Host) -> bool {
        self.endpoint.host == *host || matches!(host, Host::Ip(ip) if lock(&self.addresses).contains(ip))
    }

    pub(super) fn covers(&self, wanted: &Endpoint) -> bool {
        self.endpoint.port.is_none_or(|port| wanted.port == Some(port)) && self.covers_host(&wanted.host)
    }

    pub(super) fn note_lookup(&self, name: &Host, addresses: &[IpAddr]) {
        if matches!(name, Host::Name(_)) && self.endpoint.host == *name {
            // A resolver that blocks a name answers with the unspecified address, which means this machine.
            let found = addresses.iter().map(IpAddr::to_canonical).filter(|ip| !ip.is_unspecified());
            lock(&self.addresses).extend(found);
        }
    }
}
