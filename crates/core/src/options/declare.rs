//! Turns the table of flags into the structs that Rust reads and the object that JavaScript reads.

use boa_engine::object::IntegrityLevel;

use crate::native::{Context, JsObject, JsResult, JsString, JsValue};

/// Defines `Options`, a struct for each group, and `FLAGS`. `table.rs` shows the form of an entry.
macro_rules! declare_options {
    ($(
        #[doc = $group_doc:literal]
        $group:ident: $Group:ident {$(
            #[doc = $help:literal]
            $usage:literal $([$($rule:ident),+])?
            $(clears $cleared_group:ident.$cleared:ident)?
            $(=> $field:ident $(: $Type:ty)?)?;
        )+}
    )+) => {
        use super::declare::frozen_object;
        use super::flag::{Flag, Rule};
        use super::values::Field;
        use super::words::Given;
        use crate::native::{Context, ContextExt, JsObject, define_lazy};

        /// What the flags of a runtime ask for. An option that no flag set is `false`, `None` or empty.
        #[derive(Clone, Debug, Default)]
        pub struct Options {
            $(#[doc = $group_doc] pub $group: $Group,)+
            pub(super) words: Vec<String>,
            /// Each use of a flag, in order, for the checks that concern flags of a kind.
            pub(super) given: Vec<Given>,
        }

        $(
            #[doc = $group_doc]
            #[derive(Clone, Debug, Default)]
            pub struct $Group {
                $($($(#[doc = concat!("`", $usage, "`:", $help, ".")] pub $field: $Type,)?)?)+
            }
        )+

        /// The runtime's options for JavaScript, with fields named in camel case and durations in milliseconds.
        /// Each group is built when it is first read.
        pub fn options_object(context: &Context) -> JsObject {
            let groups = JsObject::with_null_proto();
            $(
                let build = |context: &mut Context| {
                    let core = context.core().clone();
                    let group = &core.settings.options.$group;
                    let fields = [$($($((stringify!($field), <$Type>::to_js(&group.$field, context)?),)?)?)+];
                    frozen_object(&fields, context)
                };
                define_lazy(&groups, stringify!($group), true, build, context);
            )+
            groups
        }

        pub(super) static FLAGS: &[Flag] = &[$($(
            Flag {
                usage: $usage,
                help: $help,
                rules: &[$($(Rule::$rule),+)?],
                has_field: !concat!("", $(stringify!($cleared),)? $(stringify!($field),)?).is_empty(),
                store: |_options, _given| {
                    $(_options.$cleared_group.$cleared = _given.is_negated;)?
                    $(_options.$group.$field.store(_given)?;)?
                    Ok(())
                },
            },
        )+)+];
    };
}

pub(super) use declare_options;

/// An object with no prototype, whose properties are the `fields` with their names in camel case.
pub(super) fn frozen_object(fields: &[(&str, JsValue)], context: &mut Context) -> JsResult<JsValue> {
    let object = JsObject::with_null_proto();
    for (name, value) in fields {
        object.create_data_property_or_throw(JsString::from(camel_case(name)), value.clone(), context)?;
    }
    object.set_integrity_level(IntegrityLevel::Frozen, context)?;
    Ok(object.into())
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
    }
    camel
}
