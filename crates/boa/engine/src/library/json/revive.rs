//! Passes each parsed value through a reviver, with the source text of primitives.

use rustc_hash::FxHashMap;

use super::parse::Record;
use crate::library::slots::{plain_object, put};
use crate::object::internal_methods::InternalMethodPropertyContext;
use crate::property::{PropertyKey, PropertyNameKind};
use crate::{Context, JsObject, JsResult, JsString, JsValue, js_string};

pub(super) fn revive(
    value: JsValue,
    text: &JsString,
    records: &[Record],
    reviver: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (root, key) = (plain_object(context), js_string!().into());
    put(&root, &key, value);
    Reviver { text, records, reviver }.visit(&root, key, records.len().checked_sub(1), context)
}

struct Reviver<'a> {
    text: &'a JsString,
    records: &'a [Record],
    reviver: &'a JsObject,
}

impl Reviver<'_> {
    fn visit(
        &self,
        holder: &JsObject,
        key: PropertyKey,
        record: Option<usize>,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        context.check_native_stack()?;
        let value = holder.get(key.clone(), context)?;
        // The reviver may have replaced what was parsed here, and then the source no longer applies.
        let record = record.filter(|record| JsValue::same_value(&self.records[*record].value, &value));
        let details = plain_object(context);
        if let Some(container) = value.as_object() {
            self.visit_members(&container, record, context)?;
        } else if let Some(Record { source, .. }) = record.map(|record| &self.records[record]) {
            put(&details, &js_string!("source").into(), self.text.slice(source.start, source.end).into());
        }
        self.reviver.call(&holder.clone().into(), &[key.into(), value, details.into()], context)
    }

    fn visit_members(
        &self,
        container: &JsObject,
        record: Option<usize>,
        context: &mut Context,
    ) -> JsResult<()> {
        let members = record.map(|record| self.members(record)).unwrap_or_default();
        let visit = |key: PropertyKey, context: &mut Context| {
            let revived = self.visit(container, key.clone(), members.get(&key).copied(), context)?;
            if revived.is_undefined() {
                container.__delete__(&key, &mut InternalMethodPropertyContext::new(context)).map(drop)
            } else {
                container.create_data_property(key, revived, context).map(drop)
            }
        };
        if container.is_array_abstract()? {
            return (0..container.length_of_array_like(context)?)
                .try_for_each(|index| visit(index.into(), context));
        }
        let names = container.enumerable_own_property_names(PropertyNameKind::Key, context)?;
        names.iter().filter_map(JsValue::as_string).try_for_each(|name| visit(name.into(), context))
    }

    /// The record of each member of a container. Of a repeated key, the last one counts.
    fn members(&self, container: usize) -> FxHashMap<&PropertyKey, usize> {
        let (mut members, mut end) = (FxHashMap::default(), container);
        while end > self.records[container].first_inside {
            let member = &self.records[end - 1];
            members.entry(&member.key).or_insert(end - 1);
            end = member.first_inside;
        }
        members
    }
}
