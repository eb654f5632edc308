//! Lists the resources that keep a runtime alive.

use std::cell::RefCell;
use std::collections::BTreeMap;

use boa_engine::Context;
use coil_diagnostics::{Keeper, Recorder, Site};

use crate::context::ContextExt;
use crate::resource::{AsyncId, Kind, Resource};

struct Timer {
    label: &'static str,
    delay: f64,
    site: Site,
}

/// The timers that hold the loop, which itself only counts them.
#[derive(Default)]
pub(super) struct Timers(RefCell<BTreeMap<AsyncId, Timer>>);

impl Timers {
    pub(super) fn note(&self, resource: &Resource, delay: Option<f64>) {
        let mut timers = self.0.borrow_mut();
        match delay {
            Some(delay) => {
                timers.insert(resource.id(), Timer { label: resource.label(), delay, site: resource.site() })
            }
            None => timers.remove(&resource.id()),
        };
    }
}

pub(super) fn keepers(timers: &Timers, recorder: &Recorder, context: &Context) -> Vec<Keeper> {
    // The loop has the last word on what holds it. What no record explains is listed by the loop's name for it.
    let mut unexplained = BTreeMap::<_, usize>::new();
    context
        .event_loop()
        .active_resources()
        .into_iter()
        .for_each(|name| *unexplained.entry(name).or_default() += 1);
    let mut explain =
        |name: &str| unexplained.get_mut(name).filter(|count| **count > 0).map(|count| *count -= 1).is_some();

    let mut found = Vec::new();
    for Timer { label, delay, site } in timers.0.borrow().values() {
        explain(Kind::Timeout.class_name());
        found.push((format!("{label} of {delay} ms"), site.clone()));
    }
    for open in context.resources().open_resources() {
        let (kind, label) = (open.resource.kind(), open.resource.label());
        let is_listed = match kind {
            // A stream holds the loop for these under one name.
            Kind::TcpConnect | Kind::PipeConnect | Kind::Write => explain(Kind::Write.class_name()),
            _ => open.is_holding && explain(kind.class_name()),
        };
        if is_listed {
            found.push((
                open.detail.map_or(label.into(), |detail| format!("{label} {detail}")),
                open.resource.site(),
            ));
        }
    }
    found.extend(
        recorder.jobs().into_iter().filter(|(name, _)| explain(name)).map(|(name, site)| (name.into(), site)),
    );
    let rest =
        unexplained.into_iter().flat_map(|(name, count)| std::iter::repeat_n((name.into(), None), count));
    Keeper::group(found.into_iter().chain(rest))
}
