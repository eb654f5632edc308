//! Finds the choices behind an outcome, and names the program's lines that they concern.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::io;
use std::ops::Range;
use std::time::Duration;

use coil_core::options::SeedChoices;
use coil_core::simulation::journal::{Entry, Role};

use super::Group;
use super::runner::Runner;
use super::shrink::shrink;
use super::summary::indented;

const CHOICES_SHOWN: usize = 6;

fn only(kept: &[Range<u64>]) -> Vec<String> {
    vec![format!("--seed-choices={}", SeedChoices(kept.to_vec()))]
}

/// `groups` has the failures first. `run_time` is that of a plain run.
pub(super) fn explain(groups: &[Group], run_time: Duration, runner: &Runner) -> io::Result<String> {
    let (first, calm_flags) = (&groups[0], only(&[]));
    let Some(calm) = runner.run(first.seeds[0], &calm_flags)? else { return Ok(String::new()) };
    let mut text = String::new();
    if !calm.is_success() {
        let number = groups.iter().position(|group| group.outcome == calm).map(|index| index + 1);
        let name =
            number.filter(|_| groups.len() > 1).map_or("This".into(), |number| format!("Outcome {number}"));
        if groups.iter().all(|group| !group.outcome.is_success()) {
            _ = writeln!(text, "\n{name} is a plain failure, not a race: it needs none of a seed's choices.");
        } else if number.is_some() {
            _ = writeln!(text, "\n{name} needs no choice: it is what happens when nothing is late.");
        }
    }
    // What differs from the calm run is what choices can explain, even if it is the run that passes.
    if let Some(odd) =
        groups.iter().find(|group| group.outcome != calm).filter(|_| groups.len() > 1 || calm.is_success())
    {
        text += &culprits(odd, odd.seeds[0] == first.seeds[0], run_time, runner)?;
    }
    Ok(runner.shorten(&text))
}

/// Shrinks the schedule of `odd`, and compares its callbacks with those of the calm schedule.
fn culprits(odd: &Group, needs_choices: bool, run_time: Duration, runner: &Runner) -> io::Result<String> {
    let seed = odd.seeds[0];
    let reproduces = |kept: &[_]| {
        runner.run(seed, &only(kept)).is_ok_and(|outcome| outcome.as_ref() == Some(&odd.outcome))
    };
    if !needs_choices && reproduces(&[]) {
        return Ok(format!(
            "\nSeed {seed} ends as it does with none of its choices, so no order is the cause. Look for Math.random,\n\
             which follows the seed, or for what the system hands out, such as a port or a temporary name.\n"
        ));
    }
    let whole = runner.journal(seed, &[])?;
    let is_suspect = |entry: &&Entry| matches!(entry.role, Role::Strong | Role::Fault);
    let suspects: BTreeSet<_> = whole.iter().filter(is_suspect).map(|entry| entry.number).collect();
    let (mut text, flags, own) = match shrink(&Vec::from_iter(suspects), run_time, reproduces) {
        None => (format!("\nSeed {seed} could not be shrunk.\n"), Vec::new(), whole),
        Some(kept) => {
            let count: u64 = kept.iter().map(|range| range.end - range.start).sum();
            let (flags, ending) = (only(&kept), odd.outcome.ending);
            let replay = runner.command_line(seed, &flags);
            let text =
                format!("\nSeed {seed} ({ending}) shrinks to {count} of its choices:\n  replay: {replay}\n");
            let journal = runner.journal(seed, &flags)?;
            (text, flags, journal)
        }
    };
    let choices = describe_choices(&own);
    if !choices.is_empty() {
        _ = write!(text, "\nIn that run:\n{}", indented(choices, CHOICES_SHOWN));
    }
    // After a fault the order differs as a matter of course.
    if own.iter().all(|entry| entry.role != Role::Fault)
        && let Some((early, change)) = first_change_of_order(&own, &runner.journal(seed, &only(&[]))?)
    {
        text += &change;
        if early.number > 0 {
            let waiter = match early.branch {
                0 => "--inspect-wait".into(),
                child => format!("--seed-pause-in={child}"),
            };
            let pause = [waiter, format!("--seed-pause={}", early.number)];
            _ = writeln!(
                text,
                "  pause there: {}",
                runner.command_line(seed, &[&flags[..], &pause].concat())
            );
        }
    }
    Ok(text)
}

