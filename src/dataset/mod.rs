//! Seeded scenes with crowds in them, for benchmarks, tests and demos. They are bit-identical on every platform.
//!
//! ```
//! use crowdsense::dataset::Dataset;
//! use crowdsense::{Engine, Sightings};
//!
//! let mut town = Dataset::named("town-1k")?.generate();
//! let (scene, mut engine, mut seen) = (town.scene(), Engine::new(), Sightings::new());
//! for _ in 0..3 {
//!     town.step(0.1)?;
//!     engine.see(&scene, &town.sight(), &mut seen)?;
//! }
//! assert_eq!(seen.observer_count(), 1000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// To stay bit-identical, this module computes with + - * /, square roots and rounding alone.

mod catalogue;
mod description;
mod doorway;
mod error;
mod level;
mod places;
mod random;
mod scenario;
mod values;
mod write;

pub use catalogue::Dataset;
pub use doorway::Doorway;
pub use error::DatasetError;
pub use scenario::Scenario;
