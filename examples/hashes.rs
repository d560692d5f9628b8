//! Prints a hash of each dataset's results over a few ticks, to compare between machines. It fails if this machine's
//! back ends differ.

use std::error::Error;
use std::hash::{Hash, Hasher};

use crowdsense::dataset::Dataset;
use crowdsense::{Awareness, Backend, Engine, Hearings, Sightings, Tracker};

fn main() -> Result<(), Box<dyn Error>> {
    for name in Dataset::names() {
        let dataset = Dataset::named(name)?.with_agents(20_000)?;
        let hashes: Vec<u64> = Backend::available().map(|backend| hash(&dataset, backend)).collect::<Result<_, _>>()?;
        if hashes.iter().any(|&hash| hash != hashes[0]) {
            return Err(format!("the back ends differ on {name}: {hashes:016x?}").into());
        }
        println!("{name:10} {:016x}", hashes[0]);
    }
    Ok(())
}

/// Covers the sightings with their order and details, the hearings, the events and the awareness.
fn hash(dataset: &Dataset, backend: Backend) -> Result<u64, Box<dyn Error>> {
    let mut scenario = dataset.generate();
    let (scene, mut engine) = (scenario.scene(), Engine::new().with_backend(backend)?);
    let mut tracker = Tracker::new(0.15)?.with_awareness(Awareness::new(1.0, 0.5, 5.0)?);
    let (mut sightings, mut hearings, mut hash) = (Sightings::new(), Hearings::new(), Fnv(0xcbf2_9ce4_8422_2325));
    for tick in 0..3 {
        let sight = scenario.sight().with_details(true);
        engine.see(&scene, &sight, &mut sightings)?;
        engine.hear(&scene, &scenario.listeners(), &scenario.noises(), &mut hearings)?;
        tracker.see(0.1 * f64::from(tick), &sight, &sightings)?;
        for agent in 0..scenario.len() {
            (sightings.targets(agent), hearings.noises(agent)).hash(&mut hash);
            let details = [sightings.distances(agent), sightings.exposures(agent), Some(hearings.strengths(agent))];
            let awareness = tracker.contacts(agent as u64).map(|contact| contact.awareness);
            let values = details.into_iter().flatten().flatten().copied().chain(awareness);
            values.for_each(|value| value.to_bits().hash(&mut hash));
        }
        tracker.events().for_each(|event| event.hash(&mut hash));
        scenario.step(0.1)?;
    }
    Ok(hash.finish())
}

/// FNV-1a, since the standard hasher may change between versions of Rust.
struct Fnv(u64);

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
