//! Declarations and destructuring.

use super::Compiler;
use super::literals::Key;
use super::references::Reference;
use super::scopes::Location;
use crate::bytecode::{Pair, Reg};
use crate::debug_info::Tag;
use crate::limits::{Fallible, Recursive};
use crate::tree::{Id, Kind, List, Span, VariableKind};

/// What giving a value to a variable is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// As for a `var`.
    Assign,
    Initialize,
}

/// Where the value for a pattern comes from, which decides the message if it does not fit.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Expression(Id),
    OuterPattern,
    /// Such as an argument.
    Unnamed,
}

impl Mode {
    pub(super) fn of(kind: VariableKind) -> Self {
        if kind == VariableKind::Var { Self::Assign } else { Self::Initialize }
    }
}

impl Compiler<'_, '_> {
    pub(super) fn is_pattern(&self, id: Id) -> bool {
        matches!(self.tree[id].kind, Kind::Array(_) | Kind::Object(_))
    }

    fn target_reference(&mut self, target: Id, mode: Mode, later: Span) -> Fallible<Reference> {
        match (self.tree[target].kind, mode) {
            (Kind::Identifier(name), Mode::Initialize) => Ok(Reference::Declared(name)),
            _ => self.reference(target, later, None),
        }
    }

    /// The register of `target`, if writing there is all that giving it a value takes.
    pub(super) fn target_register(&mut self, target: Id, mode: Mode) -> Option<Reg> {
        match (self.tree[target].kind, mode) {
            (Kind::Identifier(name), Mode::Initialize) => match self.lookup(name)?.location {
                Location::Register(register) => Some(register),
                _ => None,
            },
            _ => self.writable_register(target).map(|found| found.1),
        }
    }

    /// Whether `target` declares a variable that no code can see until it has its value.
    fn is_unseen(&mut self, target: Id) -> bool {
        let node = &self.tree[target];
        let Kind::Identifier(name) = node.kind else { return false };
        self.lookup(name)
            .is_some_and(|binding| binding.declared_at == node.span.start && !binding.is_used_early)
    }

    pub(super) fn declarator(&mut self, id: Id, kind: VariableKind) -> Fallible {
        let Kind::Declarator { target, value } = self.tree[id].kind else { return Ok(()) };
        let (mode, position) = (Mode::of(kind), self.tree[id].position);
        if value.is_none() && kind == VariableKind::Var {
            return Ok(());
        }
        self.code.start_statement(position);
        let Some(value) = value else {
            return self.bind_element(target, mode, |this, dst| emit!(this, LoadUndefined { dst }));
        };
        if self.is_pattern(target) {
            let src = match mode {
                Mode::Assign => self.push_value(value)?,
                Mode::Initialize => self.operand_before(value, self.tree[target].span, None)?,
            };
            return self.destructure(target, src, Origin::Expression(value), mode);
        }
        let is_resource = matches!(kind, VariableKind::Using | VariableKind::AwaitUsing);
        if let Some(register) = self.target_register(target, mode).filter(|_| !is_resource) {
            let is_unseen = self.is_unseen(target);
            self.code.set_temporary(register, is_unseen);
            self.value_for(target, value, register)?;
            self.code.set_temporary(register, false);
            return Ok(());
        }
        let reference = self.target_reference(target, mode, self.tree[value].span)?;
        let src = self.operand_for_target(target, value, None)?;
        self.add_resource(kind, src, position);
        self.put(reference, position, src);
        Ok(())
    }

    /// Gives a target, which may have a default, the value in `src`. That register may be overwritten.
    pub(super) fn bind(&mut self, element: Id, src: Reg, mode: Mode) -> Fallible {
        self.bind_from(Origin::Unnamed, element, src, mode)
    }

    fn bind_from(&mut self, origin: Origin, element: Id, src: Reg, mode: Mode) -> Fallible {
        self.with_temporaries(|this| {
            let target = this.apply_default(element, src)?;
            if this.is_pattern(target) {
                return this.destructure(target, src, origin, mode);
            }
            if this.target_register(target, mode) != Some(src) {
                let reference = this.target_reference(target, mode, this.tree[target].span)?;
                this.put(reference, this.tree[target].position, src);
            }
            Ok(())
        })
    }

    /// Gives the element's target.
    fn apply_default(&mut self, element: Id, src: Reg) -> Fallible<Id> {
        let Kind::Assign { target, value, .. } = self.tree[element].kind else { return Ok(element) };
        let end = self.code.label();
        jump!(self, JumpUndefined { src, when: false } => end);
        self.value_for(target, value, src)?;
        self.code.bind(end);
        Ok(target)
    }

