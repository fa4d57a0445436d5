//! Speed against key count.

use super::Drawn;
use crate::chart::{Axis, Figure, Naming, Plot, Point, Series, Unit};
use crate::look::REFERENCE;
use crate::run::{Demand, Entry, Run, distinct};
use crate::words::{self, times};
use filterlab_records::{Operation, Profile, Rate};

pub fn draw(run: &Run) -> Drawn {
    let target = run.headline()?.target;
    let mut entries = run.entries_where(|demand| demand.target == target && demand.keys > 0);
    entries.retain(|entry| entry.time(Operation::Mixed).is_some());
    entries.sort_by_key(|entry| entry.row.keys);
    let (small, large) = (
        Demand::of(entries.first()?.row),
        Demand::of(entries.last()?.row),
    );
    if small == large {
        return None;
    }
    let plots = [Operation::Mixed, Operation::BatchMixed, Operation::Build]
        .map(|operation| plot(run, &entries, operation));
    let threaded = entries
        .iter()
        .filter(|entry| entry.measured.build_threads > 1);
    let threads = match distinct(threaded.map(|entry| entry.name())).as_slice() {
        [] => String::new(),
        names => format!(
            " Built on several threads at some sizes: {}.",
            names.join(", ")
        ),
    };
    let subtitle = format!(
        "Target {}. Lower is better. Times rise as a table outgrows each cache; both axes are logarithmic.{threads}",
        Rate(target)
    );
    let figure = Figure::new("Speed against key count", subtitle).keys(run.origin_keys());
    let figure = figure.stack(plots.into_iter().filter(|plot| !plot.is_empty()));
    Some((figure, finding(run, small, large)))
}

fn plot(run: &Run, entries: &[Entry], operation: Operation) -> Plot {
    let series = |profile: &&Profile| {
        let own = entries.iter().filter(|entry| entry.name() == profile.name);
        let points = own
            .filter_map(|entry| Some(Point::timing(entry.row.keys as f64, entry.time(operation)?)));
        Series::joined(&profile.name, run.style(profile), points)
    };
    let demands = distinct(entries.iter().map(|entry| Demand::of(entry.row)));
    let limits = demands
        .into_iter()
        .filter(|_| operation == Operation::BatchMixed)
        .filter_map(|demand| Some((demand.keys as f64, run.limit(demand)?.median)));
    Plot::new(
        Axis::log("keys", Unit::Count),
        Axis::log("time per key", Unit::Nanos),
    )
    .heading(words::operation(operation))
    .naming(Naming::AtEnds)
    .all(run.profiles.iter().map(series))
    .series(Series::curve("memory limit", REFERENCE, limits))
}

fn finding(run: &Run, small: Demand, large: Demand) -> String {
    let before = run.entries(small);
    let slowed = run.entries(large).into_iter().filter_map(|after| {
        let before = before
            .iter()
            .find(|entry| entry.name() == after.name())?
            .time(Operation::Mixed)?;
        let now = after.time(Operation::Mixed)?;
        before
            .clearly_beats(now)
            .then(|| (after.name(), now.median / before.median))
    });
    let span = format!("From {} to {}", small.size(), large.size());
    match slowed.max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((name, ratio)) => format!(
            "{span}, single lookups slow down most for {name}, by {}.",
            times(ratio)
        ),
        None => format!("{span}, no single lookup slows down by more than the noise."),
    }
}
