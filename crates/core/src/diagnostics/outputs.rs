//! Writes what the flags asked for. Any thread can do so, at any time and more than once.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use coil_diagnostics::{
    Gauges, Handover, Keeper, Part, Profile, Recorder, Report, Sample, Sink, describe_keepers,
};
use coil_sys::process::{resident_memory, resource_usage};

use super::family::Family;
use super::files::{Form, Output};
use super::sampler::NativeCalls;
use crate::context::ContextExt;
use crate::mutex::lock;
use crate::options::DiagnosticOptions;
use crate::remote::Remote;

/// How long a runtime's thread may take to notice a question, and how long if a native call may be holding it.
const TIME_TO_NOTICE: Duration = Duration::from_millis(1000);
const TIME_TO_RETURN: Duration = Duration::from_millis(100);
/// It may have to search a large heap.
const TIME_TO_ANSWER: Duration = Duration::from_secs(60);

/// Why the outputs are written.
#[derive(Clone, Copy)]
pub(crate) struct Occasion {
    /// Whether the runtime ends now.
    pub(crate) is_last: bool,
    /// The name of the signal that has come.
    pub(crate) signal: Option<&'static str>,
}

impl Occasion {
    pub(crate) const END: Self = Self { is_last: true, signal: None };
}

/// The side of a runtime's diagnostics that other threads may hold.
pub(crate) struct Outputs {
    pub(super) options: DiagnosticOptions,
    pub(super) recorder: Arc<Recorder>,
    pub(super) family: Option<Arc<Family>>,
    pub(super) is_worker: bool,
    /// Of its part in the report.
    pub(super) name: String,
    pub(super) warnings: Sink,
    pub(super) remote: Remote,
    pub(super) native_calls: Arc<NativeCalls>,
    /// Locked while they are written, so that no exit cuts another thread's writing short. `None` after the last time.
    pub(super) files: Mutex<Option<Vec<Output>>>,
    /// The loop's count after its last callback.
    pub(super) handles: AtomicUsize,
    /// How many ending signals the watchdog has seen, and how many the script's listeners have.
    pub(super) signals_seen: Mutex<[u32; 2]>,
    /// The other programs that the runtime has started.
    pub(super) programs: Mutex<Vec<String>>,
}

impl Outputs {
    pub(super) fn gauges(&self) -> Gauges {
        let [user, system, ..] = resource_usage(false);
        let cpu = Duration::from_micros((user + system).cast_unsigned());
        Gauges { cpu, memory: resident_memory(), handles: self.handles.load(Ordering::Relaxed) }
    }

    /// From another thread: what the runtime's own has to add. If a native call holds that, its time so far is sampled.
    fn ask(&self, occasion: Occasion) -> Option<Handover> {
        let (sender, answers) = mpsc::channel();
        let is_wanted = self.options.loop_report.is_some()
            || self.options.heap_prof
            || occasion.signal.is_some() && self.options.why_alive.is_given;
        if is_wanted {
            self.remote.run(move |context| {
                if let Some(probe) = context.core().probe.get().filter(|_| sender.send(None).is_ok()) {
                    _ = sender.send(Some(probe.hand_over(context)));
                }
                Ok(())
            });
        }
        let patience = if self.native_calls.innermost().is_some() { TIME_TO_RETURN } else { TIME_TO_NOTICE };
        if is_wanted && answers.recv_timeout(patience).is_ok() {
            return answers.recv_timeout(TIME_TO_ANSWER).ok().flatten();
        }
        if let Some(stack) = self.native_calls.innermost() {
            self.recorder.sample(&Sample { stack: &stack, ..Sample::default() });
        }
        None
    }

    /// From another thread.
    pub(crate) fn write(&self, occasion: Occasion) {
        let has_ended = lock(&self.files).is_none();
        if !has_ended {
            self.write_with(self.ask(occasion), occasion);
        }
    }

