//! Every flag that a runtime understands, and the option that it sets. To add a flag, add an entry:
//!
//! ```text
//! /// The line of help, which also documents the field
//! "-s --long=VALUE" [Rule, Rule] => field: Type;
//! ```
//!
//! `[=VALUE]` is an optional value, and `=a|b` lists choices. The type says how the value is read: see
//! `values.rs`. An entry with no type shares an earlier entry's field, and one with no field sets nothing.
//! `clears group.field` turns another flag's switch off again. The help lists the flags in this order.
//! A switch that sets or clears a field has its opposite too, with `no-` added or taken away.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use super::choices::{DnsResultOrder, InputType, LargePages, ProtoMode, TestIsolation, UnhandledRejections};
use super::declare::declare_options;
use super::values::{AllowedHosts, EnvFile, Inspector, OptionalValue, SeedChoices, Shard};

declare_options! {
    /// The program, where it is not simply a script to run.
    program: ProgramOptions {
        /// List V8's flags that Coil accepts
        "--v8-options" [CommandLineOnly] => lists_v8_flags: bool;
        /// Coil has no fix that can be undone
        "--security-revert=CVE" [CommandLineOnly, Unlisted] => security_revert: Option<String>;
        /// Run CODE
        "-e --eval=CODE" [CommandLineOnly] => eval: Option<String>;
        /// Run CODE and print its value
        "-p --print[=CODE]" [CommandLineOnly] => print: OptionalValue<String>;
        /// Check the script's syntax without running it
        "-c --check" [CommandLineOnly] => check: bool;
        /// Open the REPL even if standard input is not a terminal
        "-i --interactive" [CommandLineOnly] => interactive: bool;
        /// Do not allow await at the top level of the REPL
        "--no-experimental-repl-await" => no_repl_await: bool;
        /// Run scripts, but not CommonJS modules, as strict code
        "--use-strict" [Unlisted] => use_strict: bool;
    }

    /// How modules are found and loaded.
    modules: ModuleOptions {
        /// Load a CommonJS module first
        "-r --require=MODULE" [Input] => require: Vec<String>;
        /// Load an ES module first
        "--import=MODULE" [Input] => import: Vec<String>;
        /// Register the hooks that MODULE exports, as module.register does
        "--experimental-loader=MODULE" [Input] => loaders: Vec<String>;
        /// As --experimental-loader
        "--loader=MODULE" [Input, Unlisted] => loaders;
        /// Read the script's name as a URL
        "--entry-url" => entry_url: bool;
        /// How to read code that is not in a file
        "--input-type=commonjs|module|commonjs-typescript|module-typescript" => input_type: Option<InputType>;
        /// Add a condition for exports and imports in package.json
        "-C --conditions=NAME" => conditions: Vec<String>;
        /// Do not follow symbolic links when resolving modules
        "--preserve-symlinks" => preserve_symlinks: bool;
        /// Do not follow a symbolic link to the script
        "--preserve-symlinks-main" => preserve_symlinks_main: bool;
        /// Do not run TypeScript files
        "--no-strip-types" => no_strip_types: bool;
        /// Also compile TypeScript's enums, namespaces and parameter properties
        "--experimental-transform-types" => transform_types: bool;
        /// Load no native addons, and drop the node-addons condition
        "--no-addons" => no_addons: bool;
        /// Make require() refuse ES modules
        "--no-experimental-require-module" => no_require_module: bool;
        /// Warn when require() first loads an ES module
        "--trace-require-module=all|no-node-modules" => trace_require_module: Option<super::choices::RequireTrace>;
        /// Run a graph that require() refuses, to show its top-level await
        "--experimental-print-required-tla" => prints_required_await: bool;
        /// Add the module classes to node:vm
        "--experimental-vm-modules" => vm_modules: bool;
        /// Add the global EventSource
        "--experimental-eventsource" => event_source: bool;
        /// Leave out the globals WebSocket and CloseEvent
        "--no-experimental-websocket" => no_web_socket: bool;
        /// Let import.meta.resolve take a parent URL
        "--experimental-import-meta-resolve" => import_meta_resolve: bool;
        /// Show original positions in stack traces
        "--enable-source-maps" => enable_source_maps: bool;
    }

    /// How the process is started and set up.
    process: ProcessOptions {
        /// Set environment variables from FILE
        "--env-file=FILE" [CommandLineOnly, Input] => env_files: Vec<EnvFile>;
        /// As --env-file, but FILE may be missing
        "--env-file-if-exists=FILE" [CommandLineOnly, Input] => env_files;
        /// Run a script from package.json
        "--run=SCRIPT" [CommandLineOnly] => run: Option<String>;
        /// Run a command, such as npm test, in which `node` is Coil
        "--as-node" [CommandLineOnly] => as_node: bool;
        /// Restart when the script or a module that it loaded changes
        "--watch" [CommandLineOnly] => watch: bool;
        /// Restart when anything under PATH changes
        "--watch-path=PATH" [CommandLineOnly] => watch_paths: Vec<PathBuf>;
        /// Do not clear the terminal on a restart
        "--watch-preserve-output" => watch_preserve_output: bool;
        /// The signal that ends the script before a restart
        "--watch-kill-signal=SIGNAL" => watch_kill_signal: Option<String>;
        /// Where the child of --watch lists the modules that it loads
        "--watch-report=FILE" [CommandLineOnly, Output, Unlisted] => watch_report: Option<PathBuf>;
        /// Set process.title
        "--title=TITLE" [ProcessWide] => title: Option<String>;
        /// Define the global gc()
        "--expose-gc" [ProcessWide, V8] => expose_gc: bool;
        /// Make no machine code: interpret everything, and have no WebAssembly
        "--jitless" [ProcessWide, V8] => jitless: bool;
        /// Keep no compiled WebAssembly on disk
        "--no-wasm-cache" => no_wasm_cache: bool;
        /// Set Error.stackTraceLimit
        "--stack-trace-limit=N" [V8] => stack_trace_limit: Option<u64>;
    }

    /// What the global object has, and what a script may do to it.
    globals: GlobalOptions {
        /// Add localStorage and sessionStorage
        "--experimental-webstorage" => web_storage: bool;
        /// Keep localStorage in this SQLite database
        "--localstorage-file=FILE" => local_storage_file: Option<PathBuf>;
        /// Leave out the global navigator
        "--no-experimental-global-navigator" => no_navigator: bool;
        /// Remove Object.prototype.__proto__, or make it throw
        "--disable-proto=delete|throw" => disable_proto: Option<ProtoMode>;
        /// Make eval and new Function throw
        "--disallow-code-generation-from-strings" [V8] => forbids_eval: bool;
        /// Freeze the language's built-in objects, once --require has run
        "--frozen-intrinsics" => frozen_intrinsics: bool;
        /// Print each use of process.env
        "--trace-env" => trace_env: bool;
        /// As --trace-env, with the stack of each
        "--trace-env-js-stack" => trace_env_stack: bool;
    }

    /// The first settings of `process.report`.
    report: ReportOptions {
        /// Write a diagnostic report when an uncaught error ends the run
        "--report-uncaught-exception" => on_uncaught_exception: bool;
        /// Write a diagnostic report on a signal
        "--report-on-signal" => on_signal: bool;
        /// That signal (default: SIGUSR2)
        "--report-signal=SIGNAL" => signal: Option<String>;
        /// Where diagnostic reports go
        "--report-dir=FOLDER" => directory: Option<PathBuf>;
        /// As --report-dir
        "--report-directory=FOLDER" [Unlisted] => directory;
        /// The name of a diagnostic report, or stdout or stderr
        "--report-filename=FILE" [Output] => filename: Option<String>;
        /// Write a diagnostic report on one line
        "--report-compact" => compact: bool;
        /// Leave the environment out of a diagnostic report
        "--report-exclude-env" => exclude_env: bool;
        /// Leave the network interfaces out of a diagnostic report
        "--report-exclude-network" => exclude_network: bool;
        /// no report is written
        "--report-on-fatalerror" [Inert, Unlisted];
        /// The default of --cpu-prof-dir and --heap-prof-dir
        "--diagnostic-dir=FOLDER" => diagnostic_dir: Option<PathBuf>;
    }

    /// What follows an error, a warning or an exit.
    errors: ErrorOptions {
        /// What an unhandled rejection does
        "--unhandled-rejections=throw|strict|warn|warn-with-error-code|none"
            => unhandled_rejections: Option<UnhandledRejections>;
        /// Abort instead of exiting on an uncaught error
        "--abort-on-uncaught-exception" [V8] => abort_on_uncaught_exception: bool;
        /// Treat an error in any callback of an addon as uncaught
        "--force-node-api-uncaught-exceptions-policy" [Unlisted] => raises_addon_errors: bool;
        /// Print no warnings
        "--no-warnings" => no_warnings: bool;
        /// Print no warning with this code or type
        "--disable-warning=CODE" => disabled_warnings: Vec<String>;
        /// Append warnings to FILE
        "--redirect-warnings=FILE" [Output] => redirect_warnings: Option<PathBuf>;
        /// Print the stack of a call to process.exit
        "--trace-exit" => trace_exit: bool;
        /// Print the stack of the script that SIGINT interrupts
        "--trace-sigint" => trace_sigint: bool;
        /// Do not print the version after an uncaught error
        "--no-extra-info-on-fatal-exception" => no_extra_info: bool;
        /// Print where an uncaught error was thrown
        "--trace-uncaught" => trace_uncaught: bool;
        /// Print the stack of each warning
        "--trace-warnings" => trace_warnings: bool;
        /// Print no deprecation warnings
        "--no-deprecation" => no_deprecation: bool;
        /// Also warn of deprecations that are only documented
        "--pending-deprecation" => pending_deprecation: bool;
        /// Throw deprecation warnings
        "--throw-deprecation" => throw_deprecation: bool;
        /// Print the stack of each deprecation warning
        "--trace-deprecation" => trace_deprecation: bool;
    }

    /// The defaults of DNS, sockets, TLS and HTTP.
    network: NetworkOptions {
        /// The order of dns.lookup's addresses
        "--dns-result-order=verbatim|ipv4first|ipv6first" => dns_result_order: Option<DnsResultOrder>;
        /// Connect to the first address only
        "--no-network-family-autoselection" => no_family_autoselection: bool;
        /// How long to try each address
        "--network-family-autoselection-attempt-timeout=MS" => attempt_timeout: Option<Duration>;
        /// The default cipher suites of TLS
        "--tls-cipher-list=LIST" => tls_cipher_list: Option<String>;
        /// Refuse TLS 1.2 by default
        "--tls-min-v1.3" => tls_min_v1_3: bool;
        /// Refuse TLS 1.3 by default
        "--tls-max-v1.2" => tls_max_v1_2: bool;
        /// Allow TLS 1.2 by default, even with --tls-min-v1.3
        "--tls-min-v1.2" => tls_min_v1_2: bool;
        /// Allow TLS 1.1 by default
        "--tls-min-v1.1" => tls_min_v1_1: bool;
        /// Allow TLS 1.0 by default
        "--tls-min-v1.0" => tls_min_v1_0: bool;
        /// Allow TLS 1.3 by default, even with --tls-max-v1.2
        "--tls-max-v1.3" => tls_max_v1_3: bool;
        /// Append the secrets of TLS connections to FILE
        "--tls-keylog=FILE" => tls_keylog: Option<String>;
        /// Describe each TLS message on standard error
        "--trace-tls" => trace_tls: bool;
        /// Trust the bundled roots, and not the system's store
        "--use-bundled-ca" => use_bundled_ca: bool;
        /// Trust the system's store, and not the bundled roots
        "--use-openssl-ca" => use_openssl_ca: bool;
        /// Cancels an earlier --use-bundled-ca
        "--no-use-bundled-ca" [Unlisted] clears network.use_bundled_ca;
        /// Cancels an earlier --use-openssl-ca
        "--no-use-openssl-ca" [Unlisted] clears network.use_openssl_ca;
        /// Trust the system's store, even with --use-bundled-ca or NODE_USE_SYSTEM_CA=0
        "--use-system-ca" clears network.no_use_system_ca => use_system_ca: bool;
        /// Do not trust the system's store
        "--no-use-system-ca" clears network.use_system_ca => no_use_system_ca: bool;
        /// The most that HTTP headers may take (default: 16384)
        "--max-http-header-size=BYTES" => max_http_header_size: Option<u64>;
        /// Accept malformed HTTP
        "--insecure-http-parser" => insecure_http_parser: bool;
        /// Send requests through HTTP_PROXY and HTTPS_PROXY
        "--use-env-proxy" => use_env_proxy: bool;
    }

    /// The test runner.
    test: TestOptions {
        /// Find test files and run each in a child process
        "--test" [CommandLineOnly] => is_on: bool;
        /// Run only tests marked 'only'
        "--test-only" => only: bool;
        /// Run only tests whose names match
        "--test-name-pattern=REGEX" => name_patterns: Vec<String>;
        /// Skip tests whose names match
        "--test-skip-pattern=REGEX" => skip_patterns: Vec<String>;
        /// spec, tap, dot, junit, lcov or a module
        "--test-reporter=NAME" [Input] => reporters: Vec<String>;
        /// stdout, stderr or a file
        "--test-reporter-destination=FILE" [Output] => destinations: Vec<String>;
        /// How many test files run at once
        "--test-concurrency=N" => concurrency: Option<u64>;
        /// Fail a test that takes longer
        "--test-timeout=MS" => timeout: Option<Duration>;
        /// Run one share of the test files
        "--test-shard=INDEX/TOTAL" => shard: Option<String>;
        /// Whether each test file gets a process
        "--test-isolation=process|none" => isolation: Option<TestIsolation>;
        /// The same as --test-isolation
        "--experimental-test-isolation=process|none" [Unlisted] => isolation;
        /// Exit when the tests end, whatever is still open
        "--test-force-exit" => force_exit: bool;
        /// Call the module's globalSetup first, and its globalTeardown last
        "--test-global-setup=MODULE" [Input] => global_setup: Option<String>;
        /// Allow mock.module
        "--experimental-test-module-mocks" => module_mocks: bool;
        /// Write snapshots instead of comparing them
        "--test-update-snapshots" => update_snapshots: bool;
        /// Run test files and tests in a random order
        "--test-randomize" => randomize: bool;
        /// The seed of that order
        "--test-random-seed=N" => random_seed: Option<u64>;
        /// Keep in FILE which tests have passed, and run only the others
        "--test-rerun-failures=FILE" [Output] => rerun_failures: Option<String>;
        /// Report the coverage of the tests
        "--experimental-test-coverage" => coverage: bool;
        /// Report only the files that match
        "--test-coverage-include=GLOB" => coverage_include: Vec<String>;
        /// Do not report the files that match
        "--test-coverage-exclude=GLOB" => coverage_exclude: Vec<String>;
        /// Fail if fewer of the lines are covered
        "--test-coverage-lines=PERCENT" => coverage_lines: Option<String>;
        /// Fail if fewer of the branches are covered
        "--test-coverage-branches=PERCENT" => coverage_branches: Option<String>;
        /// Fail if fewer of the functions are covered
        "--test-coverage-functions=PERCENT" => coverage_functions: Option<String>;
    }

    /// What a run may use.
    limits: LimitOptions {
        /// End the run after this long, with exit code 124
        "--max-run-time=MS" => max_run_time: Option<Duration>;
        /// End the run if it needs more memory, with exit code 125
        "--max-memory=MB" => max_memory_mb: Option<u64>;
    }

    /// What a script may do.
    permission: PermissionOptions {
        /// Deny files, the network, children and workers unless allowed
        "--permission" => is_on: bool;
        /// Allow reading PATH and what is under it
        "--allow-fs-read=PATH" => allow_fs_read: Vec<String>;
        /// Allow changing PATH and what is under it
        "--allow-fs-write=PATH" => allow_fs_write: Vec<String>;
        /// Allow the network, or only these hosts and ports
        "--allow-net[=HOST:PORT,...]" => allow_net: AllowedHosts;
        /// Allow child processes
        "--allow-child-process" => allow_child_process: bool;
        /// Allow native addons, which can do anything
        "--allow-addons" => allow_addons: bool;
        /// Allow worker threads
        "--allow-worker" => allow_worker: bool;
        /// Allow the inspector
        "--allow-inspector" => allow_inspector: bool;
        /// Allow node:wasi, on folders that are granted too
        "--allow-wasi" => allow_wasi: bool;
    }

    /// Reports, traces, profiles and the inspector.
    diagnostics: DiagnosticOptions {
        /// Report what holds the loop for this long
        "--warn-blocked=MS" => warn_blocked: Option<Duration>;
        /// Report jobs that wait this long for a pool thread
        "--warn-pool-wait=MS" => warn_pool_wait: Option<Duration>;
        /// Print each turn of the loop, or write a Chrome trace to FILE
        "--loop-trace[=FILE]" [Output] => loop_trace: OptionalValue<PathBuf>;
        /// Write an HTML page, or a FILE.json, that says why the program was slow
        "--loop-report=FILE" [Output] => loop_report: Option<PathBuf>;
        /// List what keeps the process alive, once it has idled this long (default: 1000) and on a signal
        "--why-alive[=MS]" => why_alive: OptionalValue<Duration>;
        /// Print a stack for blocking I/O after the first turn
        "--trace-sync-io" => trace_sync_io: bool;
        /// Write a text profile and a flame graph
        "--prof" => prof: bool;
        /// Write a .cpuprofile for Chrome DevTools
        "--cpu-prof" => cpu_prof: bool;
        /// Where profiles go
        "--cpu-prof-dir=FOLDER" => cpu_prof_dir: Option<PathBuf>;
        /// The name of the .cpuprofile
        "--cpu-prof-name=FILE" [Output] => cpu_prof_name: Option<String>;
        /// The time between samples (default: 1000)
        "--cpu-prof-interval=MICROSECONDS" => cpu_prof_interval: Option<Duration>;
        /// Write a .heapprofile of where the live memory was allocated
        "--heap-prof" => heap_prof: bool;
        /// Listen for DevTools (default: 127.0.0.1:9229)
        "--inspect[=HOST:PORT]" => inspector: Inspector;
        /// As --inspect, and run the script once a client has attached
        "--inspect-wait[=HOST:PORT]" => inspector;
        /// As --inspect-wait, and pause at the script's first statement
        "--inspect-brk[=HOST:PORT]" => inspector;
        /// Where --inspect and inspector.open() listen
        "--inspect-port=HOST:PORT" => inspector;
        /// As --inspect-port
        "--debug-port=HOST:PORT" [Unlisted] => inspector;
        /// Where the inspector's URL is given: stderr, http or both (default: stderr,http)
        "--inspect-publish-uid=LIST" => inspector_outlets: Option<String>;
        /// Has no effect, since Coil has none of Node's internal modules
        "--expose-internals" [Unlisted];
        /// Do not open the inspector on SIGUSR1
        "--disable-sigusr1" => ignores_sigusr1: bool;
        /// Show the requests of http, http2, fetch and WebSocket to the inspector's clients
        "--experimental-network-inspection" => inspects_network: bool;
        /// Offer workers to the inspector's clients as targets
        "--experimental-worker-inspection" => inspects_workers: bool;
    }

    /// Snapshots of the heap, and the settings of `--heap-prof`.
    heap: HeapOptions {
        /// Write a .heapsnapshot on this signal
        "--heapsnapshot-signal=SIGNAL" => snapshot_signal: Option<String>;
        /// Write a .heapsnapshot before a memory limit ends the run, unless N is 0
        "--heapsnapshot-near-heap-limit=N" => near_limit: Option<u64>;
        /// Where the .heapprofile goes
        "--heap-prof-dir=FOLDER" => prof_dir: Option<PathBuf>;
        /// The name of the .heapprofile
        "--heap-prof-name=FILE" [Output] => prof_name: Option<String>;
        /// The bytes between samples (default: 524288)
        "--heap-prof-interval=BYTES" => prof_interval: Option<NonZeroU64>;
    }

    /// OpenSSL, of which a process has one.
    crypto: CryptoOptions {
        /// Allow old ciphers and hashes, such as RC4 and MD4
        "--openssl-legacy-provider" [ProcessWide] => legacy_provider: bool;
        /// Keep private keys in this much locked memory
        "--secure-heap=BYTES" [ProcessWide] => secure_heap: Option<u64>;
        /// The smallest block of that memory (default: 2)
        "--secure-heap-min=BYTES" [ProcessWide] => secure_heap_min: Option<u64>;
    }

    /// Seeded runs, and the search for races.
    simulation: SimulationOptions {
        /// Make the choices that Node leaves to chance from a seed, repeatably
        "--seed=N" => seed: Option<u64>;
        /// Follow the seed only in these choices, as --explore prints them
        "--seed-choices=LIST" => seed_choices: Option<SeedChoices>;
        /// With --inspect-wait, pause in the Nth callback, as --explore prints it
        "--seed-pause=N" => seed_pause: Option<u64>;
        /// Pause in this child instead, which waits for a debugger, as --explore prints it
        "--seed-pause-in=CHILD" => seed_pause_in: Option<u64>;
        /// Tells a worker or a child from the others that share its seed
        "--seed-branch=N" [Unlisted] => seed_branch: Option<u64>;
        /// Append the seed's choices and the program's callbacks to FILE, for --explore to read
        "--seed-journal=FILE" [Output, Unlisted] => seed_journal: Option<PathBuf>;
        /// Run under N seeds and compare the outcomes
        "--explore=N" [CommandLineOnly] => explore: Option<NonZeroU64>;
        /// Compare exit statuses and ignore output
        "--explore-status-only" => explore_status_only: bool;
        /// Run only this share of the seeds, as in 2/4
        "--explore-shard=INDEX/TOTAL" => explore_shard: Option<Shard>;
        /// Let a seed refuse, reset and stall connections, and fail writes to files
        "--explore-faults" => explore_faults: bool;
        /// The most that a seed may delay one run (default: 1000)
        "--explore-delay=MS" => explore_delay: Option<Duration>;
        /// Count a run as hung after this long (default: scaled from a plain run)
        "--explore-timeout=MS" => explore_timeout: Option<Duration>;
        /// Jump to the next timer whenever nothing else can happen
        "--virtual-time" => virtual_time: bool;
    }

    /// Flags that tools pass to Node, and that ask for a default or tune V8.
    compatibility: CompatibilityOptions {
        /// Cancels an earlier --no-strip-types
        "--experimental-strip-types" [Unlisted] clears modules.no_strip_types;
        /// Cancels an earlier --no-experimental-require-module
        "--experimental-require-module" [Unlisted] clears modules.no_require_module;
        /// Coil behaves so by default
        "--experimental-detect-module" [Unlisted];
        /// Coil behaves so by default
        "--experimental-json-modules" [Unlisted];
        /// Coil behaves so by default
        "--experimental-modules" [Unlisted];
        /// Cancels an earlier --no-experimental-sqlite
        "--experimental-sqlite" [Unlisted] clears compatibility.no_sqlite;
        /// Make node:sqlite fail to load
        "--no-experimental-sqlite" [Unlisted] => no_sqlite: bool;
        /// Coil behaves so by default
        "--experimental-worker" [Unlisted];
        /// Coil behaves so by default
        "--experimental-addon-modules" [Unlisted];
        /// Cancels an earlier --force-node-api-uncaught-exceptions-policy
        "--no-force-node-api-uncaught-exceptions-policy" [Unlisted] clears errors.raises_addon_errors;
        /// Coil behaves so by default
        "--experimental-wasm-modules" [Unlisted];
        /// Coil behaves so by default
        "--js-source-phase-imports" [Unlisted];
        /// Coil behaves so by default
        "--experimental-wasi-unstable-preview1" [Unlisted];
        /// Has no effect
        "--turbo-fast-api-calls" [Unlisted, V8];
        /// Has no effect
        "--no-turbo-fast-api-calls" [Unlisted];
        /// Coil behaves so by default
        "--noconcurrent-recompilation" [Unlisted];
        /// Coil behaves so by default
        "--no-concurrent-array-buffer-sweeping" [Unlisted];
        /// Coil behaves so by default
        "--napi-modules" [Unlisted];
        /// Has no effect
        "--gc-global" [Unlisted, V8];
        /// Has no effect
        "--gc-interval=COUNT" [Unlisted, V8] => gc_interval: Option<u64>;
        /// Has no effect
        "--harmony" [Unlisted, V8];
        /// Coil behaves so by default
        "--harmony-import-attributes" [Unlisted, V8];
        /// Has no effect, and gets a warning
        "--trace-gc" [Unlisted, V8] => traces_gc: bool;
        /// Has no effect, and a low value gets a warning
        "--max-old-space-size=MB" [ProcessWide, Unlisted, V8] => max_old_space_mb: Option<u64>;
        /// Has no effect
        "--max-semi-space-size=MB" [ProcessWide, Unlisted, V8] => max_semi_space_mb: Option<u64>;
        /// Has no effect, and gets a warning
        "--stack-size=KB" [ProcessWide, Unlisted, V8] => has_stack_size: bool;
    }

    /// Flags for parts of Node and V8 that Coil does not have. The help of an `Inert` one ends its warning.
    foreign: ForeignOptions {
        /// Coil behaves so by default
        "--zero-fill-buffers" [Unlisted];
        /// Coil behaves so by default
        "--async-context-frame" [Unlisted];
        /// Coil behaves so by default
        "--force-context-aware" [Unlisted];
        /// Coil behaves so by default
        "--experimental-abortcontroller" [Unlisted];
        /// Coil behaves so by default
        "--experimental-fetch" [Unlisted];
        /// Coil behaves so by default
        "--experimental-global-customevent" [Unlisted];
        /// Coil behaves so by default
        "--experimental-global-webcrypto" [Unlisted];
        /// Coil behaves so by default
        "--experimental-report" [Unlisted];
        /// Coil behaves so by default
        "--experimental-top-level-await" [Unlisted];
        /// Has no effect
        "--no-async-context-frame" [Unlisted];
        /// Has no effect
        "--force-async-hooks-checks" [Unlisted];
        /// Has no effect
        "--no-force-async-hooks-checks" [Unlisted];
        /// Has no effect
        "--node-snapshot" [Unlisted];
        /// Has no effect
        "--no-node-snapshot" [Unlisted];
        /// Has no effect
        "--debug-arraybuffer-allocations" [Unlisted];
        /// Has no effect
        "--node-memory-debug" [Unlisted];
        /// Has no effect
        "--verify-base-objects" [Unlisted];
        /// Has no effect
        "--disable-wasm-trap-handler" [Unlisted];
        /// Has no effect
        "--track-heap-objects" [Unlisted];
        /// Has no effect
        "--http-parser=NAME" [Unlisted];
        /// Has no effect
        "--icu-data-dir=FOLDER" [Unlisted];
        /// Has no effect
        "--v8-pool-size=N" [Unlisted];
        /// Has no effect
        "--use-largepages=off|on|silent" [Unlisted] => large_pages: Option<LargePages>;
        /// Has no effect
        "--lazy" [Unlisted, V8];
        /// Has no effect
        "--max-lazy" [Unlisted, V8];
        /// Has no effect
        "--opt" [Unlisted, V8];
        /// Has no effect
        "--maglev" [Unlisted, V8];
        /// Has no effect
        "--sparkplug" [Unlisted, V8];
        /// Has no effect
        "--turbofan" [Unlisted, V8];
        /// Has no effect
        "--optimize-for-size" [Unlisted, V8];
        /// Has no effect
        "--stress-compaction" [Unlisted, V8];
        /// Has no effect
        "--predictable-gc-schedule" [Unlisted, V8];
        /// Has no effect
        "--interpreted-frames-native-stack" [Unlisted, V8];
        /// Has no effect
        "--min-semi-space-size=MB" [Unlisted, V8];
        /// Has no effect
        "--semi-space-growth-factor=N" [Unlisted, V8];
        /// Has no effect
        "--initial-old-space-size=MB" [Unlisted, V8];
        /// Has no effect
        "--initial-heap-size=MB" [Unlisted, V8];
        /// use --max-memory to set a limit
        "--max-heap-size=MB" [Inert, ProcessWide, Unlisted, V8];
        /// use --max-memory to set a limit
        "--max-old-space-size-percentage=PERCENT" [Inert, ProcessWide, Unlisted];
        /// use --cpu-prof
        "--perf-basic-prof" [Inert, Unlisted, V8];
        /// use --cpu-prof
        "--perf-basic-prof-only-functions" [Inert, Unlisted, V8];
        /// use --cpu-prof
        "--perf-basic-prof-path=FOLDER" [Inert, Unlisted, V8];
        /// use --cpu-prof
        "--perf-prof" [Inert, Unlisted, V8];
        /// use --cpu-prof
        "--perf-prof-unwinding-info" [Inert, Unlisted, V8];
        /// use --loop-trace=FILE
        "--trace-events-enabled" [Inert, Unlisted];
        /// use --loop-trace=FILE
        "--trace-event-categories=LIST" [Inert, Unlisted];
        /// use --loop-trace=FILE
        "--trace-event-file-pattern=PATTERN" [Inert, Unlisted];
        /// use --trace-env-js-stack
        "--trace-env-native-stack" [Inert, Unlisted];
        /// Cancels an earlier --no-network-family-autoselection
        "--enable-network-family-autoselection" [Unlisted] clears network.no_family_autoselection;
    }
}
