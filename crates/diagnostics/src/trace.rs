//! `--loop-trace`: each turn as text, or in Chrome's trace format. Both are written as they happen.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::time::Duration;

use serde_json::{Value, json};

use crate::place::mention;
use crate::pool::Job;
use crate::{Frame, Sink, Site, milliseconds};

/// A shorter wait is only the cost of asking the kernel.
const SHORTEST_SLEEP_SHOWN: Duration = Duration::from_micros(200);
const LOOP_TRACK: usize = 0;

/// Where a trace goes.
pub struct Trace {
    output: Output,
    turn: u64,
    phase: &'static str,
    /// The turn and phase that the text has a heading for.
    announced: Option<(u64, &'static str)>,
    task: Option<Task>,
    named_threads: usize,
}

enum Output {
    Text(Sink),
    Chrome(BufWriter<File>),
}

struct Task {
    kind: &'static str,
    scheduled_at: Site,
    function: Option<Frame>,
    start: Duration,
    is_printed: bool,
}

impl Trace {
    fn new(output: Output) -> Self {
        Self { output, turn: 0, phase: "script", announced: None, task: None, named_threads: 0 }
    }

    /// A trace for people to read.
    pub fn text(sink: Sink) -> Self {
        Self::new(Output::Text(sink))
    }

    /// A trace for Perfetto or `chrome://tracing`.
    pub fn chrome(file: File) -> io::Result<Self> {
        let mut file = BufWriter::new(file);
        write!(file, "{{\"version\":1,\"traceEvents\":[\n{}", track_name(LOOP_TRACK, "event loop"))?;
        Ok(Self::new(Output::Chrome(file)))
    }

    pub(crate) fn turn_started(&mut self) {
        self.turn += 1;
    }

    pub(crate) fn phase_started(&mut self, phase: &'static str) {
        self.phase = phase;
    }

    pub(crate) fn slept(&mut self, start: Duration, end: Duration) {
        let length = end.saturating_sub(start);
        if length >= SHORTEST_SLEEP_SHOWN {
            self.phase = "poll";
            self.print(&format!("waited {:.1} ms", milliseconds(length)));
            self.span(LOOP_TRACK, "(idle)", "poll", (start, end), json!({ "turn": self.turn }));
        }
    }

    pub(crate) fn task_started(&mut self, kind: &'static str, scheduled_at: Site, now: Duration) {
        self.task_ended(now);
        self.task = Some(Task { kind, scheduled_at, function: None, start: now, is_printed: false });
    }

    /// Whether the running task has yet to reach the program's own code.
    pub(crate) fn wants_position(&self) -> bool {
        self.task.as_ref().is_some_and(|task| task.function.is_none())
    }

    /// The line is printed now, so that it comes before what the function prints.
    pub(crate) fn task_reached(&mut self, function: &Frame) {
        if let Some(task) = self.task.as_mut().filter(|task| task.function.is_none()) {
            task.function = Some(function.clone());
            self.print_task();
        }
    }

    fn print_task(&mut self) {
        let Some(task) = self.task.as_mut().filter(|task| !task.is_printed) else { return };
        task.is_printed = true;
        let function = task.function.as_ref().map_or("the runtime's own work".into(), Frame::to_string);
        let line = format!("{}: {function}{}", task.kind, mention(", scheduled at ", &task.scheduled_at));
        self.print(&line);
    }

    pub(crate) fn task_ended(&mut self, now: Duration) {
        self.print_task();
        let Some(Task { kind, scheduled_at, function, start, .. }) = self.task.take() else { return };
        let name = function.as_ref().map_or(kind.into(), |function| format!("{kind}: {}", function.name()));
        let details = json!({
            "turn": self.turn,
            "phase": self.phase,
            "position": function.map(|function| function.to_string()),
            "scheduledAt": scheduled_at.map(|site| site.to_string()),
        });
        self.span(LOOP_TRACK, &name, self.phase, (start, now), details);
    }

    pub(crate) fn job_finished(&mut self, job: &Job, now: Duration) {
        for thread in self.named_threads..=job.thread {
            self.event(&track_name(thread + 1, &format!("pool thread {}", thread + 1)));
            self.named_threads = thread + 1;
        }
        let details = json!({ "startedAt": job.site.as_ref().map(ToString::to_string) });
        self.span(job.thread + 1, job.name, "pool", (job.since, now), details);
    }

    fn print(&mut self, line: &str) {
        let Output::Text(sink) = &self.output else { return };
        let before = self.announced.replace((self.turn, self.phase));
        let mut text = String::new();
        if before.is_none_or(|(turn, _)| turn != self.turn) {
            text += &if self.turn == 0 {
                "[loop] before the first turn\n".into()
            } else {
                format!("[loop] turn {}\n", self.turn)
            };
        }
        if before != self.announced {
            text += &format!("[loop]   {}\n", self.phase);
        }
        sink(&format!("{text}[loop]     {line}\n"));
    }

    fn span(
        &mut self,
        track: usize,
        name: &str,
        category: &str,
        (start, end): (Duration, Duration),
        details: Value,
    ) {
        let (start, length) =
            (milliseconds(start) * 1000.0, milliseconds(end.saturating_sub(start)) * 1000.0);
        self.event(&json!({
            "ph": "X", "pid": std::process::id(), "tid": track, "name": name, "cat": category,
            "ts": start, "dur": length, "args": details,
        }));
    }

    fn event(&mut self, event: &Value) {
        if let Output::Chrome(file) = &mut self.output {
            // A full disk fails `flush` too, which reports it.
            _ = write!(file, ",\n{event}");
        }
    }

    /// Makes the file whole, in a way that later events can still follow.
    pub(crate) fn flush(&mut self, now: Duration) -> io::Result<()> {
        self.task_ended(now);
        let Output::Chrome(file) = &mut self.output else { return Ok(()) };
        let ending = b"\n]}\n";
        file.write_all(ending)?;
        file.flush()?;
        // A pipe cannot seek, and its reader has had the end.
        _ = file.seek(SeekFrom::Current(-(ending.len() as i64)));
        Ok(())
    }
}

fn track_name(track: usize, name: &str) -> Value {
    json!({ "ph": "M", "pid": std::process::id(), "tid": track, "name": "thread_name", "args": { "name": name } })
}
