//! The report names the right ailment and the right function.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Project, assert_mentions, coil};

const HOG: &str = "function hog() { for (const end = Date.now() + 400; Date.now() < end; ); }\n";
const DRIVER: &str =
    "module.exports = (replies, link) => (callback) => { replies.push(callback); link().write('?') }";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/diagnoses").canonicalize().unwrap()
}

/// Runs the row of `expected.tsv` for `program`.
fn check_row(program: &str) {
    let table = std::fs::read_to_string(folder().join("expected.tsv")).unwrap();
    let row: Vec<_> = table.lines().find(|line| line.starts_with(program)).unwrap().split('\t').collect();
    let (project, flags, script) =
        (Project::new(""), row[1].replace("FILE", "report.html"), folder().join(program));
    let run = project.run(&flags.split(' ').chain(script.to_str()).collect::<Vec<_>>());
    assert_eq!(run.code, Some(0), "{}", run.errors);
    let text = if flags.contains("report.html") {
        let page = project.read("report.html");
        let header = page.split_once("<header").unwrap().1.split_once("</header>").unwrap().0;
        header.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect()
    } else {
        run.errors
    };
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let found = coil(&["-p", "new RegExp(process.argv[1]).test(process.argv[2])", row[2], &text]);
    assert_eq!(found.output, "true\n", "{} is not in:\n{text}", row[2]);
}

macro_rules! rows {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check_row(&format!("{}.cjs", stringify!($name).replace('_', "-")));
        }
    )*};
}

rows!(native_call bundled slow_worker slow_cluster listener_leak one_by_one healthy never_exits);

fn report_in(project: &Project, flags: &[&str]) -> Value {
    let run = project.run(&[&["--loop-report=report.json"], flags, &["main.js"]].concat());
    assert_eq!(run.code, Some(0), "{}", run.errors);
    let report: Value = serde_json::from_str(&project.read("report.json")).unwrap();
    assert_eq!(report["version"], 1);
    report
}

fn report(script: &str) -> Value {
    let project = Project::new(script);
    std::fs::create_dir(project.0.path().join("node_modules")).unwrap();
    project.write("node_modules/driver.js", DRIVER);
    report_in(&project, &[])
}

#[track_caller]
fn assert_blames(report: &Value, verdict: &str, function: &str) {
    let found = (report["verdict"].as_str(), report["responsible"]["function"].as_str());
    assert_eq!(found, (Some(verdict), Some(function)), "{report:#}");
}

/// A server with `handle`, which gets three requests. `ask` and `query` use one socket to a slow service.
fn service(handle: &str) -> String {
    format!(
        "const net = require('net'), http = require('http'), replies = [];
         let link;
         const ask = require('driver')(replies, () => link);
         const query = () => new Promise(ask);
         {handle}
         const database = net.createServer({{ noDelay: true }}, (socket) => {{
           socket.on('data', (bytes) => setTimeout(() => socket.write(bytes), 25));
         }}).listen(0, '127.0.0.1', () => {{
           link = net.connect({{ port: database.address().port, host: '127.0.0.1', noDelay: true }});
           link.on('data', (bytes) => bytes.forEach(() => replies.shift()()));
           const server = http.createServer(handle).listen(0, '127.0.0.1', async () => {{
             const url = `http://127.0.0.1:${{server.address().port}}/users/`;
             for (const id of [1, 2, 3]) await (await fetch(`${{url}}${{id}}?key=secret`, {{ method: 'POST', body: 'a' }})).text();
             process.exit();
           }});
         }});"
    )
}

#[test]
fn calls_in_a_row_over_any_socket_get_a_waterfall_and_a_saving() {
    let report = report(&service(
        "async function find() { return await query() }
         async function list() { for (let i = 0; i < 8; i++) await find() }
         function handle(request, response) { request.resume().on('end', async () => response.end(await list())) }",
    ));
    assert_blames(&report, "waiting", "list");
    let route = &report["parts"][0]["routes"][0];
    let waterfall = &route["waterfall"];
    assert_eq!((&route["route"], &waterfall["callsInARow"]), (&"POST /users/:id".into(), &8.into()));
    assert!(waterfall["savingMs"].as_f64().unwrap() > 150.0, "{waterfall:#}");
    assert_mentions(&waterfall["waits"].to_string(), &["a reply from 127.0.0.1:"]);
}

#[test]
fn calls_in_a_row_are_found_in_code_with_callbacks() {
    let script = "function next(left, done) { if (left) ask(() => next(left - 1, done)); else done() }
        function handle(request, response) { next(8, () => response.end()) }";
    let report = report(&service(script));
    assert_blames(&report, "waiting", "next");
}

#[test]
fn the_same_calls_together_are_healthy() {
    let handle = "async function handle(_, response) { await Promise.all(Array.from({ length: 8 }, query)); response.end() }";
    assert_eq!(report(&service(handle))["verdict"], "healthy");
}

