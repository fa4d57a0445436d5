//! How each contender is drawn: the colour of its family, hollow and dashed if it is a crate.

use crate::run::{Run, distinct};
use filterlab_charts::{Color, Dash, Key, MUTED, Marker, PALETTE, Style};
use filterlab_records::{Family, Origin, Profile};

const MARKERS: [Marker; 4] = [
    Marker::Circle,
    Marker::Diamond,
    Marker::Square,
    Marker::Triangle,
];

/// A family's colour and its first marker. Families of like colour start on different markers.
fn of_family(family: Family) -> (Color, usize) {
    let [
        blue,
        vermilion,
        green,
        orange,
        pink,
        sky,
        indigo,
        wine,
        olive,
    ] = PALETTE;
    match family {
        Family::Bloom => (blue, 0),
        Family::CountingBloom => (sky, 3),
        Family::SplitBlock => (indigo, 2),
        Family::Cuckoo => (vermilion, 0),
        Family::Quotient => (orange, 2),
        Family::Xor => (green, 2),
        Family::Fuse => (pink, 1),
        Family::Ribbon => (wine, 3),
        Family::Exact => (MUTED, 0),
        Family::Other => (olive, 1),
    }
}

impl Run<'_> {
    pub fn style(&self, profile: &Profile) -> Style {
        let mut kin = self
            .profiles
            .iter()
            .filter(|other| other.family == profile.family && other.origin == profile.origin);
        let nth = kin
            .position(|other| other.name == profile.name)
            .unwrap_or(0);
        let (color, first) = of_family(profile.family);
        let hollow = profile.origin == Origin::Crate;
        let dash = match nth {
            0 if hollow => Dash::Dashed,
            0 => Dash::Solid,
            _ => Dash::Dotted,
        };
        Style {
            color,
            marker: MARKERS[(first + nth) % MARKERS.len()],
            hollow,
            dash,
        }
    }

    /// The contenders in groups of kin, each with its heading and with styles that tell its
    /// members apart, for a small panel of its own.
    pub fn families(&self) -> Vec<(&'static str, Vec<(&Profile, Style)>)> {
        let heading = |profile: &Profile| match profile.family {
            Family::Bloom if profile.capabilities.grow => "Bloom, growing",
            Family::Bloom | Family::CountingBloom => "Bloom",
            Family::SplitBlock => "Blocked Bloom",
            Family::Cuckoo => "Cuckoo",
            Family::Quotient => "Quotient",
            Family::Xor | Family::Fuse => "Xor and fuse",
            Family::Ribbon => "Ribbon",
            Family::Exact | Family::Other => "Others",
        };
        let unshared = || {
            self.profiles
                .iter()
                .copied()
                .filter(|profile| !profile.shared)
        };
        let style = |(at, profile): (usize, &&Profile)| Style {
            color: PALETTE[at % PALETTE.len()],
            marker: MARKERS[at % MARKERS.len()],
            hollow: profile.origin == Origin::Crate,
            dash: [Dash::Solid, Dash::Dashed, Dash::Dotted][at.min(2 - at % 2)],
        };
        let group = |name| {
            let kin = Vec::from_iter(unshared().filter(|profile| heading(profile) == name));
            (
                name,
                kin.iter()
                    .copied()
                    .zip(kin.iter().enumerate().map(style))
                    .collect(),
            )
        };
        distinct(unshared().map(heading))
            .into_iter()
            .map(group)
            .collect()
    }

    /// A legend that tells ours from the crates, if the run has both.
    pub fn origin_keys(&self) -> Vec<Key> {
        let has = |origin| self.profiles.iter().any(|profile| profile.origin == origin);
        let filled = Style::new(MUTED);
        let keys = [
            Key::marker("filterlab's own", filled),
            Key::marker(
                "another crate",
                Style {
                    hollow: true,
                    ..filled
                },
            ),
        ];
        keys.into_iter()
            .filter(|_| has(Origin::Filterlab) && has(Origin::Crate))
            .collect()
    }
}
