//! Setting a runtime up.

use std::any::Any;
use std::fmt;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use boa_engine::{JsObject, JsResult};
use coil_core::SetupError;
use coil_core::context::ContextExt;
use coil_core::files::MemoryFiles;
use coil_core::instance::Instance;
use coil_core::library;
use coil_core::memory::Budget;
use coil_core::native::system_error::SysError;
use coil_core::options::{EnvFile, Options, environment_options};
use coil_core::permission::Permissions;
use coil_core::process::{Env, Input, Output, Process, Stdio};
use coil_core::settings::Settings;
use coil_loader::HostModule;
use coil_loop::Pool;
use coil_node::dotenv;

use super::calls::StopOnDrop;
use super::{Error, Files, Handle, Module, Runtime, host};

type MakeState = Arc<dyn Fn() -> Rc<dyn Any> + Send + Sync>;

/// Sets a [`Runtime`] up. A clone makes another runtime like it.
///
/// By default a script has all of Node's modules, with no limit, and starts with a copy of the
/// host's environment and working directory. It cannot change the host's own, exit the process,
/// catch its signals or use its descriptors.
///
/// ```
/// use std::time::Duration;
///
/// let mut runtime = coiljs::Runtime::builder()
///     .env([("GREETING", "hello")])
///     .flags(["--permission"])
///     .memory_limit(64 << 20)
///     .call_time_limit(Duration::from_secs(5))
///     .build()?;
///
/// assert_eq!(runtime.eval::<String>("process.env.GREETING")?, "hello");
/// let denied = runtime.eval::<()>("require('fs').readFileSync('/etc/passwd')").unwrap_err();
/// assert_eq!(denied.exception().and_then(|it| it.code.as_deref()), Some("ERR_ACCESS_DENIED"));
/// # Ok::<(), coiljs::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Builder {
    args: Vec<String>,
    flags: Vec<String>,
    env: Option<Vec<(String, String)>>,
    cwd: Option<PathBuf>,
    executable: Option<PathBuf>,
    stdio: Stdio,
    pool_size: Option<usize>,
    node_modules: Option<Vec<String>>,
    modules: Vec<(String, Module)>,
    sources: Vec<(String, String)>,
    globals: Vec<Module>,
    files: Vec<(PathBuf, Files)>,
    states: Vec<MakeState>,
    #[cfg(feature = "tokio")]
    tokio: Option<tokio::runtime::Handle>,
    memory_limit: Option<usize>,
    busy_limit: Option<Duration>,
    call_time_limit: Option<Duration>,
    keeps_metrics: bool,
    allows_addons: bool,
    owns_process: bool,
}

/// It leaves the environment out, which may hold secrets.
impl fmt::Debug for Builder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Builder")
            .field("args", &self.args)
            .field("flags", &self.flags)
            .field("cwd", &self.cwd)
            .field("modules", &self.modules)
            .field("globals", &self.globals)
            .field("files", &self.files)
            .field("memory_limit", &self.memory_limit)
            .field("call_time_limit", &self.call_time_limit)
            .field("busy_limit", &self.busy_limit)
            .finish_non_exhaustive()
    }
}

fn strings(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    items.into_iter().map(Into::into).collect()
}

impl Builder {
    /// `process.argv` after the executable: the script's name, and then its arguments.
    pub fn args(self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { args: strings(args), ..self }
    }

    /// Adds flags, as the command takes them, such as `--permission` and `--allow-fs-read=data`.
    /// [`Flag::all`](crate::Flag::all) lists them.
    pub fn flags(mut self, flags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.flags.extend(strings(flags));
        self
    }

    /// The whole environment, in place of a copy of the host's.
    pub fn env(self, variables: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        Self {
            env: Some(variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect()),
            ..self
        }
    }

    /// The working directory, from which packages are found too.
    pub fn cwd(self, folder: impl Into<PathBuf>) -> Self {
        Self { cwd: Some(folder.into()), ..self }
    }

    /// The program that `process.execPath` names and `fork` runs, such as `coil`. Without one, `fork` fails.
    pub fn executable(self, path: impl Into<PathBuf>) -> Self {
        Self { executable: Some(path.into()), ..self }
    }

    /// Standard input, in place of the host's. It is read to its end when the script first uses it.
    pub fn stdin(mut self, reader: impl Read + Send + 'static) -> Self {
        self.stdio.input = Input::Captured(Arc::new(Mutex::new(reader)));
        self
    }

