//! `JSON.stringify`, written straight into one buffer.

use indexmap::IndexSet;

use super::RawJson;
use super::scan::{Unit, is_special};
use crate::library::slots::{plain_object, put};
use crate::library::string::{finish, too_long};
use crate::object::Read;
use crate::property::{PropertyKey, PropertyNameKind};
use crate::string::vector::count_until;
use crate::string::{JsStrVariant, TextBuffer};
use crate::value::JsVariant;
use crate::{Context, JsBigInt, JsError, JsObject, JsResult, JsStr, JsString, JsValue, js_error, js_string};

pub(super) fn stringify(
    value: &JsValue,
    replacer: &JsValue,
    space: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (allowed_keys, gap) = (allowed_keys(replacer, context)?, gap(space, context)?);
    let (replacer, out) = (replacer.as_callable(), TextBuffer::with_capacity(128));
    let to_json = PropertyKey::String(js_string!("toJSON").interned());
    let mut writer = Writer { out, replacer, allowed_keys, gap, to_json, path: Vec::new() };

    let key = JsValue::from(js_string!());
    let holder = writer.replacer.is_some().then(|| plain_object(context));
    holder.iter().for_each(|holder| put(holder, &js_string!().into(), value.clone()));
    let Some(value) = writer.resolve(holder.as_ref(), &key, value.clone(), context)? else {
        return Ok(JsValue::undefined());
    };
    writer.value(&value, &key, context)?;
    finish(writer.out)
}

fn allowed_keys(replacer: &JsValue, context: &mut Context) -> JsResult<Option<Vec<PropertyKey>>> {
    let Some(list) = replacer.as_object().filter(|list| !list.is_callable()) else { return Ok(None) };
    if !list.is_array_abstract()? {
        return Ok(None);
    }
    let mut keys = IndexSet::new();
    for index in 0..list.length_of_array_like(context)? {
        let item = list.get(index, context)?;
        if item.is_string()
            || item.is_number()
            || item.as_object().is_some_and(|item| item.is::<JsString>() || item.is::<f64>())
        {
            keys.insert(PropertyKey::from(item.to_string(context)?));
        }
    }
    Ok(Some(keys.into_iter().collect()))
}

fn gap(space: &JsValue, context: &mut Context) -> JsResult<JsString> {
    let wrapper = space.as_object();
    if space.is_number() || wrapper.as_ref().is_some_and(JsObject::is::<f64>) {
        Ok(js_string!("          ").slice(0, space.to_number(context)? as usize))
    } else if space.is_string() || wrapper.as_ref().is_some_and(JsObject::is::<JsString>) {
        Ok(space.to_string(context)?.slice(0, 10))
    } else {
        Ok(js_string!())
    }
}

struct Writer {
    out: TextBuffer,
    replacer: Option<JsObject>,
    allowed_keys: Option<Vec<PropertyKey>>,
    gap: JsString,
    to_json: PropertyKey,
    /// The containers being written, outermost first, each with the key that led to it: a string, or the index in an array.
    path: Vec<(JsValue, JsObject)>,
}

