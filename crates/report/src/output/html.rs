//! `index.html`: the whole report in one file.

use super::{ABSENCES, ADVICE, FIGURES, RIVALS, RUN, TITLE};
use crate::exhibits::Exhibit;
use crate::run::{Demand, Run};
use crate::scenario::Scenario;
use crate::tables::{self, Table};
use crate::{advice, facts, page, printable, rivals};
use maud::{Markup, html};

pub fn render(run: &Run, exhibits: &[Exhibit]) -> String {
    let charts = exhibits
        .chunk_by(|a, b| a.section == b.section)
        .map(|group| (group[0].section, Some(charts(group))));
    let rest = [
        (RIVALS, against_crates(run)),
        (FIGURES, figures(run)),
        (ABSENCES, absences(run)),
        (RUN, Some(about(run))),
    ];
    let sections = [(ADVICE, choices(run))]
        .into_iter()
        .chain(charts)
        .chain(rest);
    let sections: Vec<(&str, Markup)> = sections
        .filter_map(|(heading, body)| Some((heading, body?)))
        .collect();
    let id = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace([',', '…'], "")
    };
    let body = html! {
        h1 { (TITLE) }
        p.lede { (facts::summary(run)) }
        nav { @for (heading, _) in sections.iter().skip(1) { a href={ "#" (id(heading)) } { (heading) } } }
        @for warning in facts::warnings(run) { p.warning { (warning) } }
        @for (heading, body) in &sections { h2 id=(id(heading)) { (heading) } (body) }
    };
    page::document(&format!("{TITLE} A filterlab report"), body)
}

fn choices(run: &Run) -> Option<Markup> {
    let all = advice::all(run);
    all.first()?;
    Some(html! {
        div.cards { @for advice in &all {
            div.card { h3 { (advice.choice) } p { "when " (advice.when) } p.muted { (advice.why) } }
        } }
        p.muted { (advice::basis(run)) }
    })
}

fn charts(exhibits: &[Exhibit]) -> Markup {
    html! { @for exhibit in exhibits { p { (exhibit.finding) } (page::figure(&exhibit.figure.svg())) } }
}

fn table(caption: &str, table: Option<Table>) -> Markup {
    html! { @if let Some(table) = table { p.muted { (caption) } (page::table(&table.header, &table.rows)) } }
}

/// A fold for each demand that `body` has something for; those of `open` start unfolded.
fn folds(run: &Run, open: &[Demand], body: impl Fn(Demand) -> Option<Markup>) -> Option<Markup> {
    let folds: Vec<_> = run
        .demands
        .iter()
        .filter_map(|&demand| Some((demand, body(demand)?)))
        .collect();
    folds.first()?;
    Some(
        html! { @for (demand, body) in folds { details open[open.contains(&demand)] { summary { (demand) } (body) } } },
    )
}

fn against_crates(run: &Run) -> Option<Markup> {
    let folds = folds(run, &run.featured, |demand| {
        Some(table(
            &rivals::finding(run, demand),
            Some(rivals::table(run, demand)?),
        ))
    })?;
    Some(html! { p { (rivals::LEGEND) } (folds) })
}

fn figures(run: &Run) -> Option<Markup> {
    let replay = Scenario::of(run).and_then(|scenario| {
        let caption = format!("{} {}", scenario.replay.description, facts::setting(scenario.replay));
        Some(html! { h3 { "Scenario: " (scenario.replay.scenario) } (table(&caption, Some(tables::replay(&scenario)?))) })
    });
    let folds = folds(run, run.headline().as_slice(), |demand| {
        Some(html! {
            (table("Memory and false positives. Every key was looked up and found.", Some(tables::space(run, demand)?)))
            (table("Lookups on one thread, in ns per key, with the spread of the rounds.", tables::lookups(run, demand, 1)))
            @for threads in run.thread_counts(demand) {
                (table(&format!("Lookups on {threads} threads, in ns of wall time per key."), tables::lookups(run, demand, threads)))
            }
            (table("Lookups with hashing, in ns per key. A crate's own hasher is no part of the same-hash comparison.", tables::from_bytes(run, demand)))
            (table("Changes, in ns per key.", tables::changes(run, demand)))
        })
    });
    (replay.is_some() || folds.is_some()).then(|| {
        html! {
            @if let Some(folds) = folds { p { (tables::LEGEND) } (folds) }
            @if let Some(replay) = replay { (replay) }
        }
    })
}

fn absences(run: &Run) -> Option<Markup> {
    let lines = tables::absences(run);
    lines.first()?;
    Some(html! { ul { @for line in lines { li { (line) } } } })
}

fn about(run: &Run) -> Markup {
    html! {
        table { @for (name, value) in facts::listed(run) { tr { th.text { (name) } td.text { (value) } } } }
        p { "To repeat it:" }
        pre { (printable(&run.results.workload.command)) }
    }
}
