//! A first pass over a recording, which checks every row and learns whether the second can stream.

use std::path::Path;

use super::source::{Sample, Samples, Stamp};
use crate::io::FileError;

/// The most rows that are sorted in memory.
const SORT_LIMIT: u64 = 20_000_000;

#[derive(Default)]
pub(super) struct Survey {
    pub rows: u64,
    pub frames: u64,
    pub has_heights: bool,
    unordered: bool,
    /// The first stamp and the last.
    span: Option<[Stamp; 2]>,
}

impl Survey {
    /// Surveys a file, and returns its samples in frame order. `again` yields the same samples as `samples`.
    pub fn in_order(path: &Path, samples: Samples, again: Samples) -> Result<(Self, Samples), FileError> {
        let mut survey = Self::default();
        for sample in samples {
            survey.add(&sample?);
            if survey.unordered && survey.rows > SORT_LIMIT {
                let cause = format!(
                    "the rows are not in frame order, and there are more than the {SORT_LIMIT} that can be sorted in \
                     memory; sort the file by frame"
                );
                return Err(FileError::new(path, cause));
            }
        }
        if !survey.unordered {
            return Ok((survey, again));
        }
        let mut sorted = Vec::with_capacity(survey.rows as usize);
        for sample in again {
            sorted.push(sample?);
        }
        // Adding zero makes -0 and 0 one time.
        sorted.sort_by(|a, b| (a.stamp.key() + 0.0).total_cmp(&(b.stamp.key() + 0.0)));
        let mut survey = Self::default();
        sorted.iter().for_each(|sample| survey.add(sample));
        Ok((survey, Box::new(sorted.into_iter().map(Ok))))
    }

    fn add(&mut self, sample: &Sample) {
        let key = sample.stamp.key();
        let previous = self.span.map(|[_, last]| last.key());
        self.rows += 1;
        self.has_heights |= sample.position[2] != 0.0;
        self.unordered |= previous.is_some_and(|previous| key < previous);
        if previous != Some(key) {
            self.frames += 1;
            self.span.get_or_insert([sample.stamp; 2])[1] = sample.stamp;
        }
    }

    /// The mean frame rate that the file's times show.
    pub fn frame_rate(&self) -> Option<f64> {
        let [first, last] = self.span?;
        let frames = if first.frame().is_some() { last.key() - first.key() } else { (self.frames - 1) as f64 };
        Some(frames / (last.time()? - first.time()?)).filter(|rate| rate.is_normal() && *rate > 0.0)
    }
}
