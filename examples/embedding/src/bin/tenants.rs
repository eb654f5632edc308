//! A `tokio` web service that gives each tenant's code a limited runtime on a thread of its own.
//!
//! Try `/counter` a few times, and `/spinner`, `/sneak` and `/hoarder`, which harm nobody else.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use coiljs::{Error, Handle, Runtime};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

const LONGEST_REQUEST_HEAD: u64 = 8192;

const TENANTS: [(&str, &str); 4] = [
    ("/counter", "let visits = 0; export const handle = async () => `visit ${++visits}`;"),
    ("/spinner", "export function handle() { for (;;); }"),
    ("/sneak", "export function handle() { setTimeout(() => { for (;;); }); return 'done'; }"),
    ("/hoarder", "export function handle() { for (const all = []; ; ) all.push(new Uint8Array(1e6)); }"),
];

fn start(code: &str) -> Result<Handle, Error> {
    Runtime::builder()
        .source("tenant", code)
        .env([("TENANT", "1")])
        .flags(["--permission"])
        .memory_limit(32 << 20)
        .call_time_limit(Duration::from_millis(500))
        .busy_limit(Duration::from_millis(200))
        .spawn()
}

async fn respond(mut connection: TcpStream, tenants: &HashMap<&str, Handle>) -> std::io::Result<()> {
    let mut head = BufReader::new((&mut connection).take(LONGEST_REQUEST_HEAD)).lines();
    let request = head.next_line().await?.unwrap_or_default();
    while head.next_line().await?.is_some_and(|header| !header.is_empty()) {}

    let (status, body) = match request.split(' ').nth(1).and_then(|path| tenants.get(path)) {
        None => ("404 Not Found", "no such tenant".into()),
        Some(tenant) => match tenant.call::<String>("tenant", "handle", ()).await {
            Ok(body) => ("200 OK", body),
            Err(error) => ("500 Internal Server Error", error.to_string()),
        },
    };
    let response =
        format!("HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n{body}\n");
    connection.write_all(response.as_bytes()).await
}

fn main() -> Result<(), Error> {
    let tenants = TENANTS.into_iter().map(|(path, code)| Ok((path, start(code)?)));
    let tenants = Arc::new(tenants.collect::<Result<HashMap<_, _>, Error>>()?);
    tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(async {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        println!("http://{}", listener.local_addr()?);
        loop {
            let ((connection, _), tenants) = (listener.accept().await?, tenants.clone());
            tokio::spawn(async move { respond(connection, &tenants).await });
        }
    })
}