    /// Evaluates the target of `element`, and gives it the value that `fetch` puts in a register.
    fn bind_element(&mut self, element: Id, mode: Mode, fetch: impl FnOnce(&mut Self, Reg)) -> Fallible {
        self.code.check_size()?;
        let target = if let Kind::Assign { target, .. } = self.tree[element].kind { target } else { element };
        self.with_temporaries(|this| {
            let register =
                this.target_register(target, mode).filter(|_| target == element || this.is_unseen(target));
            if register.is_some() || this.is_pattern(target) {
                let src = register.unwrap_or_else(|| this.code.temporary());
                fetch(this, src);
                return this.bind_from(Origin::OuterPattern, element, src, mode);
            }
            let reference = this.target_reference(target, mode, this.tree[element].span)?;
            let src = this.code.temporary();
            fetch(this, src);
            this.apply_default(element, src)?;
            this.put(reference, this.tree[target].position, src);
            Ok(())
        })
    }

    pub(super) fn destructure(&mut self, pattern: Id, src: Reg, origin: Origin, mode: Mode) -> Fallible {
        let node = &self.tree[pattern];
        self.nested(|this| {
            this.with_temporaries(|this| match node.kind {
                Kind::Object(properties) => {
                    this.check_destructurable(pattern, properties, src, origin);
                    this.object_pattern(properties, src, mode)
                }
                Kind::Array(elements) => {
                    let iterator = this.code.pair();
                    if let Origin::Expression(origin) = origin {
                        this.blame_iterated(origin);
                    } else {
                        this.code.at(node.position);
                    }
                    emit!(this, GetIterator { iterator, src });
                    this.array_pattern(elements, iterator, mode)
                }
                _ => Ok(()),
            })
        })
    }

    fn check_destructurable(&mut self, pattern: Id, properties: List, src: Reg, origin: Origin) {
        let first_key = self.tree[properties].first().and_then(|&first| match self.tree[first].kind {
            Kind::Property { key, .. } => Some(&self.tree[key]),
            _ => None,
        });
        let key = first_key.and_then(|key| match key.kind {
            Kind::Word => Some(key.span),
            Kind::String => Some(key.span.inside()),
            _ => None,
        });
        self.code.at(first_key.filter(|_| key.is_some()).unwrap_or(&self.tree[pattern]).position);
        match origin {
            Origin::Expression(origin) => self.code.blame(Tag::Destructured, self.tree[origin].span),
            Origin::OuterPattern if key.is_some() => self.code.blame(Tag::Nested, Span::default()),
            _ => self.code.blame(Tag::Destructured, Span::default()),
        }
        if let Some(key) = key {
            self.code.blame(Tag::Key, key);
        }
        emit!(self, CheckDestructurable { src });
    }

    fn object_pattern(&mut self, properties: List, object: Reg, mode: Mode) -> Fallible {
        let properties = &self.tree[properties];
        let has_rest = properties.last().is_some_and(|&last| matches!(self.tree[last].kind, Kind::Spread(_)));
        let height = self.code.height();
        for &property in properties {
            let position = self.tree[property].position;
            match self.tree[property].kind {
                Kind::Property { key, value, .. } => {
                    let key = self.key(key)?;
                    if has_rest {
                        self.key_register(key);
                    }
                    self.bind_element(value, mode, |this, dst| match key {
                        Key::Name(name) => {
                            emit!(this @ position, GetField { dst, object, name: this.code.name(name), cache: this.code.cache() });
                        }
                        Key::Register(key) => emit!(this @ position, GetElement { dst, object, key }),
                    })?;
                    if !has_rest {
                        self.code.free_above(height);
                    }
                }
                Kind::Spread(target) => {
                    let excluded = self.code.run_since(height);
                    self.bind_element(target, mode, |this, dst| {
                        let rest = this.code.scratch(dst);
                        emit!(this, NewEmptyObject { dst: rest });
                        emit!(this @ position, CopyProperties { object: rest, src: object, excluded });
                        this.transfer(dst, rest);
                    })?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn array_pattern(&mut self, elements: List, iterator: Pair, mode: Mode) -> Fallible {
        let elements = &self.tree[elements];
        let bind_all = |this: &mut Self| {
            elements.iter().try_for_each(|&element| match this.tree[element].kind {
                Kind::Elision => {
                    emit!(this, IteratorSkip { iterator });
                    Ok(())
                }
                Kind::Spread(target) => {
                    this.bind_element(target, mode, |this, dst| emit!(this, IteratorRest { dst, iterator }))
                }
                _ => {
                    this.bind_element(element, mode, |this, dst| emit!(this, IteratorValue { dst, iterator }))
                }
            })
        };
        let close = |this: &mut Self, thrown: Option<Reg>| {
            emit!(this, IteratorClose { iterator, is_throwing: thrown.is_some() })
        };
        // If only the iterator can throw, it is done when it has.
        if elements.iter().all(|&element| self.target_register(element, mode).is_some()) {
            bind_all(self)?;
        } else {
            let protected = self.protect(bind_all)?;
            self.clean_up(protected, close);
        }
        close(self, None);
        Ok(())
    }
}
