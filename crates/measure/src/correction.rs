//! Corrects a pilot's scaled times by how far off they proved for the offers that were measured.
//! Uncorrected, an offer could win by having been left out.
//!
//! A contender's plans err alike, so one that was measured corrects the others. Another contender's
//! error is a weaker guide, and only widens the spread, at whose slow end a scaled time is ranked.

use filterlab_records::{Operation, Row, Timing};

/// Puts each `measured` row in its place among the pilot's `rows`, and corrects the rest.
pub(crate) fn replace_and_correct(rows: &mut [Row], measured: Vec<(usize, Row)>) {
    let pilot = rows.to_vec();
    let error = |name: Option<&str>, operation: Operation| {
        let alike = measured
            .iter()
            .filter(|(_, row)| name.is_none_or(|name| row.profile.name == name));
        let ratios = alike.filter_map(|(at, row)| {
            Some(row.time(operation)?.median / pilot[*at].time(operation)?.median)
        });
        Timing::of(ratios.collect(), 0).map(|ratios| ratios.median)
    };
    for row in &mut *rows {
        let scaled = row.measured.iter_mut();
        let scaled = scaled.filter(|figures| figures.extrapolated_from.is_some());
        for (&operation, timing) in scaled.flat_map(|figures| &mut figures.ns) {
            if let Some(error) = error(Some(&row.profile.name), operation) {
                *timing = timing.map(|ns| ns * error);
            } else if let Some(error) = error(None, operation) {
                timing.low = timing.low.min(timing.median * error);
                timing.high = timing.high.max(timing.median * error);
            }
        }
    }
    for (at, row) in measured {
        rows[at] = row;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crate_profile;
    use filterlab_records::{Family, Measured, SMALLEST, Status};

    /// A row whose lookups take `ns`.
    fn row(name: &str, ns: f64, extrapolated_from: Option<u64>) -> Row {
        Row {
            profile: crate_profile(name, Family::Bloom, name, "1"),
            tuning: SMALLEST.into(),
            keys: 1000,
            target_fpr: 0.01,
            threads: 1,
            status: Status::Ok,
            reason: None,
            measured: Some(Measured {
                ns: [(Operation::Alone, Timing::exactly(ns))].into(),
                extrapolated_from,
                ..Measured::default()
            }),
        }
    }

    #[test]
    fn a_plan_that_was_left_out_is_taken_to_be_as_far_off_as_those_like_it() {
        let mut rows = ["a", "b", "c", "a", "d"].map(|name| row(name, 10.0, Some(100)));
        let measured =
            [("a", 50.0), ("b", 20.0), ("c", 10.0)].map(|(name, ns)| row(name, ns, None));
        replace_and_correct(&mut rows, measured.into_iter().enumerate().collect());
        let ends = |row: Row| {
            row.time(Operation::Alone)
                .map(|ns| [ns.low, ns.median, ns.high])
        };
        let expected = [
            [50.0; 3],
            [20.0; 3],
            [10.0; 3],
            [50.0; 3],
            [10.0, 10.0, 20.0],
        ];
        assert_eq!(rows.map(ends), expected.map(Some));
    }
}
