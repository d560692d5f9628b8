//! A recording as a stream of frames.

use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::iter::{FusedIterator, Peekable};
use std::path::{Path, PathBuf};

use super::headings::{Moment, Window};
use super::source::{Samples, Source};
use super::survey::Survey;
use super::{Frame, RecordingOptions, text};
use crate::io::FileError;

/// The rate of the videos behind the UCY tables and most PeTrack files.
const USUAL_FRAME_RATE: f64 = 25.0;

/// A recording: an iterator over its frames, in order. It ends after an error.
///
/// A file in frame order is streamed, in memory that does not grow with its length. Any other is sorted in memory, up
/// to 20 million rows.
pub struct Recording {
    path: PathBuf,
    samples: Peekable<Samples>,
    window: Window,
    survey: Survey,
    frame_rate: Option<f64>,
    geometry: Option<String>,
    frames_read: i64,
    latest_time: f64,
    frames_done: u64,
    failed: bool,
}

impl Recording {
    /// Opens a recording, whose format is told from its content, and reads it through once to check its values.
    pub fn open(path: impl AsRef<Path>, options: &RecordingOptions) -> Result<Self, FileError> {
        let path = path.as_ref();
        if !(0.0..f64::INFINITY).contains(&options.smoothing) {
            let cause = format!("the smoothing window is {}, and must be 0 seconds or more", options.smoothing);
            return Err(FileError::new(path, cause));
        }
        let Source { samples, frame_rate, geometry, is_geographic } = open_source(path, options)?;
        let frame_rate = options.frame_rate.or(frame_rate);
        if let Some(rate) = frame_rate.filter(|rate| !(1e-6..=1e9).contains(rate)) {
            return Err(FileError::new(path, format!("the frame rate is {rate}, and must be between 1e-6 and 1e9")));
        }
        let (survey, samples) = Survey::in_order(path, samples, open_source(path, options)?.samples)?;
        Ok(Self {
            path: path.to_owned(),
            samples: samples.peekable(),
            window: Window::new(options.smoothing, is_geographic),
            frame_rate: survey.frame_rate().or(frame_rate),
            survey,
            geometry,
            frames_read: 0,
            latest_time: f64::NEG_INFINITY,
            frames_done: 0,
            failed: false,
        })
    }

    /// Takes x and y for longitude and latitude, whatever the header calls them.
    #[must_use]
    pub fn into_geographic(mut self) -> Self {
        self.window.is_geographic = true;
        self
    }

    /// Whether x and y are longitude and latitude. Positions then stay in degrees, and headings are east and north.
    pub fn is_geographic(&self) -> bool {
        self.window.is_geographic
    }

    /// How far the frame number advances in a second. Where the file has times, it is their mean rate.
    pub fn frame_rate(&self) -> f64 {
        self.frame_rate.unwrap_or(USUAL_FRAME_RATE)
    }

    /// Whether neither the file nor the options give a frame rate, so that it is taken to be 25.
    pub fn frame_rate_is_assumed(&self) -> bool {
        self.frame_rate.is_none()
    }

    /// Whether z is the height of the eyes. If not, every z is 0.
    pub fn has_eye_heights(&self) -> bool {
        self.survey.has_heights
    }

    /// The walkable area as WKT, if the file holds one. Where it changes during a simulation, this is the first.
    pub fn geometry_wkt(&self) -> Option<&str> {
        self.geometry.as_deref()
    }

    /// The number of frames yielded so far.
    pub fn frames_done(&self) -> u64 {
        self.frames_done
    }

    /// The number of frames in the recording.
    pub fn frames_total(&self) -> u64 {
        self.survey.frames
    }

    fn read_frame(&mut self) -> Result<Option<Frame>, FileError> {
        while self.window.wants_more() {
            let Some(moment) = self.read_moment()? else { break };
            self.window.push(moment);
        }
        Ok(self.window.pop())
    }

    fn read_moment(&mut self) -> Result<Option<Moment>, FileError> {
        let Some(first) = self.samples.next().transpose()? else { return Ok(None) };
        let stamp = first.stamp;
        let number = stamp.frame().unwrap_or(self.frames_read);
        let time = stamp.time().unwrap_or(number as f64 / self.frame_rate());
        if time < self.latest_time {
            let cause = format!("frame {number} is at {time} s, before the previous frame at {} s", self.latest_time);
            return Err(first.error(&self.path, cause));
        }
        let mut samples = vec![first];
        while let Some(sample) =
            self.samples.next_if(|next| next.as_ref().is_ok_and(|next| next.stamp.key() == stamp.key()))
        {
            samples.push(sample?);
        }
        let mut present = HashMap::with_capacity(samples.len());
        for sample in &samples {
            if let Some(line) = present.insert(sample.person.id(), sample.line) {
                let earlier = if line == 0 { String::new() } else { format!(", from line {line}") };
                let cause = format!("the id {:?} is repeated in frame {number}{earlier}", sample.person.to_string());
                return Err(sample.error(&self.path, cause));
            }
        }
        (self.frames_read, self.latest_time) = (self.frames_read + 1, time);
        Ok(Some(Moment { number, time, samples }))
    }
}

impl Iterator for Recording {
    type Item = Result<Frame, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let frame = self.read_frame().transpose()?;
        self.failed = frame.is_err();
        self.frames_done += u64::from(frame.is_ok());
        Some(frame)
    }
}

impl FusedIterator for Recording {}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording")
            .field("path", &self.path)
            .field("frames_done", &self.frames_done)
            .finish_non_exhaustive()
    }
}

fn open_source(path: &Path, options: &RecordingOptions) -> Result<Source, FileError> {
    let failed = |error| FileError::new(path, error);
    if !path.metadata().map_err(failed)?.is_file() {
        return Err(FileError::new(path, "a recording is read twice, so it must be a file, not a pipe or a folder"));
    }
    let mut magic = Vec::new();
    File::open(path).and_then(|file| file.take(16).read_to_end(&mut magic)).map_err(failed)?;
    match magic.as_slice() {
        #[cfg(feature = "sqlite")]
        b"SQLite format 3\0" => super::sqlite::open(path, options),
        #[cfg(not(feature = "sqlite"))]
        b"SQLite format 3\0" => {
            Err(FileError::new(path, "this is a SQLite file, and this build lacks the `sqlite` feature"))
        }
        _ => text::open(path, options),
    }
}
