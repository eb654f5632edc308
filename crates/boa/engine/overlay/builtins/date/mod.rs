//! `Date`.

pub(crate) mod calendar;
mod text;

use boa_gc::{Finalize, Trace};
use calendar::{
    DATE, HOURS, MILLISECONDS, MINUTES, MONTH, SECONDS, WEEKDAY, YEAR, compose, fields, offset_at, time_clip,
    utc_t,
};

use crate::context::HostHooks;
use crate::context::intrinsics::StandardConstructors;
use crate::library::date::parse::parse_date;
use crate::library::define;
use crate::library::standard::{
    Intrinsic, Method, Standard, alias, incompatible, instance, methods, prototype_for,
};
use crate::property::PropertyDescriptor;
use crate::realm::Realm;
use crate::value::PreferredType;
use crate::vm::messages::describe;
use crate::{
    Context, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue, js_error, js_string,
};

/// The time of a `Date`, in whole milliseconds since 1970, or NaN.
#[derive(Debug, Clone, Copy, Trace, Finalize, JsData)]
#[boa_gc(empty_trace)]
pub struct Date(f64);

const LOCAL: bool = true;
const UTC: bool = false;

impl Standard for Date {
    const CLASS: JsString = js_string!("Date");
    const INTRINSIC: Intrinsic = StandardConstructors::date;
    const LENGTH: usize = 7;
    const STATICS: &[Method] = methods![
        "now" 0 |_, _, context| Ok(Self::now(context).0.into()),
        "parse" 1 |_, args, context| Ok(parse(&args.get_or_undefined(0).to_string(context)?, context).into()),
        "UTC" 7 |_, args, context| Ok(time_clip(from_arguments(args, context)?).into()),
    ];
    const METHODS: &[Method] = methods![
        "toString" 0 |this, _, context| spell(this, context, text::local),
        "toDateString" 0 |this, _, context| spell(this, context, text::local_date),
        "toTimeString" 0 |this, _, context| spell(this, context, text::local_time),
        "toISOString" 0 to_iso_string,
        "toUTCString" 0 |this, _, context| spell(this, context, text::utc),
        "getDate" 0 get::<DATE, LOCAL>,
        "setDate" 1 |this, args, context| set(DATE, LOCAL, this, args, context),
        "getDay" 0 get::<WEEKDAY, LOCAL>,
        "getFullYear" 0 get::<YEAR, LOCAL>,
        "setFullYear" 3 |this, args, context| set(YEAR, LOCAL, this, args, context),
        "getHours" 0 get::<HOURS, LOCAL>,
        "setHours" 4 |this, args, context| set(HOURS, LOCAL, this, args, context),
        "getMilliseconds" 0 get::<MILLISECONDS, LOCAL>,
        "setMilliseconds" 1 |this, args, context| set(MILLISECONDS, LOCAL, this, args, context),
        "getMinutes" 0 get::<MINUTES, LOCAL>,
        "setMinutes" 3 |this, args, context| set(MINUTES, LOCAL, this, args, context),
        "getMonth" 0 get::<MONTH, LOCAL>,
        "setMonth" 2 |this, args, context| set(MONTH, LOCAL, this, args, context),
        "getSeconds" 0 get::<SECONDS, LOCAL>,
        "setSeconds" 2 |this, args, context| set(SECONDS, LOCAL, this, args, context),
        "getUTCDate" 0 get::<DATE, UTC>,
        "setUTCDate" 1 |this, args, context| set(DATE, UTC, this, args, context),
        "getUTCDay" 0 get::<WEEKDAY, UTC>,
        "getUTCFullYear" 0 get::<YEAR, UTC>,
        "setUTCFullYear" 3 |this, args, context| set(YEAR, UTC, this, args, context),
        "getUTCHours" 0 get::<HOURS, UTC>,
        "setUTCHours" 4 |this, args, context| set(HOURS, UTC, this, args, context),
        "getUTCMilliseconds" 0 get::<MILLISECONDS, UTC>,
        "setUTCMilliseconds" 1 |this, args, context| set(MILLISECONDS, UTC, this, args, context),
        "getUTCMinutes" 0 get::<MINUTES, UTC>,
        "setUTCMinutes" 3 |this, args, context| set(MINUTES, UTC, this, args, context),
        "getUTCMonth" 0 get::<MONTH, UTC>,
        "setUTCMonth" 2 |this, args, context| set(MONTH, UTC, this, args, context),
        "getUTCSeconds" 0 get::<SECONDS, UTC>,
        "setUTCSeconds" 2 |this, args, context| set(SECONDS, UTC, this, args, context),
        "getTime" 0 |this, _, _| Ok(time_of(this)?.into()),
        "setTime" 1 set_time,
        "getTimezoneOffset" 0 get_timezone_offset,
        "valueOf" 0 |this, _, _| Ok(time_of(this)?.into()),
        "getYear" 0 |this, args, context| get::<YEAR, LOCAL>(this, args, context)?.sub(&1900.into(), context),
        "setYear" 1 set_year,
        "toJSON" 1 to_json,
        "toLocaleString" 0 |this, _, context| spell(this, context, text::local),
        "toLocaleDateString" 0 |this, _, context| spell(this, context, text::local_date),
        "toLocaleTimeString" 0 |this, _, context| spell(this, context, text::local_time),
    ];

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        if new_target.is_undefined() {
            return Ok(JsString::from(text::local(Self::now(context).0, &*context.host_hooks())).into());
        }
        let time = match args {
            [] => Self::now(context).0,
            [value] => match value.number().or_else(|| Self::time_in(value)) {
                Some(time) => time,
                None => {
                    let value = value.to_primitive(context, PreferredType::Default)?;
                    if let Some(text) = value.as_string() {
                        parse(&text, context)
                    } else {
                        value.to_number(context)?
                    }
                }
            },
            _ => utc_t(from_arguments(args, context)?, &*context.host_hooks()),
        };
        Ok(instance(prototype_for(new_target, Self::INTRINSIC, context)?, Self(time_clip(time)), context)
            .into())
    }

    fn complete(realm: &Realm, _: &JsObject, prototype: &JsObject) {
        alias(prototype, js_string!("toGMTString"), js_string!("toUTCString"));
        let method = PropertyDescriptor::builder().value(define::function(
            realm,
            js_string!("[Symbol.toPrimitive]"),
            1,
            to_primitive,
        ));
        prototype
            .insert(JsSymbol::to_primitive(), method.writable(false).enumerable(false).configurable(true));
    }
}

