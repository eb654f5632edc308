//! The names that V8 infers for anonymous functions. Tools count only functions that have a name, so these must match.
//!
//! An anonymous function waits until the next assignment or property, and then takes the names that are open there.
//! Each call that comes first drops the function that has waited least.
//!
//! A function right after a `(` that groups, or a `!`, is *eager*: V8 compiles it with the code around it.

use boa_string::{JsStr, JsString};

use crate::Kind as FunctionKind;
use crate::Source;
use crate::codegen::Compiler;
use crate::coverage::Inference;
use crate::lexer::token::T;
use crate::limits::{Fallible, Guard, MAX_TREE_DEPTH, Recursive};
use crate::names::{Name, Names};
use crate::parser::Parser;
use crate::tree::{Body, FunctionNode, Id, Kind, List, PropertyKind, Span, Tree};

/// The most words in a name, so that a long chain of assignments takes linear time.
const MAX_WORDS: usize = 16;

struct Word {
    text: JsString,
    is_variable: bool,
}

struct Namer<'a, 'i> {
    source: &'a Source,
    names: &'a mut Names,
    guard: &'a mut Guard<'i>,
    open: Vec<Word>,
    /// The starts of the functions that wait for a name. `None` holds the place of one that keeps none from here.
    waiting: Vec<Option<u32>>,
    /// A function that starts here is eager.
    eager_start: Option<u32>,
    /// The functions in such a one are named afresh when it is compiled.
    is_in_lazy_arrow: bool,
}

impl<'i> Recursive<'i> for Namer<'_, 'i> {
    const MAX_DEPTH: u32 = MAX_TREE_DEPTH;

    fn guard(&mut self) -> &mut Guard<'i> {
        self.guard
    }
}

impl Compiler<'_, '_> {
    /// Adds what V8 learns of the functions inside `id` to the source's `inferences`.
    pub(super) fn infer_names(&mut self, id: Id) -> Fallible {
        let (tree, own_name) = (self.tree, self.function.name());
        if !self.function.is_root && self.inference(self.record.span.start).is_eager {
            return Ok(());
        }
        let is_constructor = own_name.code_unit_at(0).is_some_and(|unit| (0x41..=0x5A).contains(&unit));
        let mut namer = Namer {
            source: self.source,
            names: self.names,
            guard: self.guard,
            open: Vec::from_iter(is_constructor.then_some(Word { text: own_name, is_variable: false })),
            waiting: Vec::new(),
            eager_start: None,
            is_in_lazy_arrow: false,
        };
        namer.body(tree, tree.function(id).body.unwrap_or_default())
    }

    pub(super) fn inference(&self, start: u32) -> Inference {
        self.source.inferences.borrow().get(&start).cloned().unwrap_or_default()
    }
}

impl Namer<'_, '_> {
    fn body(&mut self, tree: &Tree, body: Body) -> Fallible {
        self.each(tree, body.parameters)?;
        self.each(tree, body.statements)
    }

    /// Visits a node whose names are closed when it ends.
    fn apart(&mut self, tree: &Tree, id: Id) -> Fallible {
        let height = self.open.len();
        self.visit(tree, id)?;
        self.open.truncate(height);
        Ok(())
    }

    fn each(&mut self, tree: &Tree, list: List) -> Fallible {
        tree[list].iter().try_for_each(|&id| self.apart(tree, id))
    }

    fn each_of<const N: usize>(&mut self, tree: &Tree, ids: [Option<Id>; N]) -> Fallible {
        ids.into_iter().flatten().try_for_each(|id| self.apart(tree, id))
    }

    fn visit(&mut self, tree: &Tree, id: Id) -> Fallible {
        self.nested(|this| this.expression(tree, id))
    }

