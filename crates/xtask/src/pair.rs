//! Node and Coil side by side, each in a process that answers many requests.

use std::path::Path;
use std::thread;

use anyhow::{Result, anyhow};
use coil_generator::{Host, Outcome};

use crate::oracle;

pub(crate) struct Pair {
    node: Host,
    coil: Host,
}

pub(crate) struct Outcomes {
    pub node: Outcome,
    pub coil: Outcome,
}

impl Outcomes {
    /// A crash or a hang is never agreement, even if both have it.
    pub fn agree(&self) -> bool {
        self.node == self.coil && matches!(self.node, Outcome::Answered(_))
    }
}

impl Pair {
    pub fn new(host: impl Fn(&Path) -> Host) -> Result<Self> {
        Ok(Self { node: host(&oracle::node()?), coil: host(&oracle::coil()?) })
    }

    pub fn ask(&mut self, requests: &[String]) -> Result<Vec<Outcomes>> {
        let (node, coil) = thread::scope(|scope| {
            let node = scope.spawn(|| self.node.ask(requests));
            let coil = self.coil.ask(requests);
            (node.join(), coil)
        });
        let node = node.map_err(|_| anyhow!("the thread that asks Node panicked"))??;
        Ok(node.into_iter().zip(coil?).map(|(node, coil)| Outcomes { node, coil }).collect())
    }

    pub fn ask_one(&mut self, request: &str) -> Result<Outcomes> {
        Ok(self.ask(&[request.to_owned()])?.remove(0))
    }

    pub fn restart(&mut self) {
        self.node.restart();
        self.coil.restart();
    }
}
