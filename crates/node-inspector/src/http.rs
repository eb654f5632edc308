//! The HTTP side of the inspector: the pages that clients find it by, and the upgrade to a WebSocket.

use std::net::IpAddr;

use coil_core::NODE_VERSION;
use serde_json::json;
use tungstenite::handshake::derive_accept_key;

const MAX_HEADERS: usize = 64;

/// What is being inspected.
pub struct Target {
    /// The path of the WebSocket. A web page cannot guess it, and cannot read it from the list.
    pub id: String,
    /// What a list of targets calls it.
    pub title: String,
    /// The URL of its script.
    pub url: String,
    /// Whether `/json/list` gives it away.
    pub is_listed: bool,
}

pub(super) struct Reply {
    pub(super) text: String,
    pub(super) is_upgrade: bool,
}

fn page(status: &str, kind: &str, body: &str) -> Reply {
    let head = format!("HTTP/1.0 {status}\r\nContent-Type: {kind}; charset=UTF-8\r\nCache-Control: no-cache");
    Reply { text: format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()), is_upgrade: false }
}

fn refusal(reason: &str) -> Reply {
    page("400 Bad Request", "text/plain", reason)
}

/// Any other name could be one that a web page has pointed at this machine.
fn is_address_or_localhost(host: &str) -> bool {
    let has_port = |(_, port): &(&str, &str)| port.bytes().all(|byte| byte.is_ascii_digit());
    let name = host.rsplit_once(':').filter(has_port).map_or(host, |(name, _)| name);
    let address = name.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(name);
    name.eq_ignore_ascii_case("localhost") || address.parse::<IpAddr>().is_ok_and(|ip| !ip.is_unspecified())
}

fn discovery(path: &str, host: &str, target: &Target) -> Option<serde_json::Value> {
    let socket = format!("{host}/{}", target.id);
    Some(match path.split('?').next()?.trim_end_matches('/') {
        "/json" | "/json/list" => json!([{
            "description": "Coil instance",
            "devtoolsFrontendUrl": format!("devtools://devtools/bundled/js_app.html?experiments=true&v8only=true&ws={socket}"),
            "id": target.id,
            "title": target.title,
            "type": "node",
            "url": target.url,
            "webSocketDebuggerUrl": format!("ws://{socket}"),
        }]),
        "/json/version" => {
            // Clients choose what to ask for by this, as scripts do by `process.version`.
            json!({ "Browser": format!("node.js/v{NODE_VERSION}"), "Protocol-Version": "1.1" })
        }
        "/json/protocol" => serde_json::from_str(include_str!("protocol.json")).ok()?,
        _ => return None,
    })
}

/// The answer to the request at the start of `received`, and that request's length. `None` until it is whole.
pub(super) fn answer(received: &[u8], target: &Target) -> Option<(Reply, usize)> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let length = match request.parse(received) {
        Ok(httparse::Status::Partial) => return None,
        Ok(httparse::Status::Complete(length)) if request.method == Some("GET") => length,
        _ => return Some((refusal("A GET request was expected"), 0)),
    };
    let header = |name: &str| {
        let mut values = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        values.next().filter(|_| values.next().is_none()).and_then(|header| str::from_utf8(header.value).ok())
    };
    let path = request.path.unwrap_or_default();
    let Some(host) = header("host").filter(|host| is_address_or_localhost(host)) else {
        return Some((refusal("The Host header must be localhost or an IP address"), length));
    };
    let reply = if let Some(key) =
        header("sec-websocket-key").filter(|_| path.strip_prefix('/') == Some(&target.id))
    {
        let head = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade";
        let accept = derive_accept_key(key.as_bytes());
        Reply { text: format!("{head}\r\nSec-WebSocket-Accept: {accept}\r\n\r\n"), is_upgrade: true }
    } else if !target.is_listed && path.starts_with("/json") {
        page("404 Not Found", "text/plain", "")
    } else if let Some(body) = discovery(path, host, target) {
        page("200 OK", "application/json", &body.to_string())
    } else {
        refusal("WebSockets request was expected")
    };
    Some((reply, length))
}

#[cfg(test)]
mod tests {
    use super::{Target, answer};

    fn status(path: &str, host: &str) -> String {
        let target =
            Target { id: "secret".into(), title: String::new(), url: String::new(), is_listed: true };
        let request = format!("GET {path} HTTP/1.1\r\nHost: {host}\r\nSec-WebSocket-Key: a2V5\r\n\r\n");
        answer(request.as_bytes(), &target).unwrap().0.text[9..12].to_owned()
    }

    #[test]
    fn only_the_secret_path_is_upgraded() {
        assert_eq!(status("/secret", "127.0.0.1:9229"), "101");
        assert_eq!(status("/guess", "127.0.0.1:9229"), "400");
    }

    #[test]
    fn a_host_that_is_a_name_is_refused() {
        for host in ["localhost:1", "[::1]:1", "[::1]", "127.0.0.1"] {
            assert_eq!(status("/json", host), "200");
        }
        for host in ["example.test", "localhost.example.test:1", "127.0.0.1:1.example.test", "0.0.0.0", ""] {
            assert_eq!(status("/json", host), "400");
            assert_eq!(status("/secret", host), "400");
        }
    }
}
