//! Time, the process, and the words for errors.

use std::ffi::{CString, c_char, c_int, c_uint};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use coil_sys::errno::ERRORS;

/// The name and the description of each error.
static WORDS: LazyLock<Vec<(c_int, [CString; 2])>> = LazyLock::new(|| {
    let text = |text: &str| CString::new(text).unwrap_or_default();
    ERRORS.iter().map(|&(number, name, description)| (-number.abs(), [name, description].map(text))).collect()
});

fn words(code: c_int) -> Option<&'static [CString; 2]> {
    WORDS.iter().find(|row| row.0 == code).map(|row| &row.1)
}

#[unsafe(no_mangle)]
extern "C" fn uv_err_name(code: c_int) -> *const c_char {
    words(code).map_or(c"UNKNOWN", |[name, _]| name).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn uv_strerror(code: c_int) -> *const c_char {
    words(code).map_or(c"unknown error", |[_, description]| description).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn uv_hrtime() -> u64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_nanos() as u64
}

#[unsafe(no_mangle)]
extern "C" fn uv_sleep(milliseconds: c_uint) {
    std::thread::sleep(Duration::from_millis(milliseconds.into()));
}

#[unsafe(no_mangle)]
extern "C" fn uv_os_getpid() -> u32 {
    std::process::id()
}

#[unsafe(no_mangle)]
extern "C" fn uv_translate_sys_error(errno: c_int) -> c_int {
    if errno > 0 { -errno } else { errno }
}

#[unsafe(no_mangle)]
extern "C" fn uv_get_osfhandle(descriptor: c_int) -> c_int {
    descriptor
}

/// `uv_buf_t`.
#[repr(C)]
struct Buffer {
    base: *mut c_char,
    length: usize,
}

#[unsafe(no_mangle)]
extern "C" fn uv_buf_init(base: *mut c_char, length: c_uint) -> Buffer {
    Buffer { base, length: length as usize }
}