#[test]
fn a_request_that_is_never_answered_names_what_it_awaits() {
    let report = report(&service(
        "async function takeLock() { setTimeout(process.exit, 1300); await new Promise(() => {}) }
         async function handle() { await takeLock() }",
    ));
    assert_blames(&report, "waiting", "takeLock");
}

#[test]
fn a_package_is_named_with_the_function_that_called_it() {
    let project = Project::new("const { hog } = require('slow'); setTimeout(function render() { hog() })");
    std::fs::create_dir_all(project.0.path().join("node_modules/slow")).unwrap();
    project.write("node_modules/slow/index.js", &format!("{HOG} exports.hog = hog"));
    let report = report_in(&project, &[]);
    assert_blames(&report, "blocked", "render");
    assert_eq!(report["responsible"]["package"], "slow");
}

#[test]
fn plain_computation_is_told_from_what_a_jit_would_leave() {
    let report = report(&format!(
        "{HOG} function check() {{ require('child_process').execSync('sleep 0.02') }} setTimeout(hog); setTimeout(check)"
    ));
    let (part, text) = (&report["parts"][0], report["parts"][0]["findings"][0]["onNode"].as_str().unwrap());
    assert_mentions(text, &["JIT would shrink", "would remain is check (", "in execSync"]);
    assert!(part["time"]["nativeMs"].as_f64().unwrap() >= 15.0, "{part:#}");
    assert_mentions(&part["notWatched"].to_string(), &["the programs that it started (sh)"]);
}

#[test]
fn start_up_is_not_held_against_a_server() {
    let report = report(&format!(
        "{HOG} hog(); const server = require('net').createServer().listen(0, '127.0.0.1', () => server.close())"
    ));
    assert_eq!(
        (&report["verdict"], &report["parts"][0]["longCallbacks"][0]["kind"]),
        (&"healthy".into(), &"start-up".into())
    );
}

#[test]
fn an_atomic_wait_blocks_a_main_thread_and_rests_a_worker() {
    let nap =
        "setTimeout(function nap() { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600) })";
    assert_blames(&report(nap), "blocked", "nap");
    let report = report(&format!("new (require('worker_threads').Worker)('{nap}', {{ eval: true }})"));
    assert_eq!(report["verdict"], "healthy", "{report:#}");
}

#[test]
fn a_child_that_outlives_its_parent_has_a_part_though_it_has_no_flags() {
    let project = Project::new(
        "require('child_process').fork('child.js', { execArgv: [] }).on('message', process.exit)",
    );
    project.write(
        "child.js",
        &format!("{HOG} process.on('message', () => {{}}); setTimeout(() => {{ hog(); process.send(0) }})"),
    );
    let report = report_in(&project, &[]);
    assert_blames(&report, "blocked", "hog");
    assert_mentions(report["parts"][0]["name"].as_str().unwrap(), &["process ", "child.js"]);
    assert_eq!(report["parts"][1]["name"], "main thread");
}

#[test]
fn a_child_that_was_killed_is_not_called_healthy() {
    let project = Project::new("require('child_process').fork('child.js')");
    project.write("child.js", "process.kill(process.pid, 'SIGKILL')");
    assert_eq!(report_in(&project, &[])["verdict"], "incomplete");
}

#[test]
fn each_thread_and_process_gets_a_profile() {
    for name in [&[][..], &["--cpu-prof-name=p.cpuprofile"]] {
        let project = Project::new(
            "require('child_process').fork('other.js');
             new (require('worker_threads').Worker)('setInterval(() => {}, 9)', { eval: true }).on('online', function () { this.unref() })",
        );
        project.write("other.js", "if (process.env.COIL_DIAGNOSTICS) console.log('seen')");
        assert_eq!(
            project.run(&[&["--cpu-prof", "--cpu-prof-dir=out"], name, &["main.js"]].concat()).output,
            ""
        );
        let files = std::fs::read_dir(project.0.path().join("out")).unwrap();
        let profiles =
            files.map(|file| serde_json::from_slice::<Value>(&std::fs::read(file.unwrap().path()).unwrap()));
        assert_eq!(profiles.filter(|profile| profile.as_ref().unwrap()["nodes"].is_array()).count(), 3);
    }
}

#[test]
fn a_native_call_is_named_while_it_runs() {
    let script = "setTimeout(function build() { require('child_process').execSync('sleep 1') })";
    let errors = Project::new(script).run(&["--warn-blocked=200", "main.js"]).errors;
    assert_mentions(&errors, &["so far", "at execSync", "at build ("]);
}

#[test]
fn the_collector_and_the_compiler_have_frames() {
    let project = Project::new(
        "for (const end = Date.now() + 300; Date.now() < end; gc()) new Function('a++;'.repeat(5000))",
    );
    project.run(&["--expose-gc", "--cpu-prof", "--cpu-prof-name=p.json", "main.js"]);
    assert_mentions(&project.read("p.json"), &["(garbage collector)", "(compiler)"]);
}

