//! Making a connection.

use std::io;
use std::os::fd::AsFd;
use std::rc::Rc;

use coil_core::native::{Context, SysError};
use coil_core::resource::Request;
use coil_loop::Ready;
use coil_sys::errno::Errno;
use socket2::Domain;

use super::Stream;
use super::transport::Transport;
use crate::device::{Device, Kind};
use crate::link::Linked;
use crate::permitted::{ConnectPath, NetAddress};
use crate::status;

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
        context: &Context,
    ) -> io::Result<()> {
        let device = self.unconnected_device(Domain::for_address(*address), Kind::Tcp, context)?;
        self.note_connecting(&*address, context);
        self.link.event_loop.schedule().connecting(device.as_fd());
        match begun(address.connect(&device.socket())) {
            Ok(()) => self.await_connection(device, request),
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
            Ok(()) => self.await_connection(device, request)?,
            Err(error) => self.fail_later(error, request),
        }
        Ok(())
    }

    fn await_connection(self: &Rc<Self>, device: Device, request: Request) -> io::Result<()> {
        self.state().on_connect = Some(request);
        self.run_on(device).inspect_err(|_| self.state().on_connect = None)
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
        let errno = status(self.with_socket(|socket| socket.take_error()?.map_or(Ok(()), Err)));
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
