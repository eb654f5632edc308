//! Time zones, from the copy of the IANA database in `jiff`.

use jiff::Timestamp;
use jiff::tz;

/// CLDR's English names. A line holds the long and short names for standard and daylight time, and
/// then the zones that go by them, all separated by `|`.
const NAMES: &str = include_str!("zone_names.txt");

/// The calendar repeats every 400 years.
const SECONDS_IN_A_CYCLE: i64 = 146_097 * 86_400;

/// The rules of one time zone.
#[derive(Debug, Clone)]
pub struct TimeZone(tz::TimeZone);

/// What a time zone is called at some moment, in English.
#[derive(Debug, Clone, Copy)]
pub struct ZoneName {
    /// Such as "Eastern Standard Time".
    pub long: &'static str,
    /// Such as "EST". Most zones have none.
    pub short: Option<&'static str>,
}

impl TimeZone {
    /// The zone with this IANA name, in any case.
    #[must_use]
    pub fn named(name: &str) -> Option<Self> {
        tz::TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()).map(Self)
    }

    /// The zone for a value of the `TZ` variable. Without one it is the machine's, and UTC if nothing is known.
    #[must_use]
    pub fn for_variable(variable: Option<&str>) -> Self {
        let zone = match variable.map(|value| value.trim_start_matches(':')) {
            Some(name) => Self::named(name).or_else(|| tz::TimeZone::posix(name).ok().map(Self)),
            None => tz::TimeZone::try_system().ok().map(Self),
        };
        zone.unwrap_or(Self(tz::TimeZone::UTC))
    }

    /// The IANA name, with every alias of UTC as "UTC".
    #[must_use]
    pub fn id(&self) -> Option<&str> {
        self.0.iana_name().map(|name| match name.trim_start_matches("Etc/") {
            "UTC" | "UCT" | "Universal" | "Zulu" | "GMT" | "GMT0" | "GMT+0" | "GMT-0" | "Greenwich" => "UTC",
            _ => name,
        })
    }

    /// The seconds that the zone is ahead of UTC at a moment.
    #[must_use]
    pub fn offset_at(&self, unix_seconds: i64) -> i32 {
        self.0.to_offset(timestamp(unix_seconds)).seconds()
    }

    /// The zone's name at a moment, if it has one.
    #[must_use]
    pub fn name_at(&self, unix_seconds: i64) -> Option<ZoneName> {
        let id = self.id()?;
        let line = NAMES.lines().find(|line| line.split('|').skip(4).any(|zone| zone == id))?;
        let info = self.0.to_offset_info(timestamp(unix_seconds));
        let is_daylight = info.dst().is_dst();
        let mut names = line.split('|').skip(2 * usize::from(is_daylight));
        Some(ZoneName {
            long: names.next().filter(|name| !name.is_empty())?,
            short: names.next().filter(|name| !name.is_empty()),
        })
    }
}

/// JavaScript's dates reach further than `jiff`'s, so a later one moves back by whole cycles.
fn timestamp(unix_seconds: i64) -> Timestamp {
    let excess = unix_seconds.saturating_sub(10 * SECONDS_IN_A_CYCLE).max(0);
    Timestamp::from_second(unix_seconds - excess / SECONDS_IN_A_CYCLE * SECONDS_IN_A_CYCLE)
        .unwrap_or(Timestamp::MIN)
}

/// The moment at which clocks show `local`, given the offset in milliseconds at any moment. A time
/// that is skipped or repeated is read with the offset from before the change.
pub(crate) fn moment_of(local: f64, offset_at: impl Fn(f64) -> f64) -> f64 {
    const DAY: f64 = 86_400_000.0;
    let (before, after) = (offset_at(local - DAY), offset_at(local + DAY));
    let has_changed =
        before != after && offset_at(local - before) != before && offset_at(local - after) == after;
    local - if has_changed { after } else { before }
}

/// What follows the time in `Date.prototype.toString`, such as `+0100 (Central European Standard Time)`.
pub(crate) fn describe(zone: &TimeZone, time: f64) -> String {
    let seconds = (time / 1000.0).floor() as i64;
    let offset = zone.offset_at(seconds) / 60;
    let (sign, hours, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60, offset.abs() % 60);
    match zone.name_at(seconds) {
        Some(ZoneName { long, .. }) => format!("{sign}{hours:02}{minutes:02} ({long})"),
        None => format!("{sign}{hours:02}{minutes:02} (GMT{sign}{hours:02}:{minutes:02})"),
    }
}
