//! Making a connection.

use std::io;
use std::rc::Rc;

use coil_core::native::{Context, ContextExt, SysError};
use coil_core::resource::Request;
use coil_core::simulation;
use coil_loop::{Fault, Ready};
use coil_sys::errno::Errno;
use socket2::Domain;

use super::Stream;
use super::transport::Transport;
use crate::device::{Device, Kind};
use crate::link::Linked;
use crate::memory::Port;
use crate::permitted::{ConnectPath, NetAddress};
use crate::{address, status};

impl Stream {
    /// The socket that `bind` made, or a new one.
    fn unconnected_device(&self, domain: Domain, kind: Kind, context: &Context) -> io::Result<Device> {
        let mut state = self.state();
        if self.is_closed() || state.transport.is_open() {
            return Err(if state.on_connect.is_some() { Errno::ALREADY } else { Errno::ISCONN }.into());
        }
        match std::mem::take(&mut state.transport) {
            Transport::Device(bound) => Ok(bound),
            _ => Device::create(domain, kind, context),
        }
    }

    /// Chooses the local end of the connection to come.
    pub(super) fn bind(&self, address: NetAddress, context: &Context) -> io::Result<()> {
        let device = self.unconnected_device(Domain::for_address(*address), Kind::Tcp, context)?;
        device.socket().set_reuse_address(true)?;
        address.bind(&device.socket())?;
        self.state().transport = Transport::Device(device);
        Ok(())
    }

    pub(super) fn connect(
        self: &Rc<Self>,
        address: NetAddress,
        request: Request,
        context: &mut Context,
    ) -> io::Result<()> {
        let mut device = self.unconnected_device(Domain::for_address(*address), Kind::Tcp, context)?;
        self.note_connecting(&*address, context);
        context.state::<crate::listener::DialledPorts>().0.borrow_mut().insert(address.port());
        match self.dial(address, &mut device, context) {
            Ok(()) => self.await_connection(device, request, context),
            Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
                self.fail_later(error, request);
                Ok(())
            }
            Err(error) => {
                // The error's message names the local address.
                self.state().transport = Transport::Device(device);
                Err(error)
            }
        }
    }

    fn dial(&self, target: NetAddress, device: &mut Device, context: &mut Context) -> io::Result<()> {
        if let Some(simulated) = &context.core().simulated {
            let resource = self.link.open.resource();
            simulation::name_subject(&resource, || address::subject((*target).into()));
            if simulation::fault(&[Fault::Refused], &resource, &simulated.simulation).is_some() {
                return Err(Errno::CONNREFUSED.into());
            }
        }
        match Port::find(target, context) {
            Some(port) => device.wire = Some(Box::new(port.connect(target, device)?)),
            None => begun(target.connect(&device.socket()))?,
        }
        Ok(())
    }

    pub(super) fn connect_path(
        self: &Rc<Self>,
        path: &ConnectPath,
        request: Request,
        context: &Context,
    ) -> io::Result<()> {
        path.validate()?;
        let device = self.unconnected_device(Domain::UNIX, Kind::UnixSocket, context)?;
        self.note_connecting(&path.name(), context);
        match begun(path.connect(&device.socket())) {
            Ok(()) => {
                let subject = || address::subject(device.peer_address().ok()?);
                simulation::name_subject(&self.link.open.resource(), subject);
                self.await_connection(device, request, context)?;
            }
            Err(error) => self.fail_later(error, request),
        }
        Ok(())
    }

    fn await_connection(
        self: &Rc<Self>,
        device: Device,
        request: Request,
        context: &Context,
    ) -> io::Result<()> {
        self.state().on_connect = Some(request);
        self.run_on(device, context).inspect_err(|_| self.state().on_connect = None)
    }

    fn fail_later(&self, error: io::Error, request: Request) {
        let errno = SysError::errno_of(&error);
        self.link.event_loop.defer(move |context| request.finish(&[errno.into()], context));
    }

    /// Drops the socket of an attempt, with no callback, so that another address can be tried.
    pub(super) fn abandon_attempt(self: &Rc<Self>) {
        {
            let mut state = self.state();
            (state.transport, state.on_connect) = (Transport::None, None);
            state.input.forget_readiness();
        }
        self.settle();
    }

    pub(super) fn check_connection(self: &Rc<Self>, ready: Ready, context: &mut Context) {
        if !ready.writable {
            return;
        }
        let errno = status(self.with_open_device(Device::take_error));
        let Some(request) = self.state().on_connect.take() else { return };
        if errno < 0 {
            self.abandon_attempt();
        }
        self.touch();
        request.finish(&[errno.into()], context);
        self.settle();
    }
}

/// A connection that is still being made has not failed.
fn begun(connected: io::Result<()>) -> io::Result<()> {
    match connected {
        Err(error) if Errno::from_io_error(&error) == Some(Errno::INPROGRESS) => Ok(()),
        result => result,
    }
}
