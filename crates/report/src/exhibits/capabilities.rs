//! What each contender can do.

use super::{Drawn, cells};
use crate::chart::{Bars, Cell, Column, Figure};
use crate::run::Run;
use crate::words::list;
use filterlab_records::{Capabilities, Family};

type Ability = (&'static str, &'static str, fn(Capabilities) -> bool);

const ABILITIES: [Ability; 5] = [
    ("Insert", "after the build", |can| can.insert),
    ("Delete", "keys that it holds", |can| can.remove),
    ("Merge", "with one like it", |can| can.merge),
    ("Grow", "within its target", |can| can.grow),
    ("Batch", "lookup of its own", |can| can.batch),
];

pub fn draw(run: &Run) -> Drawn {
    run.profiles.first()?;
    let profiles = || run.profiles.iter();
    let abilities = ABILITIES.map(|(heading, unit, has)| {
        Column::new(
            heading,
            unit,
            profiles().map(|profile| cells::yes_or_no(has(profile.capabilities))),
        )
    });
    let packages = Column::new(
        "Package",
        "",
        profiles().map(|profile| Cell::Note(profile.package.clone())),
    );
    let bars = Bars::new(
        run.labels(&run.profiles),
        abilities.into_iter().chain([packages]).collect(),
    );
    let figure = Figure::new(
        "What each one can do",
        "Rule out what you cannot use before you compare sizes and speeds.",
    )
    .keys(run.origin_keys())
    .row([bars]);
    let filters_that = |has: fn(Capabilities) -> bool| {
        let able = profiles()
            .filter(|profile| profile.family != Family::Exact && has(profile.capabilities));
        list(&able.map(|profile| &profile.name).collect::<Vec<_>>())
    };
    let finding = format!(
        "Filters that delete: {}; that grow: {}; that are built once: {}.",
        filters_that(|can| can.remove),
        filters_that(|can| can.grow),
        filters_that(|can| !can.insert)
    );
    Some((figure, finding))
}
