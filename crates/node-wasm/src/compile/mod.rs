//! From bytes to machine code. All of it can run on any thread.

mod cache;
mod encode;
mod outline;
pub(crate) mod waits;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, OnceLock};

use coil_core::mutex::lock;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sha2::{Digest, Sha256};
use wasmtime::{Engine, MemoryType, Module};

use crate::engine::engine;
pub(crate) use cache::Cache;
pub(crate) use outline::Outline;

/// The JavaScript API's limit.
const MOST_BYTES: usize = 1 << 30;
/// A smaller module compiles in about the time that a file takes to write.
const FEWEST_CACHED_BYTES: usize = 4 << 10;
const MOST_MEMORY_MODULES: usize = 64;

pub(crate) const NO_LEGACY_EXCEPTIONS: &str =
    "The legacy form of exceptions (try, catch, rethrow, delegate) is not implemented in Coil";

/// Which imports are supplied without an import object.
#[derive(Default)]
pub(crate) struct Builtins {
    /// Those from `wasm:js-string`.
    pub(crate) has_strings: bool,
    /// The module whose imports each stand for their own name.
    pub(crate) string_constants: Option<String>,
}

/// A module, which threads can share.
pub(crate) struct Compiled {
    pub(crate) module: Module,
    pub(crate) outline: Outline,
    pub(crate) builtins: Builtins,
    /// Its name in stack traces.
    pub(crate) url: String,
}

impl Compiled {
    /// How much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        let image = self.module.image_range();
        let sections: usize = self.outline.custom_sections.iter().map(|(_, data)| data.len()).sum();
        image.end.addr() - image.start.addr() + sections
    }
}

/// Runs `work` where it can use every core. The threads are not rayon's global ones, which are the host's.
fn on_every_core<T: Send>(work: impl FnOnce(&Engine) -> wasmtime::Result<T> + Send) -> Result<T, String> {
    static POOL: OnceLock<Result<ThreadPool, String>> = OnceLock::new();
    let create = || ThreadPoolBuilder::new().thread_name(|_| "coil-wasm".into()).stack_size(8 << 20).build();
    let pool =
        POOL.get_or_init(|| create().map_err(|error| error.to_string())).as_ref().map_err(String::clone)?;
    let engine = engine()?;
    match catch_unwind(AssertUnwindSafe(|| pool.install(|| work(engine)))) {
        Ok(result) => result.map_err(|error| describe(&error)),
        Err(panic) => Err(format!("the compiler failed: {}", coil_core::panics::message(&*panic))),
    }
}

fn describe(error: &wasmtime::Error) -> String {
    let cause = error.root_cause().to_string();
    if cause.contains("legacy") && cause.contains("exceptions") {
        return NO_LEGACY_EXCEPTIONS.into();
    }
    cause.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn is_valid(bytes: &[u8]) -> bool {
    bytes.len() <= MOST_BYTES && on_every_core(|engine| Module::validate(engine, bytes)).is_ok()
}

fn check_header(bytes: &[u8]) -> Result<(), String> {
    match bytes {
        [] => Err("BufferSource argument is empty".into()),
        _ if bytes.len() > MOST_BYTES => {
            Err(format!("size > maximum module size ({MOST_BYTES}): {}", bytes.len()))
        }
        [a, b, c, d, ..] if !bytes.starts_with(b"\0asm") => {
            Err(format!("expected magic word 00 61 73 6d, found {a:02x} {b:02x} {c:02x} {d:02x} @+0"))
        }
        _ => Ok(()),
    }
}

/// The error is the message of a `CompileError`.
pub(crate) fn compile(bytes: &[u8], builtins: Builtins, cache: Option<Cache>) -> Result<Compiled, String> {
    check_header(bytes)?;
    let outline =
        Outline::read(bytes).map_err(|error| format!("{} @+{}", error.message(), error.offset()))?;
    let digest: [u8; 32] = Sha256::digest(bytes).into();
    let engine = engine()?;
    let entry = cache.filter(|_| bytes.len() >= FEWEST_CACHED_BYTES).and_then(|it| it.entry(&digest, engine));
    let module = match entry.as_ref().and_then(|entry| entry.load(engine)) {
        Some(module) => module,
        None => {
            let module = on_every_core(|engine| {
                let redirected = waits::redirect(bytes, &outline, engine)?;
                Module::from_binary(engine, redirected.as_deref().unwrap_or(bytes))
            })?;
            // The module works just as well if it cannot be kept.
            _ = entry.map(|entry| entry.save(&module));
            module
        }
    };
    Ok(Compiled { module, outline, builtins, url: format!("wasm://wasm/{}", encode::hex(&digest[..4])) })
}

/// A module that only exports an empty memory with the maximum of `ty`. Wasmtime lets us supply the pages
/// of no other memory than a module's.
pub(crate) fn memory_module(ty: &MemoryType) -> Result<Module, String> {
    static MODULES: Mutex<BTreeMap<Vec<u8>, Module>> = Mutex::new(BTreeMap::new());
    let flags =
        u8::from(ty.maximum().is_some()) | (u8::from(ty.is_shared()) << 1) | (u8::from(ty.is_64()) << 2);
    let mut memories = vec![1, flags, 0];
    if let Some(maximum) = ty.maximum() {
        encode::unsigned(&mut memories, maximum);
    }
    if let Some(module) = lock(&MODULES).get(&memories) {
        return Ok(module.clone());
    }
    let (mut bytes, mut exports) = (encode::HEADER.to_vec(), vec![1]);
    encode::export(&mut exports, "memory", encode::MEMORY_EXPORT, 0);
    encode::section(&mut bytes, encode::MEMORIES, &memories);
    encode::section(&mut bytes, encode::EXPORTS, &exports);
    let module = on_every_core(|engine| Module::from_binary(engine, &bytes))?;
    let mut modules = lock(&MODULES);
    if modules.len() == MOST_MEMORY_MODULES {
        modules.clear();
    }
    modules.insert(memories, module.clone());
    Ok(module)
}
