//! Turns `memory.atomic.wait` and `notify` into calls to the host.
//!
//! Wasmtime's own waits cannot be interrupted, and never meet those of `Atomics`. The calls go through a
//! table that is added after the module's own, so no index changes. The host fills it once there is an
//! instance, and so the start function, which may wait, becomes an export that the host calls after that.

use std::collections::BTreeMap;

use wasmparser::{BinaryReader, FunctionBody, Operator, Parser, Payload};
use wasmtime::{Engine, Module};

use super::{Outline, encode};

pub(crate) const TABLE_NAME: &str = "\0coil:waits";
pub(crate) const START_NAME: &str = "\0coil:start";

const I32: u8 = 0x7f;
const I64: u8 = 0x7e;
const FUNCTION_TYPE: u8 = 0x60;
const FUNCREF: u8 = 0x70;
const CALL_INDIRECT: u8 = 0x11;
const I32_CONST: u8 = 0x41;
const I64_CONST: u8 = 0x42;

/// Its function takes the instruction's operands, and then the instruction's offset as an `i64`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operation {
    Notify,
    Wait32,
    Wait64,
}

impl Operation {
    pub(crate) const ALL: [Self; 3] = [Self::Notify, Self::Wait32, Self::Wait64];

    /// Its place in the table.
    pub(crate) fn slot(self, memory: u32) -> u32 {
        memory * 3 + self as u32
    }
}

/// The name under which a shared memory is exported to the host.
pub(crate) fn memory_name(index: u32) -> String {
    format!("\0coil:memory{index}")
}

/// The changed module, or `None` if it neither waits nor notifies on a shared memory.
pub(super) fn redirect(
    bytes: &[u8],
    outline: &Outline,
    engine: &Engine,
) -> wasmtime::Result<Option<Vec<u8>>> {
    if !outline.memories.iter().any(|memory| memory.shared) {
        return Ok(None);
    }
    // Otherwise a module could be made valid by what is added, and use that.
    Module::validate(engine, bytes)?;
    let (mut sections, mut names, mut start) = (BTreeMap::new(), None, None);
    let (mut code, mut has_changed) = (Vec::new(), false);
    for payload in Parser::new(0).parse_all(bytes) {
        let payload = payload?;
        match &payload {
            Payload::CodeSectionStart { count, .. } => encode::unsigned(&mut code, (*count).into()),
            Payload::CodeSectionEntry(body) => {
                let changed = redirect_body(body, bytes, outline)?;
                has_changed |= changed.is_some();
                encode::sized(&mut code, changed.as_deref().unwrap_or(body.as_bytes()));
            }
            Payload::StartSection { func, .. } => start = Some(*func),
            Payload::CustomSection(section) if section.name() == "name" => {
                names = Some(&bytes[section.range()])
            }
            _ => sections.extend(payload.as_section().map(|(id, range)| (id, &bytes[range]))),
        }
    }
    if !has_changed {
        return Ok(None);
    }
    let mut output = encode::HEADER.to_vec();
    for id in encode::SECTION_ORDER {
        let own = sections.get(&id).copied();
        match id {
            encode::TYPES => encode::section(&mut output, id, &extended(own, added_types())?),
            encode::TABLES => encode::section(&mut output, id, &extended(own, vec![added_table(outline)])?),
            encode::EXPORTS => {
                encode::section(&mut output, id, &extended(own, added_exports(outline, start))?)
            }
            encode::START => {}
            encode::CODE => encode::section(&mut output, id, &code),
            _ => own.into_iter().for_each(|own| encode::section(&mut output, id, own)),
        }
    }
    if let Some(names) = names {
        encode::section(&mut output, encode::CUSTOM, names);
    }
    Ok(Some(output))
}

fn redirect_body(
    body: &FunctionBody<'_>,
    bytes: &[u8],
    outline: &Outline,
) -> wasmtime::Result<Option<Vec<u8>>> {
    let (mut output, mut copied_to) = (Vec::new(), body.range().start);
    let mut operators = body.get_operators_reader()?;
    while !operators.eof() {
        let (operation, place, at) = match operators.read_with_offset()? {
            (Operator::MemoryAtomicNotify { memarg }, at) => (Operation::Notify, memarg, at),
            (Operator::MemoryAtomicWait32 { memarg }, at) => (Operation::Wait32, memarg, at),
            (Operator::MemoryAtomicWait64 { memarg }, at) => (Operation::Wait64, memarg, at),
            _ => continue,
        };
        let memory = outline.memories[place.memory as usize];
        if !memory.shared {
            continue;
        }
        output.extend_from_slice(&bytes[copied_to..at]);
        copied_to = operators.original_position();
        output.push(I64_CONST);
        encode::signed(&mut output, place.offset as i64);
        output.push(I32_CONST);
        encode::signed(&mut output, operation.slot(place.memory).into());
        output.push(CALL_INDIRECT);
        encode::unsigned(&mut output, (outline.type_count + operation.slot(memory.memory64.into())).into());
        encode::unsigned(&mut output, outline.table_count.into());
    }
    Ok((!output.is_empty()).then(|| [&output[..], &bytes[copied_to..body.range().end]].concat()))
}

/// The contents of a section that is a list, with `items` at its end.
fn extended(own: Option<&[u8]>, items: Vec<Vec<u8>>) -> wasmtime::Result<Vec<u8>> {
    let own = own.unwrap_or(&[0]);
    let (mut reader, mut output) = (BinaryReader::new(own, 0), Vec::new());
    encode::unsigned(&mut output, u64::from(reader.read_var_u32()?) + items.len() as u64);
    output.extend_from_slice(&own[reader.original_position()..]);
    output.extend(items.concat());
    Ok(output)
}

/// The type of each operation for 32-bit addresses, and then for 64-bit ones.
fn added_types() -> Vec<Vec<u8>> {
    let types_for = |address| {
        [
            vec![FUNCTION_TYPE, 3, address, I32, I64, 1, I32],
            vec![FUNCTION_TYPE, 4, address, I32, I64, I64, 1, I32],
            vec![FUNCTION_TYPE, 4, address, I64, I64, I64, 1, I32],
        ]
    };
    [I32, I64].into_iter().flat_map(types_for).collect()
}

fn added_table(outline: &Outline) -> Vec<u8> {
    let mut table = vec![FUNCREF, 0];
    encode::unsigned(&mut table, (outline.memories.len() * Operation::ALL.len()) as u64);
    table
}

fn added_exports(outline: &Outline, start: Option<u32>) -> Vec<Vec<u8>> {
    let export = |name: &str, kind, index| {
        let mut bytes = Vec::new();
        encode::export(&mut bytes, name, kind, index);
        bytes
    };
    let shared = (0..).zip(&outline.memories).filter(|(_, memory)| memory.shared);
    shared
        .map(|(index, _)| export(&memory_name(index), encode::MEMORY_EXPORT, index))
        .chain([export(TABLE_NAME, encode::TABLE_EXPORT, outline.table_count)])
        .chain(start.map(|index| export(START_NAME, encode::FUNCTION_EXPORT, index)))
        .collect()
}
