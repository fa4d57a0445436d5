//! The lab's page. The offline one and the interactive one are made of the same sections.

pub mod sections;

use crate::Study;
use filterlab_charts::page::document;
use maud::{Markup, PreEscaped, html};

/// The page of one study, with nothing to operate.
pub fn offline(study: &Study, figures: &[filterlab_charts::Figure; 4]) -> String {
    let protocol = &study.experiment.protocol;
    let setting = protocol.setting;
    let command = format!(
        "filterlab lab --keys {} --bits {} --hashes {} --seed {} --serve",
        setting.keys(),
        setting.bits(),
        setting.hashes(),
        protocol.seed
    );
    shell(html! {
        h2 { (setting) }
        (sections::findings(study))
        (sections::bits_heading())
        (sections::trace(study, false))
        (sections::pictures(study, figures))
        (sections::checks(study, html! {}))
        p.muted { "To change m, k and n and try your own keys, run " code { (command) } }
    })
}

/// The document around a page's body.
pub fn shell(body: Markup) -> String {
    let body = html! {
        style { (PreEscaped(include_str!("lab.css"))) }
        h1 { "Bloom filter lab" }
        p.lede {
            "A Bloom filter is a row of " var { "m" } " bits. Each of " var { "n" } " keys sets "
            var { "k" } " of them, and a lookup says yes if all " var { "k" } " are set. Other "
            "keys may have set them: that is a false positive. Here a real filter is filled with "
            "URLs, and its false-positive rate (FPR) is measured beside theory."
        }
        (body)
    };
    document("Bloom filter lab", body)
}
