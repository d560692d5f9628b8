//! What a frame reports, in storage that the caller keeps and reuses.

mod hearings;
mod lists;
mod quota;
mod sightings;
mod stats;

pub(crate) use hearings::Noise;
pub use hearings::{Heard, Hearings};
pub(crate) use lists::{Lists, Writer};
pub(crate) use quota::Quota;
pub use sightings::{Sightings, Watchers};
pub use stats::Stats;
pub(crate) use stats::Stopwatch;
