//! Unicode's locale data (CLDR), as `runtime-js/tools/locale-data.mjs` packs it.
//!
//! The file has its version and the number of its entries, then a sorted index, then the entries. Each
//! of those is a zstd frame, of lines that hold a name, a tab and JSON. Numbers have 32 bits, little-endian.

static ARCHIVE: &[u8] = include_bytes!("../data/locales.bin");

/// The releases that the file was made from, which the tool prints.
pub(super) const ICU_RELEASE: &str = "78.3";
pub(super) const CLDR_RELEASE: &str = "48.0";

const VERSION: usize = 1;
const HEADER_SIZE: usize = 8;
/// A record of the index is a name padded with zeros, and where its entry starts and ends.
const NAME_SIZE: usize = 24;
const RECORD_SIZE: usize = NAME_SIZE + 8;

/// The JSON on the line with this name.
pub(super) fn read(entry: &str, name: &str) -> Option<String> {
    let text = String::from_utf8(zstd::decode_all(frame(entry)?).ok()?).ok()?;
    text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('\t')).map(str::to_owned)
}

fn frame(entry: &str) -> Option<&'static [u8]> {
    if number(ARCHIVE, 0)? != VERSION {
        return None;
    }
    let mut name = [0; NAME_SIZE];
    name.get_mut(..entry.len())?.copy_from_slice(entry.as_bytes());
    let index = ARCHIVE[HEADER_SIZE..].as_chunks::<RECORD_SIZE>().0.get(..number(ARCHIVE, 4)?)?;
    let record = &index[index.binary_search_by(|record| record[..NAME_SIZE].cmp(&name)).ok()?];
    ARCHIVE.get(number(record, NAME_SIZE)?..number(record, NAME_SIZE + 4)?)
}

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}
