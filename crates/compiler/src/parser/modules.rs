//! `import` and `export` declarations.

use boa_string::JsString;
use hashbrown::{HashMap, HashSet};

use super::{Parser, syntax_error};
use crate::lexer::token::{T, Token};
use crate::limits::Fallible;
use crate::names::Name;
use crate::tree::{Id, Kind, List, Span, VariableKind};
use crate::{Import, Request};

/// What a module imports and exports.
#[derive(Default)]
pub(crate) struct Linkage {
    pub(crate) requests: Vec<Request>,
    /// In the order in which the module's scope has their variables.
    pub(crate) imports: Vec<Import>,
    pub(crate) exports: Vec<(JsString, Exported)>,
    pub(crate) star_exports: Vec<u32>,
    request_indices: HashMap<RequestKey, u32>,
    exported_names: HashSet<Name>,
}

/// The specifier, the attributes, and whether the import is of the source.
type RequestKey = (Name, Vec<(Name, Name)>, bool);

pub(crate) enum Exported {
    Variable(Name, Span),
    Indirect(Import),
}

impl Parser<'_, '_> {
    pub(super) fn module_items(&mut self) -> Fallible<List> {
        let first = self.items.len();
        while !self.at(T::End) {
            self.guard.step()?;
            let item = match self.token.kind {
                T::Import if !matches!(self.peek().kind, T::LParen | T::Dot) => {
                    self.import_declaration().map(|()| None)
                }
                T::Export => self.export_declaration(),
                _ => self.list_item().map(Some),
            }?;
            self.items.extend(item);
            self.check_literals(0)?;
        }
        for index in 0..self.linkage.exports.len() {
            let Exported::Variable(name, span) = self.linkage.exports[index].1 else { continue };
            match self.own_variable(name) {
                Some(variable) => variable.is_captured = true,
                None => {
                    return Err(syntax_error(
                        format!("Export '{}' is not defined in module", self.names.show(name)),
                        span,
                    ));
                }
            }
        }
        Ok(self.list(first))
    }

    fn string_value(&mut self) -> Fallible<Name> {
        if !self.at(T::String) {
            return Err(self.unexpected());
        }
        self.simple_literal()?;
        Ok(self.names.intern_cooked(self.previous.span().inside().of(self.text)))
    }

    /// A word or a string.
    fn export_name(&mut self) -> Fallible<(Name, Token)> {
        let token = self.token;
        if token.kind.is_word() {
            self.advance();
            return Ok((self.name_of(token), token));
        }
        let name = self.string_value()?;
        if self.names.text(name).to_std_string().is_err() {
            return Err(syntax_error(
                "Invalid module export name: contains unpaired surrogate",
                token.span(),
            ));
        }
        Ok((name, token))
    }

    /// The specifier and attributes that end a declaration. Gives the index of the request.
    fn request(&mut self, is_source: bool) -> Fallible<u32> {
        let specifier = self.string_value()?;
        let (mut attributes, mut keys) = (Vec::new(), HashSet::new());
        if self.eat(T::With) {
            self.expect(T::LBrace)?;
            while !self.eat(T::RBrace) {
                let token = self.token;
                let key = if token.kind.is_word() { self.export_name()?.0 } else { self.string_value()? };
                self.expect(T::Colon)?;
                attributes.push((key, self.string_value()?));
                if !keys.insert(key) {
                    let message = format!("Import assertion has duplicate key '{}'", self.names.show(key));
                    return Err(syntax_error(message, self.since(token.start)));
                }
                if !self.at(T::RBrace) {
                    self.expect(T::Comma)?;
                }
            }
        }
        self.semicolon()?;
        let (text, requests) = (|name| self.names.text(name).clone(), &mut self.linkage.requests);
        attributes.sort_by_key(|attribute| text(attribute.0));
        Ok(*self.linkage.request_indices.entry((specifier, attributes, is_source)).or_insert_with_key(
            |(_, attributes, _)| {
                let attributes = attributes.iter().map(|&(key, value)| (text(key), text(value))).collect();
                requests.push(Request { specifier: text(specifier), attributes, is_source });
                requests.len() as u32 - 1
            },
        ))
    }

    fn import_of(&self, request: u32, name: Option<Name>, span: Span) -> Import {
        Import { request, name: name.map(|name| self.names.text(name).clone()), range: span.start..span.end }
    }

    fn import_declaration(&mut self) -> Fallible {
        self.advance();
        let first = self.linkage.imports.len();
        // In `import source from 'a'`, the word is the name of the default export.
        let is_source = self.token.span().of(self.text) == "source"
            && self.peek().kind.is_word()
            && self.token_after(self.peek()).kind == T::From;
        if is_source {
            self.advance();
            self.import_binding(Some(Name::DEFAULT), self.token.span())?;
            self.expect(T::From)?;
        } else if !self.at(T::String) {
            self.import_clause()?;
            self.expect(T::From)?;
        }
        let request = self.request(is_source)?;
        self.linkage.imports[first..].iter_mut().for_each(|import| import.request = request);
        Ok(())
    }

