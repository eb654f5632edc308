//! Starting OpenSSL, and its settings, which hold for the whole process.

use std::sync::OnceLock;

use coil_core::native::{CodedError, Context, ContextExt, IntoError, JsResult};
use openssl::provider::Provider;

use super::error::OpensslError;
use super::ffi;

/// The smallest block of the secure heap, unless a flag says otherwise.
const SMALLEST_SECURE_BLOCK: u64 = 2;

/// The size of the secure heap and of its smallest block, from the first runtime that asked for one.
static SECURE_HEAP: OnceLock<(u64, u64)> = OnceLock::new();

pub(crate) fn has_flags(context: &Context) -> bool {
    let options = &context.options().crypto;
    options.legacy_provider || options.secure_heap.is_some()
}

/// Initialises OpenSSL as this runtime's flags ask. Call it before any other use; more calls do no harm.
pub fn prepare_openssl(context: &mut Context) -> JsResult<()> {
    static LEGACY: OnceLock<Result<Provider, OpensslError>> = OnceLock::new();
    let options = &context.options().crypto;
    let (wants_legacy, heap, smallest) =
        (options.legacy_provider, options.secure_heap, options.secure_heap_min);
    openssl::init();
    if let Some(size) = heap.filter(|size| *size > 0) {
        let smallest = smallest.unwrap_or(SMALLEST_SECURE_BLOCK).min(size).max(SMALLEST_SECURE_BLOCK);
        SECURE_HEAP.get_or_init(|| {
            // SAFETY: both are powers of two, as the options' parser has checked.
            unsafe { ffi::CRYPTO_secure_malloc_init(size as usize, smallest as usize) };
            (size, smallest)
        });
        // SAFETY: it has no arguments.
        if unsafe { ffi::CRYPTO_secure_malloc_initialized() } != 1 {
            return Err(CodedError::new(
                "ERR_CRYPTO_INITIALIZATION_FAILED",
                "Unable to initialize openssl secure heap",
            )
            .into_error(context));
        }
    }
    if wants_legacy && let Err(error) = LEGACY.get_or_init(|| Ok(Provider::try_load(None, "legacy", true)?)) {
        return Err(error.clone().into_error(context));
    }
    Ok(())
}

/// The size of the secure heap, how much of it is used, and the size of its smallest block.
pub(super) fn secure_heap() -> (u64, usize, u64) {
    match SECURE_HEAP.get() {
        // SAFETY: it has no arguments, and the heap exists.
        Some(&(size, smallest)) => (size, unsafe { ffi::CRYPTO_secure_used() }, smallest),
        None => (0, 0, SMALLEST_SECURE_BLOCK),
    }
}
