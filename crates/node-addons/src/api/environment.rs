//! What an addon may learn of its runtime, and keep there.

use std::ffi::{CStr, c_char};
use std::sync::LazyLock;

use boa_engine::host::{Origin, compile_script};
use boa_gc::ExternalBytes;
use coil_core::NODE_VERSION;
use coil_core::native::{ContextExt, JsError};

use crate::abi::{Data, Out, Value};
use crate::env::{EnvPtr, VERSION};
use crate::finalizers::{Finalize, Finalizer};
use crate::status::Status;
use crate::uv::Loop;

/// `napi_node_version`.
#[repr(C)]
struct NodeVersion {
    numbers: [u32; 3],
    release: &'static u8,
}

static NODE: LazyLock<NodeVersion> = LazyLock::new(|| {
    const RELEASE: &CStr = c"node";
    let mut numbers = NODE_VERSION.split('.').filter_map(|number| number.parse().ok());
    NodeVersion { numbers: [(); 3].map(|()| numbers.next().unwrap_or(0)), release: &RELEASE.to_bytes()[0] }
});

/// What addons say that they hold, which paces the collector and counts against the memory limit.
#[derive(Default)]
struct ReportedMemory(ExternalBytes);

#[unsafe(no_mangle)]
extern "C" fn napi_get_version(env: EnvPtr, result: Out<i32>) -> Status {
    env.basic(|_| result.set(VERSION))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_node_version(env: EnvPtr, result: Out<&'static NodeVersion>) -> Status {
    env.basic(|_| result.set(&NODE))
}

#[unsafe(no_mangle)]
extern "C" fn node_api_get_module_file_name(env: EnvPtr, result: Out<*const c_char>) -> Status {
    env.basic(|env| result.set(env.file_url.as_ptr()))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_global(env: EnvPtr, result: Out<Value>) -> Status {
    env.call(|env, context| result.set(env.keep(context.global_object())))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_uv_event_loop(env: EnvPtr, result: Out<&'static Loop>) -> Status {
    env.basic_in_context(|env, context| result.set(Loop::named(env.name, context)))
}

#[unsafe(no_mangle)]
extern "C" fn napi_run_script(env: EnvPtr, source: Value, result: Out<Value>) -> Status {
    env.run(|env, context| {
        result.require()?;
        let failed = |error: JsError| Status::GenericFailure.throwing(error);
        let script =
            compile_script(source.string()?, &Origin::default(), context).map_err(|it| failed(it.into()))?;
        result.set(env.keep(script.evaluate(context).map_err(failed)?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_adjust_external_memory(env: EnvPtr, change: isize, result: Out<i64>) -> Status {
    env.basic_in_context(|_, context| {
        result.require()?;
        let reported = context.state::<ReportedMemory>();
        // No address space is larger, and the heap's sums must not overflow.
        reported.0.set(reported.0.get().saturating_add_signed(change).min(1 << 48));
        result.set(reported.0.get() as i64)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_set_instance_data(
    env: EnvPtr,
    data: Data,
    finalize: Option<Finalize>,
    hint: Data,
) -> Status {
    env.basic(|env| {
        let id = env.addons.next_id();
        // The finalizer of what this replaces is never called.
        env.addons.finalizers.take(env.instance_data.replace((data, id)).1);
        if let Some(finalizer) = Finalizer::new(env, finalize, data, hint) {
            finalizer.register(id);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_instance_data(env: EnvPtr, result: Out<Data>) -> Status {
    env.basic(|env| result.set(env.instance_data.get().0))
}
