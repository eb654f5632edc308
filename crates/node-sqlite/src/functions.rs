//! SQL functions and aggregates that a script defines.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::rc::Rc;

use boa_gc::{Finalize, Trace};
use coil_core::codec::{self, Encoding};
use coil_core::native::{Context, Function, JsObject, JsResult, JsValue, js_string, property};
use rusqlite::ffi::{self, sqlite3_context, sqlite3_value};

use crate::database::Database;
use crate::scope;
use crate::values::{self, Storable, Unstorable, c_string};

/// SQLite knows it by its place in [`Database::functions`].
#[derive(Trace, Finalize)]
pub(crate) struct Definition {
    /// A definition with the same name and arity replaces this one.
    name: String,
    arity: i32,
    reads_bigints: bool,
    /// A function, or the record of an aggregate's `start`, `step`, `inverse` and `result`.
    code: JsObject,
}

fn define(
    database: &Database,
    (name, arity, options, code): (String, i32, JsObject, JsObject),
    context: &mut Context,
    create: impl FnOnce(*mut ffi::sqlite3, *const std::ffi::c_char, c_int, *mut c_void) -> c_int,
) -> JsResult<()> {
    let mut flags = ffi::SQLITE_UTF8;
    for (option, flag) in
        [("deterministic", ffi::SQLITE_DETERMINISTIC), ("directOnly", ffi::SQLITE_DIRECTONLY)]
    {
        if property::<Option<bool>>(&options, option, context)? == Some(true) {
            flags |= flag;
        }
    }
    let reads_bigints = property::<Option<bool>>(&options, "useBigIntArguments", context)? == Some(true);
    let definition = Definition { name, arity, reads_bigints, code };
    let name = c_string(definition.name.as_str());
    let place = {
        let all = database.functions.borrow();
        let same =
            all.iter().position(|it| it.arity == arity && it.name.eq_ignore_ascii_case(&definition.name));
        same.unwrap_or(all.len())
    };
    database.call(context, |raw| create(raw, name.as_ptr(), flags, ptr::without_provenance_mut(place)))?;
    let mut all = database.functions.borrow_mut();
    match all.get_mut(place) {
        Some(replaced) => *replaced = definition,
        None => all.push(definition),
    }
    Ok(())
}

pub(crate) fn define_scalar(
    database: Rc<Database>,
    name: String,
    arity: i32,
    options: JsObject,
    function: Function,
    context: &mut Context,
) -> JsResult<()> {
    define(&database, (name, arity, options, function.0), context, |raw, name, flags, place| {
        // SAFETY: the connection is open, and the data is only a number.
        unsafe {
            ffi::sqlite3_create_function_v2(raw, name, arity, flags, place, Some(scalar), None, None, None)
        }
    })
}

pub(crate) fn define_aggregate(
    database: Rc<Database>,
    name: String,
    arity: i32,
    options: JsObject,
    steps: JsObject,
    context: &mut Context,
) -> JsResult<()> {
    let has_window = steps.get(js_string!("inverse"), context)?.is_callable();
    define(&database, (name, arity, options, steps), context, |raw, name, flags, place| {
        // SAFETY: the connection is open, and the data is only a number.
        unsafe {
            let (step, end) = (Some(step as _), Some(end as _));
            if has_window {
                ffi::sqlite3_create_window_function(
                    raw,
                    name,
                    arity,
                    flags,
                    place,
                    step,
                    end,
                    Some(peek),
                    Some(inverse),
                    None,
                )
            } else {
                ffi::sqlite3_create_function_v2(raw, name, arity, flags, place, None, step, end, None)
            }
        }
    })
}

/// An aggregate's progress through one group of rows.
struct Group {
    total: Cell<Option<Box<JsValue>>>,
    /// A window gives its results as it moves, and none at its end.
    is_window: Cell<bool>,
}

/// One call of a function by SQLite. The pointers hold until the callback returns.
struct Call<'a> {
    raw: *mut sqlite3_context,
    arguments: &'a [*mut sqlite3_value],
}

