//! The way out of nested statements, for `break`, `continue` and `return`.

use boa_interner::Sym;

use crate::{
    bytecompiler::{
        ByteCompiler,
        jump_control::{JumpRecord, JumpRecordAction, JumpRecordKind},
    },
    vm::opcode::Address,
};

impl ByteCompiler<'_> {
    pub(super) fn compile_break(&mut self, label: Option<Sym>) {
        let target = self.jump_info.iter().rposition(|info| match label {
            Some(_) => info.label() == label,
            None => info.is_loop() || info.is_switch(),
        });
        JumpRecord::new(JumpRecordKind::Break, self.way_out(target))
            .perform_actions(Self::DUMMY_ADDRESS, self);
    }

    pub(super) fn compile_continue(&mut self, label: Option<Sym>) {
        let open = &self.jump_info;
        let target = match label {
            // Further labels may stand between this one and its loop.
            Some(_) => open
                .iter()
                .rposition(|info| info.label() == label)
                .and_then(|labelled| (labelled..open.len()).find(|&index| open[index].is_loop())),
            None => open.iter().rposition(|info| info.is_loop()),
        };
        JumpRecord::new(JumpRecordKind::Continue, self.way_out(target))
            .perform_actions(Self::DUMMY_ADDRESS, self);
    }

    /// What has to be done, last step first, to reach the open statement `target` or else to leave the function.
    pub(super) fn way_out(&self, target: Option<usize>) -> Vec<JumpRecordAction> {
        let mut actions = Vec::new();
        for (index, info) in self.jump_info.iter().enumerate().rev() {
            let go_to_end = JumpRecordAction::Transfer { index: index as u32 };
            actions.push(JumpRecordAction::PopEnvironments {
                count: self.jump_info_open_environment_count(index),
            });
            if Some(index) == target {
                actions.push(go_to_end);
                break;
            }
            if let Some((finally_throw_flag, finally_throw_index)) = info.finally_throw
                && !info.in_finally()
            {
                let index = info.jumps.len() as u32;
                actions.push(JumpRecordAction::HandleFinally {
                    index,
                    finally_throw_flag,
                    finally_throw_index,
                });
                actions.push(go_to_end);
            }
            // The iterator is closed after its loop, where no handler of the loop's body can catch what that throws.
            if info.iterator_loop() {
                actions.extend([
                    go_to_end,
                    JumpRecordAction::CloseIterator { r#async: info.for_await_of_loop() },
                ]);
            }
        }
        actions.reverse();
        actions
    }

    /// Ends a loop that begins at `start`. A jump that only passes through goes on from here.
    pub(crate) fn land_loop_jumps(&mut self, jumps: Vec<JumpRecord>, start: Address) {
        for jump in jumps {
            let passes_through = !jump.actions.is_empty();
            let skip = passes_through.then(|| self.jump());
            if passes_through {
                self.patch_jump(jump.label);
            }
            jump.perform_actions(start, self);
            if let Some(skip) = skip {
                self.patch_jump(skip);
            }
        }
    }

    /// Starts a handler that drops the iterators of the loops and patterns that a throw leaves.
    pub(crate) fn push_statement_handler(&mut self) -> u32 {
        let handler = self.push_handler();
        let open_loops = self.jump_info.iter().filter(|info| info.iterator_loop()).count();
        self.handlers[handler as usize].iterator_count = open_loops as u32 + self.open_patterns;
        handler
    }
}
