//! The variables in scope where a program is being written, so that it uses them well and never declares one twice.

use fastrand::Rng;

/// Words that are keywords in some places, and valid names in every kind of code.
const CONTEXTUAL_WORDS: [&str; 10] =
    ["async", "of", "get", "set", "from", "as", "target", "meta", "accessor", "using"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Declaration {
    Let,
    Const,
    Var,
}

#[derive(Clone)]
struct Variable<'a> {
    name: String,
    /// What it is expected to hold, such as `array`.
    kind: &'a str,
    declaration: Declaration,
    /// Until then it is not offered, since most programs would stop in its dead zone.
    is_ready: bool,
}

struct Scope<'a> {
    is_function: bool,
    variables: Vec<Variable<'a>>,
}

#[derive(Default)]
pub(crate) struct Scopes<'a> {
    open: Vec<Scope<'a>>,
    names_made: u32,
}

impl<'a> Scopes<'a> {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn open(&mut self, is_function: bool) {
        self.open.push(Scope { is_function, variables: Vec::new() });
    }

    pub fn close_to(&mut self, depth: usize) {
        self.open.truncate(depth);
    }

    pub fn fresh_name(&mut self, stem: &str) -> String {
        self.names_made += 1;
        format!("{stem}{}", self.names_made)
    }

    /// Declares a name that is new, a contextual word, or that of an outer variable of the same kind.
    pub fn declare(&mut self, declaration: Declaration, kind: &'a str, rng: &mut Rng) -> String {
        let innermost = self.open.len() - 1;
        let outermost = match declaration {
            Declaration::Var => self.open.iter().rposition(|scope| scope.is_function).unwrap_or(0),
            Declaration::Let | Declaration::Const => innermost,
        };
        let wanted = match rng.u32(..20) {
            0 => rng.choice(CONTEXTUAL_WORDS).map(str::to_owned),
            1..4 => self.pick(kind, false, rng),
            _ => None,
        };
        let clashes = |name: &str| {
            let is_repeated_var =
                |other: &Variable| declaration == Declaration::Var && other.declaration == declaration;
            let mut nearby = self.open[outermost..].iter().flat_map(|scope| &scope.variables);
            nearby.any(|other| other.name == name && !is_repeated_var(other))
                || self.variables().any(|other| other.name == name && other.kind != kind)
        };
        let name = wanted.filter(|name| !clashes(name)).unwrap_or_else(|| self.fresh_name(kind));
        for (index, scope) in self.open.iter_mut().enumerate().skip(outermost) {
            scope.variables.push(Variable {
                name: name.clone(),
                kind,
                declaration,
                is_ready: index < innermost,
            });
        }
        name
    }

    /// Offers the variables of the innermost scope from now on.
    pub fn make_ready(&mut self) {
        for variable in self.open.last_mut().into_iter().flat_map(|scope| &mut scope.variables) {
            variable.is_ready = true;
        }
    }

    pub fn has(&self, kind: &str, is_target: bool) -> bool {
        self.offered(kind, is_target).next().is_some()
    }

    /// A variable of this kind. The innermost are the likeliest, so that neighbouring code shares them.
    pub fn pick(&self, kind: &str, is_target: bool, rng: &mut Rng) -> Option<String> {
        let count = self.offered(kind, is_target).count().max(1);
        let index = rng.usize(..count).min(rng.usize(..count));
        self.offered(kind, is_target).nth(index).map(|variable| variable.name.clone())
    }

    fn offered(&self, kind: &str, is_target: bool) -> impl Iterator<Item = &Variable<'a>> {
        self.variables().filter(move |variable| {
            variable.is_ready
                && variable.kind == kind
                && !(is_target && variable.declaration == Declaration::Const)
        })
    }

    fn variables(&self) -> impl Iterator<Item = &Variable<'a>> {
        self.open.iter().flat_map(|scope| &scope.variables).rev()
    }
}
