//! Bytes that wait for room in the kernel.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

/// Small writes are joined up to this size, so that a long queue takes few system calls.
const JOINED_SIZE: usize = 64 * 1024;

struct Piece {
    bytes: Vec<u8>,
    /// Goes with the first byte.
    attached: Option<OwnedFd>,
}

#[derive(Default)]
pub(super) struct Outbox {
    pieces: VecDeque<Piece>,
    /// How much of the first piece has gone.
    sent: usize,
    len: usize,
}

impl Outbox {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn push(&mut self, bytes: &[u8], attached: Option<OwnedFd>) {
        self.len += bytes.len();
        match self.pieces.back_mut() {
            _ if bytes.is_empty() => {}
            Some(last) if attached.is_none() && last.bytes.len() + bytes.len() <= JOINED_SIZE => {
                last.bytes.extend_from_slice(bytes);
            }
            _ => self.pieces.push_back(Piece { bytes: bytes.to_vec(), attached }),
        }
    }

    /// Gives `send` the bytes in order, until none are left or it fails.
    pub(super) fn flush(
        &mut self,
        mut send: impl FnMut(&[u8], Option<BorrowedFd<'_>>) -> io::Result<usize>,
    ) -> io::Result<()> {
        while let Some(piece) = self.pieces.front_mut() {
            let count = send(&piece.bytes[self.sent..], piece.attached.as_ref().map(AsFd::as_fd))?;
            piece.attached = None;
            self.sent += count;
            self.len -= count;
            if self.sent == piece.bytes.len() {
                self.sent = 0;
                self.pieces.pop_front();
            }
        }
        // An idle connection keeps no memory here.
        self.pieces = VecDeque::new();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn bytes_leave_in_order_however_little_room_there_is(steps in vec((0..90_000usize, 0..90_000usize), 1..12)) {
            let (mut outbox, mut given, mut taken) = (Outbox::default(), Vec::new(), Vec::new());
            for (step, (size, mut room)) in steps.into_iter().chain([(0, usize::MAX)]).enumerate() {
                let bytes = vec![step as u8; size];
                outbox.push(&bytes, None);
                given.extend(bytes);
                _ = outbox.flush(|bytes, _| {
                    let count = bytes.len().min(room);
                    room -= count;
                    taken.extend_from_slice(&bytes[..count]);
                    if count == 0 { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(count) }
                });
                prop_assert_eq!(outbox.len(), given.len() - taken.len());
            }
            prop_assert!(given == taken);
        }
    }
}
