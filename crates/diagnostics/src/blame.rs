//! From stacks to the function that is responsible.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Place;
use crate::frame::Plain;
use crate::place::Owner;

const MAX_SUSPECTS: usize = 1000;
const MAX_WAYS: usize = 64;
/// An anonymous callback this few lines below the call that runs it is taken to be written in that call.
const LINES_OF_A_CALL: u32 = 20;

/// One of the program's functions, and what it had called.
#[derive(Clone, Debug)]
pub(crate) struct Blame {
    /// It is a package's only if no function of the program's own had a part.
    pub(crate) function: Arc<Place>,
    /// The package that it called.
    pub(crate) package: Option<Arc<str>>,
    /// The package that was running, if that is another.
    pub(crate) inner_package: Option<Arc<str>>,
    /// The function of a package or of the runtime that it called.
    pub(crate) call: Option<String>,
}

/// Where in `stack` the program's innermost function is, and where the responsible one is. An anonymous callback
/// is part of the function that it is written in.
fn position_in(stack: &[Arc<Place>]) -> Option<(usize, usize)> {
    let innermost = stack.iter().position(|place| place.is_own())?;
    let mut at = innermost;
    while stack[at].frame.function.is_empty() {
        let Some(between) = stack[at + 1..].iter().position(|place| place.is_own()) else { break };
        let (callback, caller) = (&stack[at].frame, &stack[at + 1 + between].frame);
        let is_inline = (caller.line..=caller.line.saturating_add(LINES_OF_A_CALL)).contains(&callback.line);
        if between == 0 || caller.file != callback.file || !is_inline {
            break;
        }
        at += 1 + between;
    }
    Some((innermost, if stack[at].frame.function.is_empty() { innermost } else { at }))
}

impl Blame {
    pub(crate) fn only(function: Arc<Place>) -> Self {
        Self { function, package: None, inner_package: None, call: None }
    }

    /// `stack` is innermost first. `on_behalf_of` stands in if the program has no function on it.
    pub(crate) fn of(stack: &[Arc<Place>], on_behalf_of: Option<&Arc<Place>>) -> Option<Self> {
        let innermost_package =
            |stack: &[Arc<Place>]| stack.iter().find_map(|place| place.package()).cloned();
        let Some((innermost, at)) = position_in(stack) else {
            let at = stack.iter().position(|place| place.is_users());
            let function = on_behalf_of.or(at.map(|at| &stack[at]))?.clone();
            let call = name_of_call(&stack[..at.unwrap_or(stack.len().min(1))]);
            return Some(Self { function, package: innermost_package(stack), inner_package: None, call });
        };
        let called = &stack[..innermost];
        let package = called.iter().rev().find_map(|place| place.package()).cloned();
        let inner_package = innermost_package(called).filter(|inner| Some(inner) != package.as_ref());
        Some(Self { function: stack[at].clone(), package, inner_package, call: name_of_call(called) })
    }

    fn is_same_way(&self, other: &Self) -> bool {
        self.function.frame.line == other.function.frame.line
            && (&self.call, &self.package, &self.inner_package)
                == (&other.call, &other.package, &other.inner_package)
    }
}

fn name_of_call(called: &[Arc<Place>]) -> Option<String> {
    let named =
        called.iter().rev().find(|place| !place.frame.function.is_empty() && place.owner != Owner::Label);
    named.map(|place| place.frame.function.clone())
}

impl fmt::Display for Blame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.function.frame.fmt(formatter)?;
        if let Some(call) = &self.call {
            write!(formatter, ", in {}", Plain(call))?;
        }
        if let Some(package) = &self.package {
            write!(formatter, ", in the package {}", Plain(package))?;
        }
        self.inner_package.iter().try_for_each(|inner| write!(formatter, ", which uses {}", Plain(inner)))
    }
}

/// One line of a function with one call.
#[derive(Clone)]
struct Way {
    blame: Blame,
    stack: Vec<Arc<Place>>,
    weight: u64,
}

/// A function that was seen at work.
#[derive(Clone, Default)]
pub(crate) struct Suspect {
    /// Never empty.
    ways: Vec<Way>,
    pub(crate) weight: u64,
    /// The part of the weight that is plain computation.
    pub(crate) plain_weight: u64,
}

impl Suspect {
    fn add(&mut self, blame: &Blame, stack: &[Arc<Place>], weight: u64) {
        if let Some(way) = self.ways.iter_mut().find(|way| way.blame.is_same_way(blame)) {
            way.weight += weight;
        } else if self.ways.len() < MAX_WAYS {
            self.ways.push(Way { blame: blame.clone(), stack: stack.to_vec(), weight });
        }
    }

    fn weight_where(&self, is_wanted: impl Fn(&Blame) -> bool) -> u64 {
        self.ways.iter().filter(|way| is_wanted(&way.blame)).map(|way| way.weight).sum()
    }

