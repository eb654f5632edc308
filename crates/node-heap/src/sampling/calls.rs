//! The stacks of samples, as a tree in which a stack is one number.

use std::rc::{Rc, Weak};

use boa_engine::host::heap::{Call, ScriptCall};
use coil_compiler::Function;
use coil_diagnostics::Frame;
use rustc_hash::FxHashMap;

use crate::snapshot::text_of;

/// A program that compiles without end makes the table of instructions start afresh at this size.
const MAX_INSTRUCTIONS: usize = 1 << 16;
/// One that makes up names of files without end gets nameless places past this many.
const MAX_PLACES: usize = 200_000;

/// A node of the tree. The empty stack is the default.
#[derive(Clone, Copy, Default, Eq, Hash, PartialEq)]
pub(crate) struct Stack(u32);

/// A function. All that are the runtime's own are the default.
#[derive(Clone, Copy, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Author(u32);

/// Whose code a function is, from the least to the most likely to be at fault.
#[derive(Clone, Copy, Default, Eq, Ord, PartialEq, PartialOrd)]
enum Origin {
    #[default]
    Runtime,
    Package,
    Program,
}

/// An instruction, or a native function.
#[derive(Default)]
pub(crate) struct Place {
    pub(crate) frame: Frame,
    /// The line and the column at which its function starts.
    pub(crate) start: (u32, u32),
    origin: Origin,
    author: Author,
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Stack,
    place: u32,
    /// The innermost place of those with the greatest origin.
    blamed: u32,
}

pub(crate) struct CallTree {
    nodes: Vec<Node>,
    children: FxHashMap<(Stack, u32), Stack>,
    places: Vec<Place>,
    by_frame: FxHashMap<Frame, u32>,
    authors: FxHashMap<(String, (u32, u32)), Author>,
    /// The weak reference keeps a function's address from being used again, and does not keep its source.
    instructions: FxHashMap<(*const Function, u32), (u32, Weak<Function>)>,
}

impl CallTree {
    pub(crate) fn new() -> Self {
        Self {
            nodes: vec![Node::default()],
            children: FxHashMap::default(),
            places: vec![Place::default()],
            by_frame: FxHashMap::default(),
            authors: FxHashMap::default(),
            instructions: FxHashMap::default(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// `stack` with one more call, and whether that is in the program's own code.
    pub(crate) fn enter(&mut self, stack: Stack, call: &Call<'_>) -> (Stack, bool) {
        let place = match call {
            Call::Script(call) => self.place_of_instruction(call),
            Call::Native(name) => self.place(Frame::label(&text_of(name).unwrap_or_default()), (0, 0)),
        };
        (self.child(stack, place), self.places[place as usize].origin == Origin::Program)
    }

    fn child(&mut self, parent: Stack, place: u32) -> Stack {
        *self.children.entry((parent, place)).or_insert_with(|| {
            let outer = self.nodes[parent.0 as usize].blamed;
            let is_blamed = self.places[place as usize].origin >= self.places[outer as usize].origin;
            self.nodes.push(Node { parent, place, blamed: if is_blamed { place } else { outer } });
            Stack(self.nodes.len() as u32 - 1)
        })
    }

    fn place_of_instruction(&mut self, call: &ScriptCall<'_>) -> u32 {
        let key = (Rc::as_ptr(call.function()), call.address);
        if let Some((place, _)) = self.instructions.get(&key) {
            return *place;
        }
        let [site, start] = call.sites();
        let frame = Frame {
            function: text_of(&site.function_name).unwrap_or_default(),
            file: site.path.map(|path| path.to_string_lossy().into_owned()).unwrap_or_default(),
            line: site.line,
            column: site.column,
        };
        let place = self.place(frame, (start.line, start.column));
        if self.instructions.len() >= MAX_INSTRUCTIONS {
            self.instructions.clear();
        }
        self.instructions.insert(key, (place, Rc::downgrade(call.function())));
        place
    }

    fn place(&mut self, frame: Frame, start: (u32, u32)) -> u32 {
        if let Some(&place) = self.by_frame.get(&frame) {
            return place;
        }
        if self.places.len() == MAX_PLACES {
            return 0;
        }
        let origin = match frame.is_users() {
            false => Origin::Runtime,
            true if frame.file.contains("/node_modules/") => Origin::Package,
            true => Origin::Program,
        };
        let unused = Author(self.authors.len() as u32 + 1);
        let author = match origin {
            Origin::Runtime => Author::default(),
            _ => *self.authors.entry((frame.file.clone(), start)).or_insert(unused),
        };
        let place = self.places.len() as u32;
        self.by_frame.insert(frame.clone(), place);
        self.places.push(Place { frame, start, origin, author });
        place
    }

    /// The innermost function of the program's own, or else of a package's.
    pub(crate) fn author(&self, stack: Stack) -> Author {
        self.places[self.nodes[stack.0 as usize].blamed as usize].author
    }

    fn nodes_of(nodes: &[Node], stack: Stack) -> impl Iterator<Item = Node> {
        let stacks = std::iter::successors(Some(stack), |stack| Some(nodes[stack.0 as usize].parent));
        stacks.take_while(|stack| *stack != Stack::default()).map(|stack| nodes[stack.0 as usize])
    }

    /// Innermost first.
    pub(crate) fn places(&self, stack: Stack) -> impl Iterator<Item = &Place> {
        Self::nodes_of(&self.nodes, stack).map(|node| &self.places[node.place as usize])
    }

    /// Forgets all stacks but those that `keep` passes to its argument, which gives their new numbers.
    pub(crate) fn compact(&mut self, keep: impl FnOnce(&mut dyn FnMut(Stack) -> Stack)) {
        let old = std::mem::replace(&mut self.nodes, vec![Node::default()]);
        let mut moved = FxHashMap::default();
        self.children = FxHashMap::default();
        keep(&mut |stack| {
            *moved.entry(stack).or_insert_with(|| {
                let places: Vec<_> = Self::nodes_of(&old, stack).map(|node| node.place).collect();
                places.into_iter().rfold(Stack::default(), |parent, place| self.child(parent, place))
            })
        });
    }
}
