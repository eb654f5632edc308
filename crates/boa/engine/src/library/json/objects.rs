//! Makes the objects of one document. Documents repeat their keys and the layout of their
//! records, so the latest of each are remembered until the parse ends.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::builtins::OrdinaryObject;
use crate::library::slots::{plain_object, put};
use crate::object::shape::Shape;
use crate::property::PropertyKey;
use crate::{Context, JsObject, JsStr, JsString, JsValue};

/// In a shorter document, remembering costs more than it saves.
const SHORTEST_DOCUMENT: usize = 256;
const REMEMBERED_KEYS: usize = 256;
const REMEMBERED_LAYOUTS: usize = 32;
/// An object with more keys is a dictionary, whose layout no other object shares.
const MOST_KEYS_IN_A_RECORD: usize = 128;

pub(super) struct Objects {
    keys: Vec<JsString>,
    layouts: Vec<Option<(Vec<PropertyKey>, Shape)>>,
}

/// Keys are short, so this beats a call to `memcmp`.
#[inline(always)]
fn is_same(known: JsStr<'_>, text: JsStr<'_>) -> bool {
    match (known.as_latin1(), text.as_latin1()) {
        (Some(known), Some(text)) => known.len() == text.len() && known.iter().zip(text).all(|(a, b)| a == b),
        _ => known == text,
    }
}

impl Objects {
    pub(super) fn for_document(len: usize) -> Self {
        let scale = usize::from(len >= SHORTEST_DOCUMENT);
        Self {
            keys: vec![JsString::default(); REMEMBERED_KEYS * scale],
            layouts: vec![None; REMEMBERED_LAYOUTS * scale],
        }
    }

    #[inline(always)]
    pub(super) fn key(&mut self, text: JsStr<'_>) -> PropertyKey {
        let unit = |at: usize| usize::from(text.get(at).unwrap_or(0));
        let len = text.len();
        let place =
            (len * 61 + unit(0) * 31 + unit(len / 2) * 7 + unit(len.wrapping_sub(1))) % REMEMBERED_KEYS;
        let Some(known) = self.keys.get_mut(place) else { return JsString::from(text).into() };
        if !is_same(known.as_str(), text) {
            *known = JsString::from(text).interned();
        }
        known.clone().into()
    }

    pub(super) fn object(
        &mut self,
        keys: &[PropertyKey],
        values: impl Iterator<Item = JsValue>,
        context: &Context,
    ) -> JsObject {
        let place =
            FxBuildHasher.hash_one((keys.len(), keys.first(), keys.last())) as usize % REMEMBERED_LAYOUTS;
        let layout = self.layouts.get_mut(place);
        if let Some(Some((known, shape))) = layout.as_deref()
            && known == keys
        {
            return JsObject::with_shape(shape, OrdinaryObject, values);
        }
        let is_record = keys.len() <= MOST_KEYS_IN_A_RECORD;
        if let Some(shape) = is_record.then(|| Shape::of_literal(keys, context)).flatten() {
            layout.into_iter().for_each(|layout| *layout = Some((keys.to_vec(), shape.clone())));
            return JsObject::with_shape(&shape, OrdinaryObject, values);
        }
        let object = plain_object(context);
        if !is_record {
            object.use_dictionary();
        }
        keys.iter().zip(values).for_each(|(key, value)| put(&object, key, value));
        object
    }
}
