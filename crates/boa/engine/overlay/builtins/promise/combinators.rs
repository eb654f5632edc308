//! `Promise.all` and its kin, which differ in the outcomes that they gather.

use std::{cell::Cell, mem};

use boa_gc::{Finalize, Gc, GcRefCell, Trace};

use super::{PromiseCapability, receiver};
use crate::{
    Context, JsArgs, JsError, JsNativeError, JsObject, JsResult, JsValue, NativeFunction,
    builtins::{Array, iterable::IteratorHint},
    js_error, js_string,
    object::FunctionObjectBuilder,
    property::PropertyKey,
    vm::messages,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

impl Combinator {
    fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::AllSettled => "allSettled",
            Self::Any => "any",
            Self::Race => "race",
        }
    }
}

/// One call of a combinator.
#[derive(Trace, Finalize)]
pub(super) struct Gathering {
    #[unsafe_ignore_trace]
    combinator: Combinator,
    /// The combinator's function, for stack traces.
    pub(super) function: Option<JsObject>,
    pub(super) class: JsValue,
    pub(super) capability: PromiseCapability,
    /// The hole stands for an outcome that has not come.
    outcomes: GcRefCell<Vec<JsValue>>,
    /// If the result is an object and not an array, its keys.
    #[unsafe_ignore_trace]
    keys: std::cell::OnceCell<Vec<PropertyKey>>,
    /// The outcomes that have not come, and one more until all the promises are known.
    #[unsafe_ignore_trace]
    missing: Cell<usize>,
}

/// What a function that gathers one outcome has captured.
#[derive(Trace, Finalize)]
pub(super) struct Element {
    pub(super) gathering: Gc<Gathering>,
    pub(super) index: usize,
    is_fulfilment: bool,
}

fn gather(_: &JsValue, args: &[JsValue], element: &Element, context: &mut Context) -> JsResult<JsValue> {
    let gathering = &element.gathering;
    if !gathering.outcomes.borrow().get(element.index).is_some_and(JsValue::is_uninitialized) {
        return Ok(JsValue::undefined());
    }
    let mut outcome = args.get_or_undefined(0).clone();
    if gathering.combinator == Combinator::AllSettled {
        let (status, key) = if element.is_fulfilment {
            (js_string!("fulfilled"), js_string!("value"))
        } else {
            (js_string!("rejected"), js_string!("reason"))
        };
        let report = JsObject::with_object_proto(context.intrinsics());
        report.create_data_property_or_throw(js_string!("status"), status, context)?;
        report.create_data_property_or_throw(key, outcome, context)?;
        outcome = report.into();
    }
    gathering.outcomes.borrow_mut()[element.index] = outcome;
    match gathering.count_down(context)? {
        Some(error) => gathering.capability.fail(error, context).map(|_| JsValue::undefined()),
        None => Ok(JsValue::undefined()),
    }
}

impl Gathering {
    fn start(combinator: Combinator, class: &JsValue, context: &mut Context) -> JsResult<Gc<Self>> {
        let capability = PromiseCapability::new(&receiver(class, combinator.name())?, context)?;
        Ok(Gc::new(Self {
            combinator,
            function: context.active_function_object(),
            class: class.clone(),
            capability,
            outcomes: GcRefCell::default(),
            keys: std::cell::OnceCell::new(),
            missing: Cell::new(1),
        }))
    }

    fn resolve_method(&self, context: &mut Context) -> JsResult<JsObject> {
        let method = self.class.get_v(js_string!("resolve"), context)?;
        method
            .as_callable()
            .ok_or_else(|| js_error!(TypeError: "Promise resolve or reject function is not callable"))
    }

    /// Waits for one more `value`.
    fn add(this: &Gc<Self>, value: JsValue, resolve: &JsObject, context: &mut Context) -> JsResult<()> {
        let promise = resolve.call(&this.class, &[value], context)?;
        let index = this.outcomes.borrow().len();
        this.outcomes.borrow_mut().push(JsValue::UNINITIALIZED);
        this.missing.set(this.missing.get() + 1);
        let gatherer = |is_fulfilment| {
            let element = Element { gathering: this.clone(), index, is_fulfilment };
            let body = NativeFunction::from_copy_closure_with_captures(gather, element);
            FunctionObjectBuilder::new(context.realm(), body).length(1).build()
        };
        let (resolve, reject) = (this.capability.resolve().clone(), this.capability.reject().clone());
        let handlers = match this.combinator {
            Combinator::All => [gatherer(true), reject],
            Combinator::AllSettled => [gatherer(true), gatherer(false)],
            Combinator::Any => [resolve, gatherer(false)],
            Combinator::Race => [resolve, reject],
        };
        promise.invoke(js_string!("then"), &handlers.map(Into::into), context).map(drop)
    }

    /// Resolves the promise if nothing is missing any more, or gives what it is to be rejected with.
    fn count_down(&self, context: &mut Context) -> JsResult<Option<JsError>> {
        self.missing.set(self.missing.get() - 1);
        if self.missing.get() > 0 || self.combinator == Combinator::Race {
            return Ok(None);
        }
        let outcomes = mem::take(&mut *self.outcomes.borrow_mut()).into_iter();
        if self.combinator == Combinator::Any {
            let error = JsNativeError::aggregate(outcomes.map(JsError::from_opaque).collect());
            return Ok(Some(error.with_message("All promises were rejected").into()));
        }
        let result = match self.keys.get() {
            None => Array::from_values(outcomes, context),
            Some(keys) => {
                let object = JsObject::with_null_proto();
                for (key, outcome) in keys.iter().zip(outcomes) {
                    object.create_data_property_or_throw(key.clone(), outcome, context)?;
                }
                object
            }
        };
        self.capability.resolve().call(&JsValue::undefined(), &[result.into()], context).map(|_| None)
    }

    /// The promise, once all that it waits for has been `added`.
    fn finish(&self, added: JsResult<()>, context: &mut Context) -> JsResult<JsValue> {
        match added.and_then(|()| self.count_down(context)) {
            Ok(None) => Ok(self.capability.promise.clone().into()),
            Ok(Some(error)) | Err(error) => self.capability.fail(error, context),
        }
    }
}

pub(super) fn combine(
    combinator: Combinator,
    class: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let gathering = Gathering::start(combinator, class, context)?;
    let added = gathering.resolve_method(context).and_then(|resolve| {
        let mut iterator = args.get_or_undefined(0).get_iterator(IteratorHint::Sync, context)?;
        while let Some(value) = iterator.step_value(context)? {
            if let Err(error) = Gathering::add(&gathering, value, &resolve, context) {
                iterator.close(Err(error), context)?;
            }
        }
        Ok(())
    });
    gathering.finish(added, context)
}

pub(super) fn combine_keyed(
    combinator: Combinator,
    class: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let gathering = Gathering::start(combinator, class, context)?;
    let added = gathering.resolve_method(context).and_then(|resolve| {
        let source = args.get_or_undefined(0);
        let source = source
            .as_object()
            .ok_or_else(|| js_error!(TypeError: "{} is not an object", messages::describe(source)))?;
        let mut keys = Vec::new();
        for key in source.own_property_keys(context)? {
            let property = source.__get_own_property__(&key, &mut context.into())?;
            if property.is_some_and(|property| property.enumerable() == Some(true)) {
                Gathering::add(&gathering, source.get(key.clone(), context)?, &resolve, context)?;
                keys.push(key);
            }
        }
        gathering.keys.get_or_init(|| keys);
        Ok(())
    });
    gathering.finish(added, context)
}
