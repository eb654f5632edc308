//! The iterator that `matchAll` returns.

use boa_gc::{Finalize, Trace};

use super::protocol::Search;
use crate::builtins::IntrinsicObject;
use crate::context::intrinsics::Intrinsics;
use crate::library::define;
use crate::library::iteration::{Step, next};
use crate::library::standard::instance;
use crate::realm::Realm;
use crate::{Context, JsData, JsObject, JsResult, JsValue, js_string};

/// Its search, until that has ended.
#[derive(Debug, Trace, Finalize, JsData)]
pub(crate) struct RegExpStringIterator(Option<Search>);

impl IntrinsicObject for RegExpStringIterator {
    fn init(realm: &Realm) {
        let prototype = Self::get(realm.intrinsics());
        prototype.set_prototype(Some(realm.intrinsics().constructors().iterator().prototype()));
        define::method(realm, &prototype, js_string!("next"), 0, next::<Self>);
        define::tag(&prototype, js_string!("RegExp String Iterator"));
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.objects().iterator_prototypes().regexp_string()
    }
}

impl RegExpStringIterator {
    pub(super) fn create(search: Search, context: &Context) -> JsValue {
        instance(Self::get(context.intrinsics()), Self(Some(search)), context).into()
    }
}

impl Step for RegExpStringIterator {
    fn step(iterator: &JsObject<Self>, context: &mut Context) -> JsResult<Option<JsValue>> {
        let Some(search) = iterator.borrow().data().0.clone() else { return Ok(None) };
        let result = search.exec(context)?;
        match &result {
            Some(result) if search.is_global => drop(search.pass(result, context)?),
            _ => iterator.borrow_mut().data_mut().0 = None,
        }
        Ok(result.map(JsValue::from))
    }
}
