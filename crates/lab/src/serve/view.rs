//! The controls around the page's sections.
//!
//! Every control is a plain link or form. The script only saves the reload: it replaces each
//! element of the class `part` with the one that the server sends.

use super::SCRIPT_PATH;
use super::form::{self, Form, ROUNDS, exact_count, exact_size};
use crate::corpus::{Corpus, answers};
use crate::page::{sections, shell};
use crate::{Error, Limits, PRESETS, Setting, Study, charts};
use filterlab_charts::printable;
use filterlab_records::{Count, Rate};
use maud::{Markup, html};

/// Absent URLs that are searched for an example of each answer.
const SEARCHED: u64 = 20_000;

pub fn page(form: &Form, outcome: Result<&Study, &Error>) -> String {
    let study = outcome.ok();
    shell(html! {
        div #dials {
            (dials(form))
            div #message .part role="alert" data-address=(form.address()) {
                @if let Err(error) = outcome { p.warning { (sentence(error)) } }
            }
        }
        div #shortcuts .part { (shortcuts(form, study)) }
        div.chips.muted {
            @for (label, name, value) in [("Probes", "probes", &form.probes), ("Seed", "seed", &form.seed)] {
                label { (label) input #(name) type="text" form="setting" name=(name) value=(value); }
            }
        }
        (result("findings", study.map(sections::findings)))
        (sections::bits_heading())
        div.boxes {
            (key_box(form, "insert", "Insert", "A key to insert"))
            (key_box(form, "trace", "Query", "A key to look up"))
        }
        div #own .part { (own_keys(form)) }
        (result("results", study.map(|study| results(form, study))))
        script src=(SCRIPT_PATH) {}
    })
}

