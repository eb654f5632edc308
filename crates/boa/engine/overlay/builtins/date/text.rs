//! The spellings of a valid date.

use super::calendar::{fields, offset_at};
use crate::context::HostHooks;
use crate::library::date::zone::describe;
use crate::{JsStr, JsString};

fn weekday_name(weekday: i32) -> &'static str {
    ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"][weekday as usize]
}

fn month_name(month: i32) -> &'static str {
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"][month as usize]
}

fn year_text(year: i32) -> String {
    format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs())
}

pub(super) fn iso(time: f64) -> JsString {
    let [year, month, date, hours, minutes, seconds, milliseconds, _] = fields(time);
    let mut text = *b"+000000-00-00T00:00:00.000Z";
    for (mut value, end) in [
        (year.abs(), 7),
        (month + 1, 10),
        (date, 13),
        (hours, 16),
        (minutes, 19),
        (seconds, 22),
        (milliseconds, 26),
    ] {
        let mut at = end;
        while value > 0 {
            at -= 1;
            (text[at], value) = (b'0' + (value % 10) as u8, value / 10);
        }
    }
    if year < 0 {
        text[0] = b'-';
    }
    JsStr::latin1(if (0..10_000).contains(&year) { &text[3..] } else { &text }).into()
}

pub(super) fn utc(time: f64, _: &dyn HostHooks) -> String {
    let [year, month, date, hours, minutes, seconds, _, weekday] = fields(time);
    let (weekday, month, year) = (weekday_name(weekday), month_name(month), year_text(year));
    format!("{weekday}, {date:02} {month} {year} {hours:02}:{minutes:02}:{seconds:02} GMT")
}

pub(super) fn local_date(time: f64, hooks: &dyn HostHooks) -> String {
    let [year, month, date, .., weekday] = fields(time + offset_at(time, hooks));
    format!("{} {} {date:02} {}", weekday_name(weekday), month_name(month), year_text(year))
}

pub(super) fn local_time(time: f64, hooks: &dyn HostHooks) -> String {
    let [_, _, _, hours, minutes, seconds, ..] = fields(time + offset_at(time, hooks));
    format!("{hours:02}:{minutes:02}:{seconds:02} GMT{}", describe(&hooks.time_zone(), time))
}

pub(super) fn local(time: f64, hooks: &dyn HostHooks) -> String {
    format!("{} {}", local_date(time, hooks), local_time(time, hooks))
}