impl Date {
    pub(crate) fn now(context: &Context) -> Self {
        Self(context.clock().system_time_millis() as f64)
    }

    fn time_in(value: &JsValue) -> Option<f64> {
        value.object_ref()?.downcast_ref::<Self>().map(|date| date.0)
    }

    pub(crate) fn to_iso_display(self) -> Option<String> {
        self.0.is_finite().then(|| text::iso(self.0).to_std_string_lossy())
    }
}

#[cold]
fn not_a_date() -> JsError {
    js_error!(TypeError: "this is not a Date object.")
}

pub(crate) fn time_of(this: &JsValue) -> JsResult<f64> {
    Date::time_in(this).ok_or_else(not_a_date)
}

fn store(this: &JsValue, time: f64) -> JsResult<JsValue> {
    let time = time_clip(time);
    this.as_object().ok_or_else(not_a_date)?.downcast_mut::<Date>().ok_or_else(not_a_date)?.0 = time;
    Ok(time.into())
}

fn parse(text: &JsString, context: &Context) -> f64 {
    parse_date(text, &*context.host_hooks()).map_or(f64::NAN, |time| time as f64)
}

/// A year from 0 to 99 is of the twentieth century.
fn full_year(year: f64) -> f64 {
    if year > -1.0 && year < 100.0 { 1900.0 + year.trunc() } else { year }
}

