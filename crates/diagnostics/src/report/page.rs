//! The HTML report. The template escapes every name, and the page needs no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::charts::{plot, time_split, waterfall};
use super::part::{Figures, MemoryRecord, Record, RouteRow, Row};
use super::{Part, Report, VERSION};
use crate::Keeper;
use crate::profile::draw_flames;
use crate::timeline::SERIES;
use crate::verdict::Finding;

/// Further parts start folded, and have no flame graph unless something is wrong with them.
const OPEN_PARTS: usize = 4;

pub(super) fn render(title: &str, report: &Report) -> String {
    let has_many = report.parts.len() > 1;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="coil-report-version" content=(VERSION);
                title { "Coil loop report: " (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                @if let Some(worst) = report.parts.first() {
                    header #verdict class=(worst.verdict.name()) {
                        p.subject {
                            (title)
                            @if has_many { " · " (worst.name) }
                            @if let Some(record) = &worst.record { (format!(" · {:.1} s", record.duration_ms / 1000.0)) }
                        }
                        "\n" h1 { "Verdict: " (worst.verdict.name()) } "\n"
                        (finding(&worst.findings[0]))
                        (not_watched(worst))
                    }
                }
                @if has_many { (overview(report)) }
                @for (rank, part) in report.parts.iter().enumerate() {
                    @if has_many {
                        details id=(format!("part-{rank}")) open[rank < OPEN_PARTS] {
                            summary { (part.name) ": " (part.verdict.name()) }
                            (details(part, rank))
                        }
                    } @else {
                        (details(part, rank))
                    }
                }
            }
        }
    };
    page.into_string()
}

fn finding(finding: &Finding) -> Markup {
    html! {
        p { (finding.summary) } "\n"
        @if let Some(responsible) = &finding.responsible {
            p { strong { "Responsible: " } code { (responsible.text) } } "\n"
        }
        p { strong { "Cure: " } (finding.cure) } "\n"
        @if let Some(on_node) = &finding.on_node { p { strong { "On Node: " } (on_node) } "\n" }
    }
}

fn not_watched(part: &Part) -> Markup {
    html! { @if !part.not_watched.is_empty() { p { strong { "Not watched: " } (part.not_watched.join("; ")) "." } "\n" } }
}

fn overview(report: &Report) -> Markup {
    html! {
        h2 { "Threads and processes" }
        table.parts {
            @for (rank, part) in report.parts.iter().enumerate() {
                tr {
                    td { a href=(format!("#part-{rank}")) { (part.name) } } td { (part.verdict.name()) }
                    td { @if let Some(responsible) = &part.findings[0].responsible { code { (responsible.text) } } }
                }
            }
        }
        @if report.left_out > 0 { p { (report.left_out) " more are left out. None has a worse verdict than these." } }
    }
}

/// The page's header has the first finding of the first part.
fn details(part: &Part, rank: usize) -> Markup {
    html! {
        @for (order, it) in part.findings.iter().enumerate().skip(usize::from(rank == 0)) {
            div class=(format!("finding {}", it.verdict.name())) {
                @if order > 0 { h3 { "Also " (it.verdict.name()) } }
                (finding(it))
                @if order == 0 { (not_watched(part)) }
            }
        }
        @if let Some(it) = &part.record {
            (record(it, rank < OPEN_PARTS || part.findings[0].responsible.is_some()))
        }
    }
}

