//! `README.md`: the findings and the headline figures, for a repository.

use super::{
    ABSENCES, ADVICE, CONTENDERS, FIGURES, RIVALS, RUN, TITLE, headline_table, verdict_table,
};
use crate::figures::Chart;
use crate::run::Run;
use crate::tables::{self, Table};
use crate::{PAGE_FILE, RESULTS_FILE, facts, pairs};
use filterlab_charts::{is_numeric, printable};

pub fn render(run: &Run, charts: &[Chart]) -> String {
    let mut blocks = vec![
        format!("# {TITLE}"),
        format!(
            "{} [{PAGE_FILE}]({PAGE_FILE}) ranks your own case and has every figure, and [{RESULTS_FILE}]({RESULTS_FILE}) the records.",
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
    for group in charts.chunk_by(|a, b| a.section == b.section) {
        let image = |Chart { figure, file, .. }: &Chart| {
            format!(
                "![{}. {}]({file})",
                text(figure.title()),
                text(figure.finding())
            )
        };
        section(group[0].section, group.iter().map(image).collect());
    }
    section(
        CONTENDERS,
        tables::contenders(run).iter().map(table).collect(),
    );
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
    let verdicts = verdict_table(run).map(|(header, rows)| {
        let rows = Vec::from_iter(
            rows.into_iter()
                .map(|row| row.into_iter().map(|cell| (cell, false)).collect()),
        );
        grid(&header, &rows, &vec![false; header.len()])
    });
    // A scenario's name is the user's text, which must not start a line.
    let scenario = facts::scenario(run).map(|words| text(&words));
    scenario.into_iter().chain(verdicts).collect()
}

fn against_crates(run: &Run) -> Option<Vec<String>> {
    let demand = run.largest()?;
    Some(vec![
        format!(
            "On {demand}. {} {}",
            pairs::LEGEND,
            text(&pairs::finding(run, demand))
        ),
        table(&pairs::table(run, demand)?),
    ])
}

fn figures(run: &Run) -> Vec<String> {
    let headline = headline_table(run)
        .zip(run.headline())
        .map(|(own, demand)| {
            [
                text(&format!("On {demand}. {}", tables::legend(run))),
                table(&own),
            ]
        });
    let replay = run
        .results
        .replay
        .as_ref()
        .and_then(tables::replay)
        .map(|own| ["In the replay:".into(), table(&own)]);
    headline.into_iter().chain(replay).flatten().collect()
}

fn bullets(lines: impl Iterator<Item = String>) -> Option<String> {
    lines
        .map(|line| format!("- {line}"))
        .reduce(|above, line| above + "\n" + &line)
}

fn table(table: &Table) -> String {
    let texts = table.texts();
    grid(
        &table.header,
        &table.rows,
        &Vec::from_iter((0..table.header.len()).map(|column| is_numeric(&texts, column))),
    )
}

fn grid(header: &[impl AsRef<str>], rows: &[Vec<tables::Cell>], is_numeric: &[bool]) -> String {
    let header = header
        .iter()
        .map(|heading| text(heading.as_ref()))
        .collect();
    let rule = is_numeric
        .iter()
        .map(|&right| if right { "--:" } else { "---" }.into())
        .collect();
    let cell = |(cell, is_best): &tables::Cell| {
        if *is_best {
            format!("**{}**", text(cell))
        } else {
            text(cell)
        }
    };
    let lines = [header, rule]
        .into_iter()
        .chain(rows.iter().map(|row| row.iter().map(cell).collect()));
    Vec::from_iter(lines.map(|cells: Vec<String>| format!("| {} |", cells.join(" | ")))).join("\n")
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
