//! Puts names next to what they name, clear of each other.

use super::{Anchor, Area, CARD, Canvas, Font, Xy, blend};

const LINE: f64 = 14.5;

/// A name and the spot that it belongs to.
pub(super) struct Label {
    pub at: Xy,
    pub text: String,
    pub font: Font,
}

/// Puts each label at the nearest free place around its spot, with a leader if that is far.
/// Labels never cover `taken` or each other, and they shun the `paths` of lines.
pub(super) fn scatter(
    canvas: &mut Canvas,
    frame: Area,
    labels: Vec<Label>,
    mut taken: Vec<Area>,
    paths: &[Vec<Xy>],
) {
    let mut crossed: Vec<Area> = paths.iter().flat_map(|path| trail(path)).collect();
    let hits = |areas: &[Area], area: Area| {
        areas.iter().filter(|other| other.overlaps(area)).count() as f64
    };
    let markers = taken.clone();
    let mut placed = Vec::new();
    for label in labels.into_iter().filter(|label| !label.text.is_empty()) {
        let mut strangers = markers.clone();
        strangers.retain(|marker| !marker.overlaps(Area::around(label.at, 1.0, 1.0)));
        let cost = |area: Area| {
            let blocked: f64 = trail(&leader(label.at, area))
                .skip(1)
                .map(|step| hits(&taken, step))
                .sum();
            // A name level with another marker would seem to be its name.
            let misleading = hits(
                &strangers,
                Area::around(area.centre(), area.width() + 16.0, 1.0),
            );
            25.0 * hits(&crossed, area).min(3.0) + 25.0 * blocked + 30.0 * misleading
        };
        let free =
            places(&label).filter(|&(area, _)| frame.contains(area) && hits(&taken, area) == 0.0);
        let costed = free.map(|(area, distance)| (area, distance + cost(area)));
        let Some((area, _)) = costed.min_by(|a, b| a.1.total_cmp(&b.1)) else {
            continue;
        };
        let [from, to] = leader(label.at, area);
        if (to.0 - from.0).hypot(to.1 - from.1) > 5.0 {
            canvas.hairline(from, to, blend(label.font.color, CARD, 0.5));
            crossed.extend(trail(&[from, to]));
        }
        taken.push(area);
        placed.push((area, label));
    }
    for (area, label) in placed {
        if hits(&crossed, area) > 0.0 {
            canvas.rect(area, CARD);
        }
        canvas.text(
            area.centre(),
            &label.text,
            label.font.anchor(Anchor::Middle),
        );
    }
}

/// Rings of places around a label's spot, each with a cost that favours near and level ones.
fn places(label: &Label) -> impl Iterator<Item = (Area, f64)> {
    let (width, (x, y)) = (label.font.width(&label.text) + 3.0, label.at);
    let rings = [8.0, 16.0, 26.0, 38.0, 52.0, 70.0, 92.0, 120.0, 150.0];
    rings.into_iter().flat_map(move |distance| {
        (0..24).map(move |step| {
            let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 24.0).sin_cos();
            let centre = (
                x + cos * distance + (cos * 4.0).clamp(-1.0, 1.0) * width / 2.0,
                y + sin * (distance + LINE / 2.0),
            );
            (
                Area::around(centre, width, LINE),
                distance + 3.0 * sin.abs() - cos,
            )
        })
    })
}

/// From the edge of a marker to the nearest point of its label.
fn leader((x, y): Xy, area: Area) -> [Xy; 2] {
    let to = (
        x.clamp(area.left, area.right),
        y.clamp(area.top + 3.0, area.bottom - 3.0),
    );
    let share = 6.0 / (to.0 - x).hypot(to.1 - y).max(6.0);
    [(x + (to.0 - x) * share, y + (to.1 - y) * share), to]
}

/// Small squares along a path.
fn trail(path: &[Xy]) -> impl Iterator<Item = Area> {
    path.iter().zip(path.iter().skip(1)).flat_map(|(from, to)| {
        let steps = ((to.0 - from.0).hypot(to.1 - from.1) / 5.0).ceil() as u32;
        (0..steps).map(move |step| {
            let share = f64::from(step) / f64::from(steps);
            Area::around(
                (
                    from.0 + (to.0 - from.0) * share,
                    from.1 + (to.1 - from.1) * share,
                ),
                2.0,
                2.0,
            )
        })
    })
}
