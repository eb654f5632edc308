//! The text of the expressions that error messages name, such as `a.b` in "a.b is not a function".

/// Texts by the address of the instruction that follows the one that can fail.
#[derive(Debug, Clone, Default)]
pub(crate) struct Culprits {
    texts: String,
    /// Each address, with the offset in `texts` at which its text ends.
    ends: Vec<(u32, u32)>,
}

impl Culprits {
    /// Adds what `write` appends, for an address later than any before.
    pub(crate) fn push(&mut self, pc: u32, write: impl FnOnce(&mut String)) {
        write(&mut self.texts);
        self.ends.push((pc, self.texts.len() as u32));
    }

    pub(crate) fn at(&self, pc: u32) -> Option<&str> {
        let index = self.ends.binary_search_by_key(&pc, |&(pc, _)| pc).ok()?;
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous].1);
        self.texts.get(start as usize..self.ends[index].1 as usize)
    }
}
