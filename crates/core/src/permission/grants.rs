//! What the `--allow-…` flags grant.

use std::ffi::OsString;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use super::Access;
use super::hosts::{Host, HostGrant};
use super::resolve::{LastLink, resolve};
use crate::options::PermissionOptions;

#[derive(Clone)]
pub(super) struct Grants {
    read: Vec<Grant>,
    write: Vec<Grant>,
    net: bool,
    hosts: Vec<HostGrant>,
    child_process: bool,
    addons: bool,
    worker: bool,
    inspector: bool,
    wasi: bool,
}

#[derive(Clone)]
enum Grant {
    /// A file, or a folder and all that is in it.
    Tree(PathBuf),
    /// What stood before a `*`.
    Prefix(OsString),
}

impl Grant {
    /// A link is granted along with what it leads to. A path that cannot be resolved grants nothing.
    fn trees(path: &Path) -> Vec<Self> {
        let roots = [LastLink::Followed, LastLink::Itself].map(|last_link| resolve(path, last_link));
        roots.into_iter().flatten().map(Self::Tree).collect()
    }

    fn parse(pattern: &str, cwd: &Path) -> Vec<Self> {
        let Some((prefix, _)) = pattern.split_once('*') else { return Self::trees(&cwd.join(pattern)) };
        match prefix.split_at(prefix.rfind('/').map_or(0, |slash| slash + 1)) {
            ("", "") => vec![Self::Tree("/".into())],
            (folder, "") => Self::trees(&cwd.join(folder)),
            (folder, start) => {
                let folder = resolve(&cwd.join(folder), LastLink::Followed);
                folder.map(|folder| Self::Prefix(folder.join(start).into())).into_iter().collect()
            }
        }
    }

    fn covers(&self, path: &Path) -> bool {
        match self {
            Self::Tree(root) => path.starts_with(root),
            Self::Prefix(prefix) => {
                path.as_os_str().as_encoded_bytes().starts_with(prefix.as_encoded_bytes())
            }
        }
    }
}

impl Grants {
    pub(super) fn new(options: &PermissionOptions, cwd: &Path) -> Self {
        let grants =
            |patterns: &[String]| patterns.iter().flat_map(|pattern| Grant::parse(pattern, cwd)).collect();
        Self {
            read: grants(&options.allow_fs_read),
            write: grants(&options.allow_fs_write),
            net: options.allow_net.all,
            hosts: options.allow_net.chosen.iter().map(HostGrant::new).collect(),
            child_process: options.allow_child_process,
            addons: options.allow_addons,
            worker: options.allow_worker,
            inspector: options.allow_inspector,
            wasi: options.allow_wasi,
        }
    }

    pub(super) fn allow_reading(&mut self, file: &Path) {
        self.read.extend(Grant::trees(file));
    }

    pub(super) fn note_lookup(&self, name: &str, addresses: &[IpAddr]) {
        if let Some(name) = Host::parse(name) {
            self.hosts.iter().for_each(|grant| grant.note_lookup(&name, addresses));
        }
    }

    pub(super) fn allow(&self, access: Access<'_>, cwd: &Path) -> bool {
        let cover = |grants: &[Grant], path: &Path, last_link| {
            let is_granted = |path: &Path| grants.iter().any(|grant| grant.covers(path));
            // With all files granted it does not matter where a path leads, and a bad one gets the system's error.
            grants.iter().any(|grant| matches!(grant, Grant::Tree(root) if root == Path::new("/")))
                || resolve(&cwd.join(path), last_link).is_some_and(|path| is_granted(&path))
        };
        match access {
            Access::Read(path) => cover(&self.read, path, LastLink::Followed),
            Access::ReadLink(path) => cover(&self.read, path, LastLink::Itself),
            Access::Write(path) => cover(&self.write, path, LastLink::Followed),
            Access::WriteLink(path) => cover(&self.write, path, LastLink::Itself),
            Access::Net => self.net,
            Access::SomeHost => self.net || !self.hosts.is_empty(),
            Access::Host(host) => {
                self.net
                    || Host::parse(host).is_some_and(|host| self.hosts.iter().any(|it| it.covers_host(&host)))
            }
            Access::Endpoint(endpoint) => self.net || self.hosts.iter().any(|grant| grant.covers(endpoint)),
            Access::ChildProcess => self.child_process,
            Access::Addon => self.addons,
            Access::Worker => self.worker,
            Access::Inspector => self.inspector,
            Access::Wasi => self.wasi,
        }
    }
}
