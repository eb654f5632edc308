//! Sealing and freezing. An ordinary object does either in one change of shape.

use super::{JsObject, shape::slot::SlotAttributes};
use crate::{Context, JsResult, property::PropertyDescriptor};

/// How far an object is closed to change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IntegrityLevel {
    /// No property can be added, removed or reconfigured.
    Sealed,
    /// No data property can be written either.
    Frozen,
}

impl IntegrityLevel {
    /// The attributes that no property has at this level.
    fn excluded(self) -> SlotAttributes {
        match self {
            Self::Sealed => SlotAttributes::CONFIGURABLE,
            Self::Frozen => SlotAttributes::CONFIGURABLE | SlotAttributes::WRITABLE,
        }
    }
}

impl JsObject {
    /// `Object.seal` or `Object.freeze`. It is `false` if the object refuses to stop being extensible.
    pub fn set_integrity_level(&self, level: IntegrityLevel, context: &mut Context) -> JsResult<bool> {
        if !self.intercepts_elements() {
            if !self.test_integrity_level(level, context)? {
                self.properties().restrict(level.excluded());
            }
            return Ok(true);
        }
        if !self.__prevent_extensions__(context)? {
            return Ok(false);
        }
        for key in self.__own_property_keys__(context)? {
            let mut change = PropertyDescriptor::builder().configurable(false);
            if level == IntegrityLevel::Frozen {
                let Some(attributes) = self.own_attributes(&key, context)? else { continue };
                change = change.maybe_writable((!attributes.is_accessor_descriptor()).then_some(false));
            }
            self.define_property_or_throw(key, change, context)?;
        }
        Ok(true)
    }

    /// `Object.isSealed` or `Object.isFrozen`.
    pub fn test_integrity_level(&self, level: IntegrityLevel, context: &mut Context) -> JsResult<bool> {
        if self.is_extensible(context)? {
            return Ok(false);
        }
        if !self.intercepts_elements() {
            let properties = self.properties();
            return Ok(!properties.shape.get().any_has(level.excluded())
                && !properties.elements().is_some_and(|elements| elements.any_has(level.excluded())));
        }
        for key in self.__own_property_keys__(context)? {
            if self
                .own_attributes(&key, context)?
                .is_some_and(|attributes| attributes.intersects(level.excluded()))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
