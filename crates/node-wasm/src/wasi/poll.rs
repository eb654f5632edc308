//! `poll_oneoff`, which is also how a program sleeps.

use std::fs::File;
use std::os::fd::AsFd;
use std::rc::Rc;
use std::time::{Duration, Instant};

use coil_core::simulation::pass_time;
use coil_sys::descriptors::{Awaited, await_any, readiness};

use super::Call;
use super::abi::{Errno, Fault, Outcome, rights};
use super::process::{clock, now};
use super::streams::peek;

/// How long a call waits before it looks for an interrupt.
pub(super) const SLICE: Duration = Duration::from_millis(5);
pub(super) const INPUT: Awaited = Awaited { input: true, room: false };
pub(super) const ROOM: Awaited = Awaited { input: false, room: true };

const MOST_SUBSCRIPTIONS: u64 = 1 << 16;
const SUBSCRIPTION_BYTES: u64 = 48;
const EVENT_BYTES: u64 = 32;
/// `eventtype`.
const CLOCK: u64 = 0;
const READ: u64 = 1;
const WRITE: u64 = 2;
/// `subclockflags`.
const ABSOLUTE: u64 = 1;

enum Condition {
    /// This long after the call began.
    Time(Duration),
    Descriptor(Rc<File>, Awaited),
    Failed(Errno),
}

struct Subscription {
    user_data: u64,
    kind: u64,
    condition: Condition,
}

fn condition(call: &Call<'_>, kind: u64, at: u64) -> Outcome<Condition> {
    let subject = call.guest.number(at, 4)?;
    let (right, awaited) = match kind {
        CLOCK => {
            let (clock, time) = (clock(subject)?, Duration::from_nanos(call.guest.number(at + 8, 8)?));
            let is_absolute = call.guest.number(at + 24, 2)? & ABSOLUTE != 0;
            return Ok(Condition::Time(if is_absolute {
                time.saturating_sub(now(clock, call.context))
            } else {
                time
            }));
        }
        READ => (rights::READ, INPUT),
        WRITE => (rights::WRITE, ROOM),
        _ => return Err(Errno::INVAL.into()),
    };
    let entry = call.entry(subject, right | rights::POLL)?;
    Ok(match entry.source.captured_stream(call.context) {
        // There is no asking the host's stream, so it counts as ready.
        Some(_) => Condition::Time(Duration::ZERO),
        None => Condition::Descriptor(entry.source.file(call.context)?, awaited),
    })
}

impl Subscription {
    fn read(call: &Call<'_>, at: u64) -> Outcome<Self> {
        let (user_data, kind) = (call.guest.number(at, 8)?, call.guest.number(at + 8, 1)?);
        let condition = match condition(call, kind, at + 16) {
            Err(Fault::Errno(errno)) => Condition::Failed(errno),
            other => other?,
        };
        Ok(Self { user_data, kind, condition })
    }

    /// Its `event`, if that has happened.
    fn event(&self, elapsed: Duration) -> Option<[u64; 4]> {
        let (errno, unread, is_hung_up) = match &self.condition {
            Condition::Time(time) => (*time <= elapsed).then_some((Errno(0), 0, false))?,
            Condition::Failed(errno) => (*errno, 0, false),
            Condition::Descriptor(file, awaited) => match readiness(file.as_fd(), *awaited).transpose()? {
                // A socket whose peer has only stopped writing counts as hung up too.
                Ok(ready) if awaited.input && ready.unread == 0 => {
                    (Errno(0), 0, ready.is_hung_up || peek(file, &mut [0]).is_ok_and(|len| len == 0))
                }
                Ok(ready) => (Errno(0), ready.unread, ready.is_hung_up),
                Err(error) => (Errno::of(&error), 0, false),
            },
        };
        Some([self.user_data, u64::from(errno.0) | (self.kind << 16), unread, is_hung_up.into()])
    }
}

pub(super) fn poll_oneoff(call: &mut Call<'_>, [input, output, count, result, ..]: [u64; 9]) -> Outcome {
    call.guest.locate(input, count * SUBSCRIPTION_BYTES)?;
    call.guest.locate(output, count * EVENT_BYTES)?;
    if !(1..=MOST_SUBSCRIPTIONS).contains(&count) {
        return Err(Errno::INVAL.into());
    }
    let subscriptions = (0..count).map(|index| Subscription::read(call, input + index * SUBSCRIPTION_BYTES));
    let (subscriptions, start) = (subscriptions.collect::<Outcome<Vec<_>>>()?, Instant::now());
    let (mut descriptors, mut soonest) = (Vec::new(), Duration::MAX);
    for subscription in &subscriptions {
        match &subscription.condition {
            Condition::Time(time) => soonest = soonest.min(*time),
            Condition::Descriptor(file, awaited) => descriptors.push((file.as_fd(), *awaited)),
            Condition::Failed(_) => {}
        }
    }
    loop {
        let elapsed = start.elapsed();
        let events: Vec<_> = subscriptions.iter().filter_map(|it| it.event(elapsed)).collect();
        if !events.is_empty() {
            // The time that was asked for, unlike the time that it took, is the same in a replay.
            if soonest <= elapsed {
                pass_time(soonest, call.context);
            }
            call.guest.write_words(output, events.as_flattened())?;
            return call.guest.write_size(result, events.len());
        }
        await_any(&descriptors, Some(soonest.saturating_sub(elapsed).min(SLICE)));
        call.context.poll_interrupt()?;
    }
}
