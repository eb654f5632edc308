//! Arguments, variables, clocks and random bytes.

use std::time::Duration;

use coil_core::native::{Context, ContextExt};
use coil_sys::clocks::{self, Clock};

use super::Call;
use super::abi::{Errno, Outcome};
use super::guest::Guest;

const RANDOM_CHUNK: u64 = 64 << 10;

fn write_strings(guest: &Guest, strings: &[String], pointers: u64, mut buffer: u64) -> Outcome {
    for (pointer, string) in (pointers..).step_by(4).zip(strings) {
        guest.write_size(pointer, buffer as usize)?;
        guest.write(buffer, &[string.as_bytes(), b"\0"].concat())?;
        buffer += string.len() as u64 + 1;
    }
    Ok(())
}

fn write_sizes(guest: &Guest, strings: &[String], count: u64, total: u64) -> Outcome {
    guest.write_size(count, strings.len())?;
    guest.write_size(total, strings.iter().map(|string| string.len() + 1).sum())
}

pub(super) fn args_get(call: &mut Call<'_>, [pointers, buffer, ..]: [u64; 9]) -> Outcome {
    write_strings(call.guest, &call.system.args, pointers, buffer)
}

pub(super) fn args_sizes_get(call: &mut Call<'_>, [count, total, ..]: [u64; 9]) -> Outcome {
    write_sizes(call.guest, &call.system.args, count, total)
}

pub(super) fn environ_get(call: &mut Call<'_>, [pointers, buffer, ..]: [u64; 9]) -> Outcome {
    write_strings(call.guest, &call.system.variables, pointers, buffer)
}

pub(super) fn environ_sizes_get(call: &mut Call<'_>, [count, total, ..]: [u64; 9]) -> Outcome {
    write_sizes(call.guest, &call.system.variables, count, total)
}

pub(super) fn clock(id: u64) -> Result<Clock, Errno> {
    [Clock::Wall, Clock::Monotonic, Clock::Process, Clock::Thread]
        .get(id as usize)
        .copied()
        .ok_or(Errno::INVAL)
}

/// Under a seed or virtual time, a program sees the time that its script does.
pub(super) fn now(clock: Clock, context: &Context) -> Duration {
    let is_simulated = context.core().simulated.is_some();
    match clock {
        Clock::Wall if is_simulated => context.event_loop().clock().wall_time(),
        Clock::Monotonic if is_simulated => context.event_loop().clock().now(),
        _ => clocks::now(clock),
    }
}

pub(super) fn clock_res_get(call: &mut Call<'_>, [id, result, ..]: [u64; 9]) -> Outcome {
    call.guest.write_words(result, &[clocks::resolution(clock(id)?).as_nanos() as u64])
}

pub(super) fn clock_time_get(call: &mut Call<'_>, [id, _precision, result, ..]: [u64; 9]) -> Outcome {
    call.guest.write_words(result, &[now(clock(id)?, call.context).as_nanos() as u64])
}

pub(super) fn random_get(call: &mut Call<'_>, [buffer, len, ..]: [u64; 9]) -> Outcome {
    call.guest.locate(buffer, len)?;
    for done in (0..len).step_by(RANDOM_CHUNK as usize) {
        let mut bytes = vec![0; (len - done).min(RANDOM_CHUNK) as usize];
        getrandom::fill(&mut bytes).map_err(|_| Errno::IO)?;
        call.guest.write(buffer + done, &bytes)?;
        call.context.poll_interrupt()?;
    }
    Ok(())
}

pub(super) fn sched_yield(_: &mut Call<'_>, _: [u64; 9]) -> Outcome {
    std::thread::yield_now();
    Ok(())
}
