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
    /// Whether changes reach the real process too.
    is_mirrored: bool,
}

/// Sets or removes a variable of the real process, if the system can hold it.
fn set_real(name: &str, value: Option<&str>) {
    if name.is_empty() || name.contains(['=', '\0']) {
        return;
    }
    // SAFETY: Rust's own readers take a lock. C code that reads on another thread does not, and that is so on
    // Node too. Only a program that loads an addon comes here, and an addon may need the variable to work.
    unsafe {
        match value.and_then(|value| value.split('\0').next()) {
            Some(value) => std::env::set_var(name, value),
            None => std::env::remove_var(name),
        }
    }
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
        if variables.is_mirrored {
            set_real(&name, Some(&value));
        }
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
            if variables.is_mirrored {
                set_real(name, None);
            }
            variables.bytes -= BYTES_PER_VARIABLE + name.len() + value.len();
        }
    }

    /// Makes these the real process's variables, now and as they change.
    pub(super) fn mirror(&self) {
        let variables = &mut *lock(&self.0);
        if std::mem::replace(&mut variables.is_mirrored, true) {
            return;
        }
        let mut real: FxHashMap<_, _> = Self::inherited().entries().into_iter().collect();
        for (name, (_, value)) in &variables.values {
            if real.remove(name).as_ref() != Some(value) {
                set_real(name, Some(value));
            }
        }
        real.keys().for_each(|name| set_real(name, None));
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
