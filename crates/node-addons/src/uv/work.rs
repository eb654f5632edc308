//! `uv_work_t`.

use std::ffi::c_int;
use std::ptr::NonNull;

use coil_core::resource::Resource;

use super::{EBUSY, EINVAL, Loop};
use crate::abi::{Data, Id};
use crate::jobs;

/// `UV_WORK`, of `uv_req_type`.
const WORK: c_int = 7;
const ECANCELED: c_int = -125;

type Execute = extern "C" fn(RequestPtr);
type Complete = extern "C" fn(RequestPtr, c_int);

/// The start of a `uv_work_t`.
#[repr(C)]
struct Request {
    data: Data,
    kind: c_int,
    /// This lies in libuv's private part.
    job: Id,
    reserved: [usize; 5],
    event_loop: &'static Loop,
    execute: Execute,
    complete: Option<Complete>,
}

/// `uv_work_t*`. The addon promises that it stays in place until it has completed.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct RequestPtr(NonNull<Request>);

// SAFETY: on the pool it is only handed back to the addon.
unsafe impl Send for RequestPtr {}

#[unsafe(no_mangle)]
extern "C" fn uv_queue_work(
    event_loop: &'static Loop,
    pointer: RequestPtr,
    execute: Option<Execute>,
    complete: Option<Complete>,
) -> c_int {
    let (Some(execute), request) = (execute, pointer.0.as_ptr()) else { return EINVAL };
    // SAFETY: the addon has given room for a whole request.
    unsafe {
        ((*request).kind, (*request).event_loop) = (WORK, event_loop);
        ((*request).execute, (*request).complete) = (execute, complete);
    }
    let finish = move |is_cancelled| {
        if let Some(complete) = complete {
            complete(pointer, if is_cancelled { ECANCELED } else { 0 });
        }
    };
    let job = event_loop.with_context(|context| {
        let resource = Resource::inherited(event_loop.name, context);
        jobs::submit(event_loop.name, resource, move || execute(pointer), finish, context)
    });
    let Some(job) = job else { return EINVAL };
    // SAFETY: as above, and the work does not touch this field.
    unsafe { (*request).job = job };
    0
}

#[unsafe(no_mangle)]
extern "C" fn uv_cancel(pointer: RequestPtr) -> c_int {
    // SAFETY: work is the one kind of request that Coil has, so `uv_queue_work` has filled it in.
    let (event_loop, job) = unsafe { ((*pointer.0.as_ptr()).event_loop, (*pointer.0.as_ptr()).job) };
    if event_loop.with_context(|context| jobs::cancel(job, context)) == Some(true) { 0 } else { EBUSY }
}