    fn expression(&mut self, tree: &Tree, id: Id) -> Fallible {
        let node = &tree[id];
        if node.is_parenthesized {
            self.eager_start = Some(node.span.start);
        }
        if let Kind::Unary { operator: T::Not, operand } = node.kind {
            self.eager_start = Some(tree[operand].span.start);
        }
        match node.kind {
            Kind::Identifier(Name::DEFAULT_EXPORT) => {}
            Kind::Identifier(name) => {
                self.open.push(Word { text: self.names.text(name).clone(), is_variable: true })
            }
            Kind::Member { object } | Kind::Private { object, .. } => {
                self.visit(tree, object)?;
                self.open_property(Span { start: node.position, end: node.span.end });
            }
            Kind::Index { object, key } => {
                self.visit(tree, object)?;
                self.apart(tree, key)?;
                match tree[key].kind {
                    Kind::String => self.open_property(tree[key].span.inside()),
                    _ => self.open.push(Word { text: "<computed>".into(), is_variable: false }),
                }
            }
            Kind::Call { callee, arguments }
            | Kind::New { callee, arguments }
            | Kind::Tagged { tag: callee, parts: arguments } => {
                self.operand(tree, callee)?;
                self.each(tree, arguments)?;
                if matches!(node.kind, Kind::Call { .. }) {
                    self.waiting.pop();
                }
            }
            Kind::Optional(inner)
            | Kind::Chain(inner)
            | Kind::Await(inner)
            | Kind::Unary { operand: inner, .. }
            | Kind::Update { target: inner, .. } => self.operand(tree, inner)?,
            Kind::Binary { left, right, .. } => {
                self.operand(tree, left)?;
                self.operand(tree, right)?;
            }
            Kind::Conditional { test, then, otherwise } => {
                self.operand(tree, test)?;
                self.each_of(tree, [Some(then), Some(otherwise)])?;
            }
            Kind::Assign { operator, target, value } => {
                self.visit(tree, target)?;
                self.apart(tree, value)?;
                if matches!(operator, T::Assign | T::AndAssign | T::OrAssign | T::CoalesceAssign) {
                    self.assigned(tree, value);
                }
            }
            Kind::Template(list) | Kind::Array(list) | Kind::Sequence(list) => self.each(tree, list)?,
            Kind::Object(list) => self.members(tree, &tree[list], node.is_pattern)?,
            Kind::Property { key, value, kind, .. } => self.member(tree, key, value, kind)?,
            Kind::Spread(inner) | Kind::Computed(inner) | Kind::YieldAll(inner) => self.apart(tree, inner)?,
            Kind::Yield(inner) | Kind::Initializer { value: inner, .. } => self.each_of(tree, [inner])?,
            Kind::Import { specifier, options, .. } => self.each_of(tree, [Some(specifier), options])?,
            Kind::Function(index) => self.function(tree, &tree.functions[index as usize])?,
            Kind::Class(index) => {
                let class = &tree.classes[index as usize];
                self.each_of(tree, [class.parent])?;
                let constructor = class.constructor.map_or(u32::MAX, |id| tree[id].span.start);
                let members = &tree[class.members];
                let (before, after) =
                    members.split_at(members.partition_point(|&id| tree[id].span.start < constructor));
                self.members(tree, before, false)?;
                if class.constructor.is_some() {
                    self.open.push(Word { text: "constructor".into(), is_variable: false });
                    self.infer();
                    self.open.pop();
                }
                self.members(tree, after, false)?;
                self.wait(class.constructor.map(|id| tree[id].span.start));
            }
            _ => self.statement(tree, id)?,
        }
        Ok(())
    }

    fn operand(&mut self, tree: &Tree, id: Id) -> Fallible {
        if tree[id].is_parenthesized { self.apart(tree, id) } else { self.visit(tree, id) }
    }

    fn statement(&mut self, tree: &Tree, mut id: Id) -> Fallible {
        // A chain of `else if` has no limit.
        while let Kind::If { test, then, otherwise } = tree[id].kind {
            self.each_of(tree, [Some(test), Some(then)])?;
            let Some(otherwise) = otherwise else { return Ok(()) };
            id = otherwise;
        }
        match tree[id].kind {
            Kind::Expression(inner) | Kind::Throw(inner) | Kind::Labeled { body: inner, .. } => {
                self.apart(tree, inner)
            }
            Kind::Return(value) => self.each_of(tree, [value]),
            Kind::Block { body: list, .. } | Kind::Declaration { declarators: list, .. } => {
                self.each(tree, list)
            }
            Kind::Declarator { target, value } => self.declarator(tree, target, value),
            Kind::DoWhile { body: first, test: second }
            | Kind::For { first, rest: second, .. }
            | Kind::With { object: first, body: second, .. } => {
                self.each_of(tree, [Some(first), Some(second)])
            }
            Kind::Loop { test, update, body } => self.each_of(tree, [test, update, Some(body)]),
            Kind::ForEach { target, subject, body, .. } => {
                self.each_of(tree, [target, subject, body].map(Some))
            }
            Kind::Switch { subject, cases, .. } => {
                self.apart(tree, subject).and_then(|()| self.each(tree, cases))
            }
            Kind::Case { test, body } => self.each_of(tree, [test]).and_then(|()| self.each(tree, body)),
            Kind::Try { block, handler, finalizer } => self.each_of(tree, [Some(block), handler, finalizer]),
            Kind::Catch { body, .. } => self.apart(tree, body),
            _ => Ok(()),
        }
    }

