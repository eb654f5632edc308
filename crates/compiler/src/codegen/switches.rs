//! `switch`, which goes by a table if its cases are constants of one kind.

use super::Compiler;
use super::assembler::Label;
use super::constants::Constant;
use super::control::Purpose;
use crate::bytecode::{Reg, SwitchTable};
use crate::limits::Fallible;
use crate::tree::{Id, Kind, List, Scope, Span};

/// Fewer cases than this are compared one by one.
const MIN_TABLE: usize = 4;
/// A table with an entry for each integer may have this many entries for each case.
const MAX_SPREAD: usize = 8;

impl Compiler<'_, '_> {
    pub(super) fn switch(&mut self, subject: Id, scope: Scope, cases: List) -> Fallible {
        let cases: Vec<_> = (self.tree[cases].iter())
            .filter_map(|&case| match self.tree[case].kind {
                Kind::Case { test, body } => Some((test, body, self.code.label(), self.tree[case].span)),
                _ => None,
            })
            .collect();
        let tests: Vec<_> = cases.iter().filter_map(|&(test, _, label, _)| Some((test?, label))).collect();
        let last_computed = tests.iter().rfind(|test| self.constant(test.0).is_none());
        let start = self.tree[subject].span.end;
        let later = Span { start, end: last_computed.map_or(start, |test| self.tree[test.0].span.end) };
        let src = self.operand_before(subject, later, None)?;
        self.in_scope(scope, |this| {
            cases.iter().try_for_each(|case| this.hoist_functions(case.1))?;
            this.with_target(Purpose::Break, |this, end| {
                this.dispatch(src, &tests)?;
                jump!(this, Goto {} => cases.iter().find(|case| case.0.is_none()).map_or(end, |case| case.2));
                cases.iter().try_for_each(|&(_, body, label, span)| {
                    this.code.bind(label);
                    this.count(span);
                    this.statements(body)
                })
            })
        })
    }

    fn dispatch(&mut self, src: Reg, tests: &[(Id, Label)]) -> Fallible {
        let no_match = self.code.label();
        if tests.len() >= MIN_TABLE
            && self.code.is_reachable()
            && let Some(table) = self.integer_table(tests, no_match).or_else(|| self.string_table(tests))
        {
            emit!(self, Switch { src, table: self.code.switches.len() as u32 });
            self.code.switches.push(table);
            tests.iter().for_each(|test| self.code.keep(test.1));
        } else {
            for &(test, label) in tests {
                self.with_temporaries(|this| this.branch_if_same(src, test, true, label))?;
            }
        }
        self.code.bind(no_match);
        Ok(())
    }

    fn integer_table(&mut self, tests: &[(Id, Label)], no_match: Label) -> Option<SwitchTable> {
        let cases = tests.iter().map(|&(test, label)| Some((self.int_constant(test)?, label.0)));
        let cases = first_of_each(cases.collect::<Option<_>>()?);
        let lowest = cases.first()?.0;
        let last_index = cases.last()?.0.abs_diff(lowest) as usize;
        if last_index >= cases.len() * MAX_SPREAD {
            return Some(SwitchTable::Sparse(cases.into()));
        }
        let mut targets = vec![no_match.0; last_index + 1];
        for (value, label) in cases {
            targets[value.abs_diff(lowest) as usize] = label;
        }
        Some(SwitchTable::Dense { lowest, targets: targets.into() })
    }

    fn string_table(&mut self, tests: &[(Id, Label)]) -> Option<SwitchTable> {
        let cases = tests.iter().map(|&(test, label)| match self.constant(test)? {
            Constant::String(name) => Some((name, label.0)),
            _ => None,
        });
        let cases = first_of_each(cases.collect::<Option<_>>()?);
        Some(SwitchTable::Strings(
            cases.into_iter().map(|(name, label)| (self.code.name(name), label)).collect(),
        ))
    }
}

/// Sorts cases by value, and drops those that an earlier one hides.
fn first_of_each<V: Ord + Copy>(mut cases: Vec<(V, u32)>) -> Vec<(V, u32)> {
    cases.sort_by_key(|case| case.0);
    cases.dedup_by_key(|case| case.0);
    cases
}
