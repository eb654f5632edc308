//! The source text of a function that `new Function` makes.

use boa_ast::{LinearPosition, LinearSpan};

use crate::spanned_source_text::{SourceText, SpannedSourceText};
use crate::{JsString, string::CodePoint};

/// The parameters and the body are parsed apart. Each is padded to its place in the whole text, so
/// that the functions inside them find their own text, and errors have V8's line numbers.
pub(crate) struct DynamicSource {
    units: Vec<u16>,
    parameters_start: usize,
    parameters_end: usize,
}

const AFTER_PARAMETERS: &str = "\n) {";

impl DynamicSource {
    pub(crate) fn new(is_async: bool, is_generator: bool, parameters: &[JsString], body: &JsString) -> Self {
        let head = format!(
            "{}function{} anonymous(",
            if is_async { "async " } else { "" },
            if is_generator { "*" } else { "" }
        );
        let mut units: Vec<u16> = head.encode_utf16().collect();
        units.extend(parameters.iter().map(JsString::to_vec).collect::<Vec<_>>().join(&u16::from(b',')));
        let parameters_end = units.len();
        units.extend(format!("{AFTER_PARAMETERS}\n").encode_utf16().chain(body).chain("\n}".encode_utf16()));
        Self { units, parameters_start: head.len(), parameters_end }
    }

    fn part(&self, start: usize, end: usize) -> Vec<u16> {
        let blanks = self.units[..start].iter().map(|unit| if *unit == 0x0A { 0x0A } else { 0x20 });
        blanks.chain(self.units[start..end].iter().copied()).collect()
    }

    pub(crate) fn parameters(&self) -> Vec<u16> {
        self.part(self.parameters_start, self.parameters_end)
    }

    pub(crate) fn body(&self) -> Vec<u16> {
        self.part(self.parameters_end + AFTER_PARAMETERS.len(), self.units.len() - 1)
    }

    pub(crate) fn whole(&self) -> SpannedSourceText {
        let mut text = boa_ast::SourceText::default();
        crate::JsStr::utf16(&self.units)
            .code_points()
            .map(CodePoint::as_u32)
            .for_each(|point| text.collect_code_point(point));
        let span = LinearSpan::new(LinearPosition::new(0), text.cur_linear_position());
        SpannedSourceText::new(SourceText::new(text), Some(span))
    }
}
