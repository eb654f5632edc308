//! The handles that keep an addon's values alive until their scope closes.

use coil_core::native::JsValue;

use crate::status::{Outcome, Status};

/// A stack, in which a scope is a depth.
///
/// Many addons return a value from a scope that they have just closed, which V8 happens to allow. So a handle
/// of a closed scope goes only when its place is used again, or when the call ends.
#[derive(Default)]
pub struct Handles {
    values: Vec<JsValue>,
    depth: usize,
}

impl Handles {
    #[inline]
    pub fn depth(&self) -> usize {
        self.depth
    }

    #[inline]
    pub fn push(&mut self, value: JsValue) {
        match self.values.get_mut(self.depth) {
            Some(place) => *place = value,
            None => self.values.push(value),
        }
        self.depth += 1;
    }

    /// Closes the scope that was opened at `depth`.
    pub fn close(&mut self, depth: usize) -> Outcome {
        Status::HandleScopeMismatch.unless(depth <= self.depth)?;
        self.depth = depth;
        Ok(())
    }

    /// Ends the call that began at `depth`.
    #[inline]
    pub fn release(&mut self, depth: usize) {
        self.depth = depth.min(self.depth);
        if self.values.len() > self.depth {
            self.values.truncate(self.depth);
        }
    }

    /// Sets a place aside for the value that will escape from the next scope.
    pub fn reserve(&mut self) {
        self.push(JsValue::undefined());
    }

    /// Fills the place that was reserved for the scope that was opened at `depth`.
    pub fn escape(&mut self, depth: usize, value: &JsValue) -> Outcome {
        let place = depth.checked_sub(1).and_then(|index| self.values.get_mut(index));
        let place = place.ok_or(Status::HandleScopeMismatch)?;
        Status::EscapeCalledTwice.unless(place.is_undefined())?;
        // `undefined` needs no handle, and would pass for a free place.
        *place = if value.is_undefined() { JsValue::null() } else { value.clone() };
        Ok(())
    }
}
