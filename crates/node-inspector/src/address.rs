//! Where the inspector may listen.

use std::net::{SocketAddr, ToSocketAddrs};

use coil_core::native::{Context, IntoError, JsResult, SysError};
use coil_core::permission::{self, Access};
use coil_sys::errno::Errno;

/// An address that can be had only with the inspector's permission, which needs no other.
#[derive(Clone, Copy)]
pub(super) struct InspectorAddress(SocketAddr);

impl InspectorAddress {
    /// Throws unless the script may use the inspector and `host` has an address.
    pub(super) fn check(host: &str, port: u16, context: &mut Context) -> JsResult<Self> {
        permission::require(Access::Inspector, context)?;
        let address = (host, port).to_socket_addrs().ok().and_then(|mut found| found.next());
        address
            .map(Self)
            .ok_or_else(|| SysError::new(Errno::ADDRNOTAVAIL.negative(), "listen").into_error(context))
    }

    pub(super) fn get(self) -> SocketAddr {
        self.0
    }
}
