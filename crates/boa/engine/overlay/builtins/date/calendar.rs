//! Between a time, in milliseconds since 1970, and the fields of the Gregorian calendar.

use crate::context::HostHooks;
use crate::library::date::zone::moment_of;

const DAY: i64 = 86_400_000;
/// The days in 400 years.
const CYCLE: i64 = 146_097;
/// From 1 March of the year 0 to 1970. With years that start in March, a leap day comes last.
const DAYS_BEFORE_1970: i64 = 719_468;

// The places of the fields, which are in the order of the constructor's arguments.
pub(super) const YEAR: usize = 0;
pub(super) const MONTH: usize = 1;
pub(super) const DATE: usize = 2;
pub(super) const HOURS: usize = 3;
pub(super) const MINUTES: usize = 4;
pub(super) const SECONDS: usize = 5;
pub(super) const MILLISECONDS: usize = 6;
pub(super) const WEEKDAY: usize = 7;

/// The days from 1 March of the year 0 to 1 March of `year`.
#[inline]
fn days_before(year: i64) -> i64 {
    365 * year + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400)
}

/// The days from 1 March to a later month. The lengths of the months repeat after five, which take 153 days.
#[inline]
fn days_before_month(months_since_march: i64) -> i64 {
    (153 * months_since_march + 2) / 5
}

/// The fields of a finite time.
#[inline]
pub(super) fn fields(time: f64) -> [i32; 8] {
    let (day, clock) = ((time as i64).div_euclid(DAY), (time as i64).rem_euclid(DAY));
    let days = day + DAYS_BEFORE_1970;
    // This is the right year or the one after.
    let estimate = (400 * (days + 2)).div_euclid(CYCLE);
    let year = estimate - i64::from(days_before(estimate) > days);
    let in_year = days - days_before(year);
    let month = (5 * in_year + 2) / 153;
    let date = in_year - days_before_month(month) + 1;
    let (hours, minutes, seconds) = (clock / 3_600_000, clock / 60_000 % 60, clock / 1000 % 60);
    [
        year + (month + 2) / 12,
        (month + 2) % 12,
        date,
        hours,
        minutes,
        seconds,
        clock % 1000,
        (day + 4).rem_euclid(7),
    ]
    .map(|field| field as i32)
}

/// The number of a day. As in V8, a year or a month far out of range is invalid even if the other would make up for it.
pub(crate) fn make_day(year: f64, month: f64, date: f64) -> f64 {
    if !(year.abs() <= 1e6 && month.abs() <= 1e7) {
        return f64::NAN;
    }
    let months = year as i64 * 12 + month as i64 - 2;
    let first =
        days_before(months.div_euclid(12)) + days_before_month(months.rem_euclid(12)) - DAYS_BEFORE_1970;
    (first - 1) as f64 + date.trunc()
}

pub(crate) fn make_time(hours: f64, minutes: f64, seconds: f64, milliseconds: f64) -> f64 {
    hours.trunc() * 3_600_000.0 + minutes.trunc() * 60_000.0 + seconds.trunc() * 1000.0 + milliseconds.trunc()
}

pub(crate) fn make_date(day: f64, time: f64) -> f64 {
    day * DAY as f64 + time
}

/// The time for fields that may be out of range. It need not be finite.
pub(super) fn compose([year, month, date, hours, minutes, seconds, milliseconds]: [f64; 7]) -> f64 {
    make_date(make_day(year, month, date), make_time(hours, minutes, seconds, milliseconds))
}

/// A time that a `Date` can hold, or NaN.
pub(crate) fn time_clip(time: f64) -> f64 {
    if time.abs() <= 8.64e15 { time as i64 as f64 } else { f64::NAN }
}

/// The milliseconds that local time is ahead at a moment.
pub(super) fn offset_at(time: f64, hooks: &dyn HostHooks) -> f64 {
    f64::from(hooks.local_timezone_offset_seconds((time as i64).div_euclid(1000))) * 1000.0
}

/// The moment at which local clocks show `local`.
pub(crate) fn utc_t(local: f64, hooks: &dyn HostHooks) -> f64 {
    if local.abs() < 9e15 { moment_of(local, |time| offset_at(time, hooks)) } else { f64::NAN }
}