    fn import_clause(&mut self) -> Fallible {
        if !matches!(self.token.kind, T::Star | T::LBrace) {
            self.import_binding(Some(Name::DEFAULT), self.token.span())?;
            if !self.eat(T::Comma) {
                return Ok(());
            }
        }
        if self.eat(T::Star) {
            self.expect(T::As)?;
            return self.import_binding(None, self.token.span());
        }
        self.expect(T::LBrace)?;
        while !self.eat(T::RBrace) {
            let token = self.token;
            let name = if self.peek().kind == T::As {
                let name = self.export_name()?.0;
                self.advance();
                name
            } else if token.kind.is_word() && !token.kind.is_identifier() {
                return Err(self.error_here("Unexpected reserved word"));
            } else {
                self.identifier_name()?
            };
            self.import_binding(Some(name), token.span())?;
            if !self.at(T::RBrace) {
                self.expect(T::Comma)?;
            }
        }
        Ok(())
    }

    fn import_binding(&mut self, name: Option<Name>, span: Span) -> Fallible {
        self.binding_identifier(VariableKind::Import)?;
        self.linkage.imports.push(self.import_of(0, name, span));
        Ok(())
    }

    fn export(&mut self, name: Name, span: Span, exported: Exported) -> Fallible {
        if !self.linkage.exported_names.insert(name) {
            return Err(syntax_error(format!("Duplicate export of '{}'", self.names.show(name)), span));
        }
        self.linkage.exports.push((self.names.text(name).clone(), exported));
        Ok(())
    }

    fn export_declaration(&mut self) -> Fallible<Option<Id>> {
        self.advance();
        match self.token.kind {
            T::Star => self.export_star().map(|()| None),
            T::LBrace => self.export_list().map(|()| None),
            T::Default => self.export_default().map(Some),
            T::Var | T::Let | T::Const | T::Function | T::Class | T::Async => {
                let token = self.token;
                let declaration = self.list_item()?;
                if !matches!(
                    self.tree[declaration].kind,
                    Kind::Declaration { .. } | Kind::FunctionDeclaration { .. }
                ) {
                    return Err(self.unexpected_token(token));
                }
                self.export_bound_names(declaration)?;
                Ok(Some(declaration))
            }
            _ => Err(self.unexpected()),
        }
    }

    fn export_bound_names(&mut self, declaration: Id) -> Fallible {
        let mut pending = vec![declaration];
        while let Some(next) = pending.pop() {
            let node = self.tree[next];
            match node.kind {
                Kind::Identifier(name) | Kind::FunctionDeclaration { name, .. } => {
                    self.export(name, node.span, Exported::Variable(name, node.span))?;
                }
                Kind::Declaration { declarators: list, .. } | Kind::Array(list) | Kind::Object(list) => {
                    pending.extend(self.tree[list].iter().rev());
                }
                Kind::Declarator { target, .. }
                | Kind::Assign { target, .. }
                | Kind::Spread(target)
                | Kind::Property { value: target, .. } => pending.push(target),
                _ => {}
            }
        }
        Ok(())
    }

    fn export_star(&mut self) -> Fallible {
        self.advance();
        let name = if self.eat(T::As) { Some(self.export_name()?) } else { None };
        self.expect(T::From)?;
        let request = self.request(false)?;
        let Some((name, token)) = name else {
            self.linkage.star_exports.push(request);
            return Ok(());
        };
        self.export(name, token.span(), Exported::Indirect(self.import_of(request, None, token.span())))
    }

    fn export_list(&mut self) -> Fallible {
        self.advance();
        let mut entries = Vec::new();
        while !self.eat(T::RBrace) {
            let (local, token) = self.export_name()?;
            let name = if self.eat(T::As) { self.export_name()?.0 } else { local };
            entries.push((local, token, name, self.since(token.start)));
            if !self.at(T::RBrace) {
                self.expect(T::Comma)?;
            }
        }
        let request =
            if self.eat(T::From) { Some(self.request(false)?) } else { self.semicolon().map(|()| None)? };
        for (local, token, name, span) in entries {
            let exported = match request {
                Some(request) => Exported::Indirect(self.import_of(request, Some(local), token.span())),
                None if token.kind.is_plain_identifier() => Exported::Variable(local, span),
                None if token.kind == T::String => {
                    return Err(syntax_error(
                        "Invalid module export name without 'from' clause",
                        token.span(),
                    ));
                }
                None => return Err(syntax_error("Unexpected reserved word", token.span())),
            };
            self.export(name, span, exported)?;
        }
        Ok(())
    }

    fn export_default(&mut self) -> Fallible<Id> {
        let span = self.advance().span();
        if self.linkage.exported_names.contains(&Name::DEFAULT) {
            return Err(syntax_error("Duplicate export of 'default'", span));
        }
        let mut name = Name::DEFAULT_EXPORT;
        let statement;
        if self.at(T::Function) || self.at_async_function() {
            statement = self.function_declaration(true)?;
            if let Kind::FunctionDeclaration { name: own, .. } = self.tree[statement].kind {
                name = own;
            }
        } else if self.at(T::Class) {
            (statement, name) = self.class_declaration(true)?;
        } else {
            let value = self.assignment()?;
            self.semicolon()?;
            self.declare(name, VariableKind::Let, span)?;
            let target = self.tree.add(Kind::Identifier(name), span, span.start);
            statement = self.initialization(target, value, span.start);
        }
        self.export(Name::DEFAULT, span, Exported::Variable(name, span))?;
        Ok(statement)
    }
}
