//! Hands serde the parts of a list or an object, and adds each part's place to its errors.

use std::iter::Enumerate;
use std::vec::IntoIter;

use boa_engine::JsValue;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

use super::from_js::{Key, Reader};
use super::{ConvertError, Converted};

pub(super) struct Elements<'a, 'b>(Enumerate<IntoIter<Reader<'a, 'b>>>);

impl<'a, 'b> Elements<'a, 'b> {
    pub(super) fn visit<'de, V: Visitor<'de>>(all: Vec<Reader<'a, 'b>>, visitor: V) -> Converted<V::Value> {
        let length = all.len();
        let mut elements = Self(all.into_iter().enumerate());
        let value = visitor.visit_seq(&mut elements)?;
        match elements.0.len() {
            0 => Ok(value),
            left => Err(Error::invalid_length(length, &format!("{} elements", length - left).as_str())),
        }
    }
}

impl<'de> SeqAccess<'de> for Elements<'_, '_> {
    type Error = ConvertError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Converted<Option<S::Value>> {
        let Some((index, element)) = self.0.next() else { return Ok(None) };
        seed.deserialize(element).map(Some).map_err(|error| error.within(&index.into()))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

pub(super) struct Entries<'a, 'b> {
    rest: IntoIter<(Key<'a, 'b>, Reader<'a, 'b>)>,
    /// The key that was handed out last, and its value.
    current: Option<(JsValue, Reader<'a, 'b>)>,
}

impl<'a, 'b> Entries<'a, 'b> {
    pub(super) fn new(all: Vec<(Key<'a, 'b>, Reader<'a, 'b>)>) -> Self {
        Self { rest: all.into_iter(), current: None }
    }
}

impl<'de> MapAccess<'de> for Entries<'_, '_> {
    type Error = ConvertError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Converted<Option<S::Value>> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.current = Some((key.0.value.clone(), value));
        seed.deserialize(key).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Converted<S::Value> {
        let (key, value) = self
            .current
            .take()
            .ok_or_else(|| ConvertError::mismatch("a value was asked for before its key"))?;
        seed.deserialize(value).map_err(|error| error.within(&key))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}
