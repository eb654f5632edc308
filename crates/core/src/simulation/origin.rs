//! Where in the program each resource of a seeded run comes from, and what it touches.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use boa_engine::host::debug::StepKind;
use boa_engine::host::find_call;
use boa_engine::{Context, JsValue};
use coil_diagnostics::Frame;
use coil_loop::{Cause, Simulation};
use coil_sys::descriptors;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::journal::{Field, Journal};
use crate::context::ContextExt;
use crate::resource::{Kind, Resource};
use crate::settings::Settings;

/// How many calls of packages and builtins may lie between the project's code and the work that it starts.
const MOST_FRAMES: usize = 48;

const CHANGES: [&str; 12] = [
    "appendFile",
    "ftruncate",
    "link",
    "mkdir",
    "rename",
    "rm",
    "rmdir",
    "symlink",
    "truncate",
    "unlink",
    "write",
    "writeFile",
];

#[derive(Clone)]
struct Place {
    file: Rc<Path>,
    line: u32,
    column: u32,
}

impl Place {
    fn find(context: &Context, is_wanted: impl Fn(&Path) -> bool) -> Option<Self> {
        let call = find_call(context, MOST_FRAMES, is_wanted)?;
        Some(Self { file: call.path?, line: call.line, column: call.column })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", Field(&self.file.to_string_lossy()), self.line, self.column)
    }
}

/// What a seeded run knows of one resource.
pub(crate) struct Origin {
    pub(crate) name: Cell<&'static str>,
    /// The line of the project that started it, or that started the work which led to it.
    site: Option<Place>,
    /// Whether `site` was on the stack.
    is_direct: bool,
    /// The line of a package that started it, unless that may be a test runner's.
    package_site: Option<Place>,
    /// Stands for the innermost place. It leaves out the file, whose path may differ between runs.
    position: (u32, u32),
    /// How many resources that place had made before.
    ordinal: u64,
    subject: OnceCell<String>,
}

impl Origin {
    pub(super) fn is_from_project(&self) -> bool {
        self.site.is_some()
    }

    pub(super) fn set_subject(&self, subject: String) {
        _ = self.subject.set(subject);
    }
}

impl Cause for Origin {
    fn lane(&self) -> u64 {
        FxBuildHasher.hash_one((self.name.get(), self.position))
    }

    fn subject(&self) -> Option<&str> {
        self.subject.get().map(String::as_str)
    }

    fn changes_subject(&self) -> bool {
        self.name.get().strip_prefix("fs.").is_some_and(|call| CHANGES.contains(&call))
    }
}

/// The fields of an operation in the [journal](super::journal).
impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |place: &Option<Place>| place.as_ref().map(Place::to_string).unwrap_or_default();
        let (name, subject) = (self.name.get(), Field(self.subject().unwrap_or_default()));
        write!(
            formatter,
            "{name}\t{}\t{subject}\t{}\t{}",
            self.ordinal,
            text(&self.site),
            text(&self.package_site)
        )
    }
}

type KindAtPosition = (Kind, (u32, u32));

/// Makes the origins of one runtime.
pub(crate) struct Origins {
    simulation: Rc<Simulation>,
    journal: Option<Rc<Journal>>,
    folder: PathBuf,
    /// Whether the program is a tool, such as a test runner, which calls the project's code.
    is_hosted: bool,
    running: RefCell<Option<Rc<Origin>>>,
    /// How many callbacks have started, of those that a journal has.
    callbacks: Cell<u64>,
    /// The number of the one that a debugger stops in.
    pauses_at: Option<u64>,
    is_worker: bool,
    counts: RefCell<FxHashMap<KindAtPosition, u64>>,
}

fn is_in_package(file: &Path, folder: &Path) -> bool {
    let file = file.to_string_lossy();
    let file = Path::new(file.strip_prefix("file://").unwrap_or(&file));
    // A project may itself lie in a `node_modules`.
    file.strip_prefix(folder).unwrap_or(file).iter().any(|part| part == "node_modules")
}

fn is_script(file: &Path) -> bool {
    Frame::is_users_file(file.as_os_str().as_encoded_bytes())
}

impl Origins {
    pub(super) fn new(settings: &Settings, simulation: Rc<Simulation>, journal: Option<Rc<Journal>>) -> Self {
        let folder = settings.process.cwd();
        let is_hosted = settings.options.test.is_on
            || settings.args.first().is_some_and(|script| is_in_package(script.as_ref(), &folder));
        if !is_hosted {
            simulation.begin();
        }
        Self {
            simulation,
            journal,
            folder,
            is_hosted,
            running: RefCell::default(),
            callbacks: Cell::new(0),
            pauses_at: settings.options.simulation.own_pause().filter(|_| !settings.is_worker()),
            is_worker: settings.is_worker(),
            counts: RefCell::default(),
        }
    }

