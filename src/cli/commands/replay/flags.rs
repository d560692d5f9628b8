//! The flags of `replay`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};
use crowdsense::Fov;
use crowdsense::io::recording::{AngleSense, AngleUnit, AngleZero, Height, RecordingOptions, TimeUnit, Unit};
use crowdsense::io::table::TargetTable;
use crowdsense::replay::ReplayOptions;

use crate::flags::{AirFlags, EngineFlags, SightFlags, value};
use crate::world::SitingFlags;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
#[command(group = ArgGroup::new("has_a_head").args(["body_radius", "z_is"]).multiple(true))]
pub struct Replay {
    /// CSV, PeTrack text, an ETH or UCY table, or the output of JuPedSim, Pathfinder, SUMO, Vadere or Viswalk
    pub(super) recording: PathBuf,
    /// What people look for, in place of each other: a table of id,x,y,z, and perhaps fx,fy,fz and contrast
    #[arg(long, value_name = "FILE")]
    pub(super) targets: Option<PathBuf>,
    /// Everyone's field of view, as a full angle
    #[arg(long, value_name = "DEG", default_value = "120", value_parser = value::fov)]
    fov: Fov,
    /// Everyone's vertical field of view, as a full angle [default: a round cone]
    #[arg(long, value_name = "DEG", value_parser = value::vertical_fov)]
    vertical_fov: Option<Fov>,
    /// How far everyone sees; may be inf
    #[arg(long, value_name = "M", default_value_t = 10.0, value_parser = value::reach)]
    range: f64,
    /// A wider angle, within which --events holds on to someone once gained [default: --fov]
    #[arg(long, value_name = "DEG", value_parser = value::fov)]
    hold_fov: Option<Fov>,
    /// A longer range, within which --events holds on to someone once gained [default: --range]
    #[arg(long, value_name = "M", value_parser = value::reach)]
    hold_range: Option<f64>,
    /// Give everyone a body of this radius, which blocks sight
    #[arg(long, value_name = "M", value_parser = value::size)]
    body_radius: Option<f64>,
    /// How far a body reaches under the eye
    #[arg(long, value_name = "M", default_value_t = 1.6, value_parser = value::size, requires = "body_radius")]
    body_below: f64,
    /// How far a body reaches over the eye, to the top of the head
    #[arg(long, value_name = "M", default_value_t = RecordingOptions::DEFAULT_BODY_ABOVE, value_parser = value::size)]
    #[arg(requires = "has_a_head")]
    body_above: f64,
    /// How long someone out of sight is remembered; may be inf
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, value_parser = value::reach)]
    memory: f64,

    /// Write frame,observer,target for each sighting; - is standard output
    #[arg(long, value_name = "OUT", help_heading = "Output")]
    pub(super) seen: Option<PathBuf>,
    /// Add distance,exposure to --seen
    #[arg(long, help_heading = "Output")]
    pub(super) details: bool,
    /// Write a row whenever someone is gained, lost or forgotten
    #[arg(long, value_name = "OUT", help_heading = "Output")]
    pub(super) events: Option<PathBuf>,
    /// Write a row for each person: how many they saw, how many saw them, and for how long. With --targets, a row
    /// for each person and target: when they first saw it, and for how long
    #[arg(long, value_name = "OUT", help_heading = "Output")]
    pub(super) summary: Option<PathBuf>,
    /// Write a web page that plays the recording
    #[arg(long, value_name = "OUT", help_heading = "Output")]
    pub(super) html: Option<PathBuf>,
    /// Draw only every N-th frame in the page. Visits and first sightings still come from every frame
    #[arg(long, value_name = "N", default_value_t = 1, requires = "html", help_heading = "Output")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) html_every: u64,

    /// The names of a text file's columns from the left, such as id,frame,x,y; _ skips one
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Recording")]
    columns: Option<Vec<String>>,
    /// The unit of its coordinates: m, cm, mm or ft [default: the file's, or m]
    #[arg(long, help_heading = "Recording")]
    unit: Option<Unit>,
    /// The unit of its times: s, ms, us, ns, min or d (days) [default: the file's, or s]
    #[arg(long, value_name = "UNIT", help_heading = "Recording")]
    time_unit: Option<TimeUnit>,
    /// How far the frame number advances in a second [default: the file's, or 25]
    #[arg(long, value_name = "RATE", value_parser = value::positive, help_heading = "Recording")]
    frame_rate: Option<f64>,
    /// Resample every track to this many frames a second [default: only if people have clocks of their own]
    #[arg(long, value_name = "RATE", value_parser = value::positive, help_heading = "Recording")]
    resample: Option<f64>,
    /// The longest gap in a track that resampling bridges [default: five of the usual intervals, or more]
    #[arg(long, value_name = "SECONDS", value_parser = value::size, help_heading = "Recording")]
    max_gap: Option<f64>,
    /// What z is the height of: eye, head (its top) or floor [default: floor in a simulator's output, else eye]
    #[arg(long, value_name = "WHAT", help_heading = "Recording")]
    z_is: Option<Height>,
    /// The unit of a heading that is an angle, such as a column `yaw`: deg or rad
    #[arg(long, value_name = "UNIT", help_heading = "Recording")]
    angle_unit: Option<AngleUnit>,
    /// The way that someone faces when that angle is 0: +x, -x, +y, -y, +z or -z
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, help_heading = "Recording")]
    angle_zero: Option<AngleZero>,
    /// The way that angle grows: ccw (from +x to +y, or to +z if y is up) or cw
    #[arg(long, value_name = "SENSE", help_heading = "Recording")]
    angle_sense: Option<AngleSense>,
    /// The span of motion that gives a heading [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = value::size, help_heading = "Recording")]
    smoothing: Option<f64>,

    #[command(flatten)]
    pub(super) siting: SitingFlags,
    #[command(flatten)]
    pub(super) sight: SightFlags,
    #[command(flatten)]
    pub(super) air: AirFlags,
    #[command(flatten)]
    pub(super) engine: EngineFlags,
}

