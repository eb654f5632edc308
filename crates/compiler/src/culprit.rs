//! Writes expressions as V8 does in messages. Only a span is kept for each, and is parsed when it is needed.

use boa_string::JsStr;

use crate::Function;
use crate::debug_info::{Blame, Tag};
use crate::lexer::{token::T, values};
use crate::limits::Guard;
use crate::parser::Parser;
use crate::tree::{Id, Kind, List, Span, Tree};

const UNKNOWN: &str = "(intermediate value)";
/// Bounds the recursion, and the text for a call at the end of a long chain.
const MAX_DEPTH: u32 = 24;

/// An expression as V8 prints it in a message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Culprit {
    /// A callee, or something that is iterated: `a.b(...).c`.
    Value(String),
    /// A call whose result is iterated. The text is the callee's.
    Result(String),
    /// What is spread as the last argument of a call.
    Spread(String),
    /// The first key of a pattern inside another.
    NestedKey(String),
    /// What an object pattern destructures.
    Destructured {
        /// The expression.
        text: String,
        /// The pattern's first key, if it is written out.
        key: Option<String>,
    },
}

pub(crate) fn describe(function: &Function, blame: Blame) -> Option<Culprit> {
    let source = &function.source;
    let key = blame.key.map(|key| values::cooked(key.of(source.text().as_str())).to_std_string_lossy());
    if blame.tag == Tag::Nested {
        return key.map(Culprit::NestedKey);
    }
    if blame.span == Span::default() {
        return Some(Culprit::Destructured { text: "undefined".to_owned(), key });
    }
    let (names, never) = (&mut *source.names.try_borrow_mut().ok()?, &mut || false);
    let (text, guard) = (source.text_before(blame.span.end), &mut Guard::new(never));
    let parser = Parser::new(text, source.is_module, names, guard);
    let parsed = parser.expression_again(&source.outline, function.record, blame.span.start).ok()?;
    let print = |id| {
        let mut printer = Printer { tree: &parsed.tree, source: text, text: String::new() };
        printer.expression(id, MAX_DEPTH);
        printer.text
    };
    Some(match (blame.tag, parsed.tree[parsed.root].kind) {
        (Tag::Destructured, _) => Culprit::Destructured { text: print(parsed.root), key },
        (Tag::Spread, _) => Culprit::Spread(print(parsed.root)),
        (Tag::Iterated, Kind::Call { callee, .. }) => Culprit::Result(print(callee)),
        _ => Culprit::Value(print(parsed.root)),
    })
}

struct Printer<'a> {
    tree: &'a Tree,
    source: JsStr<'a>,
    text: String,
}

