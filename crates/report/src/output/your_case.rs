//! The two parts of the page that answer the reader's own question.
//!
//! Every ranking and ratio is computed here. The page holds the default ones as HTML and all of
//! them as data, and its script only shows those that are chosen.

use super::html::cells;
use crate::cases::{CHANGES, Case, Choice, GOALS};
use crate::pairs::Metric;
use crate::run::{Demand, Entry, Run};
use crate::{facts, prose, tables};
use filterlab_charts::printable;
use filterlab_records::{Count, Origin, Outcome, Rate, number};
use maud::{Markup, PreEscaped, html};
use serde_json::{Value, json};

/// The ranked entries' places among all, each with its last cells.
fn order(case: &Case, entries: &[Entry]) -> Vec<(usize, Markup)> {
    let row = |one: &filterlab_advise::Ranked| {
        let at = entries
            .iter()
            .position(|entry| std::ptr::eq(entry.row, one.candidate.row))?;
        let skipped = one
            .candidate
            .measured
            .outlook
            .map_or(prose::NONE.into(), |outlook| {
                number(outlook.wrongly_skipped.round())
            });
        let query = one
            .candidate
            .query(&case.scenario)
            .map(|query| number(query.median));
        Some((
            at,
            html! {
                @if case.scenario.changes.only_gains() { td { (skipped) } }
                @if let Some(query) = query { td { (query) } }
                td.text { (case.standing(one)) }
            },
        ))
    };
    case.ranking.ranked.iter().filter_map(row).collect()
}

fn last_headings(case: &Case) -> Markup {
    html! {
        @if case.scenario.changes.only_gains() { th { "Wrongly skipped" } }
        @if case.scenario.miss_cost.is_some() { th { "Query" } }
        th.text { "Standing" }
    }
}

/// The header and each entry's cells. Who leads a column depends on the case, so none is marked.
fn figures(run: &Run, entries: &[Entry]) -> Option<(Markup, Vec<Markup>)> {
    let mut table = tables::brief(run, entries, false)?;
    for cell in table.rows.iter_mut().flat_map(|row| &mut row[1..]) {
        *cell = (cell.0.trim_end_matches('?').into(), false);
    }
    Some(cells(&table))
}

fn select<T>(name: &str, label: &str, choices: &[Choice<T>]) -> Markup {
    html! { label { (label) select name=(name) { @for (word, text, _) in choices { option value=(word) { (text) } } } } }
}

pub fn ranking(run: &Run) -> Option<Markup> {
    let demand = run.headline()?;
    let (case, entries) = (Case::new(run, demand, 0, 0), run.entries(demand));
    let (header, rows) = figures(run, &entries)?;
    Some(html! {
        @if run.results.scenario.is_some() {
            p { (facts::scenario(run).unwrap_or_default()) }
        } @else {
            noscript { p { "For a set of " (demand) " that is built once, where memory matters most and then speed:" } }
            form #case hidden {
                (select::<()>("keys", "Keys", &[])) (select::<()>("fpr", "False positives", &[]))
                (select("changes", "The set", &CHANGES)) (select("goal", "What matters", &GOALS))
            }
        }
        div.card aria-live="polite" { h3 #winner { (case.heading()) } p #why { (case.why()) } }
        div.scroll.ranked tabindex="0" { table #ranked {
            thead { tr { (header) (last_headings(&case)) } }
            tbody { @for (at, last) in order(&case, &entries) { tr { (rows[at]) (last) } } }
        } }
        p.muted { (tables::legend(run).replace(" A ? is too noisy to tell from the best.", "")) @if run.results.scenario.is_none() { " Half the lookups are hits, and a set that changes has one change for each." } }
        details { summary.muted { "Ruled out" } p.muted #ruled-out { (case.ruled_out()) } }
    })
}

/// Our first filter that has a crate of its family and that crate, or else the first two.
fn default_pair(entries: &[Entry]) -> Option<[usize; 2]> {
    let profile = |at: usize| &entries[at].row.profile;
    let rival = |ours: usize| {
        (0..entries.len()).find(|&at| {
            profile(at).family == profile(ours).family
                && profile(at).origin == Origin::Crate
                && at != ours
        })
    };
    (0..entries.len())
        .find_map(|ours| Some([ours, rival(ours)?]))
        .or((entries.len() > 1).then_some([0, 1]))
}

