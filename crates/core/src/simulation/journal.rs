//! `--seed-journal`: the choices and callbacks of a seeded run, from which a search explains it.
//!
//! A run's workers and children append to the same file. Each line has fields parted by tabs: the
//! format's version, the runtime's branch, a [`Role`], a number, what a choice did, and then an
//! operation's name, ordinal, subject, site and site in a package.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use coil_loop::{Cause, Deviation, Fault};

const VERSION: &str = "1";

/// What a line is about.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Role {
    /// A callback started.
    Callback,
    /// A choice that an idle machine makes too.
    Slight,
    /// A long delay or a hold.
    Strong,
    /// An injected failure.
    Fault,
}

impl Role {
    const ALL: [Self; 4] = [Self::Callback, Self::Slight, Self::Strong, Self::Fault];

    fn name(self) -> &'static str {
        match self {
            Self::Callback => "callback",
            Self::Slight => "slight",
            Self::Strong => "strong",
            Self::Fault => "fault",
        }
    }
}

/// One line of a journal. A field that does not apply is empty.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Tells a run's workers and children apart. It is 0 for the first runtime.
    pub branch: u64,
    /// What it is about.
    pub role: Role,
    /// The choice's number, as `--seed-choices` takes it, or the callback's for `--seed-pause`, which is 0 in a worker.
    pub number: u64,
    /// What the choice did, as the end of a sentence.
    pub effect: String,
    /// The operation, such as `fs.stat`.
    pub name: String,
    /// Tells apart the operations that one place started.
    pub ordinal: String,
    /// The file or address that the operation touches.
    pub subject: String,
    /// The line of the project that led to it.
    pub site: String,
    /// The line of a package that started it.
    pub package_site: String,
}

impl Entry {
    /// `None` for a line of another version, or one that was cut short.
    pub fn parse(line: &str) -> Option<Self> {
        let mut fields = line.strip_prefix(VERSION)?.strip_prefix('\t')?.split('\t');
        let (branch, role) = (fields.next()?.parse().ok()?, fields.next()?);
        let role = Role::ALL.into_iter().find(|known| known.name() == role)?;
        let number = fields.next()?.parse().ok()?;
        let [effect, name, ordinal, subject, site, package_site] =
            std::array::from_fn(|_| fields.next().unwrap_or_default().to_owned());
        Some(Self { branch, role, number, effect, name, ordinal, subject, site, package_site })
    }
}

/// A script's text with no control character in it, so that it stays one field and cannot drive a terminal.
pub(super) struct Field<'a>(pub(super) &'a str);

impl fmt::Display for Field<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|it| {
            if it.is_control() {
                write!(formatter, "{}", it.escape_default())
            } else {
                write!(formatter, "{it}")
            }
        })
    }
}

pub(super) struct Journal {
    file: File,
    branch: u64,
}

impl Journal {
    pub(super) fn open(path: &Path, branch: u64) -> io::Result<Self> {
        Ok(Self { file: File::options().create(true).append(true).open(path)?, branch })
    }

    /// One write for each line, so that processes do not mix theirs and a killed run loses none.
    fn append(&self, role: Role, number: u64, effect: &str, cause: Option<&dyn Cause>) {
        let operation = cause.map(ToString::to_string).unwrap_or_default();
        let line = format!("{VERSION}\t{}\t{}\t{number}\t{effect}\t{operation}\n", self.branch, role.name());
        // A failure costs only the explanation.
        _ = (&self.file).write_all(line.as_bytes());
    }

    pub(super) fn note_callback(&self, number: u64, cause: &dyn Cause) {
        self.append(Role::Callback, number, "", Some(cause));
    }

    pub(super) fn note_choice(&self, number: u64, deviation: Deviation, cause: Option<&dyn Cause>) {
        let (role, effect) = describe(deviation);
        self.append(role, number, &effect, cause);
    }
}

fn describe(deviation: Deviation) -> (Role, String) {
    let ms = |time: Duration| {
        format!("{:.*} ms", if time.as_millis() < 10 { 2 } else { 0 }, time.as_secs_f64() * 1e3)
    };
    match deviation {
        Deviation::Jitter(time) => (Role::Slight, format!("was {} late", ms(time))),
        Deviation::Pause(time) => (Role::Slight, format!("paused for {}", ms(time))),
        Deviation::ShortRead(size) => (Role::Slight, format!("had a read cut after byte {size}")),
        Deviation::Late(time) => (Role::Strong, format!("was {} late", ms(time))),
        Deviation::Stall(time) => (Role::Strong, format!("stalled for {}", ms(time))),
        Deviation::HeldUntilSettled => (Role::Strong, "was held until all else had settled".into()),
        Deviation::HeldPastTimer => (Role::Strong, "was held, past the next timer if one was near".into()),
        Deviation::HeldForRival => (Role::Strong, "was held for another operation on it".into()),
        Deviation::Fault(Fault::Refused) => (Role::Fault, "was refused (ECONNREFUSED)".into()),
        Deviation::Fault(Fault::Reset) => (Role::Fault, "was reset (ECONNRESET)".into()),
        Deviation::Fault(Fault::Stalled) => {
            (Role::Fault, format!("stalled for {} s", Fault::STALL.as_secs()))
        }
        Deviation::Fault(Fault::NoSpace) => (Role::Fault, "failed for lack of space (ENOSPC)".into()),
    }
}