impl Replay {
    pub(super) fn recording_options(&self) -> Result<RecordingOptions> {
        let options = RecordingOptions::new().with_body_above(self.body_above);
        let options = self.columns.iter().fold(options, RecordingOptions::with_columns);
        let options = self.unit.into_iter().fold(options, RecordingOptions::with_unit);
        let options = self.time_unit.into_iter().fold(options, RecordingOptions::with_time_unit);
        let options = self.frame_rate.into_iter().fold(options, RecordingOptions::with_frame_rate);
        let options = self.resample.into_iter().fold(options, RecordingOptions::with_resample);
        let options = self.max_gap.into_iter().fold(options, RecordingOptions::with_max_gap);
        let options = self.z_is.into_iter().fold(options, RecordingOptions::with_z_is);
        let options = self.angle_unit.into_iter().fold(options, RecordingOptions::with_angle_unit);
        let options = self.angle_zero.into_iter().fold(options, RecordingOptions::with_angle_zero);
        let options = self.angle_sense.into_iter().fold(options, RecordingOptions::with_angle_sense);
        let options = self.siting.reading.up.into_iter().fold(options, RecordingOptions::with_up);
        let options = self.siting.eye_height.into_iter().fold(options, RecordingOptions::with_eye_height);
        let options =
            self.siting.wraps()?.iter().fold(options, |options, &(axis, bounds)| options.with_wrap(axis, bounds));
        Ok(self.smoothing.into_iter().fold(options, RecordingOptions::with_smoothing))
    }

    /// Everything but the level.
    pub(super) fn replay_options(&self) -> Result<ReplayOptions> {
        self.sight.warn_unless(self.body_radius.is_some());
        let mut options = ReplayOptions::new().with_cone(self.fov, self.range as f32).with_details(self.details);
        if let Some(radius) = self.body_radius {
            options = options.with_body(radius as f32, self.body_below as f32, self.body_above as f32);
        }
        if self.events.is_some() {
            options = options.with_events(self.memory);
        }
        let options = self.hold_fov.into_iter().fold(options, ReplayOptions::with_hold_fov);
        let options = self.hold_range.into_iter().fold(options, |options, range| options.with_hold_range(range as f32));
        let options = self.vertical_fov.into_iter().fold(options, ReplayOptions::with_vertical_fov);
        let targets = self.targets.as_ref().map(TargetTable::read).transpose()?;
        let options = targets.into_iter().fold(options, ReplayOptions::with_targets);
        self.air.apply(self.sight.apply(options))
    }
}
