use std::collections::BTreeSet;

use crate::{Project, assert_mentions, coil, example};

fn race(name: &str) -> String {
    example(&format!("races/{name}.cjs")).to_str().unwrap().into()
}

#[test]
fn a_search_finds_a_race_and_its_commands_replay() {
    let script = race("timer-or-immediate");
    let search = coil(&["--explore=12", &script]);
    assert_eq!(search.code, Some(1));
    assert_mentions(
        &search.output,
        &["2 different outcomes", "TypeError", "setTimeout (", "setImmediate (", "timer-or-immediate.cjs:6:"],
    );
    let seeds =
        search.output.lines().filter_map(|line| line.strip_prefix("  replay: coil ")?.split(' ').next());
    let codes: Vec<_> = seeds.take(2).map(|seed| coil(&[seed, &script]).code).collect();
    assert_eq!(codes, [Some(1), Some(0)]);
}

#[test]
fn a_search_names_what_raced() {
    let explain = |name| coil(&["--explore=12", &race(name)]).output;
    assert_mentions(
        &explain("completion-order"),
        &["only in printed text", "--explore-status-only", "Realpath of /", "completion-order.cjs:7:"],
    );
    assert_mentions(&explain("sleep-for-write"), &["went on with  setTimeout (", "another ran      fs."]);
}

#[test]
fn a_search_passes_a_mended_program() {
    let search = coil(&["--explore=12", &race("data-as-message.mended")]);
    assert_eq!((search.code, &*search.output), (Some(0), "All 12 seeds ended alike, with status 0.\n"));
}

#[test]
fn a_seed_repeats_time_randomness_and_reads() {
    let project = Project::new(
        "const net = require('net');
         const server = net.createServer((socket) => {
           socket.on('data', (chunk) => console.log(chunk.length, performance.now(), Math.random()));
           server.close();
         }).listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1').end('x'.repeat(50_000)));",
    );
    let outputs = |seeds: [&str; 3]| {
        seeds.map(|seed| project.run(&[seed, "main.js"]).output).into_iter().collect::<BTreeSet<_>>()
    };
    assert_eq!(outputs(["--seed=5"; 3]).len(), 1);
    assert_eq!(outputs(["--seed=1", "--seed=2", "--seed=3"]).len(), 3);
}

#[test]
fn a_seed_repeats_backpressure_while_other_runs_compete() {
    let project = Project::new(
        "const net = require('net');
         let [reads, total] = [0, 0];
         const server = net.createServer((socket) => {
           server.close();
           socket.on('end', () => console.log('received', total)).on('data', (chunk) => {
             console.log((total += chunk.length), performance.now());
             if (reads++ % 20 === 0) setTimeout(() => socket.resume(), 60), socket.pause();
           });
         }).listen(0, '127.0.0.1', async () => {
           const client = net.connect(server.address().port, '127.0.0.1');
           for (let i = 0; i < 100; i++) {
             if (!client.write(Buffer.alloc(30_000))) await new Promise((go) => client.once('drain', go));
           }
           client.end();
         });",
    );
    assert_mentions(&only_output_of_competing_runs(&project, "--seed=6"), &["received 3000000\n"]);
}

#[test]
fn a_seed_repeats_irregular_traffic_in_both_directions() {
    let project = Project::new(
        "const net = require('net');
         const below = (limit) => Math.floor(Math.random() * limit);
         let [open, balance] = [6, 0];
         async function talk() {
           this.on('close', () => --open || server.close(() => console.log('lost', balance)));
           this.on('data', (chunk) => {
             console.log((balance -= chunk.length), performance.now());
             if (below(5) === 0) setTimeout(() => this.resume(), below(10)), this.pause();
           });
           for (let i = 0; i < 60; i++) {
             const chunk = Buffer.alloc(1 + below([10, 2000, 90_000][below(3)]));
             balance += chunk.length;
             if (!this.write(chunk)) await new Promise((go) => this.once('drain', go));
             if (below(2)) await new Promise((go) => setTimeout(go, below(5)));
           }
           this.end();
         }
         const options = { host: '127.0.0.1', port: 0, allowHalfOpen: true };
         const server = net.createServer(options, (socket) => talk.call(socket)).listen(options, () => {
           for (let i = 0; i < 3; i++) net.connect({ ...options, port: server.address().port }, talk);
         });",
    );
    for seed in ["--seed=1", "--seed=2", "--seed=3"] {
        assert_mentions(&only_output_of_competing_runs(&project, seed), &["lost 0\n"]);
    }
}

