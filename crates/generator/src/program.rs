//! A generated program, as the tree of the rules that made it.

use std::fmt;

use crate::host::PRELUDE;

/// The body of a function that calls the helpers in `js/prelude.js`. It displays as its source.
#[derive(Clone)]
pub struct Program<'a> {
    pub(crate) root: Node<'a>,
}

#[derive(Clone)]
pub(crate) enum Node<'a> {
    Text(String),
    Rule {
        name: &'a str,
        is_optional: bool,
        children: Vec<Node<'a>>,
    },
    /// Source in a string literal, for `eval`.
    Quoted(Box<Node<'a>>),
}

impl Program<'_> {
    /// A script that runs the program by itself and prints its log.
    pub fn as_script(&self) -> String {
        format!("function program() {{\n{self}\n}}\n\n{PRELUDE}\nrun(program).then(console.log);\n")
    }
}

impl fmt::Display for Program<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root.fmt(f)
    }
}

impl Node<'_> {
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Text(_) => &[],
            Self::Rule { children, .. } => children,
            Self::Quoted(inner) => std::slice::from_ref(inner),
        }
    }

    pub fn children_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Text(_) => &mut [],
            Self::Rule { children, .. } => children,
            Self::Quoted(inner) => std::slice::from_mut(inner),
        }
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Rule { children, .. } => children.iter().try_for_each(|child| child.fmt(f)),
            Self::Quoted(inner) => serde_json::Value::String(inner.to_string()).fmt(f),
        }
    }
}
