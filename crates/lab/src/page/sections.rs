//! The parts of the page that show a study.

use crate::setting::keys_in_words;
use crate::theory::size_in_words;
use crate::{Check, Setting, Study, Summary};
use filterlab_charts::page::{figure, table};
use filterlab_charts::printable;
use filterlab_records::number;
use filterlab_records::{Count, Rate};
use maud::{Markup, html};

pub fn findings(study: &Study) -> Markup {
    let summary = Summary::new(&study.experiment, &[]);
    html! {
        div.findings {
            @for (name, value, remark) in summary.findings() {
                div.card { p.muted { (name) } h3 { (value) } p.muted { (remark) } }
            }
        }
        @if let Some(resolution) = summary.resolution() { p.warning { (resolution) } }
    }
}

pub fn bits_heading() -> Markup {
    html! {
        h2 { "Follow a key" }
        p {
            "A key's hash picks its k positions, always the same ones. Bits are never cleared, so "
            "a single 0 proves that the key was never inserted."
        }
    }
}

/// The traced key's bits. On the interactive page each is a button that moves the zoom.
pub fn trace(study: &Study, is_interactive: bool) -> Markup {
    let trace = &study.trace;
    html! {
        div.card.trace {
            p { code #traced { (printable(&trace.key)) } }
            div.chips {
                @for (position, is_set) in trace.steps() {
                    @let is_new = trace.turned_on.contains(&position);
                    @let is_zoomed = study.zoom.span().contains(&position);
                    button.bit.set[is_set].new[is_new].zoomed[is_zoomed] name="zoom" value=(position) disabled[!is_interactive] {
                        b { @if is_new { "0 → " } (u8::from(is_set)) }
                        small { "bit " (Count(position)) }
                    }
                }
            }
            p #verdict { "The filter says " strong { (trace.verdict()) } ". " (trace.reason()) }
        }
    }
}

/// The four pictures with their lessons, and the look-up table.
pub fn pictures(
    study: &Study,
    [bits, by_hashes, by_memory, by_keys]: &[filterlab_charts::Figure; 4],
) -> Markup {
    let setting = study.experiment.outcome.setting;
    html! {
        (figure(bits))
        h2 { "How many hashes?" }
        p {
            "Each hash is one more test for an absent key to pass, and also sets more bits, which "
            "makes every test easier. The two balance when half the bits are set, at "
            "k ≈ 0.69 × m/n. The valley is flat, so a slightly smaller k saves time at little cost."
        }
        (figure(by_hashes))
        p.muted {
            "A curve is the average over all tables. One table fills a little more or less than "
            "that, so on a small one a point may lie off the curve by more than its interval."
        }
        h2 { "How much memory?" }
        p {
            "With k kept at its best, every 4.8 bits more for each key divide the rate by ten. "
            "With k fixed, added memory buys less."
        }
        (figure(by_memory))
        h2 { "What if more keys arrive?" }
        p {
            "A Bloom filter never refuses a key: its rate climbs instead. Many hashes are best "
            "while the table is nearly empty, and worst once it is crowded."
        }
        (figure(by_keys))
        h2 { "Sizes by target" }
        p {
            "The smallest filter for " (keys_in_words(setting.keys())) ". The bits for each key "
            "depend on the target, and not on how long the keys are."
        }
        (sizes(&study.sizes))
    }
}

fn sizes(sizes: &[(f64, Setting)]) -> Markup {
    let row = |&(target, setting): &(f64, Setting)| {
        vec![
            Rate(target).to_string(),
            size_in_words(setting.bits()),
            Count(setting.bits()).to_string(),
            number(setting.bits_per_key()),
            setting.hashes().to_string(),
        ]
    };
    let header = [
        "Target FPR",
        "Memory",
        "Bits, m",
        "Bits per key",
        "Hashes, k",
    ];
    table(&header, &sizes.iter().map(row).collect::<Vec<_>>())
}

/// The self-checks, with `control` beside their tally.
pub fn checks(study: &Study, control: Markup) -> Markup {
    let checks = study.checks();
    let class = |passed: bool| if passed { "good" } else { "bad" };
    let all_pass = checks.iter().all(|check| check.passed);
    html! {
        h2 { "Self-checks" }
        div.chips { span #tally class=(class(all_pass)) { (Check::tally(checks)) } (control) }
        p.muted {
            "They ran on the filter above. Where chance plays a part, σ is the distance from "
            "theory in standard deviations."
        }
        ul #checks {
            @for check in checks {
                li {
                    span class=(class(check.passed)) { @if check.passed { "pass" } @else { "FAIL" } }
                    span { (check.name) }
                    span.muted { (check.figures) }
                }
            }
        }
    }
}
