//! Remembers which modules name a source map. The maps are read in JavaScript, when one is asked for.

use std::cell::{Cell, RefCell};

use boa_engine::Context;
use coil_core::native::{JsString, define_method, forwarder};
use rustc_hash::FxHashMap;

use super::compile::Code;

#[derive(Clone)]
struct Reference {
    /// As written after `sourceMappingURL=`.
    url: String,
    line_lengths: Vec<usize>,
}

pub(super) struct SourceMaps {
    is_enabled: Cell<bool>,
    includes_node_modules: Cell<bool>,
    by_module: RefCell<FxHashMap<String, Reference>>,
}

impl SourceMaps {
    pub fn new(is_enabled: bool) -> Self {
        Self {
            is_enabled: is_enabled.into(),
            includes_node_modules: is_enabled.into(),
            by_module: RefCell::default(),
        }
    }
}

/// Whether stack traces show original positions.
pub fn is_enabled(context: &mut Context) -> bool {
    super::state(context).source_maps.is_enabled.get()
}

/// Says which of the modules that load from now on are remembered.
pub fn configure(is_enabled: bool, includes_node_modules: bool, context: &mut Context) {
    let modules = super::state(context);
    modules.source_maps.is_enabled.set(is_enabled);
    if is_enabled {
        context.insert_data(coil_core::diagnostics::SourceMapsWanted);
    }
    modules.source_maps.includes_node_modules.set(includes_node_modules);
}

/// The URL of the map of the module with this path or URL, and the lengths of that module's lines.
pub fn reference_in(name: String, context: &mut Context) -> Option<(String, Vec<usize>)> {
    let reference = super::state(context).source_maps.by_module.borrow().get(&name).cloned()?;
    Some((reference.url, reference.line_lengths))
}

pub(super) fn note(code: Code<'_>, context: &mut Context) {
    let modules = super::state(context);
    let maps = &modules.source_maps;
    let is_wanted =
        maps.is_enabled.get() && (maps.includes_node_modules.get() || !code.name.contains("/node_modules/"));
    if let Some(url) = is_wanted.then(|| commented_url(code.source)).flatten() {
        let line_lengths = code.source.split('\n').map(|line| line.encode_utf16().count()).collect();
        maps.by_module.borrow_mut().insert(code.name.to_owned(), Reference { url, line_lengths });
        translate_stack_traces(context);
    }
}

/// As [`source_mapping_url`], which cannot tell a comment from a line of a template. Only a parse can.
fn commented_url(source: &str) -> Option<String> {
    let url = source_mapping_url(source)?;
    if !source.rsplit_once(url)?.1.contains('`') {
        return Some(url.to_owned());
    }
    let text = JsString::from(&*super::source::without_hashbang(source));
    let as_module = coil_compiler::compile_module(text.clone(), &mut || false).map(|module| module.body);
    let body = as_module.or_else(|_| coil_compiler::compile_function(text, &[], &mut || false)).ok()?;
    body.source().source_map_url().map(JsString::to_std_string_lossy)
}

/// Sets `Error.prepareStackTrace`, unless the script has its own.
fn translate_stack_traces(context: &mut Context) {
    let (error, name) = (context.intrinsics().constructors().error().constructor(), "prepareStackTrace");
    if error.get(JsString::from(name), context).is_ok_and(|current| current.is_undefined()) {
        define_method(&error, JsString::from(name), forwarder("module/source-maps.js", name, 2, context));
    }
}

/// The URL in the last `//# sourceMappingURL=` comment.
pub fn source_mapping_url(source: &str) -> Option<&str> {
    source.rmatch_indices("# sourceMappingURL=").find_map(|(index, marker)| {
        let is_comment = source[..index].ends_with("//") || source[..index].ends_with("/*");
        let url = source[index + marker.len()..].split(char::is_whitespace).next()?;
        // A quote means that this is a string in a tool that writes such comments.
        (is_comment && !url.is_empty() && !url.contains(['"', '\'', '`']))
            .then_some(url.trim_end_matches("*/"))
    })
}