fn only_output_of_competing_runs(project: &Project, seed: &str) -> String {
    let mut outputs: BTreeSet<_> = std::thread::scope(|scope| {
        let runs = [(); 6].map(|()| scope.spawn(|| project.run(&[seed, "main.js"]).output));
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    });
    assert_eq!(outputs.len(), 1, "{seed}");
    outputs.pop_first().unwrap()
}

#[test]
fn what_node_guarantees_holds_under_every_seed() {
    let search = coil(&["--explore=12", example("callback-order.cjs").to_str().unwrap()]);
    assert_eq!(search.code, Some(0), "{}", search.output);
}

#[test]
fn a_half_closed_connection_finishes_under_every_seed() {
    let project = Project::new(
        "const net = require('net');
         const server = net.createServer((socket) => socket.pipe(socket)).listen(0, '127.0.0.1', () => {
           const client = net.connect(server.address().port, '127.0.0.1');
           let echoed = '';
           client.write('there and back');
           client.on('data', (chunk) => { echoed += chunk; client.end() });
           client.on('end', () => { console.log(echoed); server.close() });
         });",
    );
    let search = project.run(&["--explore=60", "main.js"]);
    assert_eq!(search.output, "All 60 seeds ended alike, with status 0.\n");
}

#[test]
fn a_hang_is_an_outcome() {
    let search = coil(&["--explore=2", "--explore-timeout=200", "-e", "for (;;);"]);
    assert_eq!(search.code, Some(1));
    assert_mentions(&search.output, &["hung"]);
}

#[test]
fn virtual_time_skips_a_day_of_real_reads() {
    let script = "const start = Date.now();
        for (let hour = 0; hour < 24; hour++) { await fs.promises.readFile('main.js'); await timers.promises.setTimeout(36e5) }
        console.log(Math.round((Date.now() - start) / 36e5))";
    assert_eq!(coil(&["--virtual-time", "-e", script]).output, "24\n");
}

#[test]
fn a_seeded_run_says_what_it_cannot_control() {
    assert_mentions(
        &coil(&["--seed=1", "-e", "child_process.execSync('true')"]).errors,
        &["a child process", "may not replay"],
    );
}

#[test]
fn a_seeded_run_and_a_search_name_the_release() {
    let release = concat!("Coil ", env!("CARGO_PKG_VERSION"));
    assert_eq!(coil(&["--seed=7", "main.js"]).errors, format!("coil: seed 7 of {release}\n"));
    assert_mentions(&coil(&["--explore=1", "-e", "process.exit(3)"]).output, &[release]);
}

#[test]
fn a_failure_that_needs_no_choice_is_plain() {
    let search = coil(&["--explore=3", "-e", "console.log(performance.now()); assert.equal(1, 2)"]);
    assert_eq!(search.code, Some(1));
    assert_mentions(&search.output, &["All 3 seeds failed alike", "1 == 2", "plain failure"]);
    assert!(!search.output.contains("shrinks"), "{}", search.output);
}

#[test]
fn a_rare_failure_comes_before_runs_that_differ_in_text() {
    let project = Project::new(
        "console.log(Math.random());
         let isRead = false;
         require('fs').stat(__filename, () => { isRead = true });
         setTimeout(() => require('assert').ok(isRead, 'not read yet'), 50);",
    );
    let search = project.run(&["--explore=12", "main.js"]);
    assert_mentions(
        &search.output,
        &["Outcome 1: status 1", "not read yet", "fs.stat of main.js (main.js:3:"],
    );
}

