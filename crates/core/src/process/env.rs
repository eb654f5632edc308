//! Environment variables.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::mutex::lock;

const BYTES_PER_VARIABLE: usize = size_of::<(String, (u64, String))>();

/// A clone shares the variables. Collect [`entries`](Self::entries) for a copy.
#[derive(Clone, Default)]
pub struct Env(Arc<Mutex<Variables>>);

#[derive(Default)]
struct Variables {
    /// Each value has its place in the order of definition, which is the order of enumeration.
    values: FxHashMap<String, (u64, String)>,
    defined: u64,
    bytes: usize,
}

impl Env {
    /// A copy of the real process's variables.
    pub fn inherited() -> Self {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
    }

    /// The value of a variable.
    pub fn get(&self, name: &str) -> Option<String> {
        lock(&self.0).values.get(name).map(|(_, value)| value.clone())
    }

    /// Sets a variable.
    pub fn set(&self, name: String, value: String) {
        let variables = &mut *lock(&self.0);
        variables.defined += 1;
        let name_len = name.len();
        let (_, stored) = variables.values.entry(name).or_insert_with(|| {
            variables.bytes += BYTES_PER_VARIABLE + name_len;
            (variables.defined, String::new())
        });
        variables.bytes = variables.bytes + value.len() - stored.len();
        *stored = value;
    }

    /// Removes a variable.
    pub fn remove(&self, name: &str) {
        let variables = &mut *lock(&self.0);
        if let Some((_, value)) = variables.values.remove(name) {
            variables.bytes -= BYTES_PER_VARIABLE + name.len() + value.len();
        }
    }

    /// The memory that the variables take.
    pub fn bytes(&self) -> usize {
        lock(&self.0).bytes
    }

    /// Every name and value.
    pub fn entries(&self) -> Vec<(String, String)> {
        let mut entries: Vec<_> = lock(&self.0).values.clone().into_iter().collect();
        entries.sort_unstable_by_key(|(_, (place, _))| *place);
        entries.into_iter().map(|(name, (_, value))| (name, value)).collect()
    }
}

impl FromIterator<(String, String)> for Env {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(entries: I) -> Self {
        let env = Self::default();
        entries.into_iter().for_each(|(name, value)| env.set(name, value));
        env
    }
}
