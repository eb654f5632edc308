//! An input is three lines: flags, a pattern and a text. A search finds what a try at each position finds first,
//! in either width.
#![no_main]

use std::ops::Range;

use regress::program::{Captures, Program, Stopped, Unit};

type Groups = Vec<Option<Range<usize>>>;

fn search(
    program: &Program,
    text: &[impl Unit],
    from: usize,
    sticky: bool,
) -> Result<Option<Groups>, Stopped> {
    let captures = &mut Captures::default();
    let found = program.search(text, from, sticky, captures, &mut || false)?;
    Ok(found.then(|| (0..program.group_count()).map(|group| captures.group(group)).collect()))
}

fn check(flags: &str, pattern: &[u16], text: &[u16]) -> Result<(), Stopped> {
    let is_unicode = flags.contains(['u', 'v']);
    let points = |units: &[u16]| -> Vec<u32> {
        if !is_unicode {
            return units.iter().copied().map(u32::from).collect();
        }
        char::decode_utf16(units.iter().copied())
            .map(|point| point.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from))
            .collect()
    };
    let program = match Program::new(&points(pattern), flags.into()) {
        Ok(program) => program,
        Err(error) => {
            assert!(!error.reason().is_empty());
            return Ok(());
        }
    };
    let found = search(&program, text, 0, false)?;
    if let Some(narrow) = coil_fuzz::latin1(text) {
        assert_eq!(search(&program, &narrow, 0, false)?, found);
    }
    let (mut start, mut first) = (0, None);
    for point in points(text).into_iter().chain([0]) {
        first = search(&program, text, start, true)?;
        if first.is_some() {
            break;
        }
        start += if point > 0xffff { 2 } else { 1 };
    }
    assert_eq!(first, found);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [flags, pattern, text] = bytes.splitn(3, |&byte| byte == b'\n').collect::<Vec<_>>()[..] {
        // A search that takes long enough to poll is given up.
        _ = check(
            &String::from_utf8_lossy(flags),
            &coil_fuzz::code_units(pattern),
            &coil_fuzz::code_units(text),
        );
    }
});
