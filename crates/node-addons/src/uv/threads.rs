//! Threads and locks. On Unix, libuv's types for these are the C library's.

use std::ffi::{c_int, c_uint, c_void};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering};

use coil_sys::threads as c;

/// Defines functions that hand their arguments to the C library. They return its error number, negated.
macro_rules! forward {
    ($($name:ident($($parameter:ident: $type:ty),*) => $call:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> c_int {
            // SAFETY: libuv asks of its caller what the C library does.
            -unsafe { $call }
        }
    )*};
}

type Mutex = *mut c::pthread_mutex_t;
type Condition = *mut c::pthread_cond_t;
type SharedLock = *mut c::pthread_rwlock_t;
type Semaphore = *mut c::sem_t;
/// It returns nothing, but the result of a thread is never read.
type Body = extern "C" fn(*mut c_void) -> *mut c_void;

forward! {
    uv_mutex_init(mutex: Mutex) => c::pthread_mutex_init(mutex, null());
    uv_mutex_destroy(mutex: Mutex) => c::pthread_mutex_destroy(mutex);
    uv_mutex_lock(mutex: Mutex) => c::pthread_mutex_lock(mutex);
    uv_mutex_trylock(mutex: Mutex) => c::pthread_mutex_trylock(mutex);
    uv_mutex_unlock(mutex: Mutex) => c::pthread_mutex_unlock(mutex);
    uv_cond_init(condition: Condition) => c::pthread_cond_init(condition, null());
    uv_cond_destroy(condition: Condition) => c::pthread_cond_destroy(condition);
    uv_cond_signal(condition: Condition) => c::pthread_cond_signal(condition);
    uv_cond_broadcast(condition: Condition) => c::pthread_cond_broadcast(condition);
    uv_cond_wait(condition: Condition, mutex: Mutex) => c::pthread_cond_wait(condition, mutex);
    uv_rwlock_init(lock: SharedLock) => c::pthread_rwlock_init(lock, null());
    uv_rwlock_destroy(lock: SharedLock) => c::pthread_rwlock_destroy(lock);
    uv_rwlock_rdlock(lock: SharedLock) => c::pthread_rwlock_rdlock(lock);
    uv_rwlock_rdunlock(lock: SharedLock) => c::pthread_rwlock_unlock(lock);
    uv_rwlock_wrlock(lock: SharedLock) => c::pthread_rwlock_wrlock(lock);
    uv_rwlock_wrunlock(lock: SharedLock) => c::pthread_rwlock_unlock(lock);
    uv_sem_init(semaphore: Semaphore, count: c_uint) => error_number(c::sem_init(semaphore, 0, count));
    uv_sem_destroy(semaphore: Semaphore) => error_number(c::sem_destroy(semaphore));
    uv_sem_post(semaphore: Semaphore) => error_number(c::sem_post(semaphore));
    uv_thread_create(thread: *mut c::pthread_t, body: Body, data: *mut c_void) =>
        c::pthread_create(thread, null(), body, data);
    uv_thread_join(thread: &c::pthread_t) => c::pthread_join(*thread, null_mut());
}

/// For a call that reports its failure in `errno`.
fn error_number(result: c_int) -> c_int {
    if result == 0 { 0 } else { std::io::Error::last_os_error().raw_os_error().unwrap_or(result) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn uv_sem_wait(semaphore: Semaphore) {
    // SAFETY: libuv asks of its caller what the C library does.
    while unsafe { c::sem_wait(semaphore) } != 0
        && std::io::Error::last_os_error().kind() == std::io::ErrorKind::Interrupted
    {}
}

#[unsafe(no_mangle)]
extern "C" fn uv_thread_self() -> c::pthread_t {
    // SAFETY: it always succeeds.
    unsafe { c::pthread_self() }
}

#[unsafe(no_mangle)]
extern "C" fn uv_thread_equal(first: &c::pthread_t, second: &c::pthread_t) -> c_int {
    (first == second).into()
}

#[unsafe(no_mangle)]
extern "C" fn uv_once(stage: &AtomicU32, body: extern "C" fn()) {
    const RUNNING: u32 = 1;
    const DONE: u32 = 2;
    if stage.compare_exchange(0, RUNNING, Ordering::Acquire, Ordering::Acquire).is_ok() {
        body();
        stage.store(DONE, Ordering::Release);
    }
    while stage.load(Ordering::Acquire) != DONE {
        std::thread::yield_now();
    }
}
