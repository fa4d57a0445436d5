//! How each contender is drawn: the colour of its family, hollow and dashed if it is a crate.

use crate::chart::{Color, Dash, INK, Key, MUTED, Marker, PALETTE, Style};
use crate::run::Run;
use filterlab_records::{Family, Origin, Profile};

/// Bounds and limits, which belong to no contender.
pub const REFERENCE: Style = Style::new(INK).dash(Dash::Dotted);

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

    /// The names and looks that head the rows of a bar chart.
    pub fn labels(&self, profiles: &[&Profile]) -> Vec<(String, Style)> {
        profiles
            .iter()
            .map(|profile| (profile.name.clone(), self.style(profile)))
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
