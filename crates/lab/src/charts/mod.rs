//! The lab's pictures.

mod bits;
mod grid;
mod rates;

use crate::Study;
use filterlab_charts::Figure;

/// The pictures' file names, in the order of [`figures`].
pub const FILES: [&str; 4] = [
    "bit-array.svg",
    "fpr-by-hashes.svg",
    "fpr-by-memory.svg",
    "fpr-by-keys.svg",
];

const FIGURES: [fn(&Study) -> Figure; 4] = [
    bits::bit_array,
    rates::by_hashes,
    rates::by_memory,
    rates::by_keys,
];

/// The bit array, and the rate against k, m and n.
pub fn figures(study: &Study) -> [Figure; 4] {
    FIGURES.map(|figure| figure(study))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_collides_at_any_extreme() {
        for (bits, hashes, keys) in [
            (98_304, 7, 10_000),
            (2, 1, 1),
            (8192, 20, 1),
            (8192, 1, 18_000),
            (8200, 64, 100),
            (8 << 22, 20, 1),
        ] {
            let study = Study::small(bits, hashes, keys, 0);
            for figure in figures(&study) {
                let (title, collisions) = (figure.title(), figure.collisions());
                assert!(collisions.is_empty(), "{title}, m = {bits}: {collisions:?}");
            }
        }
    }
}
