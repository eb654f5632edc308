//! The local time zone of a runtime. `TZ` is read as Node reads it, which is not quite as libc does.

use std::cell::RefCell;
use std::path::Path;

use boa_engine::TimeZone;
use jiff::{SignedDuration, Timestamp, tz};

use super::Env;

const MACHINE_ZONE: &str = "/etc/localtime";
const ZONE_FOLDER: &str = "/usr/share/zoneinfo";
/// The largest real one has a few kilobytes.
const MAX_ZONE_FILE_BYTES: u64 = 1 << 20;

/// Follows the runtime's own `TZ` variable, so assigning `process.env.TZ` takes effect at once.
pub struct LocalZone {
    env: Env,
    /// The zone, and the value of the variable that it was found for.
    known: RefCell<Option<(Option<String>, TimeZone)>>,
}

impl LocalZone {
    pub(crate) fn new(env: Env) -> Self {
        Self { env, known: RefCell::default() }
    }

    pub(crate) fn current(&self) -> TimeZone {
        let (variable, mut known) = (self.env.get("TZ"), self.known.borrow_mut());
        known.take_if(|(earlier, _)| *earlier != variable);
        let find = || (variable.clone(), variable.as_deref().map_or_else(machine_zone, zone_for));
        known.get_or_insert_with(find).1.clone()
    }
}

/// Only an IANA name brings daylight saving time. A file or a short POSIX rule gives a fixed offset.
fn zone_for(variable: &str) -> TimeZone {
    let value = variable.strip_prefix(':').unwrap_or(variable);
    named(value).unwrap_or_else(|| {
        if is_long_rule(value) {
            return machine_zone();
        }
        let rules =
            read_rules(&Path::new(ZONE_FOLDER).join(value)).or_else(|| tz::TimeZone::posix(value).ok());
        standard_time(rules)
    })
}

/// The case must be right, as in the name of a file.
fn named(value: &str) -> Option<TimeZone> {
    let name = ["posix/", "right/"].iter().find_map(|folder| value.strip_prefix(folder)).unwrap_or(value);
    tz::TimeZone::get(name).ok().filter(|zone| zone.iana_name() == Some(name) && name != "Factory")?;
    TimeZone::named(name)
}

/// Whether there is more than a name and a number of hours, as in `CET-1CEST` or `IST-5:30`.
fn is_long_rule(value: &str) -> bool {
    let rest = value.trim_start_matches(|it: char| !it.is_ascii_digit() && it != ',');
    !value.starts_with('/') && (rest.len() > 2 || !rest.bytes().all(|it| it.is_ascii_digit()))
}

fn machine_zone() -> TimeZone {
    // The engine would consult the real variable, which is not this runtime's.
    if std::env::var_os("TZ").is_none() {
        return TimeZone::for_variable(None);
    }
    let Ok(file) = std::fs::canonicalize(MACHINE_ZONE) else { return TimeZone::for_variable(Some("UTC")) };
    let linked = file.to_str().and_then(|path| named(path.rsplit_once("zoneinfo/")?.1));
    linked.unwrap_or_else(|| standard_time(read_rules(&file)))
}

fn read_rules(file: &Path) -> Option<tz::TimeZone> {
    // A pipe or a device could hold the script up for ever.
    file.metadata().ok().filter(|it| it.is_file() && (1..=MAX_ZONE_FILE_BYTES).contains(&it.len()))?;
    tz::TimeZone::tzif("", &std::fs::read(file).ok()?).ok()
}

/// A zone with no name that keeps the present standard time of `rules`, or else UTC.
fn standard_time(rules: Option<tz::TimeZone>) -> TimeZone {
    let ahead = rules.map_or(0, |rules| {
        let now = Timestamp::now();
        let is_summer = rules.to_offset_info(now).dst().is_dst();
        let summer_start = rules.preceding(now).next().filter(|_| is_summer).map(|change| change.timestamp());
        let winter = summer_start.and_then(|start| start.checked_sub(SignedDuration::from_secs(1)).ok());
        rules.to_offset(winter.unwrap_or(now)).seconds()
    });
    // POSIX counts westwards.
    let (sign, minutes) = (if ahead > 0 { '-' } else { '+' }, ahead.abs() / 60);
    TimeZone::for_variable(Some(&format!("STD{sign}{}:{:02}", minutes / 60, minutes % 60)))
}
