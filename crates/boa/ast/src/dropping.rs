//! Drops a syntax tree, which recurses, on a stack that fits the tallest tree that the parser makes.

use std::mem;

use crate::{Module, Script};

const ROOM: usize = 32 << 20;

fn drop_with_room<T>(tree: T) {
    stacker::maybe_grow(ROOM, ROOM, || drop(tree));
}

impl Drop for Script {
    fn drop(&mut self) {
        if !self.statements().is_empty() {
            drop_with_room(mem::take(self.statements_mut()));
        }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        if !self.items.items().is_empty() {
            drop_with_room(mem::take(&mut self.items));
        }
    }
}
