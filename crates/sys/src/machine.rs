//! Processors, memory, users and priorities on Linux.

use std::ffi::{CStr, c_char};
use std::fs::read_to_string;
use std::io;
use std::mem::MaybeUninit;

use rustix::process::{Pid, getpriority_process, setpriority_process};
use rustix::system::sysinfo;

/// Room for the strings of one entry in the user database.
const USER_ENTRY_BYTES: usize = 64 * 1024;

pub struct Processor {
    pub model: String,
    pub megahertz: u32,
    /// Milliseconds spent in user code, niced user code, the kernel, idle, and interrupts.
    pub times: Vec<u64>,
}

pub struct User {
    pub uid: u32,
    pub gid: u32,
    pub name: String,
    pub home: String,
    pub shell: String,
}

/// The system's name, the host's name, the release, the version and the hardware.
pub fn uname() -> Vec<String> {
    let names = rustix::system::uname();
    let fields = [names.sysname(), names.nodename(), names.release(), names.version(), names.machine()];
    fields.iter().map(|field| field.to_string_lossy().into_owned()).collect()
}

pub fn total_memory() -> f64 {
    let info = sysinfo();
    info.totalram as f64 * f64::from(info.mem_unit)
}

fn leading_numbers(path: &str, count: usize) -> Vec<f64> {
    let text = read_to_string(path).unwrap_or_default();
    let mut words = text.split_whitespace();
    (0..count).map(|_| words.next().and_then(|word| word.parse().ok()).unwrap_or(0.0)).collect()
}

/// In seconds.
pub fn uptime() -> f64 {
    leading_numbers("/proc/uptime", 1).pop().unwrap_or_default()
}

pub fn load_average() -> Vec<f64> {
    leading_numbers("/proc/loadavg", 3)
}

/// Empty where `/proc` is not mounted.
pub fn processors() -> Vec<Processor> {
    let descriptions = read_to_string("/proc/cpuinfo").unwrap_or_default();
    let mut models =
        descriptions.lines().filter_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let tick_ms = 1000 / rustix::param::clock_ticks_per_second().max(1);
    let describe = |line: &str| {
        let (number, counters) = line.strip_prefix("cpu")?.split_once(' ')?;
        let number: u32 = number.parse().ok()?;
        let ticks: Vec<u64> = counters.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        let &[user, nice, system, idle, _waiting, interrupts, ..] = ticks.as_slice() else { return None };
        let kilohertz =
            leading_numbers(&format!("/sys/devices/system/cpu/cpu{number}/cpufreq/scaling_cur_freq"), 1);
        Some(Processor {
            model: models.next().map_or("unknown", |(_, model)| model).to_owned(),
            megahertz: kilohertz.first().map_or(0, |speed| (speed / 1000.0) as u32),
            times: [user, nice, system, idle, interrupts].map(|count| count * tick_ms).to_vec(),
        })
    };
    read_to_string("/proc/stat").unwrap_or_default().lines().filter_map(describe).collect()
}

/// The entry of the effective user.
pub fn current_user() -> io::Result<User> {
    let mut entry = MaybeUninit::uninit();
    let mut strings: Vec<c_char> = vec![0; USER_ENTRY_BYTES];
    let mut found = std::ptr::null_mut();
    let uid = rustix::process::geteuid().as_raw();
    // SAFETY: each pointer is valid for writing, and the length is that of the buffer.
    let errno = unsafe {
        libc::getpwuid_r(uid, entry.as_mut_ptr(), strings.as_mut_ptr(), strings.len(), &raw mut found)
    };
    // SAFETY: `found` is null, or points to `entry`, which the call has filled in.
    let Some(entry) = (unsafe { found.as_ref() }) else {
        return Err(io::Error::from_raw_os_error(if errno == 0 { libc::ENOENT } else { errno }));
    };
    let text = |field: *mut c_char| {
        if field.is_null() {
            return String::new();
        }
        // SAFETY: the field points to a terminated string in `strings`.
        unsafe { CStr::from_ptr(field) }.to_string_lossy().into_owned()
    };
    Ok(User {
        uid,
        gid: entry.pw_gid,
        name: text(entry.pw_name),
        home: text(entry.pw_dir),
        shell: text(entry.pw_shell),
    })
}

/// Zero is this process.
fn process_with_id(pid: i32) -> io::Result<Option<Pid>> {
    if pid < 0 { Err(io::Error::from_raw_os_error(libc::ESRCH)) } else { Ok(Pid::from_raw(pid)) }
}

pub fn priority(pid: i32) -> io::Result<i32> {
    Ok(getpriority_process(process_with_id(pid)?)?)
}

pub fn set_priority(pid: i32, priority: i32) -> io::Result<()> {
    Ok(setpriority_process(process_with_id(pid)?, priority)?)
}
