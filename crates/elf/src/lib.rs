//! Reads a shared library for the faults on which the system's loader would end the process.
//!
//! A file that cannot be read as a library at all is left to the loader, which reports that well.
//!
//! This crate is a part of `coiljs`, and has no stable API of its own.

use std::fs::File;
use std::path::Path;

use object::elf::{FileHeader64, PT_LOAD};
use object::read::elf::{ElfFile64, FileHeader, ProgramHeader};
use object::{NativeEndian, Object, ObjectSymbol, ReadCache};

/// Refuses a file that was cut short. The loader would map the missing pages, and get `SIGBUS` as it read them.
pub fn check_length(path: &Path) -> Result<(), String> {
    match lengths(path) {
        Some((actual, needed)) if actual < needed => Err(format!(
            "{}: file too short: it has {actual} bytes, and its headers need {needed}",
            path.display()
        )),
        _ => Ok(()),
    }
}

/// The file's length, and the end of the last part that the loader maps.
fn lengths(path: &Path) -> Option<(u64, u64)> {
    let file = File::open(path).ok()?;
    let actual = file.metadata().ok()?.len();
    let data = ReadCache::new(file);
    let header = FileHeader64::<NativeEndian>::parse(&data).ok()?;
    let endian = header.endian().ok()?;
    let segments = header.program_headers(endian, &data).ok()?;
    let mapped = segments.iter().filter(|it| it.p_type(endian) == PT_LOAD).map(|it| it.file_range(endian));
    Some((actual, mapped.map(|(start, size)| start.saturating_add(size)).max()?))
}

/// The symbols that a library needs from elsewhere. The loader names only the first that is missing.
pub fn imports(path: &Path) -> Option<Vec<String>> {
    let data = ReadCache::new(File::open(path).ok()?);
    let library = ElfFile64::<NativeEndian, _>::parse(&data).ok()?;
    let needed = library.dynamic_symbols().filter(|symbol| symbol.is_undefined() && !symbol.is_weak());
    Some(needed.filter_map(|symbol| symbol.name().ok()).map(String::from).collect())
}
