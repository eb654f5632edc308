//! The report's plots, its split of time, and its waterfalls.

use maud::{Markup, html};

use super::part::{TimeSplit, Waterfall};

const PLOT_WIDTH: f64 = 300.0;
const PLOT_HEIGHT: f64 = 80.0;

/// `points` are seconds and values.
pub(super) fn plot(title: &str, unit: &str, points: &[(f64, f64)]) -> Markup {
    let peak = points.iter().map(|(_, value)| *value).fold(0.0, f64::max);
    let end = points.last().map_or(0.0, |(time, _)| *time);
    let top = peak.max(if unit == "%" { 100.0 } else { 1.0 });
    // Each point holds for the interval that it ends, so the line goes in steps.
    let step = |(time, value): &(f64, f64)| {
        format!("V{:.1}H{:.1}", PLOT_HEIGHT * (1.0 - value / top), PLOT_WIDTH * time / end.max(f64::EPSILON))
    };
    let outline = format!("M0 {PLOT_HEIGHT}{}V{PLOT_HEIGHT}", points.iter().map(step).collect::<String>());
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

fn percent(part: f64, whole: f64) -> f64 {
    100.0 * part / whole.max(f64::EPSILON)
}

pub(super) fn time_split(time: &TimeSplit) -> Markup {
    let shares = [
        ("JavaScript", "#2563eb", time.javascript_ms),
        ("native calls", "#c2410c", time.native_ms),
        ("collection", "#9333ea", time.collection_ms),
        ("compilation", "#ca8a04", time.compilation_ms),
        ("the loop itself", "#5b6675", time.runtime_ms),
        ("waiting", "#d5dbe3", time.waiting_ms),
    ];
    let whole: f64 = shares.iter().map(|(.., time)| time).sum();
    html! {
        div.split {
            @for (name, colour, time) in shares {
                i title=(name) style=(format!("background:{colour};width:{:.2}%", percent(time, whole))) {}
            }
        }
        p.legend {
            @for (name, colour, time) in shares {
                span { i style=(format!("background:{colour}")) {} (format!("{name} {time:.0} ms ({:.0}%) ", percent(time, whole))) }
            }
        }
    }
}

pub(super) fn waterfall(route: &str, waterfall: &Waterfall) -> Markup {
    let Waterfall { latency_ms, calls_in_a_row, saving_ms, waits, waits_left_out } = waterfall;
    html! {
        h3 { "What one request to " code { (route) } (format!(" awaited in its {latency_ms:.0} ms")) }
        @if *calls_in_a_row > 1 {
            p { (format!("{calls_in_a_row} calls ran one after another. Running them together would save about {saving_ms:.0} ms.")) }
        }
        table.waterfall {
            @for wait in waits {
                @let (left, width) = (percent(wait.start_ms, *latency_ms), percent(wait.length_ms, *latency_ms));
                tr {
                    td title=(wait.function) { code { (wait.function) } }
                    td { (wait.awaited) }
                    td { i.responsible[wait.is_responsible] style=(format!("margin-left:{left:.2}%;width:{width:.2}%")) {} }
                    td { (format!("{:.1} ms", wait.length_ms)) }
                }
            }
        }
        @if *waits_left_out > 0 { p.subject { (waits_left_out) " later waits are left out." } }
    }
}
