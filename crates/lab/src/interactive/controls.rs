//! The sliders, boxes and buttons. None depends on a result, so none is ever out of date.

use super::field::{self, exact_count, exact_size};
use super::form::Form;
use crate::theory::TARGETS;
use crate::{Error, Limits, PRESETS, Setting, Study};
use filterlab_charts::printable;
use filterlab_records::Rate;
use maud::{Markup, html};

pub fn dials(form: &Form) -> Markup {
    let limits = Limits::INTERACTIVE;
    let sizes = (13..64).flat_map(|power| [8, 10, 12, 15].map(|eighths| eighths << (power - 3)));
    let sizes = sizes.take_while(|&bits| bits <= limits.bits);
    let tenths = [10, 15, 20, 25, 30, 40, 50, 60, 80];
    let counts = (0..).flat_map(|power| tenths.map(|tenths| tenths * 10_u64.pow(power) / 10));
    let counts = counts.take_while(|&keys| keys <= limits.keys);
    html! {
        div #setting .card {
            (dial(["Memory", "m", &form.memory], sizes, field::bits, exact_size))
            (dial(["Hashes", "k", &form.hashes], 1..=20, field::hashes, exact_count))
            (dial(["Keys", "n", &form.keys], counts, field::keys, exact_count))
        }
    }
}

/// A box, and a slider that rests on the first of its `stops` to reach the box's value.
fn dial(
    [label, symbol, text]: [&str; 3],
    stops: impl Iterator<Item = u64>,
    read: fn(&str) -> Result<u64, Error>,
    show: fn(u64) -> String,
) -> Markup {
    let (name, mut stops) = (label.to_lowercase(), Vec::from_iter(stops));
    stops.dedup();
    let (value, last) = (read(text).unwrap_or(0), stops.len() - 1);
    let at = stops.partition_point(|&stop| stop < value).min(last);
    html! {
        div.dial {
            label { span { (label) ", " var { (symbol) } } input #(name) type="text" name=(name) value=(text); }
            input id={ (name) "-slider" } type="range" min="0" max=(last) value=(at) aria-label=(label) aria-valuetext=(text)
                data-stops=(Vec::from_iter(stops.into_iter().map(show)).join(","));
        }
    }
}

/// A button that adds its field to the address.
fn chip([name, value]: [&str; 2], label: &str, title: Option<&str>, is_current: bool) -> Markup {
    html! { button.chip name=(name) value=(value) title=[title] aria-current=[is_current.then_some("true")] { (printable(label)) } }
}

/// Those that describe the `study` are lit.
pub fn shortcuts(form: &Form, study: Option<&Study>) -> Markup {
    let is_preset =
        |own: Setting| study.is_some_and(|study| study.experiment.protocol.setting == own);
    let is_now = |own: Setting| study.is_some_and(|study| study.experiment.outcome.setting == own);
    let is_sized = |target| {
        study.is_some_and(|study| {
            study
                .sizes
                .iter()
                .any(|&(own, sized)| own == target && is_now(sized))
        })
    };
    html! {
        div.chips {
            span.muted { "Presets" }
            @for preset in PRESETS { (chip(["preset", preset.name], preset.name, Some(preset.lesson), is_preset(preset.setting()))) }
        }
        p.lesson { @for preset in PRESETS { @if is_preset(preset.setting()) { (preset.lesson) "." } } }
        div.chips {
            span.muted { "Tune" }
            (chip(["hashes", "best"], "best k", Some("The lowest rate in this memory"), study.is_some_and(|study| is_now(study.best))))
            @for target in TARGETS {
                @let rate = Rate(target).to_string();
                (chip(["fpr", &rate], &format!("for {rate}"), Some("The smallest filter for this rate"), is_sized(target)))
            }
        }
        div.chips.muted {
            @for (label, name, value) in [("Probes", "probes", &form.probes), ("Seed", "seed", &form.seed)] {
                label { (label) input #(name) type="text" name=(name) value=(value); }
            }
        }
    }
}

pub fn keys(form: &Form) -> Markup {
    html! {
        div.boxes {
            @for (name, action, hint) in [("insert", "Insert", "A key to insert"), ("trace", "Query", "A key to look up")] {
                div { input #(name) type="text" name=(name) placeholder=(hint) aria-label=(hint); button { (action) } }
            }
        }
        div #examples .chips {
            span.muted { "Or query" }
            @for (example, label) in [("member", "an inserted URL"), ("absent", "an absent URL"), ("false-positive", "a false positive")] {
                (chip(["example", example], label, None, false))
            }
        }
        div #own .chips {
            span.muted { "Your keys" }
            span.chips { @for key in &form.added { (chip(["trace", key], key, None, false)) } }
            (chip(["clear", ""], "clear", None, false))
        }
    }
}
