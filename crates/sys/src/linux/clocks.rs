//! `clock_gettime`, `clock_getres`, and the C library's calendar.

use std::time::Duration;

use crate::clocks::Clock;

type Query = unsafe extern "C" fn(libc::clockid_t, *mut libc::timespec) -> libc::c_int;

// The wrappers of rustix and nix are behind features that nothing else needs.
fn ask(query: Query, clock: Clock) -> Duration {
    let id = match clock {
        Clock::Wall => libc::CLOCK_REALTIME,
        Clock::Monotonic => libc::CLOCK_MONOTONIC,
        Clock::Process => libc::CLOCK_PROCESS_CPUTIME_ID,
        Clock::Thread => libc::CLOCK_THREAD_CPUTIME_ID,
    };
    // SAFETY: zeros are a valid `timespec`, and both queries only fill it. Every kernel has these clocks.
    let time = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        query(id, &raw mut time);
        time
    };
    Duration::new(time.tv_sec.try_into().unwrap_or(0), time.tv_nsec as u32)
}

/// What `clock` says.
pub fn now(clock: Clock) -> Duration {
    ask(libc::clock_gettime, clock)
}

/// The smallest step of `clock`.
pub fn resolution(clock: Clock) -> Duration {
    ask(libc::clock_getres, clock)
}

/// C's `struct tm`.
pub type CalendarFields = libc::tm;

/// Writes the date and time in UTC of `seconds` since 1970. False if the year is out of range.
pub fn utc_fields(seconds: i64, fields: &mut CalendarFields) -> bool {
    // SAFETY: each pointer comes from a reference.
    !unsafe { libc::gmtime_r(&raw const seconds, fields) }.is_null()
}

/// As [`utc_fields`], in the zone that the process started with.
pub fn local_fields(seconds: i64, fields: &mut CalendarFields) -> bool {
    // SAFETY: each pointer comes from a reference.
    !unsafe { libc::localtime_r(&raw const seconds, fields) }.is_null()
}
