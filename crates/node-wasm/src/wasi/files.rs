//! The calls on an open file, other than reading and writing.

use std::io::{Seek, SeekFrom};
use std::os::fd::AsFd;

use coil_sys::beneath;

use super::Call;
use super::abi::{Errno, Outcome, filestat, new_times, rights};

const LAST_ADVICE: u64 = 5;

/// Advice changes nothing that a program can see, so it is only checked.
pub(super) fn advise(call: &mut Call<'_>, [number, _, _, advice, ..]: [u64; 9]) -> Outcome {
    call.entry(number, rights::ADVISE)?;
    if advice <= LAST_ADVICE { Ok(()) } else { Err(Errno::INVAL.into()) }
}

pub(super) fn allocate(call: &mut Call<'_>, [number, offset, len, ..]: [u64; 9]) -> Outcome {
    Ok(beneath::allocate(call.file(number, rights::ALLOCATE)?.as_fd(), offset, len)?)
}

pub(super) fn datasync(call: &mut Call<'_>, [number, ..]: [u64; 9]) -> Outcome {
    Ok(call.file(number, rights::DATASYNC)?.sync_data()?)
}

pub(super) fn sync(call: &mut Call<'_>, [number, ..]: [u64; 9]) -> Outcome {
    Ok(call.file(number, rights::SYNC)?.sync_all()?)
}

pub(super) fn filestat_get(call: &mut Call<'_>, [number, result, ..]: [u64; 9]) -> Outcome {
    let entry = call.entry(number, rights::STAT)?;
    // A stream of the host's is of no known type, and has no size or times.
    let record = match entry.source.captured_stream(call.context) {
        Some(_) => [0; 8],
        None => filestat(&entry.source.file(call.context)?.metadata()?),
    };
    call.guest.write_words(result, &record)
}

pub(super) fn set_size(call: &mut Call<'_>, [number, size, ..]: [u64; 9]) -> Outcome {
    let file = call.file(number, rights::SET_SIZE)?;
    if i64::try_from(size).is_ok() { Ok(file.set_len(size)?) } else { Err(Errno::INVAL.into()) }
}

pub(super) fn set_times(call: &mut Call<'_>, [number, accessed, modified, flags, ..]: [u64; 9]) -> Outcome {
    let (accessed, modified) = new_times(accessed, modified, flags)?;
    Ok(beneath::set_times(call.file(number, rights::SET_TIMES)?.as_fd(), accessed, modified)?)
}

pub(super) fn seek(call: &mut Call<'_>, [number, offset, whence, result, ..]: [u64; 9]) -> Outcome {
    let (target, right) = match whence {
        0 => (SeekFrom::Start(offset), rights::SEEK),
        1 if offset == 0 => (SeekFrom::Current(0), rights::TELL),
        1 => (SeekFrom::Current(offset as i64), rights::SEEK),
        2 => (SeekFrom::End(offset as i64), rights::SEEK),
        _ => return Err(Errno::INVAL.into()),
    };
    let position = (&*call.file(number, right)?).seek(target)?;
    call.guest.write_words(result, &[position])
}

pub(super) fn tell(call: &mut Call<'_>, [number, result, ..]: [u64; 9]) -> Outcome {
    let position = (&*call.file(number, rights::TELL)?).stream_position()?;
    call.guest.write_words(result, &[position])
}