#[test]
fn transformed_typescript_keeps_its_positions() {
    let project = Project::new("require('./app.ts')");
    project.write("app.ts", &format!("enum Level {{ Low, High }}\ninterface Row {{\n  id: number;\n}}\n\n\n\n\n\n\n\n\n{HOG}setTimeout(hog);"));
    let report = report_in(&project, &["--experimental-transform-types"]);
    assert_blames(&report, "blocked", "hog");
    assert_eq!(report["responsible"]["line"], 13);
}

/// An HTTP/2 server with `handle`, which gets three requests at once on one connection. `ask` may add to each.
fn http2_service(handle: &str, ask: &str) -> String {
    format!(
        "const http2 = require('http2'), {{ setTimeout: sleep }} = require('timers/promises');
         {handle}
         const server = http2.createServer(handle).listen(0, '127.0.0.1', async () => {{
           const client = http2.connect(`http://127.0.0.1:${{server.address().port}}`);
           await Promise.all([1, 2, 3].map((id) => new Promise((resolve) => {{
             const stream = client.request({{ ':method': 'POST', ':path': `/users/${{id}}` }});
             stream.resume().on('close', resolve);
             {ask}
           }})));
           setTimeout(process.exit, 100);
         }});"
    )
}

#[test]
fn http2_streams_are_followed_each_by_itself() {
    let handle = "async function gather() { for (let i = 0; i < 4; i++) await new Promise((go) => require('child_process').exec('sleep 0.06', go)) }
        function handle(request, response) { request.resume().on('end', async () => response.end(await gather())) }";
    let report = report(&http2_service(handle, "stream.end('a')"));
    let part = &report["parts"][0];
    let wait = part["findings"].as_array().unwrap().iter().find(|it| it["verdict"] == "waiting");
    assert_eq!(wait.unwrap()["responsible"]["function"], "gather", "{report:#}");
    let route = &part["routes"][0];
    assert_eq!(
        (&route["route"], &route["count"], &route["waterfall"]["callsInARow"]),
        (&"POST /users/:id".into(), &3.into(), &4.into())
    );
    assert_mentions(&part["notWatched"].to_string(), &["waits outside HTTP requests"]);
}

#[test]
fn an_http2_request_that_its_client_gives_up_names_what_it_awaits() {
    let handle = "async function takeLock() { await new Promise(() => {}) } async function handle() { await takeLock() }";
    let report = report(&http2_service(handle, "stream.end(); setTimeout(() => stream.close(), 500)"));
    assert_blames(&report, "waiting", "takeLock");
}

#[test]
fn a_slow_http2_upload_or_event_stream_is_not_the_servers_wait() {
    let handle = "function handle(request, response) {
        request.resume().on('end', async () => { response.write('a'); await sleep(300); response.end() }) }";
    let report = report(&http2_service(handle, "setTimeout(() => stream.end('a'), 300)"));
    let route = &report["parts"][0]["routes"][0];
    assert_eq!((&route["count"], &route["slowCount"]), (&3.into(), &0.into()), "{report:#}");
}

#[test]
fn a_query_of_sqlite_is_no_plain_computation() {
    let report = report(
        "const query = new (require('node:sqlite').DatabaseSync)(':memory:').prepare(
           'with recursive c(x) as (select 1 union all select x + 1 from c where x < 20000) select count(*) from c');
         setTimeout(function search() { for (const end = Date.now() + 800; Date.now() < end; ) query.get() })",
    );
    assert_blames(&report, "blocked", "search");
    assert_eq!(report["parts"][0]["findings"][0]["onNode"], Value::Null);
}

/// Computes for `length` ms. It reads the clock often, so that it counts in full on a busy machine.
const SPIN: &str = "function spin(length) { for (const end = Date.now() + length; Date.now() < end; ); }";

#[test]
fn short_tasks_do_not_block_a_worker_and_long_ones_get_a_workers_cure() {
    let in_worker = |code: &str| {
        report(&format!("new (require('worker_threads').Worker)('{SPIN} {code}', {{ eval: true }})"))
    };
    let report = in_worker("for (let i = 1; i < 6; i++) setTimeout(spin, i * 50, 25)");
    assert_eq!(report["verdict"], "healthy", "{report:#}");
    let report = in_worker("setTimeout(spin, 0, 400)");
    assert_mentions(&report["parts"][0]["findings"][0]["cure"].to_string(), &["add workers"]);
}

#[test]
fn a_long_wait_comes_before_short_computation() {
    let report = report(&service(&format!(
        "{SPIN} async function list() {{ await new Promise((go) => setTimeout(go, 600)) }}
         async function handle(_, response) {{ spin(40); response.end(await list()) }}"
    )));
    assert_blames(&report, "waiting", "list");
}
