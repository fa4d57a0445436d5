//! Fonts and the width of text, which plotters can only guess from its length in bytes.

use super::{Color, INK, MUTED};

/// These three share their metrics, and nearly every system has one of them.
pub(super) const FAMILY: &str = "Helvetica, Arial, Liberation Sans, sans-serif";

/// Scales any other font until its digits are as wide as theirs, or its lines would be clipped.
pub(super) const SIZE_ADJUST: &str = "ch-width 0.556";

/// Helvetica's advance widths from space to tilde, in hundredths of the font size.
const WIDTHS: [u8; 95] = [
    28, 28, 36, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72,
    78, 67, 78, 72, 67, 61, 72, 67, 94, 67, 67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28,
    56, 56, 22, 22, 50, 22, 83, 56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58,
];

/// Which part of a text sits at its position. Vertically it is always the middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// Its left end.
    Start,
    /// Its centre.
    Middle,
    /// Its right end.
    End,
}

/// How a text is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    /// In pixels.
    pub size: f64,
    /// Whether it is bold.
    pub bold: bool,
    /// Its colour.
    pub color: Color,
    /// Where it is held.
    pub anchor: Anchor,
}

impl Font {
    /// Names and values.
    pub const LABEL: Self = Self {
        size: 12.5,
        bold: false,
        color: INK,
        anchor: Anchor::Start,
    };
    /// Ticks and remarks.
    pub const NOTE: Self = Self {
        size: 12.0,
        color: MUTED,
        ..Self::LABEL
    };
    /// A panel's heading.
    pub const HEADING: Self = Self {
        size: 13.5,
        bold: true,
        ..Self::LABEL
    };
    /// A figure's title.
    pub const TITLE: Self = Self {
        size: 20.0,
        ..Self::HEADING
    };
    /// The lines under a title.
    pub const SUBTITLE: Self = Self {
        size: 13.5,
        ..Self::NOTE
    };

    /// The same in another colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The same with another anchor.
    pub const fn anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    /// The same, bold or not.
    pub const fn bold(self, bold: bool) -> Self {
        Self { bold, ..self }
    }

    /// The width of `text` in pixels, erring on the wide side.
    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|c| self.advance(c)).sum()
    }

    fn advance(self, c: char) -> f64 {
        let hundredths = match c {
            ' '..='~' => WIDTHS[c as usize - 32],
            '\u{a0}'..='\u{ff}' => 67,
            _ => 105,
        };
        f64::from(hundredths) / 100.0 * self.size * if self.bold { 1.11 } else { 1.02 }
    }

    /// `text`, cut with an ellipsis if it is wider than `width`.
    pub fn fit(self, text: &str, width: f64) -> String {
        if self.width(text) <= width + 0.01 {
            return text.to_owned();
        }
        let mut used = self.advance('…');
        let fits = |&c: &char| {
            used += self.advance(c);
            used <= width
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    /// `text` in at most `most` lines no wider than `width`.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let is_last = lines.len() == most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}")) <= width => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.fit(line, width)).collect()
    }
}
