//! The format of an edit file.

use std::{collections::BTreeMap, fmt, fs, ops::Range, path::Path};

use anyhow::{Context, Result, bail, ensure};

const HEADER: &str = "coil-edit 1";

/// The changes that one concern makes to a published crate. It holds none of the published lines.
///
/// ```text
/// coil-edit 1
/// What was wrong, why this mends it, and the test that shows it.
///
/// @@ vm/mod.rs 1a2b3c4d
/// @ 920-946
/// +the line that replaces those
/// @ after 1000
/// +a line to insert
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Edit {
    /// The file's name, without `.edit`.
    pub name: String,
    /// Why the edit exists.
    pub reason: String,
    /// The changes, by the path of the published file.
    pub files: BTreeMap<String, FileEdit>,
}

/// One edit's changes to one file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FileEdit {
    /// The [`checksum`] of the published file.
    pub checksum: u32,
    /// The changes, from the top of the file down.
    pub hunks: Vec<Hunk>,
}

/// Replaces a run of lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    /// The published lines to remove, counted from zero. Empty for an insertion.
    pub old: Range<usize>,
    /// The lines to put in their place.
    pub new: Vec<String>,
}

/// Identifies the version of a published file.
pub fn checksum(text: &str) -> u32 {
    crc32fast::hash(text.as_bytes())
}

impl Edit {
    /// Reads every edit file in `directory`, in the order of their names.
    pub fn read_all(directory: &Path) -> Result<Vec<Self>> {
        let mut edits = Vec::new();
        for entry in
            fs::read_dir(directory).with_context(|| format!("cannot read {}", directory.display()))?
        {
            let entry = entry?;
            if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".edit") {
                let text = fs::read_to_string(entry.path())?;
                edits.push(
                    Self::parse(name, &text).with_context(|| format!("in {}", entry.path().display()))?,
                );
            }
        }
        edits.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(edits)
    }

    /// Parses the text of the edit file `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut lines = text.lines().peekable();
        ensure!(lines.next() == Some(HEADER), "the first line must be `{HEADER}`");
        let reason: Vec<_> = std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("@@ "))).collect();

        let mut files = BTreeMap::new();
        while let Some(line) = lines.next() {
            let Some((path, checksum)) = line.strip_prefix("@@ ").and_then(|rest| rest.split_once(' '))
            else {
                bail!("unexpected line `{line}`");
            };
            let mut file = FileEdit { checksum: u32::from_str_radix(checksum, 16)?, hunks: Vec::new() };
            while let Some(range) = lines.next_if(|line| line.starts_with("@ ")) {
                let old = parse_range(&range[2..]).with_context(|| format!("bad range `{range}`"))?;
                let new = std::iter::from_fn(|| lines.next_if(|line| line.starts_with('+')));
                file.hunks.push(Hunk { old, new: new.map(|line| line[1..].to_owned()).collect() });
            }
            ensure!(files.insert(path.to_owned(), file).is_none(), "{path} appears twice");
        }
        Ok(Self { name: name.to_owned(), reason: reason.join("\n").trim().to_owned(), files })
    }
}

fn parse_range(text: &str) -> Option<Range<usize>> {
    if let Some(line) = text.strip_prefix("after ") {
        return line.parse().ok().map(|line| line..line);
    }
    let (first, last) = text.split_once('-')?;
    let range = first.parse::<usize>().ok()?.checked_sub(1)?..last.parse().ok()?;
    (!range.is_empty()).then_some(range)
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}\n{}\n", self.reason)?;
        for (path, file) in &self.files {
            writeln!(f, "@@ {path} {:08x}", file.checksum)?;
            for Hunk { old, new } in &file.hunks {
                if old.is_empty() {
                    writeln!(f, "@ after {}", old.start)?;
                } else {
                    writeln!(f, "@ {}-{}", old.start + 1, old.end)?;
                }
                new.iter().try_for_each(|line| writeln!(f, "+{line}"))?;
            }
        }
        Ok(())
    }
}
