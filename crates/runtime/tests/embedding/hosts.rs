//! `--allow-net=HOST[:PORT]`, against servers on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, UdpSocket};

use coiljs::Runtime;

use crate::code_of;

const HELPERS: &str = "
    var { once } = require('events'), net = require('net'), dgram = require('dgram'), dns = require('dns/promises');
    var connect = (port, host) => once(net.connect(port, host), 'connect');
    var listen = (...where) => once(net.createServer().listen(...where), 'listening');
    var get = (url) => fetch(url).then((reply) => reply.text(), (error) => { throw error.cause });
    var inWorker = (code) => once(new (require('worker_threads').Worker)(code, { eval: true }), 'exit');";

/// A server that the script may not reach, and that must never hear of it.
struct Forbidden(TcpListener);

impl Forbidden {
    fn new() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    fn port(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    fn assert_untouched(self) {
        self.0.set_nonblocking(true).unwrap();
        assert!(self.0.accept().is_err());
    }
}

/// The port of a server that answers `/away` with a redirect to the port `away`.
fn web_server(away: u16) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for peer in listener.incoming().flatten() {
            std::thread::spawn(move || {
                let head =
                    BufReader::new(&peer).lines().map_while(Result::ok).take_while(|it| !it.is_empty());
                let is_away = head.collect::<String>().contains("/away");
                let status = if is_away {
                    format!("302 Found\r\nLocation: http://127.0.0.1:{away}/")
                } else {
                    "200 OK".into()
                };
                _ = write!(&peer, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
            });
        }
    });
    port
}

#[track_caller]
fn check(grant: &str, allowed: &[String], denied: &[String]) {
    let mut runtime =
        Runtime::builder().flags(["--permission", "--allow-worker"]).allow_net(grant).build().unwrap();
    runtime.eval::<()>(HELPERS).unwrap();
    for attempt in allowed {
        runtime.eval::<()>(attempt).unwrap_or_else(|error| panic!("{attempt}: {error}"));
    }
    for attempt in denied {
        let outcome = runtime.eval::<()>(attempt);
        assert!(outcome.is_err(), "{attempt} was allowed");
        assert_eq!(code_of(outcome), "ERR_ACCESS_DENIED", "{attempt}");
    }
}

#[test]
fn a_name_grants_its_own_addresses_on_its_own_port() {
    let forbidden = Forbidden::new();
    let (open, shut) = (web_server(forbidden.port()), forbidden.port());
    check(
        &format!("LocalHost:{open}"),
        &[
            format!("get('http://localhost:{open}/')"),
            "dns.lookup('localhost')".into(),
            format!("inWorker(`fetch('http://localhost:{open}/')`)"),
        ],
        &[
            format!("connect({shut}, 'localhost')"),
            format!("connect({shut}, '127.0.0.1')"),
            format!("get('http://localhost:{open}/away')"),
            format!("inWorker(`require('net').connect({shut}, 'localhost')`)"),
            "listen(0, '127.0.0.1')".into(),
        ],
    );
    check(&format!("localhost:{open}"), &[], &[format!("connect({open}, '127.0.0.1')")]);
    forbidden.assert_untouched();
}

#[test]
fn an_address_grants_no_name_and_no_other_address() {
    let (forbidden, open) = (Forbidden::new(), web_server(0));
    let shut = forbidden.port();
    check(
        &format!("127.0.0.1:{open},[::1]:{open}"),
        &[
            format!("connect({open}, '127.0.0.1')"),
            format!(
                "const has = (it) => process.permission.has('net', it);
                 require('assert').deepEqual([has(), has('127.0.0.1:{open}'), has('127.0.0.1')], [false, true, false])"
            ),
        ],
        &[
            format!("connect({open}, 'localhost')"),
            format!("connect({shut}, '::ffff:127.0.0.1')"),
            "dns.lookup('localhost')".into(),
            "listen('\\0coil-test')".into(),
            "listen(0)".into(),
        ],
    );
    // The right to listen on every interface is no right to reach this machine.
    check("0.0.0.0", &[], &[format!("connect({shut}, '0.0.0.0')")]);
    check("127.0.0.1", &["listen(0, '127.0.0.1')".into(), format!("connect({open}, '127.0.0.1')")], &[]);
    forbidden.assert_untouched();
}

#[test]
fn datagrams_and_queries_go_only_where_they_may() {
    let [open, shut] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let [open_port, shut_port] = [&open, &shut].map(|socket| socket.local_addr().unwrap().port());
    let send = |port| {
        format!(
            "new Promise((resolve, reject) => dgram.createSocket('udp4').on('error', reject)
               .send('x', {port}, '127.0.0.1', (error) => (error ? reject(error) : resolve())))"
        )
    };
    let query = |port, name| {
        format!(
            "{{ const it = new dns.Resolver(); it.setServers(['127.0.0.1:{port}']); it.resolve4('{name}') }}"
        )
    };
    let mut denied = vec![send(shut_port)];
    if cfg!(feature = "dns-resolver") {
        denied.extend([query(shut_port, "granted.test"), query(open_port, "other.test")]);
    }
    check(&format!("127.0.0.1:{open_port},granted.test"), &[send(open_port)], &denied);
    assert_eq!(open.recv(&mut [0; 9]).unwrap(), 1);
    for socket in [open, shut] {
        socket.set_nonblocking(true).unwrap();
        assert!(socket.recv(&mut [0]).is_err());
    }
}
