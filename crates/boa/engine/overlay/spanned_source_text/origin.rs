//! Where a source came from, and finding lines in it.

use std::{path::Path, rc::Rc};

use boa_ast::{LinearPosition, Position};

use super::{SourceText, SpannedSourceText};
use crate::host::Origin;

#[derive(Default)]
pub(super) struct Location {
    path: Option<Rc<Path>>,
    line_offset: i32,
    column_offset: i32,
}

fn is_line_break(unit: &u16) -> bool {
    matches!(unit, 0x0A | 0x2028 | 0x2029)
}

impl SourceText {
    pub(crate) fn with_origin(text: boa_ast::SourceText, origin: &Origin) -> Self {
        let Origin { ref path, line_offset, column_offset, .. } = *origin;
        let location = Location { path: path.as_deref().map(Rc::from), line_offset, column_offset };
        Self { source_text: Some(Rc::new(super::Inner { source_text: text, location })) }
    }

    pub(crate) fn path(&self) -> Option<Rc<Path>> {
        self.source_text.as_ref()?.location.path.clone()
    }

    /// The line and column of `position`, counted from where the host says that the source starts.
    pub(crate) fn shifted(&self, position: Position) -> (u32, u32) {
        let offsets =
            self.source_text.as_ref().map(|text| (text.location.line_offset, text.location.column_offset));
        let (lines, columns) = offsets.unwrap_or_default();
        let (line, column) = (position.line_number(), position.column_number());
        (line.saturating_add_signed(lines), column.saturating_add_signed(if line == 1 { columns } else { 0 }))
    }

    pub(crate) fn units(&self) -> &[u16] {
        self.inner().map_or(&[], |text| text.get_code_points_from_pos(LinearPosition::new(0)))
    }

    pub(crate) fn line(&self, number: u32) -> String {
        let line = self.units().split(is_line_break).nth(number as usize - 1).unwrap_or_default();
        String::from_utf16_lossy(line.strip_suffix(&[0x0D]).unwrap_or(line))
    }
}

impl SpannedSourceText {
    /// Where the span starts.
    pub(crate) fn start(&self) -> Position {
        let before = self.span.and_then(|span| self.source_text.units().get(..span.start().pos()));
        let lines = before.unwrap_or_default().split(is_line_break);
        let (line, columns) = lines.fold((0, 0), |(count, _), line| (count + 1, line.len()));
        Position::new(line, columns as u32 + 1)
    }
}