    fn heaviest(&self) -> &Way {
        let of_line = |line| self.weight_where(|blame| blame.function.frame.line == line);
        let rank = |way: &&Way| (of_line(way.blame.function.frame.line), way.weight);
        self.ways.iter().max_by_key(rank).expect("a suspect is made with a way")
    }

    /// Its busiest line. A call or a package is named only if it took most of the function's weight.
    pub(crate) fn blame(&self) -> Blame {
        let Blame { function, package, inner_package, call } = self.heaviest().blame.clone();
        let is_most =
            |is_wanted: &dyn Fn(&Blame) -> bool| self.weight_where(is_wanted) * 3 >= self.weight * 2;
        Blame {
            function,
            package: package.clone().filter(|_| is_most(&|blame| blame.package == package)),
            inner_package: inner_package
                .clone()
                .filter(|_| is_most(&|blame| blame.inner_package == inner_package)),
            call: call.clone().filter(|_| is_most(&|blame| blame.call == call)),
        }
    }

    /// A stack from its busiest line, innermost first.
    pub(crate) fn stack(&self) -> &[Arc<Place>] {
        &self.heaviest().stack
    }

    pub(crate) fn function(&self) -> u64 {
        self.ways[0].blame.function.function
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.plain_weight * 2 > self.weight
    }
}

/// Functions by their weight, which is time or bytes.
#[derive(Clone, Default)]
pub(crate) struct Suspects(FxHashMap<u64, Suspect>);

impl Suspects {
    fn entry(&mut self, function: u64) -> Option<&mut Suspect> {
        (self.0.len() < MAX_SUSPECTS || self.0.contains_key(&function))
            .then(|| self.0.entry(function).or_default())
    }

    pub(crate) fn add(&mut self, blame: &Blame, stack: &[Arc<Place>], weight: u64, is_plain: bool) {
        let Some(suspect) = self.entry(blame.function.function) else { return };
        suspect.weight += weight;
        suspect.plain_weight += if is_plain { weight } else { 0 };
        suspect.add(blame, stack, weight);
    }

    /// Adds all that is known of `other`.
    pub(crate) fn merge(&mut self, other: &Suspect) {
        let Some(suspect) = self.entry(other.function()) else { return };
        suspect.weight += other.weight;
        suspect.plain_weight += other.plain_weight;
        other.ways.iter().for_each(|way| suspect.add(&way.blame, &way.stack, way.weight));
    }

    pub(crate) fn get(&self, function: u64) -> Option<&Suspect> {
        self.0.get(&function)
    }

    pub(crate) fn worst(&self) -> Option<&Suspect> {
        self.0.values().max_by_key(|suspect| suspect.weight)
    }

    /// The heaviest first.
    pub(crate) fn ranked(&self) -> Vec<&Suspect> {
        let mut suspects: Vec<_> = self.0.values().collect();
        suspects.sort_by_key(|suspect| std::cmp::Reverse(suspect.weight));
        suspects
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::place::stack_of;

    fn blame(stack: &str) -> String {
        Blame::of(&stack_of(stack), None).unwrap().to_string()
    }

    #[test]
    fn the_programs_function_is_named_with_the_package_that_it_called() {
        assert_eq!(
            blame(
                "update; mac /node_modules/@a/jwa/i.js:1; sign /node_modules/jwt/i.js:2; login /a.js:3; route /a.js:9"
            ),
            "login (/a.js:3:1), in sign, in the package jwt, which uses @a/jwa"
        );
        assert_eq!(
            blame("parse; read /node_modules/body/i.js:4"),
            "read (/node_modules/body/i.js:4:1), in parse, in the package body"
        );
    }

    #[test]
    fn an_inline_callback_is_part_of_the_function_around_it() {
        assert_eq!(blame("/a.js:4; findIndex; /a.js:3; filter; dedupe /a.js:3"), "dedupe (/a.js:3:1)");
        assert_eq!(blame("/a.js:40; next /node_modules/r/i.js:1; auth /a.js:3"), "(anonymous) (/a.js:40:1)");
        assert_eq!(blame("/a.js:4; timed /a.js:3"), "(anonymous) (/a.js:4:1)");
    }

    #[test]
    fn the_worst_is_the_busiest_line_of_the_heaviest_function() {
        let mut suspects = Suspects::default();
        for (stack, weight) in
            [("hog /a.js:1", 1), ("other /a.js:9", 4), ("now; hog /a.js:2", 3), ("hog /a.js:3", 2)]
        {
            let stack = stack_of(stack);
            suspects.add(&Blame::of(&stack, None).unwrap(), &stack, weight, true);
        }
        assert_eq!(suspects.worst().unwrap().blame().to_string(), "hog (/a.js:2:1)");
    }
}
