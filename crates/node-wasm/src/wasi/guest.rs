//! A program's memory. Everything is copied in or out, since another thread may be changing it.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::Arc;

use super::abi::{Errno, Outcome};
use crate::region::Region;

const MOST_PATH_BYTES: u64 = 4096;
/// As in `readv`.
const MOST_PARTS: u64 = 1024;
/// A longer read or write does this much, and says so.
const MOST_TRANSFER_BYTES: u64 = 64 << 20;

pub(super) struct Guest(pub(super) Arc<Region>);

/// The places and lengths in an array of `iovec`, all within the memory.
pub(super) struct Parts(Vec<(u64, u64)>);

impl Parts {
    pub(super) fn total(&self) -> usize {
        self.0.iter().map(|&(_, len)| len as usize).sum()
    }
}

impl Guest {
    pub(super) fn locate(&self, at: u64, len: u64) -> Outcome<*mut u8> {
        let end = at.checked_add(len).filter(|&end| end <= self.0.len() as u64);
        Ok(end.map(|_| self.0.start().wrapping_add(at as usize)).ok_or(Errno::OVERFLOW)?)
    }

    fn read_into(&self, at: u64, bytes: &mut [u8]) -> Outcome {
        let source = self.locate(at, bytes.len() as u64)?;
        // SAFETY: the range is usable, a memory never shrinks, and nothing holds a reference into it.
        unsafe { source.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        Ok(())
    }

    pub(super) fn write(&self, at: u64, bytes: &[u8]) -> Outcome {
        let target = self.locate(at, bytes.len() as u64)?;
        // SAFETY: as in `read_into`.
        unsafe { target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }

    /// An unsigned number of `size` bytes.
    pub(super) fn number(&self, at: u64, size: usize) -> Outcome<u64> {
        let mut bytes = [0; 8];
        self.read_into(at, &mut bytes[..size]).map(|()| u64::from_le_bytes(bytes))
    }

    pub(super) fn write_size(&self, at: u64, size: usize) -> Outcome {
        self.write(at, &(size as u32).to_le_bytes())
    }

    /// A record whose fields each start a word of 64 bits, or have been packed into one.
    pub(super) fn write_words(&self, at: u64, words: &[u64]) -> Outcome {
        self.locate(at, size_of_val(words) as u64)?;
        (at..).step_by(8).zip(words).try_for_each(|(at, word)| self.write(at, &word.to_le_bytes()))
    }

    pub(super) fn path(&self, at: u64, len: u64) -> Outcome<PathBuf> {
        self.locate(at, len)?;
        if len > MOST_PATH_BYTES {
            return Err(Errno::NAMETOOLONG.into());
        }
        let mut bytes = vec![0; len as usize];
        self.read_into(at, &mut bytes).map(|()| OsString::from_vec(bytes).into())
    }

    pub(super) fn parts(&self, at: u64, count: u64) -> Outcome<Parts> {
        self.locate(at, 8 * count)?;
        let mut room = MOST_TRANSFER_BYTES;
        let part = |index| {
            let (start, len) = (self.number(at + 8 * index, 4)?, self.number(at + 8 * index + 4, 4)?);
            let taken = len.min(room);
            room -= taken;
            self.locate(start, len).map(|_| (start, taken))
        };
        (0..count.min(MOST_PARTS)).map(part).collect::<Outcome<_>>().map(Parts)
    }

    pub(super) fn gather(&self, parts: &Parts) -> Outcome<Vec<u8>> {
        let (mut bytes, mut filled) = (vec![0; parts.total()], 0);
        for &(at, len) in &parts.0 {
            self.read_into(at, &mut bytes[filled..][..len as usize])?;
            filled += len as usize;
        }
        Ok(bytes)
    }

    pub(super) fn scatter(&self, parts: &Parts, mut bytes: &[u8]) -> Outcome {
        for &(at, len) in &parts.0 {
            let (part, rest) = bytes.split_at(bytes.len().min(len as usize));
            self.write(at, part)?;
            bytes = rest;
        }
        Ok(())
    }
}