fn record(record: &Record, has_flames: bool) -> Markup {
    let flames = has_flames.then(|| draw_flames(&record.flames, false)).flatten();
    html! {
        (figures(&record.figures))
        section.plots {
            @for (series, (title, unit, _)) in SERIES.iter().enumerate() {
                (plot(title, unit, &record.timeline.iter().map(|(time, values)| (*time, values[series])).collect::<Vec<_>>()))
            }
        }
        h2 { "Time" }
        (time_split(&record.time))
        p.subject {
            @if let Some(time) = record.start_up_ms {
                (format!("The first {time:.0} ms, until a server listened, are start-up, and count neither here nor towards the verdict. "))
            }
            @if record.without_core_ms * 20.0 >= record.duration_ms {
                (format!("The machine was busy: the thread waited {:.0} ms for a core, which is not held against the program.", record.without_core_ms))
            }
        }
        @if !record.routes.is_empty() { (routes(&record.routes)) }
        @if let Some(it) = record.memory.as_ref().filter(|memory| !memory.live.is_empty()) { (memory(it)) }
        (table("Longest callbacks", "No callback held the loop for long.", &record.long_callbacks))
        (table("Pool jobs", "The program did not use the pool.", &record.pool_jobs))
        @if let Some(it) = &record.keeps_alive { (keepers(it)) }
        @if let Some(image) = flames.as_ref().and_then(|image| image.get(image.find("<svg")?..)) {
            h2 { "Flame graph" }
            // inferno has escaped the names.
            div.flames { (PreEscaped(image)) }
        }
    }
}

fn time(milliseconds: f64) -> String {
    format!("{milliseconds:.1} ms")
}

fn figures(figures: &Figures) -> Markup {
    let figures = [
        ("p99 loop delay", time(figures.delay_p99_ms)),
        ("longest loop delay", time(figures.delay_max_ms)),
        ("utilisation", format!("{:.0}%", figures.utilization * 100.0)),
        ("longest pool wait", time(figures.pool_wait_max_ms)),
        ("callbacks", figures.callbacks.to_string()),
        ("ticks and microtasks", figures.ticks_and_microtasks.to_string()),
    ];
    html! { dl { @for (name, value) in figures { div { dt { (name) } dd { (value) } } } } }
}

fn table(title: &str, if_empty: &str, rows: &[Row]) -> Markup {
    html! {
        h2 { (title) }
        @if rows.is_empty() {
            p { (if_empty) }
        } @else {
            table {
                tr { th { "What" } th { "Kind" } th { "Times" } th { "Longest" } th { "In all" } }
                @for row in rows {
                    tr {
                        td { code { (row.what) } } td { (row.kind) } td { (row.count) }
                        td { (time(row.longest_ms)) } td { (time(row.total_ms)) }
                    }
                }
            }
        }
    }
}

fn routes(routes: &[RouteRow]) -> Markup {
    html! {
        h2 { "Slowest routes" }
        table {
            tr { th { "Route" } th { "Requests" } th { "Slow while idle" } th { "Mean" } th { "Longest" } }
            @for row in routes {
                tr {
                    td { code { (row.route) } } td { (row.count) } td { (row.slow_count) }
                    td { (time(row.mean_ms)) } td { (time(row.longest_ms)) }
                }
            }
        }
        @for row in routes { @if let Some(it) = &row.waterfall { (waterfall(&row.route, it)) } }
    }
}

fn stack(frames: &[String]) -> Markup {
    html! { @for frame in frames { br; code.frame { " at " (frame) } } }
}

fn memory(memory: &MemoryRecord) -> Markup {
    let live: Vec<_> = memory.live.iter().map(|(time, bytes)| (*time, *bytes as f64 / 1e6)).collect();
    html! {
        h2 { "Memory" }
        (plot("Live memory after collections", "MB", &live))
        @if !memory.path.is_empty() { p { "Held by " code { (memory.path.join(" → ")) } } }
        @if !memory.allocators.is_empty() {
            table {
                tr { th { "Allocated by" } th { "Still alive" } }
                @for allocator in &memory.allocators {
                    tr {
                        td { code { (allocator.what) } (stack(&allocator.stack)) }
                        td { (format!("{:.2} MB", allocator.bytes as f64 / 1e6)) }
                    }
                }
            }
        }
    }
}

fn keepers(keepers: &[Keeper]) -> Markup {
    html! {
        h2 { "What keeps it alive" }
        @if keepers.is_empty() { p { "Nothing did when the report was made." } }
        @for keeper in keepers { p.keeper { (keeper.title()) (stack(&keeper.stack)) } }
    }
}