    fn declarator(&mut self, tree: &Tree, target: Id, value: Option<Id>) -> Fallible {
        let Some(value) = value else { return Ok(()) };
        let is_class_declaration = tree[value].span.start <= tree[target].span.start;
        if is_class_declaration || !matches!(tree[target].kind, Kind::Identifier(_)) {
            return self.apart(tree, value);
        }
        self.visit(tree, target)?;
        self.apart(tree, value)?;
        self.assigned(tree, value);
        Ok(())
    }

    fn members(&mut self, tree: &Tree, members: &[Id], is_pattern: bool) -> Fallible {
        for &member in members {
            self.apart(tree, member)?;
            if !is_pattern {
                self.infer();
            }
        }
        Ok(())
    }

    fn member(&mut self, tree: &Tree, key: Id, value: Id, kind: PropertyKind) -> Fallible {
        match tree[key].kind {
            Kind::Computed(_) => self.apart(tree, key)?,
            Kind::String => self.open_property(tree[key].span.inside()),
            Kind::Block { .. } => {}
            _ => self.open_property(tree[key].span),
        }
        let is_method = matches!(kind, PropertyKind::Method | PropertyKind::Getter | PropertyKind::Setter);
        if !is_method || !matches!(tree[key].kind, Kind::Word | Kind::PrivateName(_)) {
            self.apart(tree, value)?;
        }
        self.infer();
        Ok(())
    }

    /// V8 skips the body of a `function` that is not eager. That of an arrow function may settle those that wait.
    fn function(&mut self, tree: &Tree, function: &FunctionNode) -> Fallible {
        let (record, start) = (function.record, function.record.span.start);
        let is_arrow = record.kind == FunctionKind::Arrow;
        let is_eager = self.eager_start == Some(start) && !(is_arrow && record.is_async);
        if is_eager || (is_arrow && !self.waiting.is_empty()) {
            let was_in_lazy_arrow = self.is_in_lazy_arrow;
            self.is_in_lazy_arrow |= !is_eager;
            self.inner_body(tree, function)?;
            self.is_in_lazy_arrow = was_in_lazy_arrow;
        }
        if is_eager && !self.is_in_lazy_arrow {
            self.source.inferences.borrow_mut().entry(start).or_default().is_eager = true;
        }
        if function.name.is_none() {
            self.wait((!is_eager).then_some(start));
        }
        Ok(())
    }

    fn inner_body(&mut self, tree: &Tree, function: &FunctionNode) -> Fallible {
        if let Some(body) = function.body {
            return self.body(tree, body);
        }
        let (source, record) = (self.source, function.record);
        let parser =
            Parser::new(source.text_before(record.span.end), source.is_module, self.names, self.guard);
        let parsed = parser.function_again(&source.outline, record, None)?;
        self.body(&parsed.tree, parsed.tree.function(parsed.root).body.unwrap_or_default())
    }

    fn wait(&mut self, start: Option<u32>) {
        self.waiting.push(start.filter(|_| !self.is_in_lazy_arrow));
    }

    fn open_property(&mut self, span: Span) {
        let text = span.of(self.source.text().as_str());
        if text != "prototype" {
            self.open.push(Word { text: text.into(), is_variable: false });
        }
    }

    fn assigned(&mut self, tree: &Tree, value: Id) {
        if matches!(tree[value].kind, Kind::Call { .. } | Kind::New { .. } | Kind::Tagged { .. }) {
            self.waiting.pop();
        } else {
            self.infer();
        }
    }

    /// Names all the functions that wait. Of variables in a row, only the last is a part of the name.
    fn infer(&mut self) {
        if self.waiting.is_empty() {
            return;
        }
        let open = &self.open[self.open.len().saturating_sub(MAX_WORDS)..];
        let is_kept = |&index: &usize| {
            !(open[index].is_variable && open.get(index + 1).is_some_and(|next| next.is_variable))
        };
        let words = (0..open.len()).filter(is_kept).map(|index| open[index].text.as_str());
        let pieces: Vec<_> = words.flat_map(|word| [JsStr::latin1(b"."), word]).skip(1).collect();
        let name = JsString::concat_array(&pieces);
        let mut inferences = self.source.inferences.borrow_mut();
        for start in self.waiting.drain(..).flatten() {
            inferences.entry(start).or_default().name = name.clone();
        }
    }
}
