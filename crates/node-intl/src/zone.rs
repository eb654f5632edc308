//! The rules of a time zone.

use std::rc::Rc;

use boa_engine::{TimeZone, js_error};
use coil_core::native::{Context, JsResult};
use coil_core::plain_native_value;
use jiff::Timestamp;

/// The calendar repeats every 400 years.
const SECONDS_IN_A_CYCLE: i64 = 146_097 * 86_400;

pub(super) struct Zone {
    /// The offsets are those that `Date` uses.
    offsets: TimeZone,
    /// A zone that `TZ` spells out has no name, and so no use for its seasons.
    seasons: Option<jiff::tz::TimeZone>,
}

plain_native_value!(Zone);

impl Zone {
    pub(super) fn new(name: Option<String>, context: &mut Context) -> JsResult<Rc<Self>> {
        let offsets =
            find(name, context).ok_or_else(|| js_error!(RangeError: "Invalid time zone specified"))?;
        let seasons = offsets.id().and_then(|id| jiff::tz::TimeZone::get(id).ok());
        Ok(Rc::new(Self { offsets, seasons }))
    }

    /// In seconds.
    pub(super) fn offset_at(&self, time: f64) -> i32 {
        self.offsets.offset_at(unix_seconds(time))
    }

    pub(super) fn is_daylight_at(&self, time: f64) -> bool {
        // JavaScript's dates reach further than `jiff`'s, so a later one moves back by whole cycles.
        let seconds = unix_seconds(time);
        let cycles = seconds.saturating_sub(10 * SECONDS_IN_A_CYCLE).max(0) / SECONDS_IN_A_CYCLE;
        let moment = Timestamp::from_second(seconds - cycles * SECONDS_IN_A_CYCLE).unwrap_or(Timestamp::MIN);
        self.seasons.as_ref().is_some_and(|zone| zone.to_offset_info(moment).dst().is_dst())
    }
}

/// A zone's name as the database spells it.
pub(super) fn id(name: Option<String>, context: &mut Context) -> Option<String> {
    find(name, context)?.id().map(str::to_owned)
}

/// The named zone, or the runtime's own.
fn find(name: Option<String>, context: &Context) -> Option<TimeZone> {
    name.map_or_else(|| Some(context.host_hooks().time_zone()), |name| TimeZone::named(&name))
}

fn unix_seconds(time: f64) -> i64 {
    (time / 1000.0).floor() as i64
}
