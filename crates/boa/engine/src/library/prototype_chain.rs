//! Walking a chain of prototypes, which a proxy can make endless.

use crate::object::internal_methods::InternalMethodPropertyContext;
use crate::{Context, JsObject, JsResult, js_error};

/// V8 gives up after this many proxies in one chain.
const MOST_PROXIES: usize = 100 * 1024;

/// The prototypes of an object, nearest first.
pub(crate) struct Prototypes {
    reached: JsObject,
    proxies: usize,
}

impl Prototypes {
    pub(crate) fn of(object: JsObject) -> Self {
        Self { reached: object, proxies: 0 }
    }

    #[inline]
    pub(crate) fn next(&mut self, context: &mut Context) -> JsResult<Option<&JsObject>> {
        if self.reached.is::<crate::builtins::Proxy>() {
            self.proxies += 1;
            if self.proxies > MOST_PROXIES {
                return Err(js_error!(RangeError: "Maximum call stack size exceeded"));
            }
        }
        let next = self.reached.__get_prototype_of__(&mut InternalMethodPropertyContext::new(context))?;
        Ok(next.map(|next| {
            self.reached = next;
            &self.reached
        }))
    }

    /// Whether `prototype` is one of them.
    #[inline]
    pub(crate) fn include(mut self, prototype: &JsObject, context: &mut Context) -> JsResult<bool> {
        if let Some(known) = self.reached.inherits_from(prototype) {
            return Ok(known);
        }
        while let Some(next) = self.next(context)? {
            if next == prototype {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
