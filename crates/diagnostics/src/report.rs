//! The HTML report. The template escapes every name, and the page needs no script.

use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::causes::{Causes, Tally};
use crate::recorder::State;
use crate::stretch::Hold;
use crate::timeline::{SERIES, Timeline};
use crate::verdict::Verdict;
use crate::{Metrics, milliseconds};

const ROWS: usize = 10;
const PLOT_WIDTH: f64 = 300.0;
const PLOT_HEIGHT: f64 = 80.0;

pub(crate) fn render(
    title: &str,
    verdict: &Verdict,
    metrics: &Metrics,
    holds: &Causes<Hold>,
    state: &State,
    now: Duration,
) -> String {
    let holds: Vec<_> = holds
        .ranked()
        .into_iter()
        .map(|(hold, tally)| (hold.queue.map_or(hold.kind, |it| it.name()), tally))
        .collect();
    let holders = state.pool.holders(now);
    let holders: Vec<_> = holders.ranked().into_iter().map(|((name, _), tally)| (*name, tally)).collect();
    let flames = state.profile.as_ref().and_then(|profile| profile.to_flame_graph(false));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="coil-report-version" content="1";
                title { "Coil loop report: " (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                header #verdict class=(verdict.name) {
                    p.subject { (title) " · " (format!("{:.1} s", now.as_secs_f64())) }
                    h1 { "Verdict: " (verdict.name) }
                    p { (verdict.finding) }
                    @if let Some(culprit) = &verdict.culprit {
                        p { strong { "Responsible: " } code { (culprit) } }
                    }
                    p { strong { "Cure: " } (verdict.cure) }
                    @if state.memory.is_none() { p { "Memory was not watched." } }
                }
                (figures(metrics))
                section.plots {
                    @for series in 0..SERIES.len() { (plot(&state.timeline, series)) }
                }
                (table("Longest callbacks", "No callback held the loop for long.", &holds))
                (table("Pool jobs", "The program did not use the pool.", &holders))
                @if let Some(image) = flames.as_ref().and_then(|image| image.get(image.find("<svg")?..)) {
                    h2 { "Flame graph" }
                    // inferno has escaped the names.
                    div.flames { (PreEscaped(image)) }
                }
            }
        }
    };
    page.into_string()
}

fn figures(metrics: &Metrics) -> Markup {
    let figures = [
        ("p99 loop delay", format!("{:.1} ms", metrics.delay_p99_ms)),
        ("longest loop delay", format!("{:.1} ms", metrics.delay_max_ms)),
        ("utilisation", format!("{:.0}%", metrics.utilization * 100.0)),
        ("longest pool wait", format!("{:.1} ms", metrics.pool_wait_max_ms)),
        ("callbacks", metrics.callbacks.to_string()),
        ("ticks and microtasks", (metrics.ticks + metrics.microtasks).to_string()),
    ];
    html! { dl { @for (name, value) in figures { div { dt { (name) } dd { (value) } } } } }
}

fn plot(timeline: &Timeline, series: usize) -> Markup {
    let (title, unit, _) = SERIES[series];
    let peak = timeline.points.iter().map(|(_, values)| values[series]).fold(0.0, f64::max);
    let end = timeline.points.last().map_or(0.0, |(time, _)| *time);
    let top = peak.max(if unit == "%" { 100.0 } else { 1.0 });
    // Each point holds for the interval that it ends, so the line goes in steps.
    let step = |(time, values): &(f64, [f64; SERIES.len()])| {
        format!(
            "V{:.1}H{:.1}",
            PLOT_HEIGHT * (1.0 - values[series] / top),
            PLOT_WIDTH * time / end.max(f64::EPSILON)
        )
    };
    let outline =
        format!("M0 {PLOT_HEIGHT}{}V{PLOT_HEIGHT}", timeline.points.iter().map(step).collect::<String>());
    html! {
        figure {
            figcaption { strong { (title) } span { (format!("peak {peak:.0} {unit}")) } }
            svg.plot viewBox=(format!("0 0 {PLOT_WIDTH} {PLOT_HEIGHT}")) preserveAspectRatio="none" role="img" aria-label=(title) {
                path d=(outline) {}
            }
            div.axis { span { "0" } span { (format!("{end:.1} s")) } }
        }
    }
}

fn table(title: &str, if_empty: &str, rows: &[(&str, &Tally)]) -> Markup {
    let time = |time| format!("{:.1} ms", milliseconds(time));
    html! {
        h2 { (title) }
        @if rows.is_empty() {
            p { (if_empty) }
        } @else {
            table {
                tr { th { "What" } th { "Kind" } th { "Times" } th { "Longest" } th { "In all" } }
                @for (kind, tally) in rows.iter().take(ROWS) {
                    tr {
                        td { code { (tally.name) } } td { (kind) } td { (tally.count) }
                        td { (time(tally.longest)) } td { (time(tally.total)) }
                    }
                }
            }
        }
    }
}