#[test]
fn shards_share_the_seeds() {
    let project = Project::new("require('fs').appendFileSync('seeds', process.execArgv + '\\n')");
    project.run(&["--explore=7", "--explore-shard=2/3", "--explore-timeout=60000", "main.js"]);
    let seeds = project.read("seeds");
    assert_eq!(BTreeSet::from_iter(seeds.lines()), BTreeSet::from(["--seed=2", "--seed=5"]));
}

#[test]
fn a_shard_with_no_seed_says_so() {
    let search = coil(&["--explore=1", "--explore-shard=2/2", "-e", "process.exit(3)"]);
    assert_eq!(search.code, Some(0));
    assert_mentions(&search.output, &["nothing was run"]);
}

/// Defines `sql`, `wasiTime` in milliseconds, and `wasiSleep`.
const OTHER_CLOCKS: &str = "const { DatabaseSync } = require('node:sqlite');
    const sql = (text) => new DatabaseSync(':memory:').prepare(`select ${text} as it`).get().it;
    const [wasi, memory] = [new (require('wasi').WASI)({ version: 'preview1' }), new WebAssembly.Memory({ initial: 1 })];
    wasi.initialize({ exports: { memory } });
    const words = new BigUint64Array(memory.buffer);
    const wasiTime = (clock) => (wasi.wasiImport.clock_time_get(clock, 0n, 256), Number(words[32]) / 1e6);
    const wasiSleep = (ms) => (words.set([0n, 0n, 1n, BigInt(ms * 1e6)]), wasi.wasiImport.poll_oneoff(0, 64, 1, 128));";

#[test]
fn sql_and_wasi_read_the_logical_clock() {
    let project = Project::new(&format!(
        "{OTHER_CLOCKS}
         const start = wasiTime(1);
         setTimeout(() => {{
           const spans = [wasiTime(1) - start, wasiTime(0) - Date.now(), sql('unixepoch() * 1000') - Date.now()];
           console.log(spans.map((span) => Math.round(span / 6e4)).join());
         }}, 36e5);"
    ));
    assert_eq!(project.run(&["--virtual-time", "main.js"]).output, "60,0,0\n");
}

#[test]
fn a_wait_that_blocks_takes_logical_time() {
    let project = Project::new(&format!(
        "{OTHER_CLOCKS}
         const [holder, waiter] = [0, 1].map(() => new DatabaseSync('locked.db', {{ timeout: 30 }}));
         holder.exec('begin exclusive');
         for (const wait of [
           () => wasiSleep(30),
           () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30),
           () => require('assert').throws(() => waiter.exec('begin exclusive'), /locked/),
           () => require('child_process').spawnSync('sleep', ['60'], {{ timeout: 30 }}),
         ]) {{
           const start = performance.now();
           wait();
           console.log(Math.floor(performance.now() - start));
         }}"
    ));
    assert_eq!(project.run(&["--seed=1", "main.js"]).output, "30\n".repeat(4));
}

#[test]
fn the_delay_of_a_run_is_bounded() {
    let took = |flags: &[&str], most: u32| {
        let script = format!(
            "for (let i = 0; i < 100; i++) await Promise.all([fs.promises.stat('.'), fs.promises.stat('.')]);
             assert.ok(performance.now() < {most})"
        );
        coil(&[&["--explore=11", "-e", &script], flags].concat()).output
    };
    assert_mentions(&took(&[], 1020), &["ended alike"]);
    assert_mentions(&took(&["--explore-delay=30"], 50), &["ended alike"]);
}

