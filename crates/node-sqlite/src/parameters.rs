//! From a call's arguments to a statement's parameters.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::c_int;

use boa_engine::host::is_enumerable;
use boa_engine::property::PropertyKey;
use coil_core::codec::{self, Encoding};
use coil_core::native::{CodedError, Context, IntoError, JsObject, JsResult, JsValue, View};
use rusqlite::ffi::{self, sqlite3_stmt};

use crate::error::{invalid_state, wrong_type};
use crate::values::{Storable, Unstorable, owned_text};

/// The parameters of one statement. SQLite numbers them from 1.
pub(crate) struct Parameters {
    /// With its `:`, `@` or `$`.
    names: Vec<Option<String>>,
    by_name: OnceCell<Indexes>,
}

#[derive(Default)]
struct Indexes {
    marked: HashMap<String, c_int>,
    bare: HashMap<String, c_int>,
    /// The complaint, if two names differ only in their marks.
    clash: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Naming {
    pub(crate) allows_bare: bool,
    pub(crate) allows_unknown: bool,
}

fn storable(index: c_int, value: &JsValue, context: &mut Context) -> JsResult<(c_int, Storable)> {
    match Storable::of(value) {
        Ok(value) => Ok((index, value)),
        Err(Unstorable::TooLarge) => {
            Err(CodedError::type_error("ERR_INVALID_ARG_VALUE", "BigInt value is too large to bind.")
                .into_error(context))
        }
        Err(Unstorable::WrongType) => {
            Err(wrong_type(format!("Provided value cannot be bound to SQLite parameter {index}."), context))
        }
    }
}

impl Parameters {
    /// # Safety
    ///
    /// The statement is not finalized, or is null.
    pub(crate) unsafe fn of(raw: *mut sqlite3_stmt) -> Self {
        // SAFETY: the caller says so.
        let names = unsafe {
            (1..=ffi::sqlite3_bind_parameter_count(raw))
                .map(|index| owned_text(ffi::sqlite3_bind_parameter_name(raw, index)))
        };
        Self { names: names.collect(), by_name: OnceCell::new() }
    }

    fn index_names(&self) -> Indexes {
        let mut indexes = Indexes::default();
        for (index, name) in (1..).zip(&self.names).filter_map(|(index, name)| Some((index, name.as_ref()?)))
        {
            let bare = &name[1..];
            indexes.marked.insert(name.clone(), index);
            if let Some(other) = indexes.bare.insert(bare.into(), index).and_then(|other| self.name(other)) {
                indexes.clash.get_or_insert_with(|| {
                    format!("Cannot create bare named parameter '{bare}' because of conflicting names '{other}' and '{name}'.")
                });
            }
        }
        indexes
    }

    fn name(&self, index: c_int) -> Option<&str> {
        self.names.get(index as usize - 1)?.as_deref()
    }

    fn named(
        &self,
        values: &JsObject,
        naming: Naming,
        context: &mut Context,
    ) -> JsResult<Vec<(c_int, Storable)>> {
        let indexes = self.by_name.get_or_init(|| self.index_names());
        if let Some(clash) = indexes.clash.as_ref().filter(|_| naming.allows_bare) {
            return Err(invalid_state(clash, context));
        }
        let mut bindings = Vec::with_capacity(self.names.len());
        for key in values.own_property_keys(context)? {
            if matches!(key, PropertyKey::Symbol(_)) || !is_enumerable(values, &key, context)? {
                continue;
            }
            let name = key.to_string();
            match indexes.marked.get(&name).or_else(|| indexes.bare.get(&name).filter(|_| naming.allows_bare))
            {
                Some(index) => bindings.push(storable(*index, &values.get(key, context)?, context)?),
                None if naming.allows_unknown => {}
                None => return Err(invalid_state(&format!("Unknown named parameter '{name}'"), context)),
            }
        }
        Ok(bindings)
    }

    /// Reads the arguments, which can run a script, before SQLite is touched.
    pub(crate) fn read(
        &self,
        arguments: &[JsValue],
        naming: Naming,
        context: &mut Context,
    ) -> JsResult<Vec<(c_int, Storable)>> {
        let named =
            arguments.first().filter(|first| View::of_view(first).is_none()).and_then(JsValue::as_object);
        let (mut bindings, rest) = match named {
            Some(values) => (self.named(&values, naming, context)?, &arguments[1..]),
            None => (Vec::with_capacity(arguments.len()), arguments),
        };
        let unnamed = (1..).filter(|index| self.name(*index).is_none_or(|name| name.starts_with('?')));
        for (value, index) in rest.iter().zip(unnamed) {
            bindings.push(storable(index, value, context)?);
        }
        Ok(bindings)
    }
}

/// Gives a result code.
///
/// # Safety
///
/// The statement is not finalized.
pub(crate) unsafe fn bind(raw: *mut sqlite3_stmt, index: c_int, value: &Storable) -> c_int {
    let copy = ffi::SQLITE_TRANSIENT();
    // SAFETY: the caller says so, and SQLite copies the bytes.
    unsafe {
        match value {
            Storable::Null => ffi::sqlite3_bind_null(raw, index),
            Storable::Real(number) => ffi::sqlite3_bind_double(raw, index, *number),
            Storable::Integer(integer) => ffi::sqlite3_bind_int64(raw, index, *integer),
            Storable::Text(text) => {
                let text = codec::encoded(text, Encoding::Utf8);
                ffi::sqlite3_bind_text64(
                    raw,
                    index,
                    text.as_ptr().cast(),
                    text.len() as u64,
                    copy,
                    ffi::SQLITE_UTF8 as u8,
                )
            }
            Storable::Blob(view) => view.read(|bytes| {
                ffi::sqlite3_bind_blob64(raw, index, bytes.as_ptr().cast(), bytes.len() as u64, copy)
            }),
        }
    }
}
