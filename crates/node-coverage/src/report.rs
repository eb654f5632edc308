//! The protocol's `ScriptCoverage`, and which functions it lists.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use coil_compiler::Source;
use coil_compiler::coverage::Heading;
use serde::Serialize;
use url::Url;

use crate::ranges::Range;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ScriptCoverage {
    script_id: String,
    pub(crate) url: String,
    functions: Vec<FunctionCoverage>,
    #[serde(skip)]
    pub(crate) source: Rc<Source>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FunctionCoverage {
    function_name: String,
    /// The whole function, and then its blocks.
    ranges: Vec<Range>,
    is_block_coverage: bool,
}

/// The functions of one source, outer ones before those inside them.
#[derive(Default)]
pub(crate) struct Listing(BTreeMap<(u32, Reverse<u32>, Reverse<bool>), FunctionCoverage>);

impl Listing {
    fn entry(&mut self, Heading { name, range, is_root, .. }: &Heading) -> &mut FunctionCoverage {
        self.0.entry((range.start, Reverse(range.end), Reverse(*is_root))).or_insert_with(|| {
            FunctionCoverage {
                function_name: name.to_std_string_lossy(),
                ranges: vec![Range { start: range.start, end: range.end, count: 0 }],
                is_block_coverage: false,
            }
        })
    }

    /// Adds a function as the one around it knows it, which has the better name for it.
    pub(crate) fn mention(&mut self, heading: &Heading, has_blocks: bool) {
        let function = self.entry(heading);
        function.function_name = heading.name.to_std_string_lossy();
        function.is_block_coverage |= has_blocks && heading.is_eager;
    }

    pub(crate) fn record(&mut self, heading: &Heading, calls: u64, blocks: Option<Vec<Range>>) {
        let function = self.entry(heading);
        function.ranges[0].count = calls;
        function.is_block_coverage = blocks.is_some();
        function.ranges.extend(blocks.unwrap_or_default());
    }

    /// Leaves out the functions that did not run and lie in one that did not either. `None` if that is all of them.
    pub(crate) fn finish(self, source: &Rc<Source>, path: Option<&Path>) -> Option<ScriptCoverage> {
        let mut ancestors: Vec<Range> = Vec::new();
        let is_listed = |function: &FunctionCoverage| {
            let whole = function.ranges[0];
            while ancestors.pop_if(|ancestor| ancestor.end <= whole.start).is_some() {}
            let has_run = whole.count > 0 || function.ranges.len() > 1;
            let is_listed = whole.start < whole.end
                && (has_run || ancestors.last().is_some_and(|parent| parent.count > 0));
            ancestors.extend(is_listed.then_some(whole));
            is_listed
        };
        let functions: Vec<_> = self.0.into_values().filter(is_listed).collect();
        (!functions.is_empty()).then(|| ScriptCoverage {
            script_id: source.id().to_string(),
            url: url_of(source, path),
            functions,
            source: source.clone(),
        })
    }
}

fn url_of(source: &Source, path: Option<&Path>) -> String {
    match (source.source_url(), path) {
        (Some(url), _) => url.to_std_string_lossy(),
        (None, Some(path)) => {
            Url::from_file_path(path).map_or_else(|()| path.to_string_lossy().into(), Into::into)
        }
        (None, None) => String::new(),
    }
}
