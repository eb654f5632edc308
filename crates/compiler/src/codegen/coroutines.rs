//! `yield`, `yield*`, and the steps of iteration that they share with `for await`.

use super::Compiler;
use crate::bytecode::{ErrorKind, Jump, Reg, op};
use crate::limits::Fallible;
use crate::tree::{Id, Kind};

/// How `YieldDelegated` says that the generator was resumed.
const NEXT: i32 = 0;
const THROW: i32 = 1;
const RETURN: i32 = 2;

impl Compiler<'_, '_> {
    /// An `await`, a `yield` or a `yield*`.
    pub(super) fn suspend(&mut self, id: Id, dst: Reg) -> Fallible {
        let (node, resumption) = (&self.tree[id], self.resumption(id));
        match node.kind {
            Kind::Await(operand) => {
                let src = self.operand_for(operand, dst)?;
                emit!(self @ node.position, Await { dst, src, live: self.code.live() });
            }
            Kind::Yield(operand) => self.yield_value(operand, node.position, dst)?,
            Kind::YieldAll(operand) => self.yield_all(operand, node.position, dst)?,
            _ => {}
        }
        self.increment(resumption);
        Ok(())
    }

    pub(super) fn await_in_place(&mut self, register: Reg) {
        emit!(self, Await { dst: register, src: register, live: self.code.live() });
    }

    fn await_if_async(&mut self, register: Reg) {
        if self.record.is_async {
            self.await_in_place(register);
        }
    }

    pub(super) fn get_field(&mut self, dst: Reg, object: Reg, name: &str) {
        emit!(self, GetField { dst, object, name: self.ascii(name), cache: self.code.cache() });
    }

    fn yield_value(&mut self, operand: Option<Id>, position: u32, dst: Reg) -> Fallible {
        let sent = self.code.scratch(dst);
        let mut src = sent;
        match operand {
            Some(operand) => src = self.operand_for(operand, sent)?,
            None => emit!(self, LoadUndefined { dst: sent }),
        }
        self.code.at(position);
        let (live, returned) = (self.code.live(), self.code.label());
        if self.record.is_async {
            emit!(self, Await { dst: sent, src, live });
            src = sent;
        }
        self.code.emit_jump(op::Yield { dst: sent, src, live, on_return: Jump(0) }.into(), returned);
        if self.record.is_async || self.clean_up_from(0).is_some() {
            let resumed = self.code.label();
            jump!(self, Goto {} => resumed);
            self.code.bind(returned);
            self.await_if_async(sent);
            self.return_value(Some(sent));
            self.code.bind(resumed);
        } else {
            self.late_returns.push((returned, sent));
        }
        self.transfer(dst, sent);
        Ok(())
    }

    fn yield_all(&mut self, operand: Id, position: u32, dst: Reg) -> Fallible {
        let (record, resumption, result) = (self.code.pair(), self.code.pair(), self.code.temporary());
        let (iterator, sent, mode, is_async) =
            (record.0, resumption.0, resumption.second(), self.record.is_async);
        let src = self.operand_for(operand, result)?;
        self.blame_iterated(operand);
        emit!(self, GetIteratorRecord { record, src, is_async });
        emit!(self @ position, LoadUndefined { dst: sent });
        emit!(self, LoadInt { dst: mode, value: NEXT });
        let [call, not_next, throw, finished, returned, end] = [(); 6].map(|()| self.code.label());

        let again = self.code.here();
        jump!(self, JumpStrictEqualInt { left: mode, right: NEXT, when: false } => not_next);
        self.copy(result, record.second());
        self.code.bind(call);
        self.call_with(result, iterator, Some(sent), result);
        self.await_if_async(result);
        emit!(self, CheckIteratorResult { src: result });
        self.get_field(sent, result, "done");
        jump!(self, JumpIfTrue { src: sent } => finished);
        if is_async {
            self.get_field(result, result, "value");
        }
        emit!(self, YieldDelegated { dst: resumption, src: result, live: self.code.live() });
        jump!(self, Goto {} => again);

        self.code.bind(not_next);
        jump!(self, JumpStrictEqualInt { left: mode, right: THROW, when: true } => throw);
        let start = self.code.address();
        self.await_if_async(sent);
        let rejected = self.code.handler(start, sent, self.scopes.level);
        self.get_field(result, iterator, "return");
        jump!(self, JumpNullish { src: result, when: false } => call);
        self.await_if_async(sent);
        jump!(self, Goto {} => returned);

        self.code.bind(rejected);
        emit!(self, LoadInt { dst: mode, value: THROW });
        self.code.bind(throw);
        self.get_field(result, iterator, "throw");
        jump!(self, JumpNullish { src: result, when: false } => call);
        self.close_iterator(iterator, is_async, false);
        self.throw(ErrorKind::Type, "The iterator does not provide a 'throw' method");

        self.code.bind(finished);
        self.get_field(sent, result, "value");
        jump!(self, JumpStrictEqualInt { left: mode, right: RETURN, when: false } => end);
        self.code.bind(returned);
        self.return_value(Some(sent));
        self.code.bind(end);
        self.transfer(dst, sent);
        Ok(())
    }

    /// Calls the iterator's `return`, if it has one. If `is_throwing`, whatever comes of that is ignored.
    pub(super) fn close_iterator(&mut self, iterator: Reg, is_async: bool, is_throwing: bool) {
        self.with_temporaries(|this| {
            let (result, start, end) = (this.code.temporary(), this.code.address(), this.code.label());
            this.get_field(result, iterator, "return");
            jump!(this, JumpNullish { src: result, when: true } => end);
            this.call_with(result, iterator, None, result);
            if is_async {
                this.await_in_place(result);
            }
            if is_throwing {
                let ignored = this.code.handler(start, result, this.scopes.level);
                this.code.bind(ignored);
            } else {
                emit!(this, CheckIteratorResult { src: result });
            }
            this.code.bind(end);
        });
    }
}
