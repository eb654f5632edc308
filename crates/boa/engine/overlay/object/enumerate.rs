//! Listing and copying an object's own enumerable properties.

use std::rc::Rc;

use super::{
    JsObject, Write,
    shape::{Keys, Naming, Shape, slot::SlotAttributes},
};
use crate::{
    Context, JsResult, JsValue,
    builtins::Array,
    property::{PropertyKey, PropertyNameKind},
};

impl JsObject {
    /// The own enumerable properties, if the shape has them all.
    #[inline]
    pub(crate) fn enumerable_names(&self) -> Option<Rc<Keys>> {
        self.properties().has_no_elements().then(|| self.properties().shape.enumerable())
    }

    /// The own enumerable properties, if the shape has them all and their slots hold their values.
    #[inline]
    pub(crate) fn enumerable_data(&self) -> Option<Rc<Keys>> {
        self.enumerable_names().filter(|keys| keys.are_stored_data)
    }

    /// Calls `visit` with each own key that `is_wanted` and that is enumerable when its turn comes.
    pub(crate) fn each_enumerable_key(
        &self,
        context: &mut Context,
        is_wanted: impl Fn(&PropertyKey) -> bool,
        mut visit: impl FnMut(PropertyKey, &mut Context) -> JsResult<()>,
    ) -> JsResult<()> {
        for key in self.__own_property_keys__(context)?.into_iter().filter(is_wanted) {
            context.poll_interrupt()?;
            if self
                .own_attributes(&key, context)?
                .is_some_and(|found| found.contains(SlotAttributes::ENUMERABLE))
            {
                visit(key, context)?;
            }
        }
        Ok(())
    }

    /// What `Object.keys`, `Object.values` or `Object.entries` lists.
    pub(crate) fn enumerable_own_property_names(
        &self,
        kind: PropertyNameKind,
        context: &mut Context,
    ) -> JsResult<Vec<JsValue>> {
        let mut list = Vec::new();
        let is_string = |key: &PropertyKey| !matches!(key, PropertyKey::Symbol(_));
        self.each_enumerable_key(context, is_string, |key, context| {
            list.push(match kind {
                PropertyNameKind::Key => key.into(),
                PropertyNameKind::Value => self.get_by_key(&key, context)?,
                PropertyNameKind::KeyAndValue => {
                    let value = self.get_by_key(&key, context)?;
                    Array::from_values([key.into(), value].into_iter(), context).into()
                }
            });
            Ok(())
        })?;
        Ok(list)
    }

    /// Defines on this object the own enumerable properties of `source` that are not `excluded`, as `{ ...source }` does.
    pub fn copy_data_properties<K: Into<PropertyKey>>(
        &self,
        source: &JsValue,
        excluded: Vec<K>,
        context: &mut Context,
    ) -> JsResult<()> {
        if source.is_null_or_undefined() {
            return Ok(());
        }
        let source = source.to_object(context)?;
        let excluded: Vec<PropertyKey> = excluded.into_iter().map(Into::into).collect();
        if self.copy_slots(&source, &excluded) {
            return Ok(());
        }
        source.each_enumerable_key(
            context,
            |key| !excluded.contains(key),
            |key, context| {
                let value = source.get_by_key(&key, context)?;
                self.create_data_property_or_throw(key, value, context).map(drop)
            },
        )
    }

    /// Gives up before anything that could run a script or fail, so that the general way can start over.
    fn copy_slots(&self, source: &Self, excluded: &[PropertyKey]) -> bool {
        let Some(keys) = source.enumerable_data() else { return false };
        if excluded.is_empty() && self.adopt_shape(source, &keys) {
            return true;
        }
        let excluded: Vec<_> = excluded.iter().filter_map(super::Name::of_key).collect();
        keys.all().iter().filter(|property| !excluded.contains(&property.name())).all(|property| {
            let value = source.stored(property.slot.index);
            matches!(self.properties().define(property.name(), Naming::Fixed, value), Write::Done)
        })
    }

    /// `Object.assign` from one source. It gives up as [`copy_slots`](Self::copy_slots) does.
    pub(crate) fn assign_slots(&self, source: &Self) -> bool {
        let Some(keys) = source.enumerable_data() else { return false };
        let properties = self.properties();
        let would_all_be_added =
            || keys.all().iter().all(|property| properties.find(property.name()).allows_adding());
        if properties.shape.peek(Shape::is_empty_and_shared)
            && would_all_be_added()
            && self.adopt_shape(source, &keys)
        {
            return true;
        }
        let shape = source.properties().shape.id();
        keys.all().iter().all(|property| {
            let (name, value) = (property.name(), source.stored(property.slot.index));
            // SAFETY: the search has just ended.
            let write =
                || unsafe { properties.write(properties.find_computed(name), name, Naming::Fixed, value) };
            source.properties().shape.id() == shape && matches!(write(), Write::Done)
        })
    }

    /// Makes this object a copy of `source` in one step, if it is empty and would come to have the same shape.
    fn adopt_shape(&self, source: &Self, keys: &Keys) -> bool {
        let (ours, theirs) = (self.properties().shape.get(), source.properties().shape.get());
        let is_possible = keys.are_all_plain
            && self.is_ordinary()
            && self.extensible()
            && source.extensible()
            && ours.is_empty_and_shared()
            && !theirs.is_dictionary()
            && ours.prototype_ref() == theirs.prototype_ref();
        if is_possible {
            let slot_count = theirs.slot_count() as u32;
            self.properties().reshape(theirs);
            (0..slot_count).for_each(|index| self.properties().set_slot(index, source.stored(index)));
        }
        is_possible
    }
}
