//! Checks everything that the interpreter reads unchecked.

use super::{Bytecode, Entry, Instruction, Reg, SwitchTable, Use};

/// Why bytecode is not safe to run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Flaw {
    /// The address of the instruction, or zero for a flaw in a table.
    pub address: usize,
    /// What is wrong.
    pub reason: &'static str,
}

fn require(holds: bool, address: usize, reason: &'static str) -> Result<(), Flaw> {
    holds.then_some(()).ok_or(Flaw { address, reason })
}

impl Bytecode {
    /// Checks that operands are in range, and that control only ever reaches the start of an instruction.
    pub fn verify(&self) -> Result<(), Flaw> {
        let mut is_start = vec![false; self.code.len()];
        let mut targets = self.table_targets();
        let (mut rest, mut falls_through) = (&*self.code, true);
        while !rest.is_empty() {
            let address = self.code.len() - rest.len();
            is_start[address] = true;
            let instruction =
                Instruction::read(&mut rest).ok_or(Flaw { address, reason: "no valid instruction" })?;
            let mut is_in_range = true;
            instruction.each_use(|operand| {
                is_in_range &= self.has(operand);
                if let Use::Jump(jump) = operand {
                    let end = self.code.len() - rest.len();
                    targets.push((address, end.wrapping_add_signed(jump.0 as isize)));
                }
            });
            require(is_in_range, address, "an operand is out of range")?;
            falls_through = instruction.falls_through();
        }
        require(!falls_through, self.code.len(), "control runs off the end")?;
        for (address, target) in targets {
            require(is_start.get(target) == Some(&true), address, "a target is not an instruction")?;
        }
        self.verify_frame()
    }

    fn has(&self, operand: Use) -> bool {
        match operand {
            Use::Nothing | Use::Jump(_) => true,
            Use::RegistersBelow(end) => end <= self.registers.into(),
            Use::Name(name) => (name.0 as usize) < self.names.len(),
            Use::Cache(cache) => cache.0 < self.caches,
            Use::Literal(literal) => (literal.0 as usize) < self.literals.len(),
            Use::Child(child) => (child.0 as usize) < self.functions.len(),
        }
    }

    fn table_targets(&self) -> Vec<(usize, usize)> {
        let mut addresses: Vec<u32> = self.handlers.iter().map(|handler| handler.target).collect();
        for table in &self.switches {
            match table {
                SwitchTable::Dense { targets, .. } => addresses.extend(targets),
                SwitchTable::Sparse(cases) => addresses.extend(cases.iter().map(|case| case.1)),
                SwitchTable::Strings(cases) => addresses.extend(cases.iter().map(|case| case.1)),
            }
        }
        addresses.into_iter().map(|target| (0, target as usize)).collect()
    }

    fn verify_frame(&self) -> Result<(), Flaw> {
        let parameters_end = u32::from(Reg::FIRST_PARAMETER.0) + u32::from(self.parameters);
        require(parameters_end <= self.registers.into(), 0, "the parameters are outside the frame")?;
        let Entry { arguments, rest, new_target, .. } = self.entry;
        let exceptions = self.handlers.iter().map(|handler| handler.exception);
        let mut written =
            [arguments, rest, new_target, self.coroutine].into_iter().flatten().chain(exceptions);
        require(written.all(|register| register.0 < self.registers), 0, "a register is outside the frame")
    }
}

impl Instruction {
    /// Whether the next instruction can run after this one.
    #[must_use]
    pub fn falls_through(self) -> bool {
        !matches!(
            self,
            Self::Goto(_)
                | Self::Return(_)
                | Self::ReturnUndefined(_)
                | Self::ReturnDerived(_)
                | Self::AsyncReturn(_)
                | Self::AsyncThrow(_)
                | Self::Throw(_)
                | Self::Rethrow(_)
                | Self::ThrowError(_)
        )
    }
}
