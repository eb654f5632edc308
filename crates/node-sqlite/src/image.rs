//! A whole database as bytes.

use std::ptr;
use std::rc::Rc;

use coil_core::native::{Context, JsResult, JsValue, View};
use rusqlite::ffi;

use crate::database::Database;
use crate::values::{c_string, take_block};

impl Database {
    pub(crate) fn serialize(self: Rc<Self>, name: String, context: &mut Context) -> JsResult<JsValue> {
        let (name, mut block, mut len) = (c_string(name), ptr::null_mut(), 0);
        let serialized = self.call(context, |raw| {
            // SAFETY: the connection is open.
            block = unsafe { ffi::sqlite3_serialize(raw, name.as_ptr(), &raw mut len, 0) };
            if block.is_null() && len != 0 { ffi::SQLITE_ERROR } else { ffi::SQLITE_OK }
        });
        let mut copy = JsValue::undefined();
        // SAFETY: SQLite gave the block away.
        self.without_script(|| copy = unsafe { take_block(block.cast(), len, context) });
        serialized.map(|_| copy)
    }

    pub(crate) fn deserialize(
        self: Rc<Self>,
        image: View,
        name: String,
        context: &mut Context,
    ) -> JsResult<()> {
        self.require_idle(context)?;
        self.connection.end_reads();
        let name = c_string(name);
        let flags = ffi::SQLITE_DESERIALIZE_FREEONCLOSE | ffi::SQLITE_DESERIALIZE_RESIZEABLE;
        // SAFETY: the block has room for the bytes, and SQLite frees it whether or not it succeeds.
        let load = |raw| unsafe {
            let (block, len) = image.read(|bytes| {
                let block = ffi::sqlite3_malloc64(bytes.len() as u64).cast::<u8>();
                if !block.is_null() {
                    block.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
                }
                (block, bytes.len() as i64)
            });
            if block.is_null() {
                ffi::SQLITE_NOMEM
            } else {
                ffi::sqlite3_deserialize(raw, name.as_ptr(), block, len, len, flags)
            }
        };
        self.call(context, load).map(drop)
    }
}
