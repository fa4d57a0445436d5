//! The page's controls and sections, in one plain form that also works without a script.

use super::controls;
use super::form::Form;
use crate::page::sections;
use crate::{Error, Study, charts};
use filterlab_charts::printable;
use filterlab_records::Count;
use maud::{Markup, html};

pub fn body(form: &Form, study: Option<&Study>, error: Option<&Error>) -> Markup {
    let has_box = |name: &str| ["memory", "hashes", "keys", "probes", "seed"].contains(&name);
    html! {
        form #lab autocomplete="off" data-address=(form.address()) {
            // Enter presses a form's first button.
            button #enter tabindex="-1" aria-hidden="true" {}
            div hidden {
                @for (name, value) in form.fields() {
                    @if !has_box(name) { input type="hidden" name=(name) value=(value); }
                }
            }
            div #dials {
                (controls::dials(form))
                div #message role="alert" { @if let Some(error) = error { p.warning { (sentence(error)) } } }
            }
            (controls::shortcuts(form, study))
            (result("findings", study.map(sections::findings)))
            (sections::bits_heading())
            (controls::keys(form))
            (result("results", study.map(|study| results(form, study))))
        }
    }
}

/// A part that a bad value leaves empty. The script then dims the last good one.
fn result(id: &str, content: Option<Markup>) -> Markup {
    html! { div #(id) .result.stale[content.is_none()] { (content.unwrap_or_default()) } }
}

fn sentence(error: &Error) -> String {
    let mut text = printable(&error.to_string());
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text + "."
}

fn results(form: &Form, study: &Study) -> Markup {
    let rerun = html! {
        button #rerun name="round" value="next" { "Run again with fresh probes" }
        span #run .muted { "Run " (Count(form.round + 1)) }
    };
    html! {
        (sections::trace(study, true))
        p.muted { "Click one of those bits, or anywhere in the whole table below, to move the zoom there." }
        (sections::pictures(study, &charts::figures(study)))
        (sections::checks(study, rerun))
    }
}
