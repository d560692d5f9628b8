//! The flags of `replay`.

use std::path::PathBuf;

use clap::Args;
use crowdsense::Fov;
use crowdsense::io::recording::{RecordingOptions, Unit};

use crate::flags::{EngineFlags, SightFlags, value};
use crate::world::SitingFlags;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Replay {
    /// PeTrack text, an ETH or UCY table, a JuPedSim database or CSV
    pub(super) recording: PathBuf,
    /// Everyone's field of view, as a full angle
    #[arg(long, value_name = "DEG", default_value = "120", value_parser = value::fov)]
    pub(super) fov: Fov,
    /// How far everyone sees; may be inf
    #[arg(long, value_name = "M", default_value_t = 10.0, value_parser = value::reach)]
    pub(super) range: f64,
    /// Give everyone a body of this radius, which blocks sight
    #[arg(long, value_name = "M", value_parser = value::size)]
    pub(super) body_radius: Option<f64>,
    /// How far a body reaches under the eye
    #[arg(long, value_name = "M", default_value_t = 1.6, value_parser = value::size, requires = "body_radius")]
    pub(super) body_below: f64,
    /// How far a body reaches over the eye
    #[arg(long, value_name = "M", default_value_t = 0.12, value_parser = value::size, requires = "body_radius")]
    pub(super) body_above: f64,
    /// How long someone out of sight is remembered; may be inf
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, value_parser = value::reach)]
    pub(super) memory: f64,

    /// Write frame,observer,target for each sighting; - is standard output
    #[arg(long, value_name = "OUT", help_heading = "Output")]
    pub(super) seen: Option<PathBuf>,
    /// Add distance,exposure to --seen
    #[arg(long, help_heading = "Output")]
    pub(super) details: bool,
    /// Write a row whenever someone is gained, lost or forgotten
    #[arg(long, value_name = "OUT", help_heading = "Output")]
    pub(super) events: Option<PathBuf>,
    /// Write a row for each person: how many they saw, how many saw them, and for how long
    #[arg(long, value_name = "OUT", help_heading = "Output")]
    pub(super) summary: Option<PathBuf>,
    /// Write a web page that plays the recording
    #[arg(long, value_name = "OUT", help_heading = "Output")]
    pub(super) html: Option<PathBuf>,
    /// Keep only every N-th frame in the page
    #[arg(long, value_name = "N", default_value_t = 1, requires = "html", help_heading = "Output")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) html_every: u64,

    /// The names of a text file's columns from the left, such as id,frame,x,y; _ skips one
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Recording")]
    columns: Option<Vec<String>>,
    /// The unit of its coordinates: m, cm or mm [default: the file's, or m]
    #[arg(long, help_heading = "Recording")]
    unit: Option<Unit>,
    /// How far the frame number advances in a second [default: the file's, or 25]
    #[arg(long, value_name = "RATE", value_parser = value::positive, help_heading = "Recording")]
    frame_rate: Option<f64>,
    /// The span of motion that gives a heading [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = value::size, help_heading = "Recording")]
    smoothing: Option<f64>,

    #[command(flatten)]
    pub(super) siting: SitingFlags,
    #[command(flatten)]
    pub(super) sight: SightFlags,
    #[command(flatten)]
    pub(super) engine: EngineFlags,
}

impl Replay {
    pub(super) fn options(&self) -> RecordingOptions {
        let options = self.columns.iter().fold(RecordingOptions::new(), RecordingOptions::with_columns);
        let options = self.unit.into_iter().fold(options, RecordingOptions::with_unit);
        let options = self.frame_rate.into_iter().fold(options, RecordingOptions::with_frame_rate);
        self.smoothing.into_iter().fold(options, RecordingOptions::with_smoothing)
    }
}
