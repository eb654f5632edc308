//! How far a synthetic module has got.

use super::{ModuleStatus, SyntheticModule};
use crate::{JsError, builtins::promise::PromiseState, module::Status};

impl SyntheticModule {
    pub(crate) fn status(&self) -> Status {
        match &*self.state.borrow() {
            ModuleStatus::Unlinked => Status::Unlinked,
            ModuleStatus::Linked { .. } if self.is_running.get() => Status::Evaluating,
            ModuleStatus::Linked { .. } => Status::Linked,
            ModuleStatus::Evaluated { promise, .. } => match promise.state() {
                PromiseState::Rejected(reason) => Status::Errored(JsError::from_opaque(reason)),
                _ => Status::Evaluated,
            },
        }
    }
}