    /// The origin of work that is starting now.
    pub(super) fn here(&self, kind: Kind, name: &'static str, context: &Context) -> Origin {
        let innermost = Place::find(context, is_script);
        let position = innermost.as_ref().map_or((0, 0), |place| (place.line, place.column));
        let (direct, package_site) = match innermost {
            Some(place) if is_in_package(&place.file, &self.folder) => {
                let is_projects = |file: &Path| is_script(file) && !is_in_package(file, &self.folder);
                (Place::find(context, is_projects), Some(place).filter(|_| !self.is_hosted))
            }
            place => (place, None),
        };
        if direct.is_some() {
            self.simulation.begin();
        }
        let mut counts = self.counts.borrow_mut();
        let count = counts.entry((kind, position)).or_default();
        *count += 1;
        Origin {
            name: name.into(),
            is_direct: direct.is_some(),
            site: direct.or_else(|| self.running.borrow().as_ref()?.site.clone()),
            package_site,
            position,
            ordinal: *count - 1,
            subject: OnceCell::new(),
        }
    }

    /// The origin of a new resource, whose job or watcher comes next.
    #[cold]
    pub(crate) fn of_resource(&self, kind: Kind, name: &'static str, context: &Context) -> Rc<Origin> {
        let origin = Rc::new(self.here(kind, name, context));
        self.simulation.attribute_to(Some(origin.clone()));
        // A runner has called the project's code, which may leave a package to start the rest.
        let running = &mut *self.running.borrow_mut();
        if origin.is_direct && running.as_ref().is_none_or(|running| !running.is_from_project()) {
            *running = Some(origin.clone());
        }
        origin
    }

    /// A callback of `resource` starts.
    #[cold]
    pub(crate) fn enter(&self, resource: &Resource, context: &mut Context) {
        self.running.replace(resource.origin().cloned());
        // A runner goes on from the callbacks of tests, so a site that was only inherited says too little.
        if let Some(origin) = resource.origin()
            && !matches!(resource.kind(), Kind::Tick | Kind::Microtask | Kind::Scripted)
            && (origin.is_direct
                || origin.package_site.is_some()
                || origin.is_from_project() && origin.subject().is_some())
        {
            self.callbacks.update(|count| count + 1);
            // A client attaches to a process, and need not follow it into a worker.
            let number = if self.is_worker { 0 } else { self.callbacks.get() };
            self.journal.as_ref().inspect(|journal| journal.note_callback(number, &**origin));
            if self.pauses_at == Some(self.callbacks.get()) {
                context.set_step(Some(StepKind::Anywhere));
            }
        }
    }
}

/// Says that the jobs, reads and resources that come next are on behalf of `resource`.
pub fn attribute_to(resource: impl FnOnce() -> Resource, context: &Context) {
    if let Some(origins) = context.core().origins() {
        let origin = resource().origin().cloned();
        // Within a callback, that callback stays the source of new resources.
        if !context.core().door.is_open() {
            origins.running.replace(origin.clone());
        }
        origins.simulation.attribute_to(origin.map(|origin| origin as Rc<dyn Cause>));
    }
}

/// Says, under a seed, which file or address `resource` touches.
pub fn name_subject(resource: &Resource, subject: impl FnOnce() -> Option<String>) {
    if let Some(origin) = resource.origin()
        && let Some(subject) = subject()
    {
        origin.set_subject(subject);
    }
}

/// What [`name_subject`] was told.
pub fn subject_of(resource: &Resource) -> Option<String> {
    resource.origin()?.subject.get().cloned()
}

/// The file that a path or a descriptor stands for. It runs no script, so it does not look into a URL.
pub(super) fn file_named_by(value: &JsValue, context: &Context) -> Option<PathBuf> {
    match value.as_string() {
        Some(path) => Some(context.process().cwd().join(path.to_std_string_lossy())),
        None => descriptors::path_of(value.as_i32()?),
    }
}

/// A file operation touches what its first argument names.
pub(crate) fn name_file(resource: &Resource, args: &[JsValue], context: &Context) {
    if matches!(resource.kind(), Kind::File | Kind::FilePromise) {
        name_subject(resource, || {
            Some(file_named_by(args.first()?, context)?.to_string_lossy().into_owned())
        });
    }
}
