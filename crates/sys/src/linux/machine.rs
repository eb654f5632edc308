//! Processors, memory and load, mostly from `/proc`.

use std::fs::read_to_string;

use rustix::system::sysinfo;

use crate::machine::Processor;

/// The system's name, the host's name, the release, the version and the hardware.
pub fn uname() -> Vec<String> {
    let names = rustix::system::uname();
    let fields = [names.sysname(), names.nodename(), names.release(), names.version(), names.machine()];
    fields.iter().map(|field| field.to_string_lossy().into_owned()).collect()
}

/// The memory that the machine has, in bytes.
pub fn total_memory() -> f64 {
    let info = sysinfo();
    info.totalram as f64 * f64::from(info.mem_unit)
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

fn leading_numbers(path: &str, count: usize) -> Vec<f64> {
    let text = read_to_string(path).unwrap_or_default();
    let mut words = text.split_whitespace();
    (0..count).map(|_| words.next().and_then(|word| word.parse().ok()).unwrap_or(0.0)).collect()
}

/// The seconds since the machine started.
pub fn uptime() -> f64 {
    leading_numbers("/proc/uptime", 1).pop().unwrap_or_default()
}

/// The load over the last 1, 5 and 15 minutes.
pub fn load_average() -> Vec<f64> {
    leading_numbers("/proc/loadavg", 3)
}

/// The processors. It is empty where `/proc` is not mounted.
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
