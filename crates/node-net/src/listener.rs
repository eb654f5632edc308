//! `ListenerHandle`: a TCP or Unix socket that accepts connections.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use boa_gc::{Finalize, Trace};
use coil_core::native::{Context, ContextExt, Exports, JsResult, NativeValue, SysError, js_string};
use coil_core::permission::file_identity;
use coil_core::resource::{self, OpenResource, Resource};
use coil_core::simulation;
use coil_loop::{Interest, Ready};
use coil_sys::errno::Errno;
use socket2::Domain;

use super::device::{Device, Kind};
use super::link::{self, Link, Linked};
use super::memory::Port;
use super::permitted::{self, BindPath, NetAccess, NetAddress};
use super::{Stream, address, status};

/// As many as one turn turns away when there are no descriptors left.
const MAX_SHED_PER_EVENT: usize = 128;

/// As many as one turn accepts, so that a flood cannot starve the connections that are open.
const MAX_ACCEPTS_PER_EVENT: usize = 16;

/// The TCP ports to which this runtime has ever connected.
#[derive(Default)]
pub(crate) struct DialledPorts(pub(crate) RefCell<BTreeSet<u16>>);

/// A descriptor held in reserve, to be given up when there are no others.
#[derive(Default)]
struct Spare(RefCell<Option<File>>);

impl Spare {
    fn refill(&self) {
        let mut spare = self.0.borrow_mut();
        *spare = spare.take().or_else(|| File::open("/dev/null").ok());
    }
}

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Listener {
    #[unsafe_ignore_trace]
    link: Link,
    #[unsafe_ignore_trace]
    device: RefCell<Option<Device>>,
    #[unsafe_ignore_trace]
    access: NetAccess,
    /// The file that binding made, which goes when the listener does.
    #[unsafe_ignore_trace]
    file: RefCell<Option<SocketFile>>,
    /// Where the runtime's own clients arrive, under a seed or virtual time.
    #[unsafe_ignore_trace]
    port: RefCell<Option<Rc<Port>>>,
    /// The number of its TCP port.
    #[unsafe_ignore_trace]
    port_number: Cell<Option<u16>>,
    /// Whether it came as a descriptor, so that other processes may be accepting too.
    #[unsafe_ignore_trace]
    is_inherited: Cell<bool>,
}

impl NativeValue for Listener {
    fn resource(&self) -> Option<&OpenResource> {
        Some(&self.link.open)
    }
}

#[derive(Clone)]
struct SocketFile {
    path: PathBuf,
    /// The path may come to lead to another file, which is not ours to remove.
    identity: Option<(u64, u64)>,
}

impl Linked for Listener {
    fn link(&self) -> &Link {
        &self.link
    }

    fn with_device<T>(&self, use_it: impl FnOnce(Option<&Device>) -> T) -> T {
        use_it(self.device.borrow().as_ref())
    }

    fn release(&self) {
        // The file goes first, or we might remove one that another process has just bound.
        if let Some(file) = self.file.take().filter(|file| file_identity(&file.path) == file.identity) {
            _ = fs::remove_file(file.path);
        }
        self.port.take();
        self.device.take();
    }
}

impl Listener {
    fn new(is_pipe: bool, context: &mut Context) -> JsResult<Rc<Self>> {
        let access = NetAccess::check(context)?;
        let kind = if is_pipe { resource::Kind::PipeServer } else { resource::Kind::TcpServer };
        let link = Link::new(Resource::new(kind, context), context);
        let (device, file, port, port_number, is_inherited) = Default::default();
        Ok(Rc::new(Self { link, device, access, file, port, port_number, is_inherited }))
    }

    fn take_device(&self, make: impl FnOnce() -> io::Result<Device>) -> i32 {
        status(make().map(|device| drop(self.device.replace(Some(device)))))
    }

    fn open(self: Rc<Self>, fd: RawFd, context: &mut Context) -> JsResult<i32> {
        NetAccess::check_all(context)?;
        self.is_inherited.set(true);
        Ok(self.take_device(|| Device::open(fd, Kind::is_stream_socket, context)))
    }

    fn bind(
        self: Rc<Self>,
        ip: String,
        port: u16,
        is_v6_only: bool,
        reuses_port: bool,
        context: &mut Context,
    ) -> JsResult<i32> {
        let address = NetAddress::check_local(&ip, port, context)?;
        Ok(self.take_device(|| {
            let address = address?;
            let device = Device::create(Domain::for_address(*address), Kind::Tcp, context)?;
            let socket = device.socket();
            socket.set_reuse_address(true)?;
            socket.set_reuse_port(reuses_port)?;
            if address.is_ipv6() {
                socket.set_only_v6(is_v6_only)?;
            }
            address.bind(&socket)?;
            Ok(device)
        }))
    }

    fn bind_path(&self, path: &BindPath, context: &mut Context) -> i32 {
        self.take_device(|| {
            let device = Device::create(Domain::UNIX, Kind::UnixSocket, context)?;
            // Node reports a missing folder as it does on Windows.
            let reword = |error: io::Error| {
                if error.kind() == io::ErrorKind::NotFound { Errno::ACCESS.into() } else { error }
            };
            path.bind(&device.socket()).map_err(reword)?;
            let file = path.file().and_then(|file| std::path::absolute(file).ok());
            self.file.replace(file.map(|path| SocketFile { identity: file_identity(&path), path }));
            Ok(device)
        })
    }