/// One letter for the outcome, then the ratio.
fn verdict(metric: Metric, first: Entry, second: Entry) -> String {
    let letter = |outcome| match outcome {
        Outcome::Faster => 'a',
        Outcome::Slower => 'b',
        Outcome::Tie => '=',
        Outcome::TooNoisy => '?',
    };
    metric
        .compare(first, second)
        .map(|(outcome, ratio)| format!("{}{ratio}", letter(outcome)))
        .unwrap_or_default()
}

pub fn comparison(run: &Run) -> Option<Markup> {
    let demand = run.headline()?;
    let entries = run.entries(demand);
    let pair = default_pair(&entries)?.map(|at| entries[at]);
    Some(html! {
        form #pair hidden { (select::<()>("a", "This", &[])) (select::<()>("b", "Against", &[])) }
        p.muted { "At " span #pair-demand { (demand) } ". Bold is clearly better. The ratio is the worse over the better, with its 95% interval." }
        div.scroll { table #compared {
            thead { tr { th.text { "Figure" } @for one in pair { th { (one.label()) } } th.text { "Ratio" } } }
            tbody { @for metric in Metric::all() {
                @let (figures, compared) = (pair.map(|one| metric.figure(one)), metric.compare(pair[0], pair[1]));
                @if figures.iter().any(Option::is_some) { tr {
                    td.text { (metric.name()) }
                    @for (figure, wins) in figures.iter().zip([Outcome::Faster, Outcome::Slower]) {
                        td.best[compared.as_ref().is_some_and(|one| one.0 == wins)] { (figure.as_deref().unwrap_or(prose::NONE)) }
                    }
                    td.text { @match compared {
                        Some((Outcome::Tie, ratio)) => { "tie: " (ratio) }
                        Some((Outcome::TooNoisy, ratio)) => { "too noisy to tell: " (ratio) }
                        Some((_, ratio)) => (ratio),
                        None => "",
                    } }
                } }
            } }
        } }
    })
}

fn data(run: &Run, demand: Demand) -> Option<Value> {
    let entries = run.entries(demand);
    let (header, rows) = figures(run, &entries)?;
    let case = |(changes, goal): (usize, usize)| {
        let case = Case::new(run, demand, changes, goal);
        let order = Vec::from_iter(
            order(&case, &entries)
                .into_iter()
                .map(|(at, last)| (at, last.0)),
        );
        let shown = json!({ "winner": case.heading(), "why": case.why(), "order": order, "header": last_headings(&case).0, "out": case.ruled_out() });
        (format!("{} {}", CHANGES[changes].0, GOALS[goal].0), shown)
    };
    let cases =
        (0..CHANGES.len()).flat_map(|changes| (0..GOALS.len()).map(move |goal| (changes, goal)));
    let verdicts = |at: usize, other: usize| {
        Vec::from_iter(Metric::all().map(|metric| verdict(metric, entries[at], entries[other])))
            .join("|")
    };
    Some(json!({
        "keys": [demand.keys.to_string(), Count(demand.keys).to_string()],
        "fpr": [demand.target.to_string(), Rate(demand.target).to_string()],
        "name": demand.to_string(),
        "header": header.0,
        "rows": Vec::from_iter(rows.into_iter().map(|row| row.0)),
        "cases": serde_json::Map::from_iter(cases.filter(|_| run.results.scenario.is_none()).map(case)),
        "names": Vec::from_iter(entries.iter().map(|entry| printable(&entry.label()))),
        "figures": Vec::from_iter(entries.iter().map(|&entry| Vec::from_iter(Metric::all().map(|metric| metric.figure(entry))))),
        "pair": default_pair(&entries),
        "verdicts": Vec::from_iter((0..entries.len()).map(|at| Vec::from_iter((0..at).map(|other| verdicts(at, other))))),
    }))
}

/// The data, with the headline demand first, and the script that shows it.
pub fn script(run: &Run) -> Markup {
    let demands = crate::run::distinct(run.headline().into_iter().chain(run.ran()));
    let all = json!({
        "metrics": Vec::from_iter(Metric::all().map(Metric::name)),
        "demands": Vec::from_iter(demands.into_iter().filter_map(|demand| data(run, demand))),
    });
    html! {
        script #data type="application/json" { (PreEscaped(all.to_string().replace('<', "\\u003c"))) }
        script { (PreEscaped(include_str!("report.js"))) }
    }
}
