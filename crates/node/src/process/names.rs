//! `process.title`, `argv0` and `ppid`, which follow the real process.

use std::cell::RefCell;
use std::sync::LazyLock;

use boa_engine::property::PropertyDescriptor;
use coil_core::native::{Context, ContextExt, JsObject, JsResult, JsString, JsValue, function, js_string};

/// Read before any title replaces it.
static REAL_ARGV0: LazyLock<Option<String>> =
    LazyLock::new(|| std::env::args_os().next().map(|name| name.to_string_lossy().into_owned()));

#[derive(Default)]
struct Title(RefCell<JsString>);

/// `executable` stands in for the name of a runtime that is not the whole process.
pub(super) fn argv0(executable: &str, context: &Context) -> String {
    context.process().is_real.then(|| REAL_ARGV0.clone()).flatten().unwrap_or_else(|| executable.into())
}

pub(super) fn add_accessors(process: &JsObject, argv0: &str, context: &mut Context) {
    match context.options().process.title.as_deref().map(JsString::from) {
        Some(title) => rename(title, context),
        None => _ = context.state::<Title>().0.replace(argv0.into()),
    }
    let title = |context: &mut Context| context.state::<Title>().0.borrow().clone();
    let set_title = |title: JsValue, context: &mut Context| -> JsResult<()> {
        let title = title.to_string(context)?;
        rename(title, context);
        Ok(())
    };
    let accessor = PropertyDescriptor::builder().get(function("get", [], title, context)).set(function(
        "set",
        ["title"],
        set_title,
        context,
    ));
    process.insert_property(js_string!("title"), accessor.enumerable(true).configurable(true));

    // A child learns from it that its parent has died.
    let accessor = PropertyDescriptor::builder()
        .get(function("get", [], std::os::unix::process::parent_id, context))
        .set(function("set", ["ppid"], replace_parent_id, context));
    process.insert_property(js_string!("ppid"), accessor.enumerable(true).configurable(true));
}

fn rename(title: JsString, context: &mut Context) {
    if context.process().is_real && !context.settings().is_worker() {
        coil_sys::process::set_title(&title.to_std_string_lossy());
    }
    context.state::<Title>().0.replace(title);
}

/// Tests assign to `ppid`, and then it is a plain property.
fn replace_parent_id(value: JsValue, context: &mut Context) -> JsResult<bool> {
    super::object(context).create_data_property(js_string!("ppid"), value, context)
}