    fn open_to_all(&self, is_readable: bool, is_writable: bool) -> io::Result<()> {
        let file = self.file.borrow().clone().ok_or(Errno::BADF)?.path;
        let added = if is_readable { 0o444 } else { 0 } | if is_writable { 0o222 } else { 0 };
        fs::set_permissions(
            &file,
            fs::Permissions::from_mode(fs::metadata(&file)?.permissions().mode() | added),
        )
    }

    fn listen(self: &Rc<Self>, backlog: i32, context: &mut Context) -> io::Result<()> {
        let mut device = self.device.borrow_mut();
        let device = device.as_mut().ok_or(Errno::BADF)?;
        device.socket().set_nonblocking(true)?;
        permitted::listen(&device.socket(), backlog, self.access)?;
        if device.watcher.is_none() {
            let resource = self.link.open.resource();
            simulation::name_subject(&resource, || address::subject(device.local_address().ok()?));
            simulation::attribute_to(|| resource, context);
            link::watch(self, device, Interest::READABLE, Self::on_ready)?;
            self.port.replace(Port::open(device, context));
        }
        self.link.set_active(true);
        let address = device.socket().local_addr().ok().and_then(|address| address.as_socket());
        self.port_number.set(address.map(|address| address.port()));
        self.link.open.set_detail(context, || {
            address.map_or("on a Unix socket".into(), |address| format!("on {address}"))
        });
        context.state::<Spare>().refill();
        Ok(())
    }

    fn on_ready(self: &Rc<Self>, ready: Ready, context: &mut Context) {
        if !self.link.takes_turn(ready) {
            return;
        }
        // Only a burst leaves a connection for the turn that the listener asked for.
        let may_be_burst = ready == Ready::default();
        for _ in 0..if may_be_burst { MAX_ACCEPTS_PER_EVENT } else { 1 } {
            if !self.accept(context) || !may_be_burst || !self.may_accept_another(context) {
                break;
            }
        }
    }

    /// Node takes one connection in each turn, so on a busy server the last of a burst waits for many long turns.
    /// Taking the next at once gives an order that Node has too, if no callback is due before the next poll phase and
    /// the program does not control when the peers act.
    fn may_accept_another(&self, context: &mut Context) -> bool {
        let dialled = context.state::<DialledPorts>();
        self.port_number.get().is_some_and(|port| !dialled.0.borrow().contains(&port))
            && !self.is_inherited.get()
            && context.core().simulated.is_none()
            && context.event_loop().poll_timeout() != Some(Duration::ZERO)
    }

    /// Tells whether it got a connection.
    fn accept(self: &Rc<Self>, context: &mut Context) -> bool {
        let accepted = self.with_device(|device| {
            let device = device.ok_or(Errno::AGAIN)?;
            let accepted = match self.port.borrow().as_ref().and_then(|port| port.accept()) {
                Some(wire) => Device::accepted(wire, context),
                None => Ok(Device::new(device.socket().accept()?.0.into(), device.kind, context)),
            };
            self.link.wake(device);
            accepted
        });
        let (errno, stream) = match accepted.and_then(|device| Stream::accepted(device, &self.link, context))
        {
            Ok(stream) => (0, stream.into()),
            Err(error) => match Errno::from_io_error(&error) {
                Some(Errno::AGAIN) => return false,
                Some(Errno::MFILE | Errno::NFILE) => {
                    self.shed(context);
                    return false;
                }
                Some(Errno::CONNABORTED | Errno::INTR) => {
                    self.try_again();
                    return false;
                }
                _ => (SysError::errno_of(&error), Default::default()),
            },
        };
        self.link.emit(js_string!("onconnection"), context, |_| Ok(vec![errno.into(), stream]));
        errno == 0 && self.device.borrow().is_some()
    }

    fn try_again(&self) {
        self.with_device(|device| device.map(|device| self.link.wake(device)));
    }

    /// Hangs up on those who wait, so that they learn at once and the loop can sleep.
    fn shed(&self, context: &mut Context) {
        let spare = context.state::<Spare>();
        spare.0.take();
        if (0..MAX_SHED_PER_EVENT).all(|_| self.with_socket(|socket| socket.accept()).is_ok()) {
            self.try_again();
        }
        spare.refill();
    }
}

pub(super) fn define(exports: &mut Exports<'_>) {
    link::define_common::<Listener>(exports.class("ListenerHandle", ["isPipe"], Listener::new))
        .method("open", ["fd"], Listener::open)
        .method("bind", ["address", "port", "ipv6Only", "reusePort"], Listener::bind)
        .method("bindPath", ["path"], |this: Rc<Listener>, path: BindPath, context: &mut Context| {
            this.bind_path(&path, context)
        })
        .method(
            "openToAll",
            ["readable", "writable"],
            |this: Rc<Listener>, readable: bool, writable: bool| status(this.open_to_all(readable, writable)),
        )
        .method("listen", ["backlog"], |this: Rc<Listener>, backlog: f64, context: &mut Context| {
            status(this.listen(backlog as i32, context))
        })
        .getter("kind", |this: Rc<Listener>| {
            this.with_device(|device| device.map(|device| device.kind.name()))
        });
}
