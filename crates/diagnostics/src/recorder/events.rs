//! What a recorder hears from the loop and the pool.

use coil_loop::{JobId, Observer, Phase};

use crate::place::IDLE;
use crate::{Recorder, Trace};

impl Observer for Recorder {
    fn turn_started(&self) {
        let mut state = self.lock();
        state.turns += 1;
        state.trace(Trace::turn_started);
    }

    fn phase_started(&self, phase: Phase) {
        let mut state = self.lock();
        state.phase = phase.name();
        state.trace(|trace| trace.phase_started(phase.name()));
        if phase == Phase::Poll {
            let now = self.origin.elapsed();
            state.end_delay(now);
            state.polled_at = Some(now);
            state.follow_stalls(now);
            let mark = state.mark(now);
            state.load.advance(mark);
        }
    }

    fn sleep_started(&self) {
        let (mut state, now) = self.lock_now();
        state.end_delay(now);
        state.follow_stalls(now);
        state.asleep_since = Some(now);
    }

    fn sleep_ended(&self) {
        let (mut state, now) = self.lock_now();
        let Some(since) = state.asleep_since.take() else { return };
        let length = now.saturating_sub(since);
        state.idle += length;
        let stall = state.follow_stalls(now);
        state.stalled_asleep += stall.min(length);
        state.trace(|trace| trace.slept(since, now));
        // The time before the sleep goes to the next sample, as sampling at even times would give it.
        if let Some(profile) = &mut state.profile {
            profile.add(&IDLE, &[], length.min(profile.unsampled(now)));
        }
    }

    fn job_queued(&self, job: JobId, name: &'static str) {
        let (mut state, now) = self.lock_now();
        let site = state.next_job_site.take();
        state.pool.queue(job, name, site, now);
    }

    fn job_started(&self, job: JobId, thread: usize) {
        let (mut state, now) = self.lock_now();
        state.pool.start(job, thread, now);
        state.timeline.peak_queue = state.timeline.peak_queue.max(state.pool.waiting.len());
    }

    fn job_finished(&self, job: JobId) {
        let (mut state, now) = self.lock_now();
        // While this job still counts as a holder, so that a short wait behind it is explained too.
        state.warn_of_waits(now);
        if let Some(job) = state.pool.finish(job, now) {
            state.trace(|trace| trace.job_finished(&job, now));
        }
    }
}
