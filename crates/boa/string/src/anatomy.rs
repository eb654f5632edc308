//! How a string is stored, for tools that describe the heap. Nothing here joins a rope.

use crate::JsString;
use crate::intern::twin_of_alias;
use crate::repr::{Header, Kind, Node};

/// What a string's allocation has in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Its text can be read, and that changes nothing.
    Text,
    /// Two strings that are not yet joined.
    Rope,
    /// Room for the text of other strings. It must not be read.
    Buffer,
}

impl JsString {
    /// How it is stored.
    #[must_use]
    pub fn form(&self) -> Form {
        match self.header().kind {
            Kind::Rope => Form::Rope,
            Kind::Growable => Form::Buffer,
            _ => Form::Text,
        }
    }

    /// The size of its own allocation, which is zero for a literal.
    #[must_use]
    pub fn own_bytes(&self) -> usize {
        let Header { kind, len, wide, .. } = self.header();
        let bytes = match kind {
            _ if !self.is_counted() => return 0,
            Kind::View | Kind::Rope => size_of::<Node>(),
            _ => size_of::<Header>() + ((len as usize) << usize::from(wide || kind == Kind::NarrowedAlias)),
        };
        boa_gc::block::rounded(bytes)
    }

    /// The strings that it keeps alive: a rope's halves, or else the owner of its text and its interned twin.
    #[must_use]
    pub fn held_strings(&self) -> [Option<Self>; 2] {
        let header = self.header();
        match header.kind {
            Kind::View | Kind::Rope => {
                // SAFETY: views and ropes are allocated as nodes.
                let node = unsafe { self.ptr.cast::<Node>().as_ref() };
                [node.first.clone(), node.second.clone()]
            }
            Kind::Alias | Kind::NarrowedAlias => {
                let twin = std::mem::ManuallyDrop::new(Self { ptr: twin_of_alias(&header) });
                [None, Some(twin.retain())]
            }
            _ => [None, None],
        }
    }
}
