//! An address that an addon has handed to a script.

use std::ffi::c_void;

use boa_engine::{Finalize, JsData, Trace};

/// The data of the objects for which `util.types.isExternal` is true.
#[derive(Finalize, JsData, Trace)]
#[boa_gc(unsafe_no_drop)]
pub struct External(#[unsafe_ignore_trace] pub *mut c_void);