fn from_arguments(args: &[JsValue], context: &mut Context) -> JsResult<f64> {
    let mut fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (field, value) in fields.iter_mut().zip(args) {
        *field = value.to_number(context)?;
    }
    fields[YEAR] = full_year(fields[YEAR]);
    Ok(compose(fields))
}

fn get<const FIELD: usize, const IS_LOCAL: bool>(
    this: &JsValue,
    _: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let time = time_of(this)?;
    if time.is_nan() {
        return Ok(JsValue::nan());
    }
    Ok(fields(if IS_LOCAL { time + offset_at(time, &*context.host_hooks()) } else { time })[FIELD].into())
}

/// Sets the field `first`, and those after it of the day or of the time of day for which there are arguments.
fn set(
    first: usize,
    is_local: bool,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    time_of(this)?;
    let last = if first <= DATE { DATE } else { MILLISECONDS };
    let (count, mut given) = (args.len().clamp(1, last + 1 - first), [0.0; 4]);
    let mut time = f64::NAN;
    for (index, number) in given[..count].iter_mut().enumerate() {
        *number = args.get_or_undefined(index).to_number(context)?;
        // V8 reads the date after the first argument, and in `setUTCHours` after the last.
        if index == 0 || first == HOURS && !is_local {
            time = time_of(this)?;
        }
    }
    let hooks = context.host_hooks();
    let shown = fields(match time {
        _ if time.is_nan() && first != YEAR => return store(this, time),
        _ if time.is_nan() => 0.0,
        _ if is_local => time + offset_at(time, &*hooks),
        _ => time,
    });
    let mut changed: [f64; 7] = std::array::from_fn(|field| shown[field].into());
    changed[first..first + count].copy_from_slice(&given[..count]);
    store(this, if is_local { utc_t(compose(changed), &*hooks) } else { compose(changed) })
}

pub(crate) fn set_time(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    time_of(this)?;
    store(this, args.get_or_undefined(0).to_number(context)?)
}

fn set_year(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    time_of(this)?;
    set(YEAR, LOCAL, this, &[full_year(args.get_or_undefined(0).to_number(context)?).into()], context)
}

fn get_timezone_offset(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let time = time_of(this)?;
    if time.is_nan() {
        return Ok(JsValue::nan());
    }
    Ok(JsValue::from((0.0 - offset_at(time, &*context.host_hooks())) / 60_000.0).narrowed())
}

fn spell(
    this: &JsValue,
    context: &Context,
    spelling: fn(f64, &dyn HostHooks) -> String,
) -> JsResult<JsValue> {
    let time = time_of(this)?;
    Ok(if time.is_nan() { js_string!("Invalid Date") } else { spelling(time, &*context.host_hooks()).into() }
        .into())
}

fn to_iso_string(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let time = time_of(this)?;
    if time.is_nan() { Err(js_error!(RangeError: "Invalid time value")) } else { Ok(text::iso(time).into()) }
}

fn to_json(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = JsValue::from(this.to_object(context)?);
    if object.to_primitive(context, PreferredType::Number)?.number().is_some_and(|time| !time.is_finite()) {
        return Ok(JsValue::null());
    }
    object.invoke(js_string!("toISOString"), &[], context)
}

fn to_primitive(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = this.as_object().ok_or_else(|| incompatible("Date", "[ @@toPrimitive ]", this))?;
    let preferred = match args.get_or_undefined(0).as_string() {
        Some(hint) if hint == "number" => PreferredType::Number,
        Some(hint) if hint == "string" || hint == "default" => PreferredType::String,
        _ => return Err(js_error!(TypeError: "Invalid hint: {}", describe(args.get_or_undefined(0)))),
    };
    object.ordinary_to_primitive(context, preferred)
}
