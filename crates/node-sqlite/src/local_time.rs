//! Has SQL's `'localtime'` and `'utc'` use the zone of the calling runtime, as its `Date` does.
//!
//! SQLite asks the C library, which knows only the `TZ` that the real process started with.

use std::ffi::c_int;
use std::sync::Once;

use coil_sys::clocks::{CalendarFields, local_fields, utc_fields};
use rusqlite::ffi;

use crate::scope;

/// The mode of `SQLITE_TESTCTRL_LOCALTIME_FAULT` that takes a function. SQLite has no other hook for this.
const REPLACE: c_int = 2;

type Convert = extern "C" fn(&i64, &mut CalendarFields) -> c_int;

pub(crate) fn follow_runtimes() {
    static INSTALLED: Once = Once::new();
    // SAFETY: these are the arguments of that operation, and SQLite calls the function with valid pointers.
    INSTALLED.call_once(|| unsafe {
        ffi::sqlite3_test_control(ffi::SQLITE_TESTCTRL_LOCALTIME_FAULT, REPLACE, convert as Convert);
    });
}

/// Returns zero if it succeeds.
extern "C" fn convert(time: &i64, fields: &mut CalendarFields) -> c_int {
    let ahead = scope::call_script(|_, context| Ok(context.host_hooks().time_zone().offset_at(*time)));
    let is_filled = match ahead {
        Some(ahead) => utc_fields(time.saturating_add(ahead.into()), fields),
        // A host's own connections keep the host's zone.
        None => local_fields(*time, fields),
    };
    (!is_filled).into()
}
