//! What Linux says about the memory and processor time in use.

use std::fs::read_to_string;

/// The process's resident memory, in bytes.
pub fn resident_memory() -> u64 {
    let pages =
        read_to_string("/proc/self/statm").ok().and_then(|text| text.split(' ').nth(1)?.parse::<u64>().ok());
    pages.unwrap_or(0) * rustix::param::page_size() as u64
}

/// The memory that the machine can still give out, in bytes.
pub fn available_memory() -> u64 {
    let kilobytes = read_to_string("/proc/meminfo").ok().and_then(|text| {
        text.lines()
            .find_map(|line| line.strip_prefix("MemAvailable:"))?
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()
    });
    kilobytes.unwrap_or(0) * 1024
}

/// The counters of `getrusage`, in its order. The first two are user and system microseconds.
pub fn resource_usage(of_thread: bool) -> [i64; 16] {
    // SAFETY: `rusage` is plain numbers, so zeros are valid, and `getrusage` writes only into it.
    let it = unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        libc::getrusage(if of_thread { libc::RUSAGE_THREAD } else { libc::RUSAGE_SELF }, &raw mut usage);
        usage
    };
    let microseconds = |time: libc::timeval| time.tv_sec * 1_000_000 + time.tv_usec;
    #[rustfmt::skip]
    let counters = [
        microseconds(it.ru_utime), microseconds(it.ru_stime), it.ru_maxrss, it.ru_ixrss, it.ru_idrss, it.ru_isrss,
        it.ru_minflt, it.ru_majflt, it.ru_nswap, it.ru_inblock, it.ru_oublock, it.ru_msgsnd, it.ru_msgrcv,
        it.ru_nsignals, it.ru_nvcsw, it.ru_nivcsw,
    ];
    counters
}

/// The version of the C library, or an empty string if it is not glibc.
pub fn glibc_version() -> String {
    #[cfg(target_env = "gnu")]
    // SAFETY: it returns a pointer to a static string that ends in a null.
    return unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) }.to_string_lossy().into_owned();
    #[cfg(not(target_env = "gnu"))]
    String::new()
}
