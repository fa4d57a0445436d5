//! Advice as text for a terminal.

use filterlab_advise::{Advice, Choice, Rejected, TradeOff};
use filterlab_records::{ByteSize, Nanos, Rate};
use filterlab_report::text_table;
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, advice: &Advice) -> io::Result<()> {
    advice
        .summary
        .iter()
        .try_for_each(|sentence| writeln!(out, "{sentence}"))?;
    let ranked: Vec<&Choice> = advice.choice.iter().chain(&advice.alternatives).collect();
    if !ranked.is_empty() {
        write!(out, "\n{}", ranking(&ranked))?;
    }
    if ranked.iter().any(|choice| choice.extrapolated) {
        writeln!(out, "~ extrapolated from a smaller table")?;
    }
    write_rejected(out, &advice.rejected)?;
    if !advice.trade_off.is_empty() {
        write!(out, "\nWhat memory buys:\n{}", trade_off(&advice.trade_off))?;
    }
    let eased = if ranked.is_empty() {
        "The nearest needs that can be met"
    } else {
        "If one need were eased"
    };
    section(out, eased, advice.if_eased.iter())?;
    section(out, "You must", advice.obligations.iter())?;
    section(out, "To build it from a key file", advice.build_line.iter())?;
    section(
        out,
        "To make it in Rust, from keys: Vec<&str>",
        advice.rust.iter().flat_map(|rust| rust.lines()),
    )
}

/// Those out for the same reason share a line.
pub fn write_rejected(out: &mut dyn Write, rejected: &[Rejected]) -> io::Result<()> {
    let alike = |reason: &str| {
        rejected
            .iter()
            .filter(move |out| out.reason == reason)
            .map(|out| out.filter.as_str())
            .collect::<Vec<_>>()
    };
    let firsts = rejected
        .iter()
        .filter(|out| alike(&out.reason)[0] == out.filter);
    section(
        out,
        "Ruled out",
        firsts.map(|out| format!("{}: {}", alike(&out.reason).join(", "), out.reason)),
    )
}

fn section(
    out: &mut dyn Write,
    title: &str,
    lines: impl Iterator<Item: std::fmt::Display>,
) -> io::Result<()> {
    let lines: String = lines.map(|line| format!("  {line}\n")).collect();
    if lines.is_empty() {
        Ok(())
    } else {
        write!(out, "\n{title}:\n{lines}")
    }
}

fn ranking(ranked: &[&Choice]) -> String {
    let columns = |choice: &Choice| {
        let time = |ns: f64| {
            format!(
                "{}{}",
                if choice.extrapolated { "~" } else { "" },
                Nanos(ns)
            )
        };
        let tuning = if choice.tuning == "smallest" {
            String::new()
        } else {
            format!(" ({})", choice.tuning)
        };
        let columns = [
            ("filter", Some(format!("{}{tuning}", choice.filter))),
            ("memory", Some(ByteSize(choice.bytes).to_string())),
            ("bits/key", Some(format!("{:.2}", choice.bits_per_key))),
            ("FPR", Some(Rate(choice.expected_fpr).to_string())),
            ("lookup", Some(time(choice.lookup_ns))),
            ("change", choice.change_ns.map(time)),
            ("query", choice.query_ns.map(time)),
            ("build/key", Some(time(choice.build_ns))),
            ("", Some(if choice.tied { "tie" } else { "" }.into())),
        ];
        columns
            .into_iter()
            .filter_map(|(title, cell)| Some((title, cell?)))
            .unzip::<_, _, Vec<_>, Vec<_>>()
    };
    text_table(
        &columns(ranked[0]).0,
        ranked.iter().map(|choice| columns(choice).1),
    )
}

fn trade_off(points: &[TradeOff]) -> String {
    let cells = |point: &TradeOff| {
        let mark = if point.chosen { "chosen" } else { "" };
        let (rate, bytes, time) = (
            Rate(point.expected_fpr),
            ByteSize(point.bytes),
            Nanos(point.query_ns),
        );
        vec![
            rate.to_string(),
            bytes.to_string(),
            format!("{:.2}", point.bits_per_key),
            time.to_string(),
            mark.into(),
        ]
    };
    text_table(
        &["FPR", "memory", "bits/key", "query", ""],
        points.iter().map(cells),
    )
}