#[test]
fn workers_and_children_get_seeds_of_their_own() {
    let project = Project::new(
        "const { execFileSync, execSync } = require('child_process');
         const print = '[Math.random(), process.env.COIL_SEED].join()';
         console.log(Math.random() + ',');
         process.stdout.write(execFileSync(process.execPath, [...process.execArgv, '-p', print], { env: {} }));
         process.stdout.write(execSync(`'${process.execPath}' -p '${print}'`));
         new (require('worker_threads').Worker)(`console.log(${print})`, { eval: true, execArgv: [] });",
    );
    let [first, again, other] =
        ["--seed=1", "--seed=1", "--seed=2"].map(|seed| project.run(&[seed, "main.js"]).output);
    assert_eq!(first, again);
    let lines: BTreeSet<_> = first.lines().chain(other.lines()).filter(|line| line.ends_with(',')).collect();
    assert_eq!(lines.len(), 8, "{first}{other}");
}

#[test]
fn a_connection_in_memory_has_the_addresses_and_errors_of_a_real_one() {
    let project = Project::new(
        "const net = require('net');
         const server = net.createServer((socket) => {
           console.log(socket.remoteAddress, socket.localPort === server.address().port);
           socket.once('data', () => {
             console.log(socket.remotePort === client.localPort, client.localAddress, client.remoteFamily);
             socket.resetAndDestroy();
           });
         });
         let client;
         server.listen(0, '0.0.0.0', () => {
           const { port } = server.address();
           client = net.connect(port, '127.0.0.2', () => client.write('x')).on('error', (error) => {
             console.log(error.code);
             server.close(() => net.connect(port, '127.0.0.1').on('error', ({ code }) => console.log(code)));
           });
         });",
    );
    for flags in [&["main.js"][..], &["--seed=1", "main.js"], &["--virtual-time", "main.js"]] {
        assert_eq!(
            project.run(flags).output,
            "127.0.0.1 true\ntrue 127.0.0.1 IPv4\nECONNRESET\nECONNREFUSED\n"
        );
    }
}

#[test]
fn a_seeded_listener_accepts_another_process_and_hands_over_its_own_client() {
    let project = Project::new(
        "const net = require('net');
         const echo = async (port) => console.log(`${Buffer.concat(await net.connect(port, '127.0.0.1').end('echo').toArray())}`);
         if (process.send) {
           process.on('message', (port, socket) => socket ? socket.pipe(socket) : echo(port).then(() => process.disconnect()));
         } else {
           const child = require('child_process').fork(__filename);
           const server = net.createServer({ pauseOnConnect: true }, (socket) => child.send(0, socket));
           child.on('exit', () => server.close());
           server.listen(0, '127.0.0.1', () => echo(server.address().port).then(() => child.send(server.address().port)));
         }",
    );
    for seed in ["--seed=1", "--seed=2", "--seed=3"] {
        assert_eq!(project.run(&[seed, "main.js"]).output, "echo\necho\n");
    }
}

#[test]
fn faults_are_injected_on_request_and_named() {
    let project = Project::new(
        "const net = require('net');
         const server = net.createServer((socket) => socket.on('error', () => {}).end('page').resume());
         server.listen(0, '127.0.0.1', () => {
           const client = net.connect(server.address().port, '127.0.0.1').resume();
           client.setTimeout(5000, () => { throw new Error('no answer') });
           client.on('end', () => { require('fs').writeFileSync('page', 'text'); server.close() });
         });",
    );
    assert_eq!(project.run(&["--explore=8", "main.js"]).code, Some(0));
    assert_mentions(
        &project.run(&["--explore=40", "--explore-faults", "main.js"]).output,
        &[
            "injected fault: ",
            "was refused",
            "was reset",
            "stalled for 60 s",
            "fs.writeFile of page (main.js:6:",
        ],
    );
}

#[test]
fn streaming_until_a_timer_moves_no_more_than_a_machine_could() {
    let script = "const source = fs.createReadStream('/dev/zero').resume();
        setTimeout(() => console.log(source.destroy().bytesRead <= 21e6), 20)";
    assert_eq!(coil(&["--seed=1", "--seed-choices=none", "-e", script]).output, "true\n");
}
