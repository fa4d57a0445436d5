//! Places data between a plot's axes, and cuts off what lies beyond.

use super::{Area, Point, Rule, Scale, Series, Xy};

/// The rectangle between the axes.
pub(super) struct Frame {
    pub area: Area,
    pub x: Scale,
    pub y: Scale,
}

impl Frame {
    pub fn pixel(&self, point: Point) -> Option<Xy> {
        self.x.pixel(point.x).zip(self.y.pixel(point.y))
    }

    pub fn rule(&self, rule: &Rule) -> Option<[Xy; 2]> {
        let Area {
            left,
            top,
            right,
            bottom,
        } = self.area;
        if rule.is_upright {
            self.x.pixel(rule.value).map(|x| [(x, top), (x, bottom)])
        } else {
            self.y.pixel(rule.value).map(|y| [(left, y), (right, y)])
        }
    }

    /// The ends of a point's interval bars. One that its marker would hide is left out.
    pub fn whiskers(&self, point: Point) -> Vec<[Xy; 2]> {
        let Some((x, y)) = self.pixel(point) else {
            return Vec::new();
        };
        let upright = point
            .y_interval
            .map(|(low, high)| [low, high].map(|end| (x, self.y.clamped(end))));
        let level = point
            .x_interval
            .map(|(low, high)| [low, high].map(|end| (self.x.clamped(end), y)));
        upright
            .into_iter()
            .chain(level)
            .filter(|[from, to]| (to.0 - from.0).hypot(to.1 - from.1) > 8.0)
            .collect()
    }

    /// The stretches of a series' line that lie inside.
    pub fn paths(&self, series: &Series) -> Vec<Vec<Xy>> {
        let place = |point: &Point| self.x.extended(point.x).zip(self.y.extended(point.y));
        let mut paths: Vec<Vec<Xy>> = Vec::new();
        for pair in series.points.windows(2) {
            let segment = place(&pair[0]).zip(place(&pair[1]));
            let Some([from, to]) = segment.and_then(|(from, to)| self.clip(from, to)) else {
                continue;
            };
            match paths.last_mut() {
                Some(path) if path.last() == Some(&from) => path.push(to),
                _ => paths.push(vec![from, to]),
            }
        }
        paths
    }

    /// Liang and Barsky's clipping of one segment.
    fn clip(&self, from: Xy, to: Xy) -> Option<[Xy; 2]> {
        let Area {
            left,
            top,
            right,
            bottom,
        } = self.area;
        let (mut enter, mut leave) = (0f64, 1f64);
        for (start, end, low, high) in [(from.0, to.0, left, right), (from.1, to.1, top, bottom)] {
            let [a, b] = [low - 0.01, high + 0.01].map(|edge| (edge - start) / (end - start));
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        let at = |share: f64| {
            (
                from.0 * (1.0 - share) + to.0 * share,
                from.1 * (1.0 - share) + to.1 * share,
            )
        };
        (enter <= leave).then(|| [at(enter), at(leave)])
    }
}