    /// Standard output, in place of the host's.
    pub fn stdout(mut self, writer: impl Write + Send + 'static) -> Self {
        self.stdio.output = Output::Captured(Arc::new(Mutex::new(writer)));
        self
    }

    /// Standard error, in place of the host's.
    pub fn stderr(mut self, writer: impl Write + Send + 'static) -> Self {
        self.stdio.error = Output::Captured(Arc::new(Mutex::new(writer)));
        self
    }

    /// The threads of the runtime's pool, from 1 to 1024. The default is 4.
    pub fn pool_size(self, threads: usize) -> Self {
        Self { pool_size: Some(threads), ..self }
    }

    /// The only `node:` modules that scripts can load. `fs` also brings `fs/promises`.
    /// This hides modules; `--permission` is what denies access. An unknown name gets a warning on
    /// the runtime's standard error.
    pub fn node_modules(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names = strings(names).iter().map(|name| name.trim_start_matches("node:").into()).collect();
        Self { node_modules: Some(names), ..self }
    }

    /// Makes `module` what `require(name)` and `import` of `name` give.
    pub fn module(mut self, name: &str, module: Module) -> Self {
        self.modules.push((name.into(), module));
        self
    }

    /// Supplies the module `name` from memory, as CommonJS or an ES module.
    pub fn source(mut self, name: &str, text: impl Into<String>) -> Self {
        self.sources.push((name.into(), text.into()));
        self
    }

    /// Makes `files` appear to `import` and `require` in the folder `root`, in front of what the disk has
    /// there. A relative `root` counts from the working directory. They need no permission to be loaded.
    pub fn files(mut self, root: impl Into<PathBuf>, files: Files) -> Self {
        self.files.push((root.into(), files));
        self
    }

