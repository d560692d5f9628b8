//! The datasets, checked against their geometry.
#![cfg(feature = "datasets")]

mod descriptions;
#[cfg(feature = "io")]
mod files;
mod places;
mod repeatability;

use crowdsense::dataset::{Dataset, Scenario};
use crowdsense::{Engine, Scene, Sight, Sightings};

fn generate(name: &str) -> Scenario {
    Dataset::named(name).unwrap().generate()
}

/// Each built-in dataset with so many agents, and its name.
fn every(agents: usize) -> impl Iterator<Item = (&'static str, Scenario)> {
    Dataset::names().map(move |name| (name, generate(&format!("{name}-{agents}"))))
}

fn seen(scene: &Scene, sight: &Sight) -> Vec<[u32; 2]> {
    let mut sightings = Sightings::new();
    Engine::new().see(scene, sight, &mut sightings).unwrap();
    let mut pairs: Vec<_> = sightings.pairs().collect();
    pairs.sort_unstable();
    pairs
}
