//! The `source-map-cache` of a file of coverage. With it, tools can map code that was compiled in memory.

use coil_core::diagnostics::read_source_map;
use coil_core::native::{Context, ContextExt};
use serde_json::{Map, Value, json};
use url::Url;

use crate::report::ScriptCoverage;

const LINE_ENDS: [u16; 3] = [0x0A, 0x2028, 0x2029];

/// The script's URL and its entry, if it names a map. The `data` of a missing or malformed one is null.
pub(crate) fn entry(script: &ScriptCoverage, context: &Context) -> Option<(String, Value)> {
    let reference = script.source.source_map_url()?.to_std_string_lossy();
    if script.url.contains("/node_modules/") && !context.options().modules.enable_source_maps {
        return None;
    }
    let module = Url::from_file_path(&script.url).ok().or_else(|| script.url.parse().ok())?;
    let map = load(&module, &reference, context);
    let text = script.source.text().to_vec();
    let line_lengths: Vec<_> = text.split(|unit| LINE_ENDS.contains(unit)).map(<[u16]>::len).collect();
    Some((module.into(), json!({ "lineLengths": line_lengths, "data": map, "url": null })))
}

/// The map, with absolute URLs for the names of the original files.
fn load(module: &Url, reference: &str, context: &Context) -> Option<Map<String, Value>> {
    let (text, base) = read_source_map(module, reference, context)?;
    let mut map: Map<String, Value> = serde_json::from_str(&text).ok()?;
    let root = map.insert("sourceRoot".into(), "".into());
    let root = root.as_ref().and_then(Value::as_str).unwrap_or_default();
    let separator = if root.is_empty() || root.ends_with('/') { "" } else { "/" };
    for source in map.get_mut("sources").and_then(Value::as_array_mut).into_iter().flatten() {
        let name = format!("{root}{separator}{}", source.as_str().unwrap_or_default());
        if let Some(url) = Url::from_file_path(&name).ok().or_else(|| base.join(&name).ok()) {
            *source = String::from(url).into();
        }
    }
    Some(map)
}
