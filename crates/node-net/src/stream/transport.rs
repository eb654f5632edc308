//! Where a stream's bytes come from and go to.

use std::collections::VecDeque;
use std::io::{self, IoSlice, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use coil_sys::errno::Errno;
use coil_sys::{descriptors, sockets};

use crate::device::Device;

#[derive(Default)]
pub(super) enum Transport {
    #[default]
    None,
    Device(Device),
    Bridge(Box<Bridge>),
}

/// The bytes between a stream and the JavaScript `Duplex` that carries them.
#[derive(Default)]
pub(super) struct Bridge {
    pub(super) incoming: VecDeque<u8>,
    pub(super) has_ended: bool,
    /// The Duplex was told to stop until `incoming` is empty.
    pub(super) is_paused: bool,
    /// The Duplex has not finished writing what it was last given.
    pub(super) is_busy: bool,
}

impl Transport {
    pub(super) fn device(&self) -> Option<&Device> {
        match self {
            Self::Device(device) => Some(device),
            _ => None,
        }
    }

    pub(super) fn bridge(&mut self) -> Option<&mut Bridge> {
        match self {
            Self::Bridge(bridge) => Some(bridge),
            _ => None,
        }
    }

    /// False for a socket that is only bound.
    pub(super) fn is_open(&self) -> bool {
        matches!(self, Self::Bridge(_) | Self::Device(Device { watcher: Some(_), .. }))
    }

    /// Never waits. Descriptors that come with the bytes go to `attached`, if they are wanted.
    pub(super) fn read(
        &mut self,
        buffer: &mut [u8],
        attached: Option<&mut VecDeque<OwnedFd>>,
    ) -> io::Result<usize> {
        match (self, attached) {
            (Self::Bridge(bridge), _) if bridge.has_ended || !bridge.incoming.is_empty() => {
                bridge.incoming.read(buffer)
            }
            (Self::Device(Device { wire: Some(wire), .. }), _) => wire.read(buffer),
            (Self::Device(device), Some(attached)) => {
                sockets::receive_with_descriptors(device.as_fd(), buffer, attached)
            }
            (Self::Device(device), None) if device.kind.is_stream_socket() => {
                sockets::receive(device.as_fd(), buffer)
            }
            (Self::Device(device), None)
                if !device.is_shared || descriptors::is_readable(device.as_fd())? =>
            {
                descriptors::read(device.as_fd(), buffer)
            }
            _ => Err(Errno::AGAIN.into()),
        }
    }

    /// Waits for room only if `may_wait`. A bridge takes its bytes in a turn of the loop instead.
    pub(super) fn write(
        &self,
        parts: &[IoSlice<'_>],
        attached: Option<BorrowedFd<'_>>,
        may_wait: bool,
    ) -> io::Result<usize> {
        let device = self.device().ok_or(Errno::AGAIN)?;
        if let Some(wire) = &device.wire {
            return wire.write(parts);
        }
        loop {
            let result = if device.kind.is_stream_socket() {
                sockets::send(device.as_fd(), parts, attached)
            } else {
                descriptors::write_vectored(device.as_fd(), parts)
            };
            match result.as_ref().map_err(io::Error::kind) {
                Err(io::ErrorKind::Interrupted) => {}
                Err(io::ErrorKind::WouldBlock) if may_wait => descriptors::await_writable(device.as_fd()),
                _ => return result,
            }
        }
    }
}