    /// A failure is reported, and leaves the program's exit code alone.
    pub(super) fn write_with(&self, handover: Option<Handover>, occasion: Occasion) {
        if self.is_worker {
            let part = self.write_own(&mut lock(&self.files), handover, occasion).0;
            return self.family.iter().for_each(|family| family.worker_ended(self, part.clone()));
        }
        let mut files = lock(&self.files);
        let Some(family) = self.family.as_ref().filter(|_| files.is_some()) else { return };
        let (part, page) = self.write_own(&mut files, handover, occasion);
        let ((workers, ended), mut report) = (family.workers(), Report::default());
        part.into_iter().for_each(|part| report.add(part));
        report.merge(ended);
        for worker in workers {
            let handover = worker.ask(occasion);
            let part = worker.write_own(&mut lock(&worker.files), handover, occasion).0;
            part.into_iter().for_each(|part| report.add(part));
        }
        self.deliver(
            report,
            page.as_ref().or(files.iter().flatten().find(|it| it.form == Form::Report)),
            family,
            occasion,
        );
    }

    fn deliver(&self, mut report: Report, output: Option<&Output>, family: &Family, occasion: Occasion) {
        let Some(output) = output else {
            return family.folder().into_iter().for_each(|folder| folder.hand_in(&report, occasion.is_last));
        };
        if let Some(folder) = family.folder() {
            report.merge(folder.collect());
            if occasion.is_last {
                folder.remove();
            }
        }
        let is_json = output.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        self.save(
            output,
            &if is_json { report.to_json(&family.title) } else { report.to_html(&family.title) },
        );
    }

    /// Gives the first process this one's parts so far.
    pub(super) fn answer_call(&self, family: &Family) {
        let occasion = Occasion { is_last: false, signal: None };
        let (workers, mut report) = family.workers();
        let members = workers.iter().map(|worker| &**worker).chain([self]);
        members.filter_map(|member| member.part(member.ask(occasion))).for_each(|part| report.add(part));
        let files = lock(&self.files);
        if files.is_some() {
            self.deliver(report, None, family, occasion);
        }
    }

    fn part(&self, handover: Option<Handover>) -> Option<Part> {
        self.options.loop_report.as_ref()?;
        let mut part = self.recorder.part(&self.name, self.gauges(), handover);
        part.note_programs(&lock(&self.programs));
        Some(part)
    }

    /// Writes all but the report. Gives this runtime's part of that and, on the last occasion, its file.
    fn write_own(
        &self,
        files: &mut Option<Vec<Output>>,
        handover: Option<Handover>,
        occasion: Occasion,
    ) -> (Option<Part>, Option<Output>) {
        if let Some(outputs) = files {
            if let Some(signal) = occasion.signal {
                self.explain_signal(signal, false, handover.as_ref().map(|handover| &*handover.keepers));
            }
            if let Err(error) = self.recorder.flush() {
                (self.warnings)(&format!("coil: cannot write the trace: {error}\n"));
            }
            outputs.iter().for_each(|output| self.write_profile(output));
        }
        let closed = files.take_if(|_| occasion.is_last);
        (self.part(handover), closed.into_iter().flatten().find(|output| output.form == Form::Report))
    }

    /// `--why-alive`. The watchdog and a listener both hear of a signal, and the first of them explains it.
    pub(super) fn explain_signal(&self, signal: &str, is_from_listener: bool, keepers: Option<&[Keeper]>) {
        let (mut seen, side) = (lock(&self.signals_seen), usize::from(is_from_listener));
        seen[side] += 1;
        if !self.options.why_alive.is_given || seen[side] <= seen[1 - side] {
            return;
        }
        let text = match keepers {
            Some(keepers) => describe_keepers(&format!("{signal} has come"), keepers),
            None => {
                let stack = self.native_calls.innermost().unwrap_or_default();
                let stack: String = stack.iter().map(|place| format!("    at {}\n", place.frame)).collect();
                format!("coil: {signal} has come, and a native call holds the thread\n{stack}")
            }
        };
        (self.warnings)(&text);
    }

    fn write_profile(&self, output: &Output) {
        let text = match output.form {
            Form::CpuProfile => self.recorder.read_profile(false, Profile::to_cpuprofile),
            Form::Summary => self.recorder.read_profile(false, Profile::to_summary),
            Form::FlameGraph => self.recorder.read_profile(false, Profile::to_flame_graph).flatten(),
            Form::Report => return,
        };
        if self.save(output, &text.unwrap_or_default()) && output.form != Form::CpuProfile {
            (self.warnings)(&format!("coil: wrote {}\n", output.path.display()));
        }
    }

    fn save(&self, output: &Output, text: &str) -> bool {
        let result = output.replace_with(text);
        result
            .inspect_err(|error| {
                (self.warnings)(&format!("coil: cannot write {}: {error}\n", output.path.display()))
            })
            .is_ok()
    }
}
