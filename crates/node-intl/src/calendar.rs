//! Dates in the calendars whose months are not the Gregorian ones.

use icu_calendar::types::RataDie;
use icu_calendar::{AnyCalendar, AnyCalendarKind, Date};

const UNIX_EPOCH: i64 = 719_163;

/// The year, the month's number, the day, and the months in that year, for a day counted from 1970.
/// The year has no era, so it may be negative. A leap month has the negated number of the month before.
pub(super) fn date(calendar: String, day: f64) -> Option<(i32, i32, i32, i32)> {
    let kind = match calendar.as_str() {
        "chinese" => AnyCalendarKind::Chinese,
        "coptic" => AnyCalendarKind::Coptic,
        "dangi" => AnyCalendarKind::Dangi,
        "ethiopic" => AnyCalendarKind::Ethiopian,
        "hebrew" => AnyCalendarKind::Hebrew,
        "indian" => AnyCalendarKind::Indian,
        "islamic-civil" => AnyCalendarKind::HijriTabularTypeIIFriday,
        "islamic-tbla" => AnyCalendarKind::HijriTabularTypeIIThursday,
        "islamic-umalqura" => AnyCalendarKind::HijriUmmAlQura,
        "julian" => AnyCalendarKind::Julian,
        "persian" => AnyCalendarKind::Persian,
        _ => return None,
    };
    let date = Date::from_rata_die(RataDie::new(UNIX_EPOCH + i64::from(day as i32)), AnyCalendar::new(kind));
    let month = date.month().to_input();
    Some((
        date.year().extended_year(),
        i32::from(month.number()) * if month.is_leap() { -1 } else { 1 },
        date.day_of_month().0.into(),
        date.months_in_year().into(),
    ))
}
