//! Small plots side by side, one for each family, on the same axes.

use crate::run::Run;
use filterlab_charts::{Axis, Figure, Naming, Plot, Rule, Series, Style};
use filterlab_records::Profile;

/// Adds a plot for each family that has any of the `series`, with the `rules` in each. Gives
/// nothing if none has. `x` and `y` should be fixed, or include the extremes of all.
pub fn by_family(
    figure: Figure,
    run: &Run,
    [x, y]: [Axis; 2],
    rules: &[Rule],
    series: impl Fn(&Profile, Style) -> Vec<Series>,
) -> Option<Figure> {
    let plot = |(heading, kin): (&str, Vec<(&Profile, Style)>)| {
        let plot = Plot::new(x.clone(), y.clone())
            .heading(heading)
            .tall(230.0)
            .naming(Naming::Above);
        let plot = plot.all(
            kin.into_iter()
                .flat_map(|(profile, style)| series(profile, style)),
        );
        (!plot.is_empty()).then(|| rules.iter().cloned().fold(plot, Plot::rule))
    };
    let plots = Vec::from_iter(run.families().into_iter().filter_map(plot));
    (!plots.is_empty()).then(|| {
        figure.grid(
            if plots.len() % 3 == 0 || plots.len() > 4 {
                3
            } else {
                2
            },
            plots,
        )
    })
}

/// The axis, reaching the least and the most of `values` above zero.
pub fn spanning(axis: Axis, values: impl Iterator<Item = f64> + Clone) -> Axis {
    let values = values.filter(|&value| value > 0.0);
    let ends = [values.clone().reduce(f64::min), values.reduce(f64::max)];
    ends.into_iter().flatten().fold(axis, Axis::including)
}
