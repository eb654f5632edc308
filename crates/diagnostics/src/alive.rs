//! What keeps a runtime alive.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Site;
use crate::frame::Plain;
use crate::place::excerpt;

const FRAMES_SHOWN: usize = 8;
const MAX_KEEPERS: usize = 100;

/// Resources of one kind, made by one stack, that keep the loop alive.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Keeper {
    pub(crate) what: String,
    pub(crate) count: usize,
    /// Innermost first.
    pub(crate) stack: Vec<String>,
}

impl Keeper {
    /// Counts the resources that are alike. Each is given in words, with where it was made, and the order is kept.
    pub fn group(resources: impl IntoIterator<Item = (String, Site)>) -> Vec<Self> {
        let (mut keepers, mut places, mut others) = (Vec::<Self>::new(), FxHashMap::<_, usize>::default(), 0);
        for key in resources {
            if let Some(&at) = places.get(&key) {
                keepers[at].count += 1;
            } else if keepers.len() < MAX_KEEPERS {
                let stack =
                    key.1.as_ref().map(|site| excerpt(&site.users_stack(), FRAMES_SHOWN)).unwrap_or_default();
                keepers.push(Self { what: Plain(&key.0).to_string(), count: 1, stack });
                places.insert(key, keepers.len() - 1);
            } else {
                others += 1;
            }
        }
        keepers.extend((others > 0).then(|| Self {
            what: "other resources".into(),
            count: others,
            stack: Vec::new(),
        }));
        keepers
    }

    pub(crate) fn title(&self) -> String {
        if self.count == 1 { self.what.clone() } else { format!("{} × {}", self.count, self.what) }
    }
}

/// The list that `--why-alive` prints, after `occasion`.
pub fn describe_keepers(occasion: &str, keepers: &[Keeper]) -> String {
    let mut text = match keepers.iter().map(|keeper| keeper.count).sum::<usize>() {
        0 => format!("coil: {occasion}, and no resource keeps the loop alive\n"),
        1 => format!("coil: {occasion}, and 1 resource keeps the loop alive:\n"),
        count => format!("coil: {occasion}, and {count} resources keep the loop alive:\n"),
    };
    for keeper in keepers {
        _ = writeln!(text, "  {}", keeper.title());
        keeper.stack.iter().for_each(|frame| _ = writeln!(text, "    at {frame}"));
    }
    text
}
