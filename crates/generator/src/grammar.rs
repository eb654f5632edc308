//! Reads the rules from which programs are made. `grammar/README.md` gives the notation.

use std::collections::BTreeMap;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::scopes::Declaration;

/// The rules from which programs are made.
pub struct Grammar {
    pub(crate) rules: BTreeMap<String, Rule>,
}

pub(crate) struct Rule {
    /// The depth from which only leaves are chosen. A rule without one adds nothing to the depth.
    pub depth_limit: Option<u32>,
    pub choices: Vec<Choice>,
}

pub(crate) struct Choice {
    pub weight: u32,
    pub is_leaf: bool,
    /// Each flag or capture, with whether it must be present or absent.
    pub conditions: Vec<(String, bool)>,
    pub pieces: Vec<Piece>,
}

pub(crate) enum Piece {
    Text(String),
    Rule { name: String, count: Option<RangeInclusive<u32>>, flags: Vec<(String, bool)> },
    Quoted(Box<Piece>),
    Flags(Vec<(String, bool)>),
    Capture { name: String, piece: Box<Piece>, is_silent: bool },
    Recall { name: String, is_any: bool },
    Scope { is_function: bool },
    Declare { declaration: Declaration, kind: String },
    Ready,
    Variable { kind: String, is_target: bool },
    Fresh,
}

impl Grammar {
    /// Reads the rules in this crate's `grammar` folder, so that a change to them needs no build.
    pub fn read() -> Result<Self> {
        let mut grammar = Self { rules: BTreeMap::new() };
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("grammar"))? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "rules") {
                grammar.add(&fs::read_to_string(&path)?).with_context(|| format!("in {}", path.display()))?;
            }
        }
        let choices = grammar.rules.values().flat_map(|rule| &rule.choices);
        for name in choices.flat_map(|choice| &choice.pieces).filter_map(Piece::rule_name) {
            ensure!(grammar.rules.contains_key(name), "there is no rule `{name}`");
        }
        Ok(grammar)
    }

    fn add(&mut self, text: &str) -> Result<()> {
        let mut current = None;
        for line in text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#')) {
            if line.starts_with(' ') {
                let rule: &mut Rule =
                    current.and_then(|name| self.rules.get_mut(name)).context("no rule is open")?;
                rule.choices
                    .push(Choice::parse(line.trim()).with_context(|| format!("in `{}`", line.trim()))?);
            } else {
                let (name, limit) = line.split_once(':').with_context(|| format!("`{line}` has no colon"))?;
                let depth_limit = (!limit.trim().is_empty()).then(|| limit.trim().parse()).transpose()?;
                let earlier = self.rules.insert(name.to_owned(), Rule { depth_limit, choices: Vec::new() });
                ensure!(earlier.is_none(), "there are two rules `{name}`");
                current = Some(name);
            }
        }
        Ok(())
    }
}

impl Choice {
    fn parse(line: &str) -> Result<Self> {
        let (head, template) = line.split_once('|').context("a choice has a `|`")?;
        let mut words = head.split_whitespace();
        let weight = words.next().context("a choice starts with its weight")?;
        let condition = |word: &str| (word.trim_start_matches('!').to_owned(), !word.starts_with('!'));
        Ok(Self {
            weight: weight.trim_end_matches('.').parse()?,
            is_leaf: weight.ends_with('.'),
            conditions: words.map(condition).collect(),
            pieces: parse_template(template.trim())?,
        })
    }
}

fn parse_template(mut rest: &str) -> Result<Vec<Piece>> {
    let opens_hole = |after: &str| after.starts_with(|c: char| c.is_ascii_lowercase() || "@+-".contains(c));
    let mut pieces = Vec::new();
    while let Some((start, _)) = rest.match_indices('<').find(|(start, _)| opens_hole(&rest[start + 1..])) {
        let (hole, after) = rest[start + 1..].split_once('>').context("a hole has no `>`")?;
        pieces.extend([Piece::Text(rest[..start].to_owned()), Piece::parse(hole)?]);
        rest = after;
    }
    pieces.push(Piece::Text(rest.to_owned()));
    pieces.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
    Ok(pieces)
}

fn parse_flags(words: &[&str]) -> Result<Vec<(String, bool)>> {
    let flag = |word: &&str| match word.split_at_checked(1) {
        Some((sign @ ("+" | "-"), name)) => Ok((name.to_owned(), sign == "+")),
        _ => bail!("`{word}` is not a flag"),
    };
    words.iter().map(flag).collect()
}

impl Piece {
    fn parse(hole: &str) -> Result<Self> {
        if let Some((name, inner)) = hole.split_once('=') {
            let piece = Box::new(Self::parse(inner)?);
            return Ok(Self::Capture {
                name: name.trim_end_matches(':').to_owned(),
                piece,
                is_silent: name.ends_with(':'),
            });
        }
        if let Some(name) = hole.strip_prefix('@') {
            return Ok(Self::Recall {
                name: name.trim_start_matches('@').to_owned(),
                is_any: name.starts_with('@'),
            });
        }
        if let Some(inner) = hole.strip_prefix("quote ") {
            return Ok(Self::Quoted(Box::new(Self::parse(inner)?)));
        }
        let words: Vec<&str> = hole.split_whitespace().collect();
        let declare = |declaration, kind: &str| Self::Declare { declaration, kind: kind.to_owned() };
        Ok(match words[..] {
            ["line"] => Self::Text("\n".to_owned()),
            ["fresh"] => Self::Fresh,
            ["ready"] => Self::Ready,
            ["scope"] => Self::Scope { is_function: false },
            ["function-scope"] => Self::Scope { is_function: true },
            ["let", kind] => declare(Declaration::Let, kind),
            ["const", kind] => declare(Declaration::Const, kind),
            ["var", kind] => declare(Declaration::Var, kind),
            [verb @ ("use" | "set"), kind] => {
                Self::Variable { kind: kind.to_owned(), is_target: verb == "set" }
            }
            [] => bail!("a hole is empty"),
            [first, ..] if first.starts_with(['+', '-']) => Self::Flags(parse_flags(&words)?),
            [name, ref rest @ ..] => {
                let range = rest.first().and_then(|word| word.split_once(".."));
                let count =
                    range.map(|(least, most)| anyhow::Ok(least.parse()?..=most.parse()?)).transpose()?;
                let flags = parse_flags(&rest[usize::from(count.is_some())..])?;
                Self::Rule { name: name.to_owned(), count, flags }
            }
        })
    }

    /// The piece inside any capture or quotation.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Capture { piece, .. } | Self::Quoted(piece) => piece.innermost(),
            _ => self,
        }
    }

    fn rule_name(&self) -> Option<&str> {
        if let Self::Rule { name, .. } = self.innermost() { Some(name) } else { None }
    }
}
