//! Exceptions between JavaScript and a store. Each store has a tag of its own for each that it knows.

use std::cell::RefCell;

use boa_engine::{Finalize, Trace};
use boa_gc::Gc;
use coil_core::native::{Context, JsError, JsResult, JsValue};
use wasmtime::{ExnRef, ExnRefPre, ExnType, OwnedRooted, Rooted, Tag, Val};

use super::references::failure;
use super::values::has_js_form;
use super::{Access, Store};
use crate::api::{self, ExceptionState, TagState};

#[derive(Finalize, Trace)]
struct KnownTag {
    state: Gc<TagState>,
    #[unsafe_ignore_trace]
    own: Tag,
    #[unsafe_ignore_trace]
    allocator: ExnRefPre,
}

/// One exception in both its forms.
#[derive(Finalize, Trace)]
struct Pair {
    value: JsValue,
    #[unsafe_ignore_trace]
    reference: OwnedRooted<ExnRef>,
}

#[derive(Default, Finalize, Trace)]
pub(super) struct Exceptions {
    tags: RefCell<Vec<KnownTag>>,
    /// The last `WebAssembly.Exception` to cross, which keeps its identity if it is thrown back.
    latest: RefCell<Option<Pair>>,
}

impl Store {
    fn learn_tag(&self, state: Gc<TagState>, own: Tag, access: &mut Access<'_>) -> JsResult<usize> {
        let ty = ExnType::from_tag_type(&own.ty(&*access)).map_err(failure)?;
        let allocator = ExnRefPre::new(access, ty);
        let mut tags = self.exceptions.tags.borrow_mut();
        tags.push(KnownTag { state, own, allocator });
        Ok(tags.len() - 1)
    }

    fn place_of_tag(&self, state: &Gc<TagState>, access: &mut Access<'_>) -> JsResult<usize> {
        if let Some(place) = self.exceptions.tags.borrow().iter().position(|it| Gc::ptr_eq(&it.state, state))
        {
            return Ok(place);
        }
        let ty = state.ty(access.engine());
        self.learn_tag(state.clone(), Tag::new(&mut *access, &ty).map_err(failure)?, access)
    }

    pub(crate) fn tag_to_wasm(&self, state: &Gc<TagState>, access: &mut Access<'_>) -> JsResult<Tag> {
        let place = self.place_of_tag(state, access)?;
        Ok(self.exceptions.tags.borrow()[place].own)
    }

    pub(crate) fn tag_to_js(&self, tag: Tag, access: &mut Access<'_>) -> JsResult<Gc<TagState>> {
        if let Some(known) = self.exceptions.tags.borrow().iter().find(|it| Tag::eq(&it.own, &tag, &*access))
        {
            return Ok(known.state.clone());
        }
        let state = Gc::new(TagState::declared_as(tag.ty(&*access)));
        self.learn_tag(state.clone(), tag, access).map(|_| state)
    }

    /// Throws a script's error in the store's code. It comes back if no handler there may see it.
    #[cold]
    pub(super) fn throw(
        &self,
        error: JsError,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<wasmtime::Error> {
        let value = error.into_opaque(context)?;
        if api::is_trap(&value, context)? {
            return Err(JsError::from_opaque(value));
        }
        let exception = self.exception_to_wasm(&value, access, context)?;
        access.throw::<()>(exception).err().ok_or_else(|| JsError::from_opaque(value))
    }

    fn exception_to_wasm(
        &self,
        value: &JsValue,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Rooted<ExnRef>> {
        if let Some(pair) =
            self.exceptions.latest.borrow().as_ref().filter(|it| it.value.strict_equals(value))
        {
            return Ok(pair.reference.to_rooted(access));
        }
        let exception = api::state_of::<ExceptionState>(value);
        let (tag, payload) = match &exception {
            Some(exception) => (exception.tag.clone(), &exception.payload[..]),
            None => (api::js_tag(context), std::slice::from_ref(value)),
        };
        let (fields, place) =
            (self.all_to_wasm(payload, &tag.parameters, access, context)?, self.place_of_tag(&tag, access)?);
        let tags = self.exceptions.tags.borrow();
        let reference =
            ExnRef::new(&mut *access, &tags[place].allocator, &tags[place].own, &fields).map_err(failure)?;
        if exception.is_some() {
            self.pair(value, reference, access)?;
        }
        Ok(reference)
    }

    pub(super) fn exception_to_js(
        &self,
        reference: Rooted<ExnRef>,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        if let Some(pair) = &*self.exceptions.latest.borrow()
            && Rooted::ref_eq(&*access, &reference, &pair.reference).map_err(failure)?
        {
            return Ok(pair.value.clone());
        }
        let tag = self.tag_to_js(reference.tag(&mut *access).map_err(failure)?, access)?;
        let mut payload = Vec::new();
        for (index, ty) in tag.parameters.iter().enumerate() {
            let field: Val = reference.field(&mut *access, index).map_err(failure)?;
            payload.push(if has_js_form(ty) {
                self.to_js(field, access, context)?
            } else {
                JsValue::undefined()
            });
        }
        if Gc::ptr_eq(&tag, &api::js_tag(context)) {
            return Ok(payload.pop().unwrap_or_default());
        }
        let value = JsValue::from(api::new_object(ExceptionState { tag, payload }, context));
        self.pair(&value, reference, access).map(|()| value)
    }

    fn pair(&self, value: &JsValue, reference: Rooted<ExnRef>, access: &mut Access<'_>) -> JsResult<()> {
        let reference = reference.to_owned_rooted(access).map_err(failure)?;
        self.exceptions.latest.replace(Some(Pair { value: value.clone(), reference }));
        Ok(())
    }
}
