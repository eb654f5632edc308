//! The memory and processor time that the process uses, and priorities.

use std::fs::{File, read_to_string};
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use rustix::process::{Pid, getpriority_process, setpriority_process};

use crate::errno::Errno;

/// The process's resident memory, in bytes.
pub fn resident_memory() -> u64 {
    let pages =
        read_to_string("/proc/self/statm").ok().and_then(|text| text.split(' ').nth(1)?.parse::<u64>().ok());
    pages.unwrap_or(0) * rustix::param::page_size() as u64
}

/// The bytes of resident memory that no file backs.
pub fn private_memory() -> Option<usize> {
    let statm = read_to_string("/proc/self/statm").ok()?;
    let mut pages = statm.split(' ').skip(1).map(str::parse::<usize>);
    let (resident, shared) = (pages.next()?.ok()?, pages.next()?.ok()?);
    Some(resident.saturating_sub(shared) * rustix::param::page_size())
}

/// The counters of `getrusage`, in its order. The first two are user and system microseconds.
pub fn resource_usage(of_thread: bool) -> [i64; 16] {
    let who = if of_thread { UsageWho::RUSAGE_THREAD } else { UsageWho::RUSAGE_SELF };
    let Ok(usage) = getrusage(who) else { return [0; 16] };
    let it = usage.as_ref();
    let microseconds = |time: libc::timeval| time.tv_sec * 1_000_000 + time.tv_usec;
    #[rustfmt::skip]
    let counters = [
        microseconds(it.ru_utime), microseconds(it.ru_stime), it.ru_maxrss, it.ru_ixrss, it.ru_idrss, it.ru_isrss,
        it.ru_minflt, it.ru_majflt, it.ru_nswap, it.ru_inblock, it.ru_oublock, it.ru_msgsnd, it.ru_msgrcv,
        it.ru_nsignals, it.ru_nvcsw, it.ru_nivcsw,
    ];
    counters
}

/// Zero is this process.
fn process_with_id(pid: i32) -> io::Result<Option<Pid>> {
    if pid < 0 { Err(Errno::SRCH.into()) } else { Ok(Pid::from_raw(pid)) }
}

/// The niceness of the process `pid`, or of this one for 0.
pub fn priority(pid: i32) -> io::Result<i32> {
    Ok(getpriority_process(process_with_id(pid)?)?)
}

/// Sets what [`priority`] reads.
pub fn set_priority(pid: i32, priority: i32) -> io::Result<()> {
    Ok(setpriority_process(process_with_id(pid)?, priority)?)
}

/// Tells any thread how long the one that made it has been ready to run, and without a core.
pub struct StallClock(Option<File>);

impl StallClock {
    /// The clock of the calling thread.
    pub fn of_this_thread() -> Self {
        Self(File::open("/proc/thread-self/schedstat").ok())
    }

    /// The total so far. It stays zero on a kernel that does not count it.
    pub fn read(&self) -> Duration {
        let mut line = [0; 64];
        let length = self.0.as_ref().and_then(|file| file.read_at(&mut line, 0).ok()).unwrap_or(0);
        let nanoseconds =
            str::from_utf8(&line[..length]).ok().and_then(|line| line.split(' ').nth(1)?.parse().ok());
        Duration::from_nanos(nanoseconds.unwrap_or(0))
    }
}

/// Whether the process `pid` exists and has not ended.
pub fn is_running(pid: u32) -> bool {
    let status = read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    status.rsplit_once(") ").is_some_and(|(_, fields)| !fields.starts_with(['Z', 'X']))
}
