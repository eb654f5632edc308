//! Runs a runtime's queries on one thread, which starts with the first and ends with the runtime.

use std::cell::{Cell, OnceCell, RefCell};
use std::io;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use coil_core::native::{
    Context, ContextExt, Exports, Function, IntoError, IntoJs, JsObject, JsResult, JsValue, SysContext,
    property,
};
use coil_core::resource::{Kind, Request, Resource};
use coil_loop::{Receiver, Sender};
use coil_node_net::permitted::NetHost;
use rustc_hash::FxHashMap;
use tokio::sync::oneshot;
use tokio::task::AbortHandle;

use super::query::{Outcome, Patience, Question};
use super::records;
use super::sockets::Sockets;

const DNS_PORT: u16 = 53;

struct Worker {
    tasks: tokio::runtime::Handle,
    sockets: Arc<Sockets>,
    answers: Sender<(u32, Outcome)>,
    _channel: Receiver<Context>,
    /// The thread ends when this drops.
    _stop: oneshot::Sender<()>,
}

impl Worker {
    fn start(context: &Context) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (tasks, (stop, stopped)) = (runtime.handle().clone(), oneshot::channel());
        std::thread::Builder::new().name("coil-dns".into()).spawn(move || _ = runtime.block_on(stopped))?;
        let (answers, channel) = context.event_loop().channel(deliver);
        Ok(Self { tasks, sockets: Arc::default(), answers, _channel: channel, _stop: stop })
    }
}

struct Pending {
    request: Request,
    task: AbortHandle,
}

#[derive(Default)]
struct Queries {
    worker: OnceCell<Worker>,
    pending: RefCell<FxHashMap<u32, Pending>>,
    last_id: Cell<u32>,
}

fn deliver((id, Outcome { answer, server }): (u32, Outcome), context: &mut Context) {
    let Some(Pending { request, .. }) = take_pending(id, context) else { return };
    let server = server.map(JsValue::from).unwrap_or_default();
    request.finish_with(context, |context| match answer {
        Ok(found) => Ok(vec![JsValue::undefined(), records::to_js(&found, context)?, server]),
        Err(code) => Ok(vec![code.into_js(context)?, JsValue::undefined(), server]),
    });
}

fn take_pending(id: u32, context: &mut Context) -> Option<Pending> {
    context.state::<Queries>().pending.borrow_mut().remove(&id)
}

fn parsed<T: std::str::FromStr>(texts: Vec<String>) -> Vec<T> {
    texts.iter().filter_map(|text| text.parse().ok()).collect()
}

fn read_patience(options: &JsObject, context: &mut Context) -> JsResult<Patience> {
    let (timeout, max_timeout): (i64, u64) =
        (property(options, "timeout", context)?, property(options, "maxTimeout", context)?);
    Ok(Patience {
        timeout: timeout.try_into().ok().map(Duration::from_millis),
        max_timeout: (max_timeout > 0).then(|| Duration::from_millis(max_timeout)),
        rounds: property(options, "tries", context)?,
    })
}

/// Returns the query's id. The callback gets a code or the records, and the place of the server that replied.
fn query(
    name: NetHost,
    kind: String,
    servers: Vec<String>,
    local_addresses: Vec<String>,
    options: JsObject,
    callback: Function,
    context: &mut Context,
) -> JsResult<u32> {
    let patience = read_patience(&options, context)?;
    let permitted = |server: SocketAddr| {
        let is_system_server =
            || server.port() == DNS_PORT && system_servers().contains(&server.ip().to_string());
        name.name_server(server, is_system_server, context)
    };
    let servers = parsed(servers).into_iter().map(permitted).collect::<JsResult<_>>()?;
    let question = Question { name, kind, servers, local_addresses: parsed(local_addresses), patience };
    let queries: Rc<Queries> = context.state();
    let worker = match queries.worker.get() {
        Some(worker) => worker,
        None => {
            let started =
                Worker::start(context).syscall("query").map_err(|error| error.into_error(context))?;
            queries.worker.get_or_init(|| started)
        }
    };
    let (id, answers) = (queries.last_id.get().wrapping_add(1), worker.answers.clone());
    queries.last_id.set(id);
    let sockets = Arc::clone(&worker.sockets);
    let task = worker.tasks.spawn(async move { answers.send((id, question.answer(&sockets).await)) });
    let task = task.abort_handle();
    let request = Request::holding(callback, Resource::new(Kind::DnsQuery, context), context);
    queries.pending.borrow_mut().insert(id, Pending { request, task });
    Ok(id)
}

/// The query's callback is never called.
fn cancel_query(id: u32, context: &mut Context) {
    if let Some(pending) = take_pending(id, context) {
        pending.task.abort();
    }
}

/// Where the system names none, a resolver asks the machine itself.
fn system_servers() -> Vec<String> {
    match hickory_resolver::system_conf::read_system_conf() {
        Ok((config, _)) => config.name_servers.iter().map(|server| server.ip.to_string()).collect(),
        Err(_) => vec!["127.0.0.1".into()],
    }
}

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("query", ["name", "rrtype", "servers", "localAddresses", "options", "callback"], query);
    exports.function("cancelQuery", ["id"], cancel_query);
    exports.function("systemServers", [], system_servers);
}
