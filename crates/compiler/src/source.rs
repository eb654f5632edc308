//! The text of a script or module.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use boa_gc::HeapBytes;
use boa_string::{JsStr, JsStrVariant, JsString};

use crate::coverage::Inference;
use crate::lexer::{Notes, units::Unit, values};
use crate::names::Names;
use crate::parser::Outline;
use crate::tree::Span;

/// The text of a script or module, and what all of its functions share.
pub struct Source {
    id: u32,
    text: JsString,
    pub(crate) is_module: bool,
    pub(crate) names: RefCell<Names>,
    pub(crate) outline: Outline,
    /// Set if all of the text is the body of a function.
    pub(crate) parameters: OnceCell<Box<[JsString]>>,
    /// By the starts of functions. It is empty without coverage.
    pub(crate) inferences: RefCell<BTreeMap<u32, Inference>>,
    url: Option<JsString>,
    map_url: Option<JsString>,
    line_starts: OnceCell<Box<[u32]>>,
    bytes: HeapBytes,
}

impl Source {
    pub(crate) fn new(text: JsString, is_module: bool, names: Names, outline: Outline, notes: Notes) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        let url = notes.source_url.map(|span| values::verbatim(span.of(text.as_str())));
        // An inline source map is large, and so is not copied.
        let map_url = notes.source_map_url.map(|span| text.slice(span.start as usize, span.end as usize));
        let bytes = HeapBytes::new(size_of::<Self>() + names.bytes() + outline.bytes());
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            text,
            is_module,
            names: names.into(),
            outline,
            parameters: OnceCell::new(),
            inferences: RefCell::default(),
            url,
            map_url,
            line_starts: OnceCell::new(),
            bytes,
        }
    }

    /// A number that no other source in the process has.
    #[must_use]
    pub fn id(&self) -> u32 {
        self.id
    }

    /// All of the text.
    #[must_use]
    pub fn text(&self) -> &JsString {
        &self.text
    }

    /// What the heap is charged for its tables.
    #[must_use]
    pub fn charge(&self) -> &HeapBytes {
        &self.bytes
    }

    pub(crate) fn text_before(&self, end: u32) -> JsStr<'_> {
        Span { start: 0, end }.of(self.text.as_str())
    }

    /// The line and the column of `offset`, each counted from zero. The table of lines is made on first use.
    #[must_use]
    pub fn locate(&self, offset: u32) -> (u32, u32) {
        find_line(self.line_starts.get_or_init(|| line_starts(self.text.as_str())), offset)
    }

    /// The offset at a line and a column. A column past the end of its line, or a line past the text, stops there.
    #[must_use]
    pub fn offset_of(&self, line: u32, column: u32) -> u32 {
        let (starts, len) =
            (self.line_starts.get_or_init(|| line_starts(self.text.as_str())), self.text.len() as u32);
        let end = starts.get(line as usize + 1).map_or(len, |next| next - 1);
        starts.get(line as usize).map_or(len, |start| start.saturating_add(column).min(end))
    }

    /// Whether it is an ES module.
    #[must_use]
    pub fn is_module(&self) -> bool {
        self.is_module
    }

    /// The value of the last `//# sourceURL=` comment.
    #[must_use]
    pub fn source_url(&self) -> Option<&JsString> {
        self.url.as_ref()
    }

    /// The value of the last `//# sourceMappingURL=` comment.
    #[must_use]
    pub fn source_map_url(&self) -> Option<&JsString> {
        self.map_url.as_ref()
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Source({} units)", self.text.len())
    }
}

/// As [`Source::locate`], for a text that did not compile.
#[must_use]
pub fn locate(text: &JsString, offset: u32) -> (u32, u32) {
    find_line(&line_starts(text.as_str()), offset)
}

fn find_line(starts: &[u32], offset: u32) -> (u32, u32) {
    let line = starts.partition_point(|&start| start <= offset) - 1;
    (line as u32, offset - starts[line])
}

fn line_starts(text: JsStr<'_>) -> Box<[u32]> {
    fn of<U: Unit>(units: &[U]) -> Box<[u32]> {
        let (mut starts, mut start) = (vec![0], 0);
        while let Some(length) = U::find_line_end(&units[start..]) {
            start += length;
            let is_crlf = matches!(units[start..], [a, b, ..] if (a.into(), b.into()) == (0x0D, 0x0A));
            start += if is_crlf { 2 } else { 1 };
            starts.push(start as u32);
        }
        starts.into()
    }
    match text.variant() {
        JsStrVariant::Latin1(units) => of(units),
        JsStrVariant::Utf16(units) => of(units),
    }
}