impl Printer<'_> {
    fn cooked(&mut self, span: Span) {
        self.text += &values::cooked(span.of(self.source)).to_std_string_lossy();
    }

    fn between(&mut self, before: &str, id: Id, after: &str, depth: u32) {
        self.text += before;
        self.expression(id, depth);
        self.text += after;
    }

    fn list(&mut self, list: List, separator: &str, depth: u32) {
        for (index, &item) in self.tree[list].iter().enumerate() {
            self.between(if index == 0 { "" } else { separator }, item, "", depth);
        }
    }

    /// The object of a property, and the dot after it.
    fn object(&mut self, object: Id, dot: &str, depth: u32) {
        let is_optional = matches!(self.tree[object].kind, Kind::Optional(_));
        self.between("", object, if is_optional { "?." } else { dot }, depth);
    }

    fn expression(&mut self, id: Id, depth: u32) {
        let node = self.tree[id];
        let Some(depth) = depth.checked_sub(1) else { return self.text += UNKNOWN };
        match node.kind {
            Kind::Identifier(_) | Kind::This | Kind::Null | Kind::Bool(_) | Kind::PrivateName(_) => {
                self.cooked(node.span)
            }
            Kind::RegExp { .. } => self.text += &node.span.of(self.source).to_std_string_lossy(),
            Kind::Number => {
                self.text += &boa_string::JsString::from(values::number(node.span.of(self.source)))
                    .to_std_string_lossy()
            }
            Kind::String => {
                self.text.push('"');
                self.cooked(node.span.inside());
                self.text.push('"');
            }
            Kind::NewTarget => self.text += ".new.target",
            Kind::Member { object } | Kind::Private { object, .. } => {
                self.object(object, ".", depth);
                self.cooked(Span { start: node.position, end: node.span.end });
            }
            Kind::Index { object, key } if matches!(self.tree[key].kind, Kind::String) => {
                self.object(object, ".", depth);
                self.cooked(self.tree[key].span.inside());
            }
            Kind::Index { object, key } => {
                self.object(object, "", depth);
                self.between("[", key, "]", depth);
            }
            Kind::Call { callee, .. } | Kind::Tagged { tag: callee, .. } => {
                self.between("", callee, "(...)", depth)
            }
            Kind::Optional(inner) | Kind::Chain(inner) | Kind::Assign { target: inner, .. } => {
                self.expression(inner, depth)
            }
            Kind::Spread(inner) => self.between("(...", inner, ")", depth),
            Kind::Array(items) => {
                self.text.push('[');
                self.list(items, ",", depth);
                self.text.push(']');
            }
            Kind::Object(properties) => {
                self.text += &format!("{{{}}}", UNKNOWN.repeat(properties.len as usize))
            }
            Kind::Sequence(items) => {
                self.text.push('(');
                self.list(items, " , ", depth);
                self.text.push(')');
            }
            Kind::Template(parts) if parts.len == 1 => {
                self.text.push('"');
                self.cooked(node.span.inside());
                self.text.push('"');
            }
            Kind::Template(parts) => {
                self.tree[parts].iter().skip(1).step_by(2).for_each(|&part| self.expression(part, depth))
            }
            Kind::Conditional { .. } => self.text += &UNKNOWN.repeat(3),
            Kind::Unary { operator: T::Minus, operand }
                if matches!(self.tree[operand].kind, Kind::Number) =>
            {
                self.between("-", operand, "", depth)
            }
            Kind::Unary { operator, operand } => {
                self.between(&format!("({}", spelling(operator)), operand, ")", depth)
            }
            Kind::Update { operator, is_prefix: true, target } => {
                self.between(&format!("({}", spelling(operator)), target, ")", depth)
            }
            Kind::Update { operator, target, .. } => {
                self.between("(", target, &format!("{})", spelling(operator)), depth)
            }
            Kind::Binary { .. } => {
                self.text.push('(');
                self.operands(id, depth);
                self.text.push(')');
            }
            _ => self.text += UNKNOWN,
        }
    }

    /// A run of one operator has a single pair of parentheses, unless it compares.
    fn operands(&mut self, id: Id, depth: u32) {
        let Kind::Binary { operator, left, right } = self.tree[id].kind else { return };
        let compares = (T::Eq.precedence()..=T::Lt.precedence()).contains(&operator.precedence());
        match self.tree[left].kind {
            Kind::Binary { operator: inner, .. } if inner == operator && !compares && depth > 0 => {
                self.operands(left, depth - 1)
            }
            _ => self.expression(left, depth),
        }
        self.between(&format!(" {} ", spelling(operator).trim_end()), right, "", depth);
    }
}

fn spelling(operator: T) -> &'static str {
    const SYMBOLS: [&str; 27] = [
        "!", "~", "++", "--", "??", "||", "&&", "|", "^", "&", "==", "!=", "===", "!==", "<", ">", "<=",
        ">=", "<<", ">>", ">>>", "+", "-", "*", "/", "%", "**",
    ];
    match operator {
        T::Typeof => "typeof ",
        T::Void => "void ",
        T::Delete => "delete ",
        T::In => "in",
        T::Instanceof => "instanceof",
        _ => SYMBOLS[operator as usize - T::Not as usize],
    }
}
