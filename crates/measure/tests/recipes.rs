//! The Rust lines that `pick` shows are compiled and run here.

use filterlab_filters::Demand;
use filterlab_measure::Roster;

#[rustfmt::skip]
#[allow(clippy::unnecessary_fallible_conversions, reason = "one recipe serves all of xorf")]
#[path = "recipes/compiled.rs"]
mod compiled;

/// What `compiled.rs` must be: every recipe, and a check that its filter has the first key.
fn every_recipe() -> String {
    let mut source =
        String::from("pub fn run(keys: Vec<&str>) -> Result<(), Box<dyn std::error::Error>> {\n");
    for contender in Roster::standard().contenders() {
        for &tuning in contender.tunings() {
            let offer = contender
                .offer(Demand::new(1000, 0.01).unwrap().tuned(tuning), 60.0)
                .unwrap();
            if let Some(recipe) = offer.recipe() {
                source += &format!("{{\n{recipe}\nassert!(maybe);\n}}\n");
            }
        }
    }
    source + "Ok(())\n}\n"
}

#[test]
fn the_compiled_recipes_are_the_current_ones() {
    let current = every_recipe();
    let compiled = include_str!("recipes/compiled.rs").replace('\r', "");
    assert!(
        compiled == current,
        "replace tests/recipes/compiled.rs with:\n{current}"
    );
}

#[test]
fn every_recipe_finds_its_key() {
    let keys: Vec<String> = (0..1000)
        .map(|n| format!("https://example.com/{n}"))
        .collect();
    compiled::run(keys.iter().map(String::as_str).collect()).unwrap();
}
