//! The little of the binary format that Coil writes.

pub(super) const HEADER: &[u8] = b"\0asm\x01\0\0\0";

pub(super) const CUSTOM: u8 = 0;
pub(super) const TYPES: u8 = 1;
pub(super) const TABLES: u8 = 4;
pub(super) const MEMORIES: u8 = 5;
pub(super) const EXPORTS: u8 = 7;
pub(super) const START: u8 = 8;
pub(super) const CODE: u8 = 10;
/// The ids of sections, in the order that a module must have them.
pub(super) const SECTION_ORDER: [u8; 13] = [1, 2, 3, 4, 5, 13, 6, 7, 8, 9, 12, 10, 11];

pub(super) const FUNCTION_EXPORT: u8 = 0;
pub(super) const TABLE_EXPORT: u8 = 1;
pub(super) const MEMORY_EXPORT: u8 = 2;

pub(super) fn unsigned(output: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        output.push(number as u8 | 0x80);
        number >>= 7;
    }
    output.push(number as u8);
}

pub(super) fn signed(output: &mut Vec<u8>, mut number: i64) {
    while !(-0x40..0x40).contains(&number) {
        output.push(number as u8 | 0x80);
        number >>= 7;
    }
    output.push(number as u8 & 0x7f);
}

pub(super) fn sized(output: &mut Vec<u8>, bytes: &[u8]) {
    unsigned(output, bytes.len() as u64);
    output.extend_from_slice(bytes);
}

pub(super) fn section(output: &mut Vec<u8>, id: u8, contents: &[u8]) {
    output.push(id);
    sized(output, contents);
}

pub(super) fn export(output: &mut Vec<u8>, name: &str, kind: u8, index: u32) {
    sized(output, name.as_bytes());
    output.push(kind);
    unsigned(output, index.into());
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use wasmparser::BinaryReader;

    #[test]
    fn numbers_of_every_length_read_back() {
        for number in (0..64).flat_map(|bit| [-1, 0, 1].map(|step| (1_i64 << bit).wrapping_add(step))) {
            let mut bytes = Vec::new();
            super::unsigned(&mut bytes, number as u64);
            super::signed(&mut bytes, number);
            super::signed(&mut bytes, !number);
            let mut reader = BinaryReader::new(&bytes, 0);
            assert_eq!(reader.read_var_u64().unwrap(), number as u64);
            assert_eq!([reader.read_var_i64().unwrap(), reader.read_var_i64().unwrap()], [number, !number]);
            assert!(reader.eof());
        }
    }
}
