//! An `axum` service that renders React through a pool of runtimes, each with many pages in flight.
//!
//! Run `npm install` in `examples/embedding/site` first, and build with `--features axum`. Try
//! `/page/teas` and `/stream/teas`, or point `site/load.js` at it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Html;
use axum::routing::get;
use coiljs::{AbortSignal, Error, Handle, Module, Runtime};
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;

const PAGES: &str = "./pages.js";
const DATABASE_DELAY: Duration = Duration::from_millis(50);
const PAGE_TIME_LIMIT: Duration = Duration::from_secs(2);

#[derive(Serialize)]
struct Product {
    name: String,
    cents: u32,
}

/// Stands for a query.
async fn products(shelf: String) -> Vec<Product> {
    tokio::time::sleep(DATABASE_DELAY).await;
    (1..=5).map(|number| Product { name: format!("{shelf} no. {number}"), cents: number * 250 }).collect()
}

#[derive(Deserialize)]
struct Chunk(coiljs::Bytes);

impl From<Chunk> for axum::body::Bytes {
    fn from(Chunk(bytes): Chunk) -> Self {
        bytes.0.into()
    }
}

struct Pool {
    runtimes: Vec<Handle>,
    turn: AtomicUsize,
}

impl Pool {
    async fn start() -> Result<Self, Error> {
        let shop = Module::new().future("products", |(shelf,)| async { Ok(products(shelf).await) });
        let builder = Runtime::builder()
            .cwd(concat!(env!("CARGO_MANIFEST_DIR"), "/site"))
            .env([("NODE_ENV", "production")])
            .module("shop", shop)
            .flags(["--permission", "--allow-fs-read=."])
            .memory_limit(256 << 20)
            .busy_limit(Duration::from_secs(5));
        let mut runtimes = Vec::new();
        for _ in 0..std::thread::available_parallelism()?.get() {
            let runtime = builder.clone().spawn()?;
            // A page that does not load should stop the service from starting.
            runtime.reload(PAGES).await?;
            runtimes.push(runtime);
        }
        Ok(Self { runtimes, turn: AtomicUsize::new(0) })
    }

    fn next(&self) -> &Handle {
        &self.runtimes[self.turn.fetch_add(1, Ordering::Relaxed) % self.runtimes.len()]
    }
}

async fn page(State(pool): State<Arc<Pool>>, Path(shelf): Path<String>) -> Result<Html<String>, StatusCode> {
    match pool.next().call(PAGES, "whole", (shelf,)).time_limit(PAGE_TIME_LIMIT).await {
        Ok(html) => Ok(Html(html)),
        Err(Error::TimeLimit) => Err(StatusCode::GATEWAY_TIMEOUT),
        Err(error) => {
            eprintln!("{error}");
            Err(StatusCode::INTERNAL_SERVER_ERROR)
        }
    }
}

/// When a client hangs up, axum drops the body, and that aborts the script's signal.
async fn stream(State(pool): State<Arc<Pool>>, Path(shelf): Path<String>) -> Html<Body> {
    let chunks = pool.next().stream::<Chunk>(PAGES, "streamed", (shelf, AbortSignal));
    Html(Body::from_stream(chunks.time_limit(PAGE_TIME_LIMIT)))
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let routes = Router::new().route("/page/{shelf}", get(page)).route("/stream/{shelf}", get(stream));
    let routes = routes.with_state(Arc::new(Pool::start().await?));
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("http://{}", listener.local_addr()?);
    Ok(axum::serve(listener, routes).await?)
}
