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
        &["2 different outcomes", "TypeError", "setTimeout: ", "setImmediate: ", "timer-or-immediate.cjs:6:"],
    );
    let seeds =
        search.output.lines().filter_map(|line| line.strip_prefix("  replay: coil ")?.split(' ').next());
    let codes: Vec<_> = seeds.take(2).map(|seed| coil(&[seed, &script]).code).collect();
    assert_eq!(codes, [Some(0), Some(1)]);
}

#[test]
fn a_search_names_what_raced() {
    let explain = |name| coil(&["--explore=12", &race(name)]).output;
    assert_mentions(&explain("completion-order"), &["3 × microtask: ", "completion-order.cjs:7:"]);
    assert_mentions(&explain("sleep-for-write"), &["went on with  setTimeout: ", "another ran      fs."]);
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
