//! One thread serves the deadlines of every runtime in the process.

use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::mutex::lock;

/// The thread ends when it has had no alarm for this long.
const LINGER: Duration = Duration::from_secs(1);

/// A time, then a serial number that tells alarms of one time apart.
type Key = (Instant, u64);

struct Alarms {
    waiting: BTreeMap<Key, Box<dyn FnOnce() + Send>>,
    serial: u64,
    /// When the thread next looks at `waiting`, or `None` if there is no thread.
    next_look: Option<Instant>,
}

static ALARMS: Mutex<Alarms> = Mutex::new(Alarms { waiting: BTreeMap::new(), serial: 0, next_look: None });
static EARLIER_ALARM: Condvar = Condvar::new();

/// A call that is due at some time, unless this drops first.
#[must_use = "dropping an alarm cancels it"]
pub struct Alarm(Key);

impl Alarm {
    /// `ring` runs on the shared thread, so it must not block.
    pub fn at(time: Instant, ring: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        let mut alarms = lock(&ALARMS);
        match alarms.next_look {
            None => _ = std::thread::Builder::new().name("coil-deadline".into()).spawn(serve)?,
            Some(look) if time < look => EARLIER_ALARM.notify_one(),
            // The usual case, which takes no system call.
            Some(_) => {}
        }
        alarms.next_look = Some(alarms.next_look.map_or(time, |look| look.min(time)));
        alarms.serial += 1;
        let key = (time, alarms.serial);
        alarms.waiting.insert(key, Box::new(ring));
        Ok(Self(key))
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        // What the call owns may cancel another alarm as it drops.
        let ring = lock(&ALARMS).waiting.remove(&self.0);
        drop(ring);
    }
}

fn serve() {
    let mut alarms = lock(&ALARMS);
    let mut idle_since_serial = None;
    loop {
        let (now, serial, planned) = (Instant::now(), alarms.serial, alarms.next_look);
        let look = match alarms.waiting.first_key_value().map(|(key, _)| *key) {
            Some(first) if first.0 <= now => {
                let ring = alarms.waiting.remove(&first);
                drop(alarms);
                // It may call a waker of the host's, and other runtimes count on this thread.
                _ = catch_unwind(AssertUnwindSafe(|| ring.map(|ring| ring())));
                alarms = lock(&ALARMS);
                continue;
            }
            Some(first) => first.0.min(now + LINGER),
            None if idle_since_serial == Some(serial) => {
                alarms.next_look = None;
                return;
            }
            None => {
                idle_since_serial = Some(serial);
                // An alarm that was cancelled is likely to be followed by one just like it.
                planned.filter(|look| *look > now).unwrap_or(now + LINGER)
            }
        };
        alarms.next_look = Some(look);
        alarms = EARLIER_ALARM.wait_timeout(alarms, look - now).unwrap_or_else(PoisonError::into_inner).0;
    }
}
