//! Listing the keys of an object.

use boa_engine::host::reflect;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use coil_core::native::{Context, JsObject, JsResult, JsString, JsValue};
use rustc_hash::FxHashSet;

use super::objects::target;
use crate::abi::{Out, Value};
use crate::env::EnvPtr;
use crate::status::Status;

// `napi_key_collection_mode`.
const WITH_PROTOTYPES: u32 = 0;
const OWN_ONLY: u32 = 1;

// `napi_key_filter`.
const WRITABLE: u32 = 1;
const ENUMERABLE: u32 = 1 << 1;
const CONFIGURABLE: u32 = 1 << 2;
const SKIP_STRINGS: u32 = 1 << 3;
const SKIP_SYMBOLS: u32 = 1 << 4;

// `napi_key_conversion`.
const KEEP_NUMBERS: u32 = 0;
const NUMBERS_TO_STRINGS: u32 = 1;

fn passes(property: &PropertyDescriptor, filter: u32) -> bool {
    let attributes = [
        (WRITABLE, property.writable()),
        (ENUMERABLE, property.enumerable()),
        (CONFIGURABLE, property.configurable()),
    ];
    attributes.iter().all(|&(flag, attribute)| filter & flag == 0 || attribute != Some(false))
}

fn collect(object: JsObject, mode: u32, filter: u32, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    let (mut keys, mut seen, mut next) = (Vec::new(), FxHashSet::default(), Some(object));
    while let Some(owner) = next {
        // A proxy can make the chain endless.
        context.poll_interrupt()?;
        for key in owner.own_property_keys(context)? {
            let skip = if matches!(key, PropertyKey::Symbol(_)) { SKIP_SYMBOLS } else { SKIP_STRINGS };
            if filter & skip == 0
                && seen.insert(key.clone())
                && (filter & (WRITABLE | ENUMERABLE | CONFIGURABLE) == 0
                    || reflect::own_property(&owner, &key, context)?.is_some_and(|it| passes(&it, filter)))
            {
                keys.push(key);
            }
        }
        next = if mode == OWN_ONLY { None } else { reflect::prototype_of(&owner, context)? };
    }
    Ok(keys)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_all_property_names(
    env: EnvPtr,
    object: Value,
    mode: u32,
    filter: u32,
    conversion: u32,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        Status::InvalidArg
            .unless(result.is_given() && mode <= OWN_ONLY && conversion <= NUMBERS_TO_STRINGS)?;
        let keys =
            collect(target(object, context)?, mode, filter, context)?.into_iter().map(|key| match key {
                PropertyKey::Index(index) if conversion == KEEP_NUMBERS => JsValue::from(index.get()),
                PropertyKey::Index(index) => JsString::from(index.get().to_string()).into(),
                other => other.into(),
            });
        result.set(env.keep(JsArray::from_iter(keys, context)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_property_names(env: EnvPtr, object: Value, result: Out<Value>) -> Status {
    napi_get_all_property_names(
        env,
        object,
        WITH_PROTOTYPES,
        ENUMERABLE | SKIP_SYMBOLS,
        NUMBERS_TO_STRINGS,
        result,
    )
}