impl Writer {
    /// Applies `toJSON` and the replacer. `None` is a value that JSON leaves out.
    #[inline(always)]
    fn resolve(
        &self,
        holder: Option<&JsObject>,
        key: &JsValue,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<Option<JsValue>> {
        let is_plain = match value.object_ref() {
            Some(object) => {
                !object.is_callable() && matches!(object.read_name_inline(&self.to_json), Read::Missing)
            }
            None => !value.is_undefined() && !value.is_symbol() && !value.is_bigint(),
        };
        if is_plain && self.replacer.is_none() {
            Ok(Some(value))
        } else {
            self.replace(holder, key, value, context)
        }
    }

    #[inline(never)]
    fn replace(
        &self,
        holder: Option<&JsObject>,
        key: &JsValue,
        mut value: JsValue,
        context: &mut Context,
    ) -> JsResult<Option<JsValue>> {
        if (value.is_object() || value.is_bigint())
            && let Some(to_json) = value.get_v(js_string!("toJSON"), context)?.as_callable()
        {
            value = to_json.call(&value, &[key.to_string(context)?.into()], context)?;
        }
        if let Some((replacer, holder)) = self.replacer.as_ref().zip(holder) {
            value =
                replacer.call(&holder.clone().into(), &[key.to_string(context)?.into(), value], context)?;
        }
        Ok((!value.is_undefined() && !value.is_symbol() && !value.is_callable()).then_some(value))
    }

    #[inline(always)]
    fn value(&mut self, value: &JsValue, key: &JsValue, context: &mut Context) -> JsResult<()> {
        if let Some(text) = value.string_ref() {
            quote(&mut self.out, text.as_str(), b"\"");
        } else if let Some(number) = value.small_integer() {
            self.out.push_ascii(itoa::Buffer::new().format(number));
        } else if let Some(object) = value.object_ref() {
            if object.is_ordinary() || object.is_array() {
                self.container(JsObject::clone(&object), key, context)?;
            } else {
                self.other_object(JsObject::clone(&object), key, context)?;
            }
        } else {
            self.other_primitive(value)?;
        }
        if self.out.is_too_long() { Err(too_long()) } else { Ok(()) }
    }

    #[inline(never)]
    fn other_primitive(&mut self, value: &JsValue) -> JsResult<()> {
        match value.variant() {
            JsVariant::Float64(number) if number.is_finite() => write_float(&mut self.out, number),
            JsVariant::Boolean(truth) => self.out.push_ascii(if truth { "true" } else { "false" }),
            JsVariant::BigInt(_) => {
                return Err(js_error!(TypeError: "Do not know how to serialize a BigInt"));
            }
            _ => self.out.push_ascii("null"),
        }
        Ok(())
    }

    #[inline(never)]
    fn other_object(&mut self, object: JsObject, key: &JsValue, context: &mut Context) -> JsResult<()> {
        if let Some(raw) = object.downcast_ref::<RawJson>() {
            self.out.push(raw.0.as_str());
            return Ok(());
        }
        let truth = object.downcast_ref::<bool>().map(|truth| *truth);
        let primitive = if let Some(truth) = truth {
            truth.into()
        } else if object.is::<f64>() {
            JsValue::from(object).to_number(context)?.into()
        } else if object.is::<JsString>() {
            JsValue::from(object).to_string(context)?.into()
        } else if object.is::<JsBigInt>() {
            JsBigInt::zero().into()
        } else {
            return self.container(object, key, context);
        };
        self.value(&primitive, key, context)
    }

    #[inline(never)]
    fn container(&mut self, object: JsObject, key: &JsValue, context: &mut Context) -> JsResult<()> {
        context.check_native_stack()?;
        context.poll_interrupt()?;
        let is_array = object.is_array_abstract()?;
        if let Some(start) = self.path.iter().position(|(_, open)| *open == object) {
            return Err(circular(&self.path[start..], key));
        }
        self.path.push((key.clone(), object.clone()));
        self.out.push_byte(if is_array { b'[' } else { b'{' });
        let has_members =
            if is_array { self.elements(&object, context)? } else { self.properties(&object, context)? };
        self.path.pop();
        if has_members {
            self.new_line();
        }
        self.out.push_byte(if is_array { b']' } else { b'}' });
        Ok(())
    }

    #[inline(always)]
    fn new_line(&mut self) {
        if !self.gap.is_empty() {
            self.indent();
        }
    }

    #[inline(never)]
    fn indent(&mut self) {
        self.out.push_byte(b'\n');
        self.path.iter().for_each(|_| self.out.push(self.gap.as_str()));
    }

    #[inline(always)]
    fn begin_member(&mut self, is_first: bool) {
        if !is_first {
            self.out.push_byte(b',');
        }
        self.new_line();
    }

    fn elements(&mut self, array: &JsObject, context: &mut Context) -> JsResult<bool> {
        let len = array.length_of_array_like(context)?;
        if len > JsString::MAX_LENGTH as u64 / 2 {
            return Err(too_long());
        }
        for index in 0..len as u32 {
            context.poll_interrupt()?;
            let element = array.try_element(index).map_or_else(|| array.get(index, context), Ok)?;
            let key = index.into();
            let element = self.resolve(Some(array), &key, element, context)?;
            self.begin_member(index == 0);
            self.value(&element.unwrap_or_default(), &key, context)?;
        }
        Ok(len > 0)
    }

    fn properties(&mut self, object: &JsObject, context: &mut Context) -> JsResult<bool> {
        let mut has_members = false;
        if let Some(names) = object.enumerable_data().filter(|_| self.allowed_keys.is_none()) {
            let shape = object.properties().shape.id();
            for property in names.strings() {
                // A `toJSON` or the replacer may have changed the object.
                let is_unchanged = object.properties().shape.id() == shape;
                let value = if is_unchanged {
                    object.stored(property.slot.index)
                } else {
                    object.get(property.name().to_key(), context)?
                };
                has_members |= self.property(object, &property.key, value, !has_members, context)?;
            }
            return Ok(has_members);
        }
        let names = match &self.allowed_keys {
            Some(allowed) => allowed.iter().cloned().map(JsValue::from).collect(),
            None => object.enumerable_own_property_names(PropertyNameKind::Key, context)?,
        };
        for name in names {
            let value = object.get(name.to_property_key(context)?, context)?;
            has_members |= self.property(object, &name, value, !has_members, context)?;
        }
        Ok(has_members)
    }

    /// Writes a property, unless JSON leaves it out.
    #[inline(always)]
    fn property(
        &mut self,
        object: &JsObject,
        name: &JsValue,
        value: JsValue,
        is_first: bool,
        context: &mut Context,
    ) -> JsResult<bool> {
        let Some(value) = self.resolve(Some(object), name, value, context)? else { return Ok(false) };
        self.begin_member(is_first);
        name.string_ref().inspect(|name| quote(&mut self.out, name.as_str(), b"\":"));
        if !self.gap.is_empty() {
            self.out.push_byte(b' ');
        }
        self.value(&value, name, context).map(|()| true)
    }
}

/// Most fractions in documents are prices or measures with a few decimals, which need no search for their digits.
fn write_float(out: &mut TextBuffer, number: f64) {
    const SCALE: i64 = 10_000;
    let size = number.abs();
    let scaled = (size * SCALE as f64 + 0.5) as i64;
    // No two decimals of up to 15 digits are the same float, so this one is the shortest.
    if size >= 1e11 || scaled as f64 / SCALE as f64 != size {
        return out.push_ascii(ryu_js::Buffer::new().format_finite(number));
    }
    let (mut whole, fraction) = (itoa::Buffer::new(), (scaled % SCALE) as u16);
    let [a, b, c, d] = [1000, 100, 10, 1].map(|place| b'0' + (fraction / place % 10) as u8);
    let decimals = [b'.', a, b, c, d];
    let len = decimals.iter().rposition(|digit| *digit > b'0').map_or(0, |last| last + 1);
    let sign: &[u8] = if number < 0.0 { b"-" } else { b"" };
    out.push_latin1([sign, whole.format(scaled / SCALE).as_bytes(), &decimals[..len]]);
}

/// Writes an opening quote, `text`, and `ending`.
#[inline(always)]
fn quote(out: &mut TextBuffer, text: JsStr<'_>, ending: &[u8]) {
    match text.as_latin1().filter(|units| u8::count_plain(units) == units.len()) {
        Some(units) => out.push_latin1([b"\"", units, ending]),
        None => {
            out.push_byte(b'"');
            escape(out, text);
            out.push_latin1([ending]);
        }
    }
}

#[inline(never)]
fn escape(out: &mut TextBuffer, mut rest: JsStr<'_>) {
    loop {
        let plain = match rest.variant() {
            JsStrVariant::Latin1(units) => u8::count_plain(units),
            JsStrVariant::Utf16(units) => {
                count_until(units, |unit| is_special(unit) | (unit & 0xF800 == 0xD800))
            }
        };
        out.push_range(rest, 0, plain);
        let Some(unit) = rest.get(plain) else { return };
        let is_pair =
            (0xD800..0xDC00).contains(&unit) && matches!(rest.get(plain + 1), Some(0xDC00..=0xDFFF));
        match unit {
            _ if is_pair => out.push_range(rest, plain, plain + 2),
            0x08 => out.push_ascii("\\b"),
            0x09 => out.push_ascii("\\t"),
            0x0A => out.push_ascii("\\n"),
            0x0C => out.push_ascii("\\f"),
            0x0D => out.push_ascii("\\r"),
            0x22 => out.push_ascii("\\\""),
            0x5C => out.push_ascii("\\\\"),
            _ => out.push_ascii(&format!("\\u{unit:04x}")),
        }
        rest = rest.get(plain + 1 + usize::from(is_pair)..).unwrap_or(JsStr::EMPTY);
    }
}

/// V8's description of a cycle: its first three objects, its last, and the key that closes it.
#[cold]
fn circular(cycle: &[(JsValue, JsObject)], closing_key: &JsValue) -> JsError {
    let describe = |key: &JsValue| match key.as_string().map(PropertyKey::from) {
        None => format!("index {}", key.display()),
        Some(index @ PropertyKey::Index(_)) => format!("index {index}"),
        Some(PropertyKey::String(name)) if name.is_empty() => "<anonymous>".to_owned(),
        Some(key) => format!("property '{key}'"),
    };
    let data = |object: &JsObject, name: JsString| object.get_property(&name.into())?.value().cloned();
    let constructor_name = |object: &JsObject| {
        data(&data(object, js_string!("constructor"))?.as_object()?, js_string!("name"))?.as_string()
    };

    let mut message = String::from("Converting circular structure to JSON");
    for (index, (key, object)) in cycle.iter().enumerate() {
        let name = constructor_name(object)
            .filter(|name| !name.is_empty())
            .unwrap_or(js_string!("Object"))
            .to_std_string_lossy();
        if index == 0 {
            message += &format!("\n    --> starting at object with constructor '{name}'");
        } else if index <= 2 || index == cycle.len() - 1 {
            message += &format!("\n    |     {} -> object with constructor '{name}'", describe(key));
        } else if index == 3 {
            message += "\n    |     ...";
        }
    }
    js_error!(TypeError: "{}\n    --- {} closes the circle", message, describe(closing_key))
}
