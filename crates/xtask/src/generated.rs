//! Runs generated programs on Node and on Coil, and shrinks those on which they differ.

use std::fs;
use std::mem::discriminant;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use coil_generator::{Digests, Grammar, Host, Outcome};
use similar::TextDiff;

use crate::oracle;
use crate::pair::{Outcomes, Pair};

/// How many programs are sent at a time.
const BATCH: usize = 100;

/// The `generated` command.
#[derive(clap::Args)]
pub struct Command {
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// How many programs to run.
    #[arg(long, default_value_t = 5000)]
    count: u64,
    /// Stop after this many differences.
    #[arg(long, default_value_t = 20)]
    most: usize,
    /// Where the shrunk programs go, as scripts named after their seeds.
    #[arg(long, default_value = "target/generated")]
    out: PathBuf,
    /// Print the program of one seed as a script, and run nothing.
    #[arg(long, value_name = "SEED", exclusive = true)]
    print: Option<u64>,
    /// Record Node's digests for `cargo test`, which is needed after a change to the generator.
    #[arg(long, exclusive = true)]
    record: bool,
}

impl Command {
    /// Runs the command.
    pub fn run(self) -> Result<()> {
        if self.record {
            return Digests::of(&oracle::node()?)?.record();
        }
        let grammar = Grammar::read()?;
        if let Some(seed) = self.print {
            print!("{}", grammar.program(seed).as_script());
            return Ok(());
        }
        self.compare(&grammar)
    }

    fn compare(&self, grammar: &Grammar) -> Result<()> {
        let mut pair = Pair::new(Host::for_programs)?;
        let (mut tally, mut differences) = (Tally::default(), 0);
        let end = self.from.saturating_add(self.count);
        'seeds: for first in (self.from..end).step_by(BATCH) {
            let seeds = (first..end).take(BATCH);
            let sources: Vec<String> = seeds.clone().map(|seed| grammar.program(seed).to_string()).collect();
            for (seed, outcomes) in seeds.zip(pair.ask(&sources)?) {
                tally.add(&outcomes.node);
                if !outcomes.agree() {
                    self.report(seed, outcomes, grammar, &mut pair)?;
                    differences += 1;
                    if differences >= self.most {
                        break 'seeds;
                    }
                }
            }
        }
        let Tally { programs, lines, errors, refused } = tally;
        println!(
            "{programs} programs, of which Node refused {refused}, logged {lines} lines with {errors} errors."
        );
        ensure!(differences == 0, "Node and Coil differ on {differences}; see {}", self.out.display());
        println!("Node and Coil agree.");
        Ok(())
    }

    fn report(&self, seed: u64, mut outcomes: Outcomes, grammar: &Grammar, pair: &mut Pair) -> Result<()> {
        let mut program = grammar.program(seed);
        // Each step towards a smaller hang would have to wait for it.
        if outcomes.node != Outcome::Hung && outcomes.coil != Outcome::Hung {
            program.shrink(grammar, |source| {
                let shorter = pair.ask_one(source)?;
                let is_alike = !shorter.agree()
                    && is_same_kind(&shorter.node, &outcomes.node)
                    && is_same_kind(&shorter.coil, &outcomes.coil);
                if is_alike {
                    outcomes = shorter;
                }
                Ok(is_alike)
            })?;
        }
        fs::create_dir_all(&self.out)?;
        fs::write(self.out.join(format!("{seed}.cjs")), program.as_script())?;
        let (node, coil) = (format!("{}\n", outcomes.node), format!("{}\n", outcomes.coil));
        println!("== seed {seed}\n{}", program.to_string().trim());
        println!(
            "{}",
            TextDiff::from_lines(&node, &coil).unified_diff().context_radius(2).header("node", "coil")
        );
        Ok(())
    }
}

fn is_refusal(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Answered(log) if log.starts_with("refused"))
}

/// Keeps shrinking from sliding to another fault, such as from a wrong value to a syntax error that is missed.
fn is_same_kind(one: &Outcome, other: &Outcome) -> bool {
    discriminant(one) == discriminant(other) && is_refusal(one) == is_refusal(other)
}

/// Shows whether the programs run deep. Many errors or refusals mean that a rule needs mending.
#[derive(Default)]
struct Tally {
    programs: usize,
    lines: usize,
    errors: usize,
    refused: usize,
}

impl Tally {
    fn add(&mut self, outcome: &Outcome) {
        self.programs += 1;
        self.refused += usize::from(is_refusal(outcome));
        if let Outcome::Answered(log) = outcome {
            self.lines += log.lines().count();
            self.errors += log.lines().filter(|line| line.ends_with("Error")).count();
        }
    }
}
