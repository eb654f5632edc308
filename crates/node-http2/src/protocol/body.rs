//! The data that a stream has yet to send.

use std::borrow::Cow;
use std::collections::VecDeque;

use boa_engine::string::JsStrVariant;
use coil_core::codec::{self, Encoding};
use coil_core::native::{JsString, View};

use crate::nghttp2::Space;

/// One write. A script's memory is not copied while it waits, so many streams can share one large body.
pub(crate) enum Chunk {
    Bytes(Vec<u8>),
    /// A string whose own bytes are those to send.
    Text(JsString),
    View(View),
}

impl Chunk {
    pub(crate) fn of_text(text: JsString, encoding: Encoding) -> Self {
        match (codec::encoded(&text, encoding), text.variant()) {
            (Cow::Borrowed(_), JsStrVariant::Latin1(_)) => Self::Text(text.clone()),
            (bytes, _) => Self::Bytes(bytes.into_owned()),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Text(text) => text.len(),
            Self::View(view) => view.len(),
        }
    }

    fn copy_into(&self, space: &mut Space, from: usize) -> usize {
        match self {
            Self::Bytes(bytes) => space.append(&bytes[from..]),
            Self::Text(text) => space.append(&codec::encoded(text, Encoding::Latin1)[from..]),
            Self::View(view) => view.part(from, from + space.room()).read(|bytes| space.append(bytes)),
        }
    }
}

#[derive(Default)]
pub(super) struct Body {
    chunks: VecDeque<Chunk>,
    /// How much of the first chunk has gone.
    sent: usize,
    len: usize,
}

impl Body {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn push(&mut self, chunk: Chunk) {
        if chunk.len() > 0 {
            self.len += chunk.len();
            self.chunks.push_back(chunk);
        }
    }

    pub(super) fn move_into(&mut self, space: &mut Space) {
        while let Some(chunk) = self.chunks.front().filter(|_| space.room() > 0) {
            let count = chunk.copy_into(space, self.sent);
            // A buffer that the script has detached since gives nothing.
            let count = if count == 0 { chunk.len() - self.sent } else { count };
            self.sent += count;
            self.len -= count;
            if self.sent == chunk.len() {
                self.sent = 0;
                self.chunks.pop_front();
            }
        }
    }
}