    /// Gives each runtime a `T` of its own, which `make` makes on that runtime's thread, and which is dropped
    /// with it. Host functions get it from [`Scope::state`](crate::Scope::state).
    pub fn state<T: 'static>(mut self, make: impl Fn() -> T + Send + Sync + 'static) -> Self {
        self.states.push(Arc::new(move || Rc::new(make())));
        self
    }

    /// The `tokio` runtime whose timers, sockets and tasks [host futures](Module::future) use. The default
    /// is the one in which [`build`](Self::build) or [`spawn`](Self::spawn) is called, if there is one.
    #[cfg(feature = "tokio")]
    pub fn tokio(self, handle: tokio::runtime::Handle) -> Self {
        Self { tokio: Some(handle), ..self }
    }

    /// Allows one host, as `--allow-net=HOST[:PORT]` does: `example.com`, `10.0.0.1:5432` or `[::1]:80`.
    /// Building fails unless `--permission` is among the [flags](Self::flags), which denies the others.
    pub fn allow_net(self, host: &str) -> Self {
        self.flags([format!("--allow-net={host}")])
    }

    /// Lets scripts and their workers load Node-API addons, which can do anything that the host can.
    /// With `--permission`, they also need `--allow-addons` among the [flags](Self::flags).
    ///
    /// An addon looks its functions up in the program, so the host's `build.rs` must export them:
    ///
    /// ```
    /// for prefix in ["napi_", "node_api_", "uv_"] {
    ///     println!("cargo::rustc-link-arg=-Wl,--export-dynamic-symbol={prefix}*");
    /// }
    /// ```
    #[cfg(feature = "addons")]
    pub fn allow_addons(self) -> Self {
        Self { allows_addons: true, ..self }
    }

    /// Makes each member of `module` a global.
    pub fn globals(mut self, module: Module) -> Self {
        self.globals.push(module);
        self
    }

    /// Ends the runtime this long after it is built, as `--max-run-time` does.
    pub fn time_limit(self, limit: Duration) -> Self {
        self.flags([format!("--max-run-time={}", limit.as_millis())])
    }

    /// Bounds each call into the runtime, with its waiting. A call that takes longer is stopped where
    /// it is, and its ticks and microtasks are thrown away. Its timers and sockets stay.
    /// It is also the default of [`Call::time_limit`](crate::Call::time_limit).
    pub fn call_time_limit(self, limit: Duration) -> Self {
        Self { call_time_limit: Some(limit), ..self }
    }

    /// Bounds how long JavaScript may hold the thread without returning to the loop, whoever started it.
    ///
    /// The callback is stopped where it is, and the runtime goes on. If it is part of a call, that call fails
    /// with [`Error::TimeLimit`]. Otherwise a warning goes to standard error. An interval does not repeat.
    pub fn busy_limit(self, limit: Duration) -> Self {
        Self { busy_limit: Some(limit), ..self }
    }

    /// Ends the runtime if it needs more than this many bytes, as `--max-memory` does.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Makes no machine code, as `--jitless` does. Every function is interpreted, and there is no WebAssembly.
    pub fn jitless(self) -> Self {
        self.flags(["--jitless"])
    }

    /// Makes the choices that Node leaves to chance from a seed, as `--seed` does.
    pub fn seed(self, seed: u64) -> Self {
        self.flags([format!("--seed={seed}")])
    }

    /// Jumps to the next timer whenever nothing else can happen, as `--virtual-time` does.
    pub fn virtual_time(self) -> Self {
        self.flags(["--virtual-time"])
    }

    /// Keeps [`Runtime::metrics`] from the start.
    pub fn metrics(self) -> Self {
        Self { keeps_metrics: true, ..self }
    }

    /// Lets the runtime speak for the whole process, as it does in the command. Scripts then change
    /// the real working directory and umask, catch and send real signals, use inherited descriptors,
    /// can abort, and `fork` this executable. `NODE_OPTIONS` and `UV_THREADPOOL_SIZE` apply, and a time limit exits the
    /// process if it has to. As Node does, it raises the limit on descriptors, resets ignored and blocked
    /// signals, and restores the terminal's mode when the process ends. Use it for one runtime at most.
    pub fn own_process(self) -> Self {
        Self { owns_process: true, ..self }
    }

    /// Makes the runtime on this thread.
    pub fn build(self) -> Result<Runtime, Error> {
        let mut instance = self.settings().and_then(coil_node::new_instance).map_err(Error::from_setup)?;
        self.provide(&mut instance).map_err(|error| Error::Conversion(error.to_string()))?;
        if self.keeps_metrics {
            coil_core::diagnostics::probe(&instance.context).map_err(Error::from_setup)?;
        }
        if let Some(limit) = self.busy_limit {
            instance.context.core().watch.set_busy_limit(limit);
        }
        self.warn_of_unknown_modules(instance.context.settings());
        Ok(Runtime::around(instance, self.call_time_limit))
    }

    /// Makes the runtime on a thread of its own, where its loop runs until it ends or the last
    /// [`Handle`] drops. This is the way to use one from async code.
    pub fn spawn(self) -> Result<Handle, Error> {
        #[cfg(feature = "tokio")]
        let builder = Self { tokio: self.chosen_tokio(), ..self };
        #[cfg(not(feature = "tokio"))]
        let builder = self;
        let (report, started) = mpsc::channel();
        std::thread::Builder::new().name("coil-runtime".into()).spawn(move || match builder.build() {
            Ok(runtime) => report.send(Ok(runtime.handle())).map(|()| runtime.serve()),
            Err(error) => report.send(Err(error)),
        })?;
        let handle = started.recv().map_err(|_| Error::Stopped)??;
        Ok(Handle { owner: Some(Arc::new(StopOnDrop(handle.link.remote.clone()))), ..handle })
    }

    #[cfg(feature = "tokio")]
    fn chosen_tokio(&self) -> Option<tokio::runtime::Handle> {
        self.tokio.clone().or_else(|| tokio::runtime::Handle::try_current().ok())
    }

    fn warn_of_unknown_modules(&self, settings: &Settings) {
        for name in self.node_modules.iter().flatten().filter(|_| !settings.options.errors.no_warnings) {
            let problem = match name.split_once('/') {
                _ if !library::is_public(name) => "there is no such module".into(),
                Some((family, _)) if !settings.modules.iter().flatten().any(|it| it == family) => {
                    format!("it comes only with '{family}'")
                }
                _ => continue,
            };
            settings
                .stdio
                .report(&format!("Warning: '{name}' in Builder::node_modules has no effect: {problem}\n"));
        }
    }

    fn provide(&self, instance: &mut Instance) -> JsResult<()> {
        let context = &mut *instance.context;
        #[cfg(feature = "tokio")]
        if let Some(handle) = self.chosen_tokio() {
            context.insert_data(handle);
        }
        self.states.iter().for_each(|make| host::add_state(make(), context));
        for (name, module) in &self.modules {
            let exports = JsObject::with_object_proto(context.intrinsics());
            module.assign_to(&exports, context)?;
            coil_loader::provide(name, HostModule::Exports(exports.into()), context);
        }
        for (name, text) in &self.sources {
            coil_loader::provide(name, HostModule::Source(text.as_str().into()), context);
        }
        self.globals.iter().try_for_each(|module| module.assign_to(&context.global_object(), context))
    }

    fn settings(&self) -> Result<Settings, SetupError> {
        let env = self.env.clone().map_or_else(Env::inherited, Env::from_iter);
        // A process may outlive its working directory, and can still run scripts by absolute paths.
        let process = Process::new(self.owns_process, std::env::current_dir().unwrap_or("/".into()), env);
        if let Some(folder) = &self.cwd {
            process.chdir(folder).map_err(|error| unusable(folder, &error))?;
        }
        let cwd = process.cwd();
        let mut options = Options::parse(self.flags.clone())?;
        self.load_env_files(&options.process.env_files, &process.env, &cwd)?;
        if self.owns_process {
            options = options.with_node_options(&environment_options(&process.env))?;
            coil_core::simulation::inherit(&mut options, &process.env)?;
        }

        let (mut args, mut entry) = (self.args.clone(), None);
        let has_script = self.owns_process
            && !(options.program.evaluates() || options.test.is_on || options.process.runs_command());
        if let Some(script) =
            args.first_mut().filter(|script| has_script && crate::program::names_file(script))
        {
            let path = oxc_resolver::PathUtil::normalize(&*cwd.join(&script));
            if !options.modules.entry_url {
                *script = path.to_string_lossy().into_owned();
            }
            entry = Some(path);
        }
        options.check_outputs(
            entry.as_deref(),
            process.env.get("NODE_REDIRECT_WARNINGS").as_deref(),
            &cwd,
        )?;
        let mut permissions = Permissions::default();
        permissions.restrict(&options, entry.as_deref(), &cwd)?;
        let pool = Pool::default();
        self.pool_size.inspect(|threads| pool.set_size(*threads));
        let to_bytes =
            |megabytes: u64| usize::try_from(megabytes.saturating_mul(1 << 20)).unwrap_or(usize::MAX);
        let memory_limit = self.memory_limit.or(options.limits.max_memory_mb.map(to_bytes));
        let mount = |(root, files): &(PathBuf, Files)| {
            let root = coil_loader::join(&cwd, root);
            // A module is known by its real path.
            (root.canonicalize().unwrap_or(root), files.tree.clone())
        };
        Ok(Settings {
            files: MemoryFiles(self.files.iter().map(mount).collect()),
            args,
            allows_addons: self.allows_addons && !options.modules.no_addons,
            options,
            executable: self
                .executable
                .clone()
                .or_else(|| std::env::current_exe().ok().filter(|_| self.owns_process)),
            process,
            stdio: self.stdio.clone(),
            permissions,
            pool,
            is_pool_sized: self.pool_size.is_some() || !self.owns_process,
            memory: memory_limit.map(|limit| Budget { limit, used: Arc::default() }),
            memory_limit,
            modules: self.node_modules.clone(),
            kinship: Default::default(),
            gaps: Default::default(),
            thread_id: 0,
        })
    }

    /// They come before `NODE_OPTIONS`, which they can set. Later files win, and the environment wins over all.
    fn load_env_files(&self, files: &[EnvFile], env: &Env, cwd: &Path) -> Result<(), SetupError> {
        let mut variables = Vec::new();
        for EnvFile { path, may_be_missing } in files {
            let name = path.display();
            match std::fs::read(cwd.join(path)) {
                Ok(bytes) => variables.extend(dotenv::parse(&String::from_utf8_lossy(&bytes))),
                Err(error) if error.kind() == io::ErrorKind::NotFound && *may_be_missing => {
                    self.stdio.report(&format!("{name} not found. Continuing without it.\n"));
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Err(SetupError::InvalidOption(format!("{name}: not found")));
                }
                Err(error) => return Err(unusable(path, &error)),
            }
        }
        variables.retain(|(name, _)| env.get(name).is_none());
        variables.into_iter().for_each(|(name, value)| env.set(name, value));
        Ok(())
    }
}

fn unusable(path: &Path, error: &io::Error) -> SetupError {
    SetupError::InvalidOption(format!(
        "{}: {}",
        path.display(),
        coil_sys::errno::describe(SysError::errno_of(error)).1
    ))
}
