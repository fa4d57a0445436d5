//! `index.html`: the whole report in one file.

use super::{ABSENCES, CONTENDERS, FIGURES, RIVALS, RUN, TITLE, your_case};
use crate::figures::Chart;
use crate::run::{Demand, Run};
use crate::tables::{self, Table};
use crate::{facts, pairs};
use filterlab_charts::{is_numeric, page, printable};
use maud::{Markup, PreEscaped, html};

pub fn render(run: &Run, charts: &[Chart]) -> String {
    let figures = |group: &[Chart]| {
        (
            group[0].section,
            Some(html! { @for chart in group { (page::figure(&chart.figure)) } }),
        )
    };
    // The overview comes before the comparison, to stay within the first two screens.
    let (first, rest) = charts.split_at(
        charts
            .iter()
            .take_while(|chart| chart.file == "overview.svg")
            .count(),
    );
    let sections = [("Your case", your_case::ranking(run))]
        .into_iter()
        .chain(first.chunks(1).map(figures));
    let sections = sections.chain([
        ("Compare two", your_case::comparison(run)),
        (
            CONTENDERS,
            tables::contenders(run).map(|own| html! { div #contenders { (table(&own)) } }),
        ),
    ]);
    let sections = sections.chain(rest.chunk_by(|a, b| a.section == b.section).map(figures));
    let sections = sections.chain([
        (RIVALS, against_crates(run)),
        (FIGURES, all_figures(run)),
        (ABSENCES, absences(run)),
        (RUN, Some(about(run))),
    ]);
    let sections = Vec::from_iter(sections.filter_map(|(heading, body)| Some((heading, body?))));
    let id = |heading: &str| heading.to_lowercase().replace(' ', "-").replace(',', "");
    let body = html! {
        style { (PreEscaped(include_str!("report.css"))) }
        h1 { (TITLE) }
        p.lede { (facts::summary(run)) }
        nav { @for (heading, _) in sections.iter().skip(1) { a href={ "#" (id(heading)) } { (heading) } } }
        @for warning in facts::warnings(run) { p.warning { (warning) } }
        @for (heading, body) in &sections { h2 id=(id(heading)) { (heading) } (body) }
        (your_case::script(run))
    };
    page::document(&format!("{TITLE} A filterlab report"), body)
}

/// Each row's cells, with the best in bold and figures set to the right.
pub fn cells(table: &Table) -> (Markup, Vec<Markup>) {
    let texts = table.texts();
    let is_text = Vec::from_iter((0..table.header.len()).map(|column| !is_numeric(&texts, column)));
    let row = |row: &Vec<(String, bool)>| {
        html! {
            @for ((text, is_best), &is_text) in row.iter().zip(&is_text) {
                td.text[is_text] { @if *is_best { b { (printable(text)) } } @else { (printable(text)) } }
            }
        }
    };
    let header = html! { @for (name, &is_text) in table.header.iter().zip(&is_text) { th.text[is_text] { (name) } } };
    (header, table.rows.iter().map(row).collect())
}

fn table(table: &Table) -> Markup {
    let (header, rows) = cells(table);
    html! { div.scroll { table { thead { tr { (header) } } tbody { @for row in rows { tr { (row) } "\n" } } } } }
}

/// A fold for each demand that `body` has something for. The headline's starts unfolded.
fn folds(run: &Run, body: impl Fn(Demand) -> Option<Markup>) -> Option<Markup> {
    let folds = Vec::from_iter(
        run.demands
            .iter()
            .filter_map(|&demand| Some((demand, body(demand)?))),
    );
    folds.first()?;
    Some(
        html! { @for (demand, body) in folds { details open[run.headline() == Some(demand)] { summary { (demand) } (body) } } },
    )
}

fn against_crates(run: &Run) -> Option<Markup> {
    let folds = folds(run, |demand| {
        pairs::table(run, demand)
            .map(|own| html! { p.muted { (pairs::finding(run, demand)) } (table(&own)) })
    })?;
    Some(html! { p { (pairs::LEGEND) } div #rivals { (folds) } })
}

fn all_figures(run: &Run) -> Option<Markup> {
    let replay = run.results.replay.as_ref().and_then(tables::replay);
    let folds = folds(run, |demand| {
        let all = tables::details(run, demand);
        all.first()?;
        Some(html! { @for (caption, own) in &all { p.muted { (caption) } (table(own)) } })
    });
    (replay.is_some() || folds.is_some()).then(|| html! {
        @if let Some(folds) = folds { p { (tables::legend(run)) " Bold marks the best and its ties." } (folds) }
        @if let Some(replay) = replay { h3 { "The replay" } p.muted { (facts::scenario(run).unwrap_or_default()) } (table(&replay)) }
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
