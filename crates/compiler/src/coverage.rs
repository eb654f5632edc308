//! Compiling code that counts how often its functions and blocks run. See `docs/coverage.md`.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use boa_string::JsString;

use crate::{Function, Source};

/// A function as a report of coverage shows it.
#[derive(Debug, Clone)]
pub struct Heading {
    /// Its name, or else the one that V8 would infer. It may be empty.
    pub name: JsString,
    /// The offsets of its text.
    pub range: Range<u32>,
    /// Whether it is the outermost function of its source.
    pub is_root: bool,
    /// Whether V8 would compile it before its first call, and so report it as having blocks.
    pub is_eager: bool,
}

/// What V8 makes of a function from the code around it.
#[derive(Clone, Default)]
pub(crate) struct Inference {
    pub(crate) name: JsString,
    pub(crate) is_eager: bool,
}

/// A part of a function that has a counter.
#[derive(Debug, Clone, Copy)]
pub struct Block {
    /// The offset at which it starts.
    pub start: u32,
    /// `None` for a *continuation*: the code after something that control may not come back from.
    pub end: Option<u32>,
}

/// A function that was compiled with counters.
#[derive(Debug)]
pub struct Counted {
    /// The source that it is in.
    pub source: Rc<Source>,
    /// Its name and place.
    pub heading: Heading,
    /// The functions directly inside it, apart from those in code that cannot be reached.
    pub inner: Vec<Heading>,
    /// Its blocks, in no order.
    pub blocks: Vec<Block>,
    /// The count of its calls, and then one for each of `blocks`. Its bytecode shares them.
    pub counts: Rc<[Cell<u64>]>,
}

thread_local! {
    /// What the innermost [`compile_with`] has compiled, if it counts.
    static COMPILED: RefCell<Option<Vec<Counted>>> = const { RefCell::new(None) };
}

/// Runs `work`, and gives the functions that it compiled with counters: all of them if `counts`, and otherwise none.
pub fn compile_with<T>(counts: bool, work: impl FnOnce() -> T) -> (T, Vec<Counted>) {
    /// An interrupt may compile in the middle of compiling, and a panic may leave the thread in use.
    struct Outer(Option<Vec<Counted>>);

    impl Drop for Outer {
        fn drop(&mut self) {
            COMPILED.set(self.0.take());
        }
    }

    let _outer = Outer(COMPILED.replace(counts.then(Vec::new)));
    (work(), COMPILED.take().unwrap_or_default())
}

pub(crate) fn is_counting() -> bool {
    COMPILED.with_borrow(Option::is_some)
}

pub(crate) fn publish(function: Counted) {
    COMPILED.with_borrow_mut(|compiled| {
        if let Some(compiled) = compiled {
            compiled.push(function);
        }
    });
}

impl Function {
    /// Its name and place in a report of coverage. A default constructor has an empty range.
    #[must_use]
    pub fn heading(&self) -> Heading {
        let span = self.record.span;
        Heading {
            name: if self.name.is_empty() { self.inferred_name() } else { self.name() },
            range: span.start..span.end,
            is_root: self.is_root,
            is_eager: false,
        }
    }
}
