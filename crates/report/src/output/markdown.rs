//! `README.md`: the findings and the headline figures, for a repository.

use super::{ABSENCES, ADVICE, FIGURES, RIVALS, RUN, TITLE};
use crate::exhibits::Exhibit;
use crate::run::Run;
use crate::scenario::Scenario;
use crate::tables::{self, Table};
use crate::text_table::is_numeric;
use crate::{PAGE_FILE, RESULTS_FILE, advice, facts, printable, rivals};

pub fn render(run: &Run, exhibits: &[Exhibit]) -> String {
    let mut blocks = vec![
        format!("# {TITLE}"),
        format!(
            "{} [{PAGE_FILE}]({PAGE_FILE}) has every figure, and [{RESULTS_FILE}]({RESULTS_FILE}) the records.",
            text(&facts::summary(run))
        ),
    ];
    blocks.extend(
        facts::warnings(run)
            .iter()
            .map(|warning| format!("> **Warning.** {}", text(warning))),
    );
    let mut section = |heading: &str, body: Vec<String>| {
        if !body.is_empty() {
            blocks.push(format!("## {heading}"));
            blocks.extend(body);
        }
    };
    section(ADVICE, choices(run));
    for group in exhibits.chunk_by(|a, b| a.section == b.section) {
        let chart = |exhibit: &Exhibit| {
            [
                text(&exhibit.finding),
                format!("![{}]({})", text(exhibit.figure.title()), exhibit.file),
            ]
        };
        section(group[0].section, group.iter().flat_map(chart).collect());
    }
    section(RIVALS, against_crates(run).unwrap_or_default());
    section(FIGURES, figures(run));
    // A name at the start of a line could begin a list or a heading of its own.
    section(
        ABSENCES,
        bullets(
            tables::absences(run)
                .iter()
                .map(|line| format!("No figures for {}", text(line))),
        )
        .into_iter()
        .collect(),
    );
    let listed = bullets(
        facts::listed(run)
            .iter()
            .map(|(name, value)| format!("{name}: {}", text(value))),
    );
    let command = [
        "To repeat it:".into(),
        format!("    {}", printable(&run.results.workload.command)),
    ];
    section(RUN, listed.into_iter().chain(command).collect());
    blocks.join("\n\n") + "\n\n"
}

fn choices(run: &Run) -> Vec<String> {
    let lines = advice::all(run).into_iter().map(|advice| {
        format!(
            "**{}** when {}. {}",
            text(advice.choice.trim()),
            text(&advice.when),
            text(&advice.why)
        )
    });
    bullets(lines)
        .map(|lines| vec![lines, text(&advice::basis(run))])
        .unwrap_or_default()
}

fn against_crates(run: &Run) -> Option<Vec<String>> {
    let demand = run.largest()?;
    Some(vec![
        format!(
            "On {demand}. {} {}",
            rivals::LEGEND,
            text(&rivals::finding(run, demand))
        ),
        table(&rivals::table(run, demand)?),
    ])
}

fn figures(run: &Run) -> Vec<String> {
    let headline = run.headline().and_then(|demand| {
        let caption = format!(
            "On {demand}. {}{}",
            tables::LEGEND,
            tables::footnote(run, demand)
        );
        Some([text(&caption), table(&tables::brief(run, demand)?)])
    });
    let replay = Scenario::of(run).and_then(|scenario| {
        let caption = format!(
            "Scenario: {}. {}",
            scenario.replay.scenario,
            facts::setting(scenario.replay)
        );
        Some([text(&caption), table(&tables::replay(&scenario)?)])
    });
    headline.into_iter().chain(replay).flatten().collect()
}

fn bullets(lines: impl Iterator<Item = String>) -> Option<String> {
    lines
        .map(|line| format!("- {line}"))
        .reduce(|above, line| above + "\n" + &line)
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let header = table.header.iter().map(|heading| text(heading)).collect();
    let rule = (0..table.header.len())
        .map(|column| {
            if is_numeric(&table.rows, column) {
                "--:"
            } else {
                "---"
            }
            .into()
        })
        .collect();
    let rows = table
        .rows
        .iter()
        .map(|row| row.iter().map(|cell| text(cell)).collect());
    [header, rule]
        .into_iter()
        .chain(rows)
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
}

/// Text within a line, with nothing left in it that Markdown would act on.
fn text(raw: &str) -> String {
    let mut escaped = String::new();
    for c in printable(raw).chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
