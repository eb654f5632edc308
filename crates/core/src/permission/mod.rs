//! The permission model. Every check is made here.

mod grants;
mod hosts;
mod resolve;

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;

use boa_engine::JsNativeError;
use grants::Grants;
pub use hosts::{Endpoint, Host};
pub use resolve::file_identity;

use crate::SetupError;
use crate::native::{Context, ContextExt, JsError, JsResult, JsString, js_string};
use crate::options::Options;
use crate::simulation::note_outside;

const DENIED: &str = "ERR_ACCESS_DENIED";

/// Node throws a denial from these, and gives it to the callback of any other `fs` function.
const THROWN_AT_ONCE: [&str; 6] = ["chmod", "lutimes", "mkdir", "readlink", "rmdir", "utimes"];

/// Something that a script wants to do.
#[derive(Clone, Copy)]
pub enum Access<'a> {
    /// Reading a file or a folder.
    Read(&'a Path),
    /// Changing a file or a folder.
    Write(&'a Path),
    /// As `Read`, by a call that does not follow a link at the end of the path.
    ReadLink(&'a Path),
    /// As `Write`, by a call that does not follow a link at the end of the path.
    WriteLink(&'a Path),
    /// Using any of the network, which a socket with no IP address needs.
    Net,
    /// Using a socket, before its address is known or after that has been checked.
    SomeHost,
    /// Looking up a name or an IP address.
    Host(&'a str),
    /// Listening on an address, or connecting or sending to it.
    Endpoint(&'a Endpoint),
    /// Starting or signalling another process.
    ChildProcess,
    /// Loading a native addon, which can then do anything.
    Addon,
    /// Starting a worker thread.
    Worker,
    /// Using the inspector.
    Inspector,
    /// Giving a WebAssembly program its system calls.
    Wasi,
}

/// The grants of each `--permission` that is in force: the main thread's, and then any that workers
/// added. All of them must allow an access, so with none everything is allowed.
#[derive(Clone, Default)]
pub struct Permissions(Arc<Vec<Grants>>);

impl Permissions {
    /// Adds the restrictions that `options` ask for. As on Node, the entry `script` and the files that
    /// `--require` loads before it may be read without a grant.
    pub fn restrict(
        &mut self,
        options: &Options,
        script: Option<&Path>,
        cwd: &Path,
    ) -> Result<(), SetupError> {
        let permission = &options.permission;
        if permission.is_on {
            let mut grants = Grants::new(permission, cwd);
            if let Some(script) = script {
                grants.allow_reading(script);
                let preloads = options.modules.require.iter().map(|name| cwd.join(name));
                preloads.filter(|file| file.is_file()).for_each(|file| grants.allow_reading(&file));
            }
            Arc::make_mut(&mut self.0).push(grants);
        }
        // Whoever gives a grant believes that all else is denied.
        if !permission.allow_net.chosen.is_empty() && !permission.is_on {
            return Err(SetupError::InvalidOption("--permission is required for --allow-net=HOST".into()));
        }
        let grants = [
            ("--allow-fs-read", &permission.allow_fs_read),
            ("--allow-fs-write", &permission.allow_fs_write),
        ];
        match grants.into_iter().find(|(_, paths)| !paths.is_empty()) {
            Some((name, _)) if !self.is_enforced() => {
                Err(SetupError::InvalidOption(format!("--permission is required for {name}")))
            }
            _ => Ok(()),
        }
    }

    /// Whether anything is denied.
    pub fn is_enforced(&self) -> bool {
        !self.0.is_empty()
    }

    /// Lets a grant of `name` cover the `addresses` that the system's resolver gave for it.
    pub fn note_lookup(&self, name: &str, addresses: &[IpAddr]) {
        self.0.iter().for_each(|grants| grants.note_lookup(name, addresses));
    }

    /// A relative path counts from `cwd`.
    pub fn allows(&self, access: Access<'_>, cwd: &Path) -> bool {
        self.0.iter().all(|grants| grants.allow(access, cwd))
    }
}

/// Throws `ERR_ACCESS_DENIED` unless the script may do this.
pub fn require(access: Access<'_>, context: &mut Context) -> JsResult<()> {
    let resource = match access {
        Access::Read(path) | Access::ReadLink(path) | Access::Write(path) | Access::WriteLink(path) => path,
        Access::Host(host) => Path::new(host),
        Access::Endpoint(endpoint) => return require_for(access, endpoint.to_string().as_ref(), context),
        _ => Path::new(""),
    };
    require_for(access, resource, context)
}

/// As [`require`], with the `resource` that the error names.
pub fn require_for(access: Access<'_>, resource: &Path, context: &mut Context) -> JsResult<()> {
    match access {
        Access::ChildProcess => note_outside("a child process", context),
        Access::Worker => note_outside("a worker", context),
        _ => {}
    }
    let permissions = &context.settings().permissions;
    if !permissions.is_enforced() || permissions.allows(access, &context.process().cwd()) {
        return Ok(());
    }
    let (permission, flag) = match access {
        Access::Read(_) | Access::ReadLink(_) => ("FileSystemRead", "--allow-fs-read"),
        Access::Write(_) | Access::WriteLink(_) => ("FileSystemWrite", "--allow-fs-write"),
        Access::Net | Access::SomeHost | Access::Host(_) | Access::Endpoint(_) => ("Net", "--allow-net"),
        Access::ChildProcess => ("ChildProcess", "--allow-child-process"),
        Access::Addon => ("Addon", "--allow-addons"),
        Access::Worker => ("WorkerThreads", "--allow-worker"),
        Access::Inspector => ("Inspector", "--allow-inspector"),
        Access::Wasi => ("WASI", "--allow-wasi"),
    };
    let message = format!("Access to this API has been restricted. Use {flag} to manage permissions.");
    // Unlike most of Node's errors, this one does not show its code in its first line.
    let error = JsNativeError::error().with_message(message).into_opaque(context);
    for (name, value) in
        [("code", DENIED), ("permission", permission), ("resource", &resource.to_string_lossy())]
    {
        error.create_data_property(JsString::from(name), JsString::from(value), context)?;
    }
    Err(JsError::from_opaque(error.into()))
}

/// Whether `error`, from the arguments of the job `name`, is a denial that the job's callback should get.
pub(crate) fn is_denial_for_callback(error: &JsError, name: &str, context: &mut Context) -> bool {
    context.settings().permissions.is_enforced()
        && name.strip_prefix("fs.").is_some_and(|name| !THROWN_AT_ONCE.contains(&name))
        && error
            .as_opaque()
            .and_then(|error| error.as_object()?.get(js_string!("code"), context).ok()?.as_string())
            .is_some_and(|code| code == DENIED)
}
