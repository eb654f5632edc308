//! The permission model. Every check is made here.

use std::path::{Component, Path, PathBuf};

use crate::binding::{CodedError, Context, ContextExt, IntoJs, JsResult, object};
use crate::flags::Flags;
use crate::simulation::note_outside;

/// Linux gives up on a path after this many links.
const MAX_SYMLINKS: usize = 40;

/// Something that a script wants to do.
#[derive(Clone, Copy)]
pub(crate) enum Access<'a> {
    Read(&'a Path),
    Write(&'a Path),
    /// Listening, connecting, sending or looking up a name.
    Net,
    ChildProcess,
    Worker,
    Inspector,
}

/// `None` allows everything, as Node does without `--permission`.
#[derive(Clone, Default)]
pub(crate) struct Permissions(Option<Grants>);

#[derive(Clone)]
struct Grants {
    read: Vec<Grant>,
    write: Vec<Grant>,
    net: bool,
    child_process: bool,
    worker: bool,
    inspector: bool,
}

#[derive(Clone)]
enum Grant {
    /// A file, or a folder and all that is in it.
    Tree(PathBuf),
    /// What stood before a `*`.
    Prefix(String),
}

impl Grant {
    fn parse(pattern: &str, cwd: &Path) -> Self {
        match pattern.split_once('*') {
            None => Self::Tree(follow_links(&cwd.join(pattern))),
            Some(("", _)) => Self::Tree("/".into()),
            Some((folder, _)) if folder.ends_with('/') => Self::parse(folder, cwd),
            Some((prefix, _)) => Self::Prefix(follow_links(&cwd.join(prefix)).to_string_lossy().into_owned()),
        }
    }

    fn covers(&self, path: &Path) -> bool {
        match self {
            Self::Tree(root) => path.starts_with(root),
            Self::Prefix(prefix) => path.as_os_str().as_encoded_bytes().starts_with(prefix.as_bytes()),
        }
    }
}

/// Where an absolute path leads. Unlike `canonicalize`, it also follows a link to a file that does
/// not exist yet, which a write would create.
fn follow_links(path: &Path) -> PathBuf {
    fn walk(reached: &mut PathBuf, path: &Path, links_left: &mut usize) {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = reached.pop(),
                _ => {
                    reached.push(component);
                    if *links_left > 0
                        && let Ok(target) = reached.read_link()
                    {
                        *links_left -= 1;
                        reached.pop();
                        walk(reached, &target, links_left);
                    }
                }
            }
        }
    }
    let mut reached = PathBuf::new();
    walk(&mut reached, path, &mut { MAX_SYMLINKS });
    reached
}

impl Permissions {
    pub(crate) fn from_flags(flags: &Flags, cwd: &Path) -> Self {
        let grants = |flag| flags.values(flag).map(|pattern| Grant::parse(pattern, cwd)).collect();
        Self(flags.has("--permission").then(|| Grants {
            read: grants("--allow-fs-read"),
            write: grants("--allow-fs-write"),
            net: flags.has("--allow-net"),
            child_process: flags.has("--allow-child-process"),
            worker: flags.has("--allow-worker"),
            inspector: flags.has("--allow-inspector"),
        }))
    }

    /// The entry script may be read without a flag, as on Node.
    pub(crate) fn allow_reading(&mut self, file: &Path) {
        if let Some(grants) = &mut self.0 {
            grants.read.push(Grant::Tree(follow_links(file)));
        }
    }

    pub(crate) fn is_enforced(&self) -> bool {
        self.0.is_some()
    }

    /// A relative path counts from `cwd`.
    pub(crate) fn allows(&self, access: Access<'_>, cwd: &Path) -> bool {
        let Some(grants) = &self.0 else { return true };
        let covers = |grants: &[Grant], path: &Path| {
            let target = follow_links(&cwd.join(path));
            grants.iter().any(|grant| grant.covers(&target))
        };
        match access {
            Access::Read(path) => covers(&grants.read, path),
            Access::Write(path) => covers(&grants.write, path),
            Access::Net => grants.net,
            Access::ChildProcess => grants.child_process,
            Access::Worker => grants.worker,
            Access::Inspector => grants.inspector,
        }
    }
}

/// Throws `ERR_ACCESS_DENIED` unless the script may do this.
pub(crate) fn require(access: Access<'_>, context: &mut Context) -> JsResult<()> {
    match access {
        Access::ChildProcess => note_outside("a child process", context),
        Access::Worker => note_outside("a worker", context),
        _ => {}
    }
    let permissions = &context.settings().permissions;
    if !permissions.is_enforced() || permissions.allows(access, &context.process().cwd()) {
        return Ok(());
    }
    let (permission, flag, resource) = match access {
        Access::Read(path) => ("FileSystemRead", "--allow-fs-read", path.to_string_lossy()),
        Access::Write(path) => ("FileSystemWrite", "--allow-fs-write", path.to_string_lossy()),
        Access::Net => ("Net", "--allow-net", "".into()),
        Access::ChildProcess => ("ChildProcess", "--allow-child-process", "".into()),
        Access::Worker => ("WorkerThreads", "--allow-worker", "".into()),
        Access::Inspector => ("Inspector", "--allow-inspector", "".into()),
    };
    let details = [("permission", permission.into_js(context)?), ("resource", resource.into_js(context)?)];
    let details = object(details, context)?;
    let message = format!("Access to this API has been restricted. Use {flag} to manage permissions.");
    Err(CodedError::new("ERR_ACCESS_DENIED", message).into_error_with(details.into(), context))
}
