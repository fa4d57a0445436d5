//! The report as plain text.

use super::{ABSENCES, ADVICE};
use crate::run::Run;
use crate::scenario::Scenario;
use crate::tables::{self, Table};
use crate::{advice, facts, printable, text_table};
use filterlab_records::Nanos;

const COLUMNS: usize = 118;

pub fn render(run: &Run) -> String {
    let mut blocks = Vec::new();
    for &demand in &run.demands {
        let limit = run
            .limit(demand)
            .map(|limit| format!(" (a bare memory read takes {})", Nanos(limit.median)));
        let title = format!(
            "{demand}{}.{}",
            limit.unwrap_or_default(),
            tables::footnote(run, demand)
        );
        blocks.extend(titled(
            &title,
            tables::brief(run, demand).map(|table| table.without(tables::PEAK)),
        ));
        for threads in run.thread_counts(demand) {
            let title = format!(
                "{demand}, on {threads} threads: ns of wall time per key, with the spread of the rounds"
            );
            blocks.extend(titled(&title, tables::lookups(run, demand, threads)));
        }
    }
    if !blocks.is_empty() {
        blocks.push(wrapped("", tables::LEGEND));
    }
    if let Some(scenario) = Scenario::of(run) {
        let title = format!(
            "Scenario: {}. {}",
            scenario.replay.scenario,
            facts::setting(scenario.replay)
        );
        blocks.extend(titled(&title, tables::replay(&scenario)));
    }
    blocks.extend(bullets(ABSENCES, tables::absences(run)));
    let advice = advice::all(run)
        .into_iter()
        .map(|advice| format!("{} when {}. {}", advice.choice, advice.when, advice.why));
    blocks.extend(
        bullets(ADVICE, advice.collect()).map(|lines| lines + &wrapped("", &advice::basis(run))),
    );
    blocks.extend(
        facts::warnings(run)
            .iter()
            .map(|warning| wrapped("Warning: ", warning)),
    );
    blocks.join("\n")
}

fn titled(title: &str, table: Option<Table>) -> Option<String> {
    table.map(|table| wrapped("", title) + &text_table(&table.header, table.rows))
}

fn bullets(heading: &str, lines: Vec<String>) -> Option<String> {
    lines.first()?;
    Some(lines.iter().fold(format!("{heading}\n"), |above, line| {
        above + &wrapped("- ", line)
    }))
}

/// A paragraph that begins with `lead`, and hangs by its width.
fn wrapped(lead: &str, text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if lead.len() + line.chars().count() + word.chars().count() < COLUMNS => {
                line.extend([" ", word])
            }
            _ => lines.push(word.into()),
        }
    }
    format!(
        "{lead}{}\n",
        lines.join(&format!("\n{}", " ".repeat(lead.len())))
    )
}
