//! IP addresses, from and to their text.

use std::io;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, SocketAddrV6};

use coil_core::native::{Context, JsObject, JsResult, JsString, SysError, js_string};
use coil_sys::errno::Errno;
use coil_sys::interfaces::{interface_index, interface_name};
use socket2::SockAddr;

/// The address in `text`, and for IPv6 the zone after a `%`.
fn parse(text: &str) -> Option<(IpAddr, Option<&str>)> {
    let Some((address, zone)) = text.split_once('%') else { return Some((text.parse().ok()?, None)) };
    let is_name =
        !zone.is_empty() && zone.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.:".contains(&byte));
    is_name.then_some((address.parse::<Ipv6Addr>().ok()?.into(), Some(zone)))
}

fn parse_as(text: &str, is_v6: bool) -> Option<IpAddr> {
    parse(text).map(|(ip, _)| ip).filter(|ip| ip.is_ipv6() == is_v6)
}

pub(super) fn ip_version(text: String) -> u8 {
    parse(&text).map_or(0, |(ip, _)| if ip.is_ipv4() { 4 } else { 6 })
}

pub(super) fn canonical(text: String, is_v6: bool) -> Option<String> {
    parse_as(&text, is_v6).map(|ip| ip.to_string())
}

/// The address as the digits of a 128-bit number, in which IPv4 has its IPv6-mapped place.
pub(super) fn number(text: String, is_v6: bool) -> Option<String> {
    let wide = match parse_as(&text, is_v6)? {
        IpAddr::V4(ip) => ip.to_ipv6_mapped(),
        IpAddr::V6(ip) => ip,
    };
    Some(wide.to_bits().to_string())
}

/// `EINVAL` if `text` is no IP address. A zone that names no interface is left out.
pub(crate) fn socket_address(text: &str, port: u16) -> io::Result<SocketAddr> {
    Ok(match parse(text).ok_or(Errno::INVAL)? {
        (IpAddr::V6(ip), Some(zone)) => {
            SocketAddrV6::new(ip, port, 0, zone.parse().unwrap_or_else(|_| interface_index(zone))).into()
        }
        (ip, _) => SocketAddr::new(ip, port),
    })
}

/// The text of the address, and the name of its family.
pub fn describe(address: SocketAddr) -> (JsString, JsString) {
    let (text, family) = match address {
        SocketAddr::V4(address) => (address.ip().to_string(), js_string!("IPv4")),
        SocketAddr::V6(address) => {
            let zone = (address.scope_id() != 0).then(|| interface_name(address.scope_id())).flatten();
            (
                zone.map_or_else(|| address.ip().to_string(), |zone| format!("{}%{zone}", address.ip())),
                js_string!("IPv6"),
            )
        }
    };
    (text.into(), family)
}

/// What a seeded run calls the connections to a server. It is the same from both ends.
pub(crate) fn subject(server: SockAddr) -> Option<String> {
    match server.as_socket() {
        Some(address) if address.ip().is_unspecified() || address.ip().to_canonical().is_loopback() => {
            Some(format!("localhost:{}", address.port()))
        }
        Some(address) => Some(address.to_string()),
        None => Some(server.as_pathname()?.to_string_lossy().into_owned()),
    }
}

/// Sets `address`, `family` and `port` on `out`, and returns a status. A Unix socket has none of them.
pub fn report(address: io::Result<SockAddr>, out: &JsObject, context: &mut Context) -> JsResult<i32> {
    let address = match address {
        Ok(address) => address.as_socket(),
        Err(error) => return Ok(SysError::errno_of(&error)),
    };
    if let Some(address) = address {
        let (text, family) = describe(address);
        out.set(js_string!("address"), text, true, context)?;
        out.set(js_string!("family"), family, true, context)?;
        out.set(js_string!("port"), address.port(), true, context)?;
    }
    Ok(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ipv6_has_a_zone() {
        let versions = [
            "1.2.3.4",
            "1.2.3.4%lo",
            "fe80::1%eth0.1",
            "fe80::1%",
            "fe80::1%a b",
            "01.2.3.4",
            "::ffff:1.2.3.4",
        ]
        .map(|text| ip_version(text.into()));
        assert_eq!(versions, [4, 0, 6, 0, 0, 0, 6]);
    }

    #[test]
    fn ipv4_has_the_number_of_its_mapped_form() {
        assert_eq!(number("1.2.3.4".into(), false), number("::ffff:102:304".into(), true));
        assert_eq!(number("1.2.3.4".into(), true), None);
    }
}
