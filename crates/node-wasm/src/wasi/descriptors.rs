//! A program's table of descriptors, and the calls that only read or change that.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::rc::Rc;

use coil_core::native::{Context, ContextExt};
use coil_sys::beneath;

use super::Call;
use super::abi::{ANY_SYNC, Errno, FileKind, Outcome, modes, rights};

pub(super) enum Source {
    Own(Rc<File>),
    /// A descriptor of the script's, by its number. It stays the script's to close.
    Scripts(i32),
}

pub(super) struct Entry {
    pub(super) source: Source,
    pub(super) kind: FileKind,
    pub(super) rights: Cell<u64>,
    /// The most that a descriptor can have which is opened through this one.
    pub(super) inherited_rights: Cell<u64>,
    pub(super) flags: Cell<u64>,
    /// The name under which the program was given this folder.
    pub(super) preopen: Option<String>,
    /// A folder's names as they were when the program began to read them.
    pub(super) listing: RefCell<Vec<OsString>>,
}

#[derive(Default)]
pub(super) struct Descriptors(BTreeMap<u64, Rc<Entry>>);

impl Descriptors {
    /// Gives `entry` the lowest free number.
    pub(super) fn insert(&mut self, entry: Entry) -> usize {
        let is_full = self.0.last_key_value().is_none_or(|(&last, _)| last as usize + 1 == self.0.len());
        let gap = || (0..).zip(self.0.keys()).position(|(expected, &number)| number != expected);
        let number = if is_full { None } else { gap() }.unwrap_or(self.0.len());
        self.0.insert(number as u64, Rc::new(entry));
        number
    }
}

impl Source {
    /// The standard stream that this is, if the host has put its own in that one's place.
    pub(super) fn captured_stream(&self, context: &Context) -> Option<i32> {
        match *self {
            Self::Scripts(stream @ 0..=2) if context.settings().stdio.inherited(stream).is_none() => {
                Some(stream)
            }
            _ => None,
        }
    }

    pub(super) fn file(&self, context: &Context) -> io::Result<Rc<File>> {
        let copy = match *self {
            Self::Own(ref file) => return Ok(file.clone()),
            Self::Scripts(stream @ 0..=2) => context
                .settings()
                .stdio
                .inherited(stream)
                .ok_or(coil_sys::errno::Errno::BADF)?
                .try_clone_to_owned(),
            Self::Scripts(number) => context.process().descriptors.get(number).fd()?.try_clone_to_owned(),
        };
        Ok(Rc::new(copy?.into()))
    }
}

impl Entry {
    pub(super) fn new(
        source: Source,
        mut rights: u64,
        inherited_rights: u64,
        context: &Context,
    ) -> io::Result<Self> {
        let mut kind = FileKind::Unknown;
        if source.captured_stream(context).is_none() {
            let file = source.file(context)?;
            kind = file.metadata()?.file_type().into();
            // This is how a program tells a terminal.
            if kind == FileKind::CharacterDevice && file.is_terminal() {
                rights &= !(rights::SEEK | rights::TELL);
            }
        }
        let (rights, inherited_rights) = (rights.into(), inherited_rights.into());
        Ok(Self {
            source,
            kind,
            rights,
            inherited_rights,
            flags: Cell::new(0),
            preopen: None,
            listing: RefCell::default(),
        })
    }
}

impl Call<'_> {
    /// The entry for `number`, if it has all of `rights`.
    pub(super) fn entry(&self, number: u64, rights: u64) -> Outcome<Rc<Entry>> {
        let entry = self.system.descriptors.borrow().0.get(&number).cloned().ok_or(Errno::BADF)?;
        if entry.rights.get() & rights == rights { Ok(entry) } else { Err(Errno::NOTCAPABLE.into()) }
    }

    pub(super) fn file(&self, number: u64, rights: u64) -> Outcome<Rc<File>> {
        Ok(self.entry(number, rights)?.source.file(self.context)?)
    }
}

pub(super) fn close(call: &mut Call<'_>, [number, ..]: [u64; 9]) -> Outcome {
    Ok(call.system.descriptors.borrow_mut().0.remove(&number).map(drop).ok_or(Errno::BADF)?)
}

pub(super) fn renumber(call: &mut Call<'_>, [from, to, ..]: [u64; 9]) -> Outcome {
    let (entry, _) = (call.entry(from, 0)?, call.entry(to, 0)?);
    let table = &mut call.system.descriptors.borrow_mut().0;
    table.remove(&from);
    table.insert(to, entry);
    Ok(())
}

pub(super) fn fdstat_get(call: &mut Call<'_>, [number, result, ..]: [u64; 9]) -> Outcome {
    let entry = call.entry(number, 0)?;
    let kind_and_flags = entry.kind as u64 | (entry.flags.get() << 16);
    call.guest.write_words(result, &[kind_and_flags, entry.rights.get(), entry.inherited_rights.get()])
}

pub(super) fn set_flags(call: &mut Call<'_>, [number, flags, ..]: [u64; 9]) -> Outcome {
    let entry = call.entry(number, rights::SET_FLAGS)?;
    if (flags ^ entry.flags.get()) & ANY_SYNC != 0 {
        return Err(Errno::NOTSUP.into());
    }
    beneath::set_modes(entry.source.file(call.context)?.as_fd(), modes(flags))?;
    entry.flags.set(flags & 0xffff);
    Ok(())
}

pub(super) fn set_rights(call: &mut Call<'_>, [number, rights, inherited, ..]: [u64; 9]) -> Outcome {
    let entry = call.entry(number, rights)?;
    if inherited & !entry.inherited_rights.get() != 0 {
        return Err(Errno::NOTCAPABLE.into());
    }
    entry.rights.set(rights);
    entry.inherited_rights.set(inherited);
    Ok(())
}

pub(super) fn prestat_get(call: &mut Call<'_>, [number, result, ..]: [u64; 9]) -> Outcome {
    let len = call.entry(number, 0)?.preopen.as_ref().ok_or(Errno::BADF)?.len();
    call.guest.write_words(result, &[(len as u64) << 32])
}

pub(super) fn prestat_dir_name(call: &mut Call<'_>, [number, buffer, room, ..]: [u64; 9]) -> Outcome {
    let entry = call.entry(number, 0)?;
    let name = entry.preopen.as_ref().ok_or(Errno::BADF)?;
    if name.len() as u64 > room {
        Err(Errno::NOBUFS.into())
    } else {
        call.guest.write(buffer, name.as_bytes())
    }
}
