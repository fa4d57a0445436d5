//! Advice as text for a terminal.

use filterlab_advise::{Advice, Choice, Rejected, TradeOff, Units};
use filterlab_charts::{text_table, wrapped};
use filterlab_records::{Count, Notation, SMALLEST};

const COLUMNS: usize = 100;
const LINES: usize = 25;
const MOST_SHOWN: usize = 6;
const EXTRAPOLATED: &str = "Times marked ~ are scaled up from a smaller table.";
const NEAREST: &str = "The nearest needs that can be met";

/// The choice, why, the command and the runners-up, on one screen.
pub fn brief(advice: &Advice, units: Units) -> String {
    let ranked = Vec::from_iter(advice.choice.iter().chain(&advice.alternatives));
    if ranked.is_empty() {
        return summary(advice) + &section(NEAREST, &advice.if_eased);
    }
    let mut top = summary(advice) + &command(advice);
    if advice.build_line.is_none()
        && top.lines().count() + rust(advice).lines().count() + 5 <= LINES
    {
        top += &rust(advice);
    }
    let shown = &ranked[..LINES
        .saturating_sub(top.lines().count() + 3)
        .clamp(1, MOST_SHOWN)
        .min(ranked.len())];
    let marks = if shown.iter().any(|choice| choice.extrapolated) {
        EXTRAPOLATED
    } else {
        ""
    };
    format!(
        "{top}\n{}{}",
        ranking(shown, units),
        wrapped("", &format!("{marks} Add --explain for the rest."), COLUMNS)
    )
}

/// Everything.
pub fn explained(advice: &Advice, units: Units) -> String {
    let ranked = Vec::from_iter(advice.choice.iter().chain(&advice.alternatives));
    let mut text = summary(advice);
    if !ranked.is_empty() {
        text += &wrapped("", &advice.details.join(" "), COLUMNS);
        text += &format!("\n{}", ranking(&ranked, units));
    }
    if ranked.iter().any(|choice| choice.extrapolated) {
        text += &format!("{EXTRAPOLATED}\n");
    }
    text += &rejected(&advice.rejected);
    if !advice.trade_off.is_empty() {
        text += &format!(
            "\nWhat memory buys:\n{}",
            trade_off(&advice.trade_off, units)
        );
    }
    text += &section(
        if ranked.is_empty() {
            NEAREST
        } else {
            "If one need were eased"
        },
        &advice.if_eased,
    );
    text + &section("You must", &advice.obligations) + &command(advice) + &rust(advice)
}

/// Those out for the same reason share a line.
pub fn rejected(rejected: &[Rejected]) -> String {
    let alike = |reason: &str| {
        Vec::from_iter(
            rejected
                .iter()
                .filter(|out| out.reason == reason)
                .map(|out| out.filter.as_str()),
        )
    };
    let firsts = rejected
        .iter()
        .filter(|out| alike(&out.reason)[0] == out.filter);
    section(
        "Ruled out",
        &Vec::from_iter(
            firsts.map(|out| format!("{}: {}.", alike(&out.reason).join(", "), out.reason)),
        ),
    )
}

fn summary(advice: &Advice) -> String {
    advice
        .summary
        .iter()
        .map(|sentence| wrapped("", sentence, COLUMNS))
        .collect()
}

fn section(title: &str, items: &[String]) -> String {
    let items: String = items
        .iter()
        .map(|item| wrapped("- ", item, COLUMNS))
        .collect();
    if items.is_empty() {
        items
    } else {
        format!("\n{title}:\n{items}")
    }
}

