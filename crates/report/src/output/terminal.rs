//! The report as plain text: the verdicts and one table.

use super::{headline_table, verdict_table};
use crate::run::Run;
use crate::{facts, tables};
use filterlab_charts::{text_table, wrapped};

const COLUMNS: usize = 120;
/// One more names the report's page.
const LINES: usize = 44;

pub fn render(run: &Run) -> String {
    let paragraph = |text: &str| {
        wrapped(
            "",
            &String::from_iter(text.chars().take(4 * COLUMNS)),
            COLUMNS,
        )
    };
    let mut top = facts::scenario(run)
        .as_deref()
        .map(paragraph)
        .unwrap_or_default();
    if let Some((header, rows)) = verdict_table(run) {
        // The choices alone, where their ties would not fit.
        let short = rows.iter().map(|row| {
            let choices = row[1..].iter().map(|choice| {
                choice
                    .split_once(", ")
                    .map_or(choice.clone(), |(name, rest)| {
                        format!(
                            "{name} ({})",
                            if rest.starts_with("tied") {
                                "a tie"
                            } else {
                                "noisy"
                            }
                        )
                    })
            });
            row[..1].iter().cloned().chain(choices).collect()
        });
        let whole = text_table(&header, rows.clone());
        top += &if whole.lines().all(|line| line.chars().count() <= COLUMNS) {
            whole
        } else {
            text_table(&header, short)
        };
    }
    let absent = tables::absences(run);
    let absent = match &absent[..] {
        [] => None,
        [only] => Some(format!("No figures for {only}.")),
        _ => Some("Some contenders did not run; the report says why.".into()),
    };
    let mut bottom = paragraph(&crate::prose::sentences([Some(facts::noise(run)), absent]));
    bottom.extend(
        facts::warnings(run)
            .iter()
            .map(|warning| wrapped("Warning: ", warning, COLUMNS)),
    );

    if let Some((table, demand)) = headline_table(run).zip(run.headline()) {
        top += &format!(
            "\n{}",
            paragraph(&format!("{demand}. {}", tables::legend(run)))
        );
        let (mut rows, room) = (
            table.texts(),
            LINES.saturating_sub(top.lines().count() + bottom.lines().count() + 1),
        );
        if rows.len() > room {
            let left_out = rows.drain(room.saturating_sub(1)..).count();
            bottom.insert_str(0, &format!("The report has {left_out} more rows.\n"));
        }
        top += &text_table(&table.header, rows);
    }
    top + &bottom
}
