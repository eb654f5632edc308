//! What the JavaScript API needs to know of a module, and wasmtime does not keep.

use wasmparser::{ExternalKind, FunctionBody, MemoryType, Operator, Parser, Payload, TypeRef};

pub(crate) struct Export {
    pub(crate) name: String,
    /// The API's word for it, such as `function`.
    pub(crate) kind: &'static str,
    /// Among the module's items of that kind, of which the imported ones come first.
    pub(crate) index: u32,
}

#[derive(Default)]
pub(crate) struct Outline {
    pub(crate) exports: Vec<Export>,
    pub(crate) custom_sections: Vec<(String, Box<[u8]>)>,
    pub(crate) memories: Vec<MemoryType>,
    pub(crate) defines_memory: bool,
    /// Whether its code can copy a function out of a table that scripts can reach.
    pub(crate) copies_elements: bool,
    has_open_table: bool,
    pub(super) type_count: u32,
    pub(super) table_count: u32,
}

impl Outline {
    /// It validates nothing.
    pub(super) fn read(bytes: &[u8]) -> wasmparser::Result<Self> {
        let mut outline = Self::default();
        for payload in Parser::new(0).parse_all(bytes) {
            outline.note(payload?)?;
        }
        Ok(outline)
    }

    fn note(&mut self, payload: Payload<'_>) -> wasmparser::Result<()> {
        match payload {
            Payload::TypeSection(groups) => {
                for group in groups {
                    self.type_count += group?.types().len() as u32;
                }
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    match import?.ty {
                        TypeRef::Memory(memory) => self.memories.push(memory),
                        TypeRef::Table(_) => {
                            self.table_count += 1;
                            self.has_open_table = true;
                        }
                        _ => {}
                    }
                }
            }
            Payload::TableSection(tables) => {
                self.table_count = self.table_count.saturating_add(tables.count())
            }
            Payload::MemorySection(memories) => {
                for memory in memories {
                    self.memories.push(memory?);
                    self.defines_memory = true;
                }
            }
            Payload::ExportSection(exports) => {
                for export in exports {
                    let export = export?;
                    let kind = match export.kind {
                        ExternalKind::Func | ExternalKind::FuncExact => "function",
                        ExternalKind::Table => "table",
                        ExternalKind::Memory => "memory",
                        ExternalKind::Global => "global",
                        ExternalKind::Tag => "tag",
                    };
                    self.has_open_table |= export.kind == ExternalKind::Table;
                    self.exports.push(Export { name: export.name.into(), kind, index: export.index });
                }
            }
            Payload::CodeSectionEntry(body) if self.has_open_table && !self.copies_elements => {
                self.copies_elements = copies_elements(&body)?;
            }
            Payload::CustomSection(section) => {
                self.custom_sections.push((section.name().into(), section.data().into()));
            }
            _ => {}
        }
        Ok(())
    }
}

fn copies_elements(body: &FunctionBody<'_>) -> wasmparser::Result<bool> {
    for operator in body.get_operators_reader()? {
        if matches!(operator?, Operator::TableGet { .. } | Operator::TableCopy { .. }) {
            return Ok(true);
        }
    }
    Ok(false)
}