/// The command that builds the choice or, if that is a crate, one of ours that ties with it. It is
/// continued before an option where it is too long.
fn command(advice: &Advice) -> String {
    let tied = advice
        .alternatives
        .iter()
        .find(|other| other.tied && other.build_line.is_some());
    let (what, line) = match (&advice.build_line, tied) {
        (Some(line), _) => ("it".into(), line.as_str()),
        (None, Some(tied)) => (
            format!("{}, which ties with it", tied.filter),
            tied.build_line.as_deref().unwrap_or_default(),
        ),
        (None, None) => return String::new(),
    };
    let mut lines = vec![String::new()];
    for (at, word) in shell_words::split(line)
        .unwrap_or_default()
        .iter()
        .enumerate()
    {
        let (width, word) = (
            lines.last().map_or(0, String::len),
            shell_words::quote(word),
        );
        if at > 0 && word.starts_with("--") && width > COLUMNS - 30 {
            lines.push("   ".into());
        }
        lines
            .last_mut()
            .into_iter()
            .for_each(|last| last.extend([" ", &word]));
    }
    format!("\nTo build {what}:\n {}\n", lines.join(" \\\n "))
}

fn rust(advice: &Advice) -> String {
    let lines: String = advice
        .rust
        .iter()
        .flat_map(|rust| rust.lines())
        .map(|line| format!("  {line}\n"))
        .collect();
    if lines.is_empty() {
        lines
    } else {
        format!("\nTo make the choice in Rust, from `keys: Vec<&str>`:\n{lines}")
    }
}

fn ranking(ranked: &[&Choice], units: Units) -> String {
    let column = |title, cell: &dyn Fn(&Choice) -> Option<String>| {
        let cells: Option<Vec<String>> = ranked.iter().map(|choice| cell(choice)).collect();
        Some((title, cells?))
    };
    let times = |title, ns: fn(&Choice) -> Option<f64>| {
        let notation = Notation::times(ranked.iter().filter_map(|choice| ns(choice)));
        column(title, &|choice| {
            Some(format!(
                "{}{}",
                if choice.extrapolated { "~" } else { "" },
                notation.show(ns(choice)?)
            ))
        })
    };
    let memory = Notation::bytes(
        ranked.iter().map(|choice| choice.bytes as f64),
        units.binary,
    );
    let rates = Notation::rates(
        ranked.iter().map(|choice| choice.expected_fpr),
        units.exponents,
    );
    let label = |choice: &Choice| match choice.tuning.as_str() {
        SMALLEST => choice.filter.clone(),
        tuning => format!("{} ({tuning})", choice.filter),
    };
    let standing = |choice: &Choice| {
        if choice.tied {
            "tie"
        } else if choice.undecided {
            "noisy"
        } else {
            ""
        }
    };
    let columns = [
        column("filter", &|choice| Some(label(choice))),
        column("memory", &|choice| Some(memory.show(choice.bytes as f64))),
        column("FPR", &|choice| Some(rates.show(choice.expected_fpr))),
        times("lookup", |choice| Some(choice.ranked_lookup_ns)),
        times("change", |choice| choice.change_ns),
        times("query", |choice| choice.query_ns),
        times("build per key", |choice| {
            choice.change_ns.is_none().then_some(choice.build_ns)
        }),
        column("wrongly skipped", &|choice| {
            Some(Count(choice.expected_wrongly_skipped?.round() as u64).to_string())
        }),
        column("", &|choice| Some(standing(choice).into())),
    ];
    let (header, columns): (Vec<&str>, Vec<Vec<String>>) = columns.into_iter().flatten().unzip();
    text_table(
        &header,
        (0..ranked.len()).map(|at| columns.iter().map(|column| column[at].clone()).collect()),
    )
}

fn trade_off(points: &[TradeOff], units: Units) -> String {
    let rates = Notation::rates(
        points.iter().map(|point| point.expected_fpr),
        units.exponents,
    );
    let memory = Notation::bytes(points.iter().map(|point| point.bytes as f64), units.binary);
    let times = Notation::times(points.iter().map(|point| point.query_ns));
    let cells = |point: &TradeOff| {
        let (bits, mark) = (
            format!("{:.2}", point.bits_per_key),
            if point.chosen { "chosen" } else { "" },
        );
        vec![
            rates.show(point.expected_fpr),
            memory.show(point.bytes as f64),
            bits,
            times.show(point.query_ns),
            mark.into(),
        ]
    };
    text_table(
        &["FPR", "memory", "bits/key", "query", ""],
        points.iter().map(cells),
    )
}
