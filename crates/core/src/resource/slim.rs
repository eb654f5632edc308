//! A [`Resource`] in less than half the room, for the kinds that wait in great numbers.

use boa_engine::{Context, Finalize, JsValue, Trace};

use super::{AsyncId, Kind, Resource};
use crate::context::ContextExt;

/// What is left of a resource when no hook, diagnostic or seed looks at it. Its owner knows its kind.
#[derive(Clone, Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub struct SlimResource {
    id: AsyncId,
    trigger_id: AsyncId,
    frame: JsValue,
    /// Present if the resource has more to it.
    whole: Option<Box<Resource>>,
}

impl SlimResource {
    /// [`Resource::new`], and then [`Resource::announce_with`].
    #[inline(always)]
    pub fn announced<const N: usize>(
        kind: Kind,
        context: &mut Context,
        properties: impl FnOnce(&mut Context) -> [(&'static str, JsValue); N],
    ) -> Self {
        #[cold]
        #[inline(never)]
        fn watched<const N: usize>(
            kind: Kind,
            context: &mut Context,
            properties: impl FnOnce(&mut Context) -> [(&'static str, JsValue); N],
        ) -> Box<Resource> {
            Box::new(Resource::new(kind, context).announce_with(context, properties))
        }
        let core = &**context.core();
        let tracker = &*core.resources;
        if tracker.has_hooks() || core.probe.get().is_some() || core.origins().is_some() {
            return Self::boxed(watched(kind, context, properties));
        }
        let (id, trigger_id) = (tracker.next_id(), tracker.default_trigger_id());
        Self { id, trigger_id, frame: context.async_context().clone(), whole: None }
    }

    #[inline(always)]
    fn boxed(whole: Box<Resource>) -> Self {
        Self { id: whole.id, trigger_id: whole.trigger_id, frame: JsValue::undefined(), whole: Some(whole) }
    }

    /// Its `asyncId`.
    #[inline]
    pub fn id(&self) -> AsyncId {
        self.id
    }

    /// The resource again. `kind` is the one that it was made with.
    #[inline(always)]
    pub fn widen(self, kind: Kind) -> Resource {
        let Self { id, trigger_id, frame, whole } = self;
        match whole {
            Some(whole) => *whole,
            None => Resource {
                kind,
                label: kind.label(),
                id,
                trigger_id,
                frame,
                site: None,
                origin: None,
                object: None,
            },
        }
    }

    /// As [`widen`](Self::widen), without copying a resource that is whole already.
    #[inline(always)]
    pub(crate) fn with_whole<T>(mut self, kind: Kind, work: impl FnOnce(&Resource) -> T) -> T {
        match self.whole.take() {
            Some(whole) => work(&whole),
            None => work(&self.widen(kind)),
        }
    }

    pub(crate) fn site(&self) -> coil_diagnostics::Site {
        self.whole.as_ref()?.site()
    }
}

impl From<Resource> for SlimResource {
    #[inline]
    fn from(resource: Resource) -> Self {
        match resource {
            Resource { kind, label, id, trigger_id, frame, site: None, origin: None, object: None }
                if label == kind.label() =>
            {
                Self { id, trigger_id, frame, whole: None }
            }
            whole => Self::boxed(Box::new(whole)),
        }
    }
}