/// A part that a bad value leaves empty. The script then dims the last good one.
fn result(id: &str, content: Option<Markup>) -> Markup {
    html! { div #(id) .part.stale[content.is_none()] { (content.unwrap_or_default()) } }
}

fn sentence(error: &Error) -> String {
    let mut text = printable(&error.to_string());
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text + "."
}

fn dials(form: &Form) -> Markup {
    let limits = Limits::SERVER;
    let sizes = (13..64).flat_map(|power| [8, 10, 12, 15].map(|eighths| eighths << (power - 3)));
    let sizes = sizes.take_while(|&bits| bits <= limits.bits);
    let tenths = [10, 15, 20, 25, 30, 40, 50, 60, 80];
    let counts = (0..).flat_map(|power| tenths.map(|tenths| tenths * 10_u64.pow(power) / 10));
    let counts = counts.take_while(|&keys| keys <= limits.keys);

    let [hashes, keys] = [&form.hashes, &form.keys].map(|text| form::count("", text));
    let memory = slider(sizes, form::bits(&form.memory), exact_size, "Memory");
    let dials = [
        ("Memory, ", "m", "memory", &form.memory, memory),
        (
            "Hashes, ",
            "k",
            "hashes",
            &form.hashes,
            slider(1..=20, hashes, exact_count, "Hashes"),
        ),
        (
            "Keys, ",
            "n",
            "keys",
            &form.keys,
            slider(counts, keys, exact_count, "Keys"),
        ),
    ];
    html! {
        form #setting .card autocomplete="off" {
            @for (label, symbol, name, value, slider) in dials {
                div.dial {
                    label { span { (label) var { (symbol) } } input #(name) type="text" name=(name) value=(value); }
                    (slider)
                }
            }
            (carried(form, "setting", |name| matches!(name, "added" | "trace")))
            button hidden {}
        }
    }
}

/// A slider over `stops`, resting on the first that reaches `value`.
fn slider(
    stops: impl Iterator<Item = u64>,
    value: Result<u64, Error>,
    show: impl Fn(u64) -> String,
    label: &str,
) -> Markup {
    let mut stops: Vec<u64> = stops.collect();
    stops.dedup();
    let (value, last) = (value.unwrap_or(0), stops.len() - 1);
    let at = stops.partition_point(|&stop| stop < value).min(last);
    let texts: Vec<String> = stops.into_iter().map(show).collect();
    html! {
        input id={ (label.to_lowercase()) "-slider" } type="range" min="0" max=(last) value=(at)
            aria-label=(label) data-stops=(texts.join(","));
    }
}

/// The fields that a form passes on unseen.
fn carried(form: &Form, owner: &str, is_kept: impl Fn(&str) -> bool) -> Markup {
    html! {
        div id={ (owner) "-carries" } .part hidden {
            @for (name, value) in form.fields() {
                @if is_kept(name) { input type="hidden" name=(name) value=(value); }
            }
        }
    }
}

fn key_box(form: &Form, name: &str, action: &str, hint: &str) -> Markup {
    html! {
        form autocomplete="off" {
            (carried(form, name, |field| !matches!(field, "trace" | "zoom" | "round")))
            input #(name) type="text" name=(name) placeholder=(hint) aria-label=(hint) required;
            button { (action) }
        }
    }
}

fn shortcuts(form: &Form, study: Option<&Study>) -> Markup {
    let current = study.map(|study| study.experiment.protocol.setting);
    let link = |setting: Setting, label: &str, title: &str| {
        let is_current = (current == Some(setting)).then_some("true");
        let address = form.with(setting).address();
        html! { a.chip href=(address) title=(title) aria-current=[is_current] { (label) } }
    };
    html! {
        div.chips {
            span.muted { "Presets" }
            @for preset in PRESETS { (link(preset.setting(), preset.name, preset.lesson)) }
        }
        @for preset in PRESETS {
            @if current == Some(preset.setting()) { p.lesson { (preset.lesson) "." } }
        }
        @if let Some((study, current)) = study.zip(current) {
            div.chips {
                span.muted { "Tune" }
                (link(current.with_hashes(study.best.hashes()), "best k", "The lowest rate in this memory"))
                @for &(target, sized) in &study.sizes {
                    @let label = format!("for {}", Rate(target));
                    (link(sized.with_keys(current.keys()), &label, "The smallest filter for this rate"))
                }
            }
        }
    }
}

fn trace_link(form: &Form, key: &str, label: &str) -> Markup {
    let tracing = Form {
        trace: Some(key.to_owned()),
        zoom: None,
        ..form.clone()
    };
    html! { a.chip href=(tracing.address()) { (printable(label)) } }
}

fn own_keys(form: &Form) -> Markup {
    let cleared = Form {
        added: Vec::new(),
        ..form.clone()
    };
    html! {
        @if !form.added.is_empty() {
            div.chips {
                span.muted { "Your keys" }
                @for key in &form.added { (trace_link(form, key, key)) }
                a.muted href=(cleared.address()) { "clear" }
            }
        }
    }
}

fn examples(form: &Form, study: &Study) -> Markup {
    let (corpus, filter) = (&study.experiment.corpus, &study.experiment.filter);
    let hashes = corpus.absent_hashes(Corpus::SPARE..Corpus::SPARE + SEARCHED);
    let answers = answers(filter, &hashes);
    let with_answer = |wanted: bool| {
        let is_absent = |at: usize| !study.experiment.added.contains(&hashes[at]);
        let at = (0..answers.len()).find(|&at| answers[at] == wanted && is_absent(at))?;
        Some(corpus.absent(Corpus::SPARE + at as u64))
    };
    let examples = [
        (Some(corpus.member(0)), "an inserted URL"),
        (with_answer(false), "an absent URL"),
        (with_answer(true), "a false positive"),
    ];
    html! {
        div.chips {
            span.muted { "Or query" }
            @for (key, label) in examples { @if let Some(key) = key { (trace_link(form, &key, label)) } }
        }
    }
}

fn results(form: &Form, study: &Study) -> Markup {
    let zoom_link = |position| {
        let zoom = Some(position);
        Some(
            Form {
                zoom,
                ..form.clone()
            }
            .address(),
        )
    };
    let rerun = html! {
        form {
            (carried(form, "rerun", |name| name != "round"))
            button #rerun name="round" value=((form.round + 1) % ROUNDS) { "Run again with fresh probes" }
        }
        span #run .muted { "Run " (Count(form.round + 1)) }
    };
    html! {
        (examples(form, study))
        (sections::trace(study, zoom_link))
        p.muted { "Click a bit to move the zoom to it." }
        (sections::pictures(study, &charts::figures(study)))
        (sections::checks(study, rerun))
    }
}
