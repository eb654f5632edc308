//! Frames with what a diagnosis needs to know of them: which function, and whose code.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};

use url::Url;

use crate::Frame;

const PACKAGES: &str = "/node_modules/";

/// The name of the innermost package that `file` is in.
pub fn package_of(file: &str) -> Option<String> {
    let (_, inside) = file.rsplit_once(PACKAGES)?;
    let parts = if inside.starts_with('@') { 2 } else { 1 };
    Some(inside.split('/').take(parts).collect::<Vec<_>>().join("/"))
}

/// Whose code a [`Place`] is in.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum Owner {
    Program,
    Package(Arc<str>),
    /// The JavaScript of a `node:` module.
    Runtime,
    /// `eval` or `new Function`.
    Evaluated,
    /// One of the language's native functions.
    Builtin,
    /// Any other native function.
    Native,
    /// Time outside any function.
    Label,
}

/// A [`Frame`] that stacks share.
#[derive(Debug)]
pub struct Place {
    /// Its function's name, and its position.
    pub frame: Frame,
    /// The line and the column at which its function starts.
    pub(crate) start: (u32, u32),
    /// The same for all places in one function.
    pub(crate) function: u64,
    pub(crate) owner: Owner,
}

macro_rules! labels {
    ($($name:ident $text:literal)*) => {
        $(pub(crate) static $name: LazyLock<Arc<Place>> =
            LazyLock::new(|| Place::owned_by(Owner::Label, Frame::label($text), (0, 0)));)*
    };
}

labels! {
    ROOT "(root)"
    IDLE "(idle)"
    PROGRAM "(program)"
    COLLECTOR "(garbage collector)"
    COMPILER "(compiler)"
}

impl Place {
    /// A place in a script's function, which starts at the line and column `start`.
    pub fn in_script(mut frame: Frame, start: (u32, u32)) -> Arc<Self> {
        // An ES module is known by its URL.
        if frame.file.starts_with("file:")
            && let Some(path) = Url::parse(&frame.file).ok().and_then(|url| url.to_file_path().ok())
        {
            frame.file = path.to_string_lossy().into_owned();
        }
        let owner = match package_of(&frame.file) {
            Some(name) => Owner::Package(name.into()),
            None if frame.is_users() => Owner::Program,
            None if frame.file.is_empty() => Owner::Evaluated,
            None => Owner::Runtime,
        };
        Self::owned_by(owner, frame, start)
    }

    /// A native function, which `is_builtin` if it is one of the language's own.
    pub fn native(name: &str, is_builtin: bool) -> Arc<Self> {
        Self::owned_by(if is_builtin { Owner::Builtin } else { Owner::Native }, Frame::label(name), (0, 0))
    }

    /// A place in machine code that has a file, as WebAssembly does. It counts as native.
    pub fn in_machine_code(frame: Frame) -> Arc<Self> {
        Self::owned_by(Owner::Native, frame, (1, 1))
    }

    /// For a frame of which nothing more is known. Only a line tells one anonymous function from another.
    pub(crate) fn of_frame(frame: &Frame) -> Arc<Self> {
        match frame.line {
            0 => Self::native(&frame.function, false),
            line => Self::in_script(frame.clone(), (if frame.function.is_empty() { line } else { 0 }, 0)),
        }
    }

    fn owned_by(owner: Owner, frame: Frame, start: (u32, u32)) -> Arc<Self> {
        let mut hasher = DefaultHasher::new();
        (&frame.function, &frame.file, start).hash(&mut hasher);
        Arc::new(Self { frame, start, function: hasher.finish(), owner })
    }

    /// Whether it is in the program's own code, and not in a package or the runtime.
    pub fn is_own(&self) -> bool {
        matches!(self.owner, Owner::Program)
    }

    /// Whether it is in the program or in one of its packages.
    pub fn is_users(&self) -> bool {
        matches!(self.owner, Owner::Program | Owner::Package(_))
    }

    /// Whether its function is native.
    pub fn is_native(&self) -> bool {
        matches!(self.owner, Owner::Builtin | Owner::Native)
    }

    /// Whether its function is `Atomics.wait`.
    pub fn is_atomic_wait(&self) -> bool {
        self.owner == Owner::Builtin && self.frame.function == "wait"
    }

    pub(crate) fn package(&self) -> Option<&Arc<str>> {
        if let Owner::Package(name) = &self.owner { Some(name) } else { None }
    }

    /// The frame at the start of its function.
    pub(crate) fn head(&self) -> Frame {
        Frame { line: self.start.0, column: self.start.1, ..self.frame.clone() }
    }
}

/// The stack that started a piece of work.
#[derive(Debug)]
pub struct Origin {
    /// Innermost first.
    pub(crate) stack: Vec<Arc<Place>>,
    lead: usize,
}

/// Where work was scheduled, if that is known.
pub type Site = Option<Arc<Origin>>;

impl Origin {
    /// `None` if all of `stack`, which is innermost first, is the runtime's.
    pub fn of(stack: &[Arc<Place>]) -> Site {
        let own = stack.iter().position(|place| place.is_own());
        let lead = own.or_else(|| stack.iter().position(|place| place.is_users()))?;
        Some(Arc::new(Self { stack: stack.to_vec(), lead }))
    }

    /// The innermost place in the program's own code, or else in a package.
    pub fn lead(&self) -> &Arc<Place> {
        &self.stack[self.lead]
    }

    /// The frames of the program and its packages.
    pub(crate) fn users_stack(&self) -> Vec<Arc<Place>> {
        self.stack.iter().filter(|place| place.is_users()).cloned().collect()
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.lead().frame == other.lead().frame
    }
}

impl Eq for Origin {}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.lead().function, self.lead().frame.line).hash(hasher);
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lead().frame.fmt(formatter)
    }
}

/// `prefix` and the site, or nothing.
pub(crate) fn mention(prefix: &str, site: &Site) -> String {
    site.as_ref().map(|site| format!("{prefix}{site}")).unwrap_or_default()
}

/// The first `count` frames of `stack` as text. The program's own innermost one follows if it lies further out.
pub(crate) fn excerpt(stack: &[Arc<Place>], count: usize) -> Vec<String> {
    let own = stack.iter().position(|place| place.is_own()).filter(|&at| at >= count).map(|at| &stack[at]);
    stack.iter().take(count).chain(own).map(|place| place.frame.to_string()).collect()
}

/// A stack from text such as `"parse; load /app/a.js:3"`, for tests.
#[cfg(test)]
pub(crate) fn stack_of(text: &str) -> Vec<Arc<Place>> {
    let place = |text: &str| match text.trim().rsplit_once(':') {
        Some((rest, line)) => {
            let (function, file) = rest.split_once(' ').unwrap_or(("", rest));
            let frame = Frame {
                function: function.into(),
                file: file.into(),
                line: line.parse().unwrap(),
                column: 1,
            };
            Place::of_frame(&frame)
        }
        None => Place::native(text.trim(), false),
    };
    text.split(';').map(place).collect()
}