/// An operation, with the file or address at stake and the lines that started it.
fn describe(entry: &Entry) -> String {
    let Entry { name, subject, site, package_site, .. } = entry;
    let what = match (&**name, &**subject) {
        (_, "") => name.clone(),
        ("socket", _) => format!("the connection to {subject}"),
        ("server", _) => format!("a connection to the server on {subject}"),
        _ => format!("{name} of {subject}"),
    };
    match (&**site, &**package_site) {
        ("", "") => what,
        (place, "") | ("", place) => format!("{what} ({place})"),
        _ => format!("{what} ({site}, through {package_site})"),
    }
}

fn describe_fault(entry: &Entry) -> String {
    format!("injected fault: {} {}", describe(entry), entry.effect)
}

/// The faults that a seed injects.
pub(super) fn faults(seed: u64, runner: &Runner) -> io::Result<Vec<String>> {
    let journal = if runner.injects_faults { runner.journal(seed, &[])? } else { Vec::new() };
    Ok(journal.iter().filter(|entry| entry.role == Role::Fault).map(describe_fault).collect())
}

/// The choices that concern the program and not its runner, the strongest first.
fn describe_choices(journal: &[Entry]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, entry) in journal.iter().enumerate().filter(|(_, entry)| entry.role != Role::Callback) {
        let is_callback = |other: &&Entry| other.role == Role::Callback && other.branch == entry.branch;
        let is_placed = !entry.site.is_empty() || !entry.package_site.is_empty();
        let line = match entry.role {
            Role::Fault => describe_fault(entry),
            _ if is_placed => format!("{} {}", describe(entry), entry.effect),
            _ if entry.name.is_empty() => match journal[index..].iter().find(is_callback) {
                Some(next) => format!("the process {} before {}", entry.effect, describe(next)),
                None => continue,
            },
            _ => continue,
        };
        lines.push((entry.role == Role::Slight, entry.role != Role::Fault, line));
    }
    lines.sort_by_key(|(is_slight, is_delay, _)| (*is_slight, *is_delay));
    lines.into_iter().map(|(.., line)| line).collect()
}

/// Subjects are left out, since temporary names and ports differ between runs.
fn is_same_operation(a: &Entry, b: &Entry) -> bool {
    (&a.name, &a.ordinal, &a.site, &a.package_site) == (&b.name, &b.ordinal, &b.site, &b.package_site)
}

fn callbacks_of(journal: &[Entry], branch: u64) -> Vec<&Entry> {
    let mut callbacks: Vec<_> =
        journal.iter().filter(|entry| entry.role == Role::Callback && entry.branch == branch).collect();
    // How many reads a socket's bytes took is no change of order.
    callbacks.dedup_by(|a, b| !a.subject.is_empty() && is_same_operation(a, b));
    callbacks
}

/// The callback that ran early, and the words for that.
fn first_change_of_order<'a>(own: &'a [Entry], calm: &[Entry]) -> Option<(&'a Entry, String)> {
    let branches: BTreeSet<_> = own.iter().map(|entry| entry.branch).collect();
    branches.into_iter().find_map(|branch| {
        let (own, calm) = (callbacks_of(own, branch), callbacks_of(calm, branch));
        let (early, overtaken) = own.iter().zip(&calm).find(|(a, b)| !is_same_operation(a, b))?;
        // As this run knew it, so that both lines have the same temporary names.
        let overtaken = own.iter().find(|entry| is_same_operation(entry, overtaken)).unwrap_or(overtaken);
        let change = format!(
            "\nThe order of these callbacks matters:\n  this run went on with  {}\n  where another ran      {}\n",
            describe(early),
            describe(overtaken)
        );
        Some((*early, change))
    })
}
