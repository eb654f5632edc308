//! What the first steps of a pattern say about where a match can start.

use memchr::memmem::Finder;

use super::Step;

#[derive(Debug)]
pub(super) enum Opening {
    /// Every match begins with these Latin-1 characters, of which there are two or more.
    Text(Box<Finder<'static>>),
    /// The pattern begins with any number of this class. If it fails at one place in a run of those, it
    /// fails at the later ones, from which the run can only end where it has been tried to.
    Run(u32),
    Other,
}

impl Opening {
    pub(super) fn of(steps: &[Step]) -> Self {
        let mut first = steps.iter().filter(|step| !matches!(step, Step::Save(_)));
        let byte = |step: &Step| if let Step::Unit(unit) = step { u8::try_from(*unit).ok() } else { None };
        let text: Vec<u8> = first.clone().map_while(byte).collect();
        // What a reference matches depends on where the run began.
        let has_references = || steps.iter().any(|step| matches!(step, Step::BackReference { .. }));
        match first.next() {
            _ if text.len() > 1 => Self::Text(Box::new(Finder::new(&text).into_owned())),
            Some(Step::Run { class, max: u32::MAX, back: false, .. }) if !has_references() => {
                Self::Run(*class)
            }
            _ => Self::Other,
        }
    }
}