impl Call<'_> {
    /// # Safety
    ///
    /// These are a callback's arguments, and the result is dropped before it returns.
    unsafe fn new(raw: *mut sqlite3_context, count: c_int, arguments: *mut *mut sqlite3_value) -> Self {
        if count <= 0 {
            return Self { raw, arguments: &[] };
        }
        // SAFETY: the caller says so.
        let arguments = unsafe { std::slice::from_raw_parts(arguments, count as usize) };
        Self { raw, arguments }
    }

    /// Gives `work` the definition's code and the arguments. If it throws, the statement fails.
    fn run(&self, work: impl FnOnce(&JsObject, Vec<JsValue>, &mut Context) -> JsResult<()>) {
        let done = scope::call_script(|database, context| {
            // SAFETY: the call is under way.
            let place = unsafe { ffi::sqlite3_user_data(self.raw) }.addr();
            let found = database.functions.borrow().get(place).map(|it| (it.code.clone(), it.reads_bigints));
            let Some((code, reads_bigints)) = found else { return Ok(false) };
            // SAFETY: the call is under way.
            let read = |value: &*mut _| unsafe { values::argument(*value, reads_bigints, context) };
            let arguments = self.arguments.iter().map(read).collect::<JsResult<_>>()?;
            work(&code, arguments, context).map(|()| true)
        });
        if done != Some(true) {
            self.fail(c"");
        }
    }

    fn fail(&self, message: &std::ffi::CStr) {
        // SAFETY: the call is under way, and SQLite copies the message.
        unsafe { ffi::sqlite3_result_error(self.raw, message.as_ptr(), -1) };
    }

    fn answer(&self, value: &JsValue) {
        let (raw, copy) = (self.raw, ffi::SQLITE_TRANSIENT());
        // SAFETY: the call is under way, and SQLite copies the bytes.
        unsafe {
            match Storable::of(value) {
                Ok(Storable::Null) => ffi::sqlite3_result_null(raw),
                Ok(Storable::Real(number)) => ffi::sqlite3_result_double(raw, number),
                Ok(Storable::Integer(integer)) => ffi::sqlite3_result_int64(raw, integer),
                Ok(Storable::Text(text)) => {
                    let text = codec::encoded(&text, Encoding::Utf8);
                    ffi::sqlite3_result_text64(
                        raw,
                        text.as_ptr().cast(),
                        text.len() as u64,
                        copy,
                        ffi::SQLITE_UTF8 as u8,
                    );
                }
                Ok(Storable::Blob(view)) => {
                    view.read(|bytes| {
                        ffi::sqlite3_result_blob64(raw, bytes.as_ptr().cast(), bytes.len() as u64, copy)
                    });
                }
                Err(Unstorable::TooLarge) => self.fail(c"BigInt value is too large for SQLite"),
                Err(_) if value.is_undefined() => ffi::sqlite3_result_null(raw),
                Err(_) if value.is_promise() => {
                    self.fail(c"Asynchronous user-defined functions are not supported")
                }
                Err(_) => self.fail(c"Returned JavaScript value cannot be converted to a SQLite value"),
            }
        }
    }

    fn group(&self) -> Option<&Group> {
        // SAFETY: SQLite keeps this room for one group, until `end` returns. Its zeros are a valid `Group`.
        unsafe {
            ffi::sqlite3_aggregate_context(self.raw, size_of::<Group>() as c_int).cast::<Group>().as_ref()
        }
    }

    fn swap_total(&self, total: Option<JsValue>) -> Option<JsValue> {
        self.group()?.total.replace(total.map(Box::new)).map(|total| *total)
    }

    fn take_total(&self, steps: &JsObject, context: &mut Context) -> JsResult<JsValue> {
        if let Some(total) = self.swap_total(None) {
            return Ok(total);
        }
        let start = steps.get(js_string!("start"), context)?;
        start.as_callable().map_or(Ok(start), |make| make.call(&JsValue::null(), &[], context))
    }

    fn fold(&self, step: &str) {
        self.run(|steps, mut arguments, context| {
            arguments.insert(0, self.take_total(steps, context)?);
            let Function(step) = property(steps, step, context)?;
            self.swap_total(Some(step.call(&JsValue::undefined(), &arguments, context)?));
            Ok(())
        });
    }

    fn answer_with_total(&self) {
        self.run(|steps, _, context| {
            let total = self.take_total(steps, context)?;
            self.swap_total(Some(total.clone()));
            match steps.get(js_string!("result"), context)?.as_callable() {
                Some(result) => self.answer(&result.call(&JsValue::null(), &[total], context)?),
                None => self.answer(&total),
            }
            Ok(())
        });
    }
}

unsafe extern "C" fn scalar(raw: *mut sqlite3_context, count: c_int, arguments: *mut *mut sqlite3_value) {
    // SAFETY: SQLite is calling.
    let call = unsafe { Call::new(raw, count, arguments) };
    call.run(|function, arguments, context| {
        function.call(&JsValue::undefined(), &arguments, context).map(|value| call.answer(&value))
    });
}

unsafe extern "C" fn step(raw: *mut sqlite3_context, count: c_int, arguments: *mut *mut sqlite3_value) {
    // SAFETY: SQLite is calling.
    unsafe { Call::new(raw, count, arguments) }.fold("step");
}

unsafe extern "C" fn inverse(raw: *mut sqlite3_context, count: c_int, arguments: *mut *mut sqlite3_value) {
    // SAFETY: SQLite is calling.
    unsafe { Call::new(raw, count, arguments) }.fold("inverse");
}

unsafe extern "C" fn peek(raw: *mut sqlite3_context) {
    let call = Call { raw, arguments: &[] };
    call.group().inspect(|group| group.is_window.set(true));
    call.answer_with_total();
}

/// SQLite also calls this for a group that it abandons, when no script runs.
unsafe extern "C" fn end(raw: *mut sqlite3_context) {
    let call = Call { raw, arguments: &[] };
    if call.group().is_some_and(|group| !group.is_window.get()) {
        call.answer_with_total();
    }
    call.swap_total(None);
}
