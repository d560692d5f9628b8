//! Headings from motion, over a window that slides along the recording.

use std::collections::{HashMap, VecDeque};
use std::fmt::Write;

use glam::DVec2;

use super::Frame;
use super::source::{Person, Sample};
use crate::io::projection::metres_between;
use crate::io::table::Texts;

/// Under this many metres a second a person is standing, and what moves is their sway and the tracker's noise.
const WALKING_SPEED: f64 = 0.2;
/// Someone who has come this many metres has moved, however slowly.
const SHUFFLE: f64 = 0.3;
/// The window reaches at least this many seconds each way...
const REACH: f64 = 2.0;
/// ...but no more than this many frames, which bounds memory whatever the frame rate.
const MOST_FRAMES: usize = 1000;

/// The way from one place to another, in metres.
type Measure = fn(DVec2, DVec2) -> DVec2;

/// The samples of one frame.
pub(super) struct Moment {
    pub number: i64,
    pub time: f64,
    pub samples: Vec<Sample>,
}

/// The frames round the current one, and the tracks of the people in them.
pub(super) struct Window {
    pub is_geographic: bool,
    half_span: f64,
    past: VecDeque<Moment>,
    /// The current frame, then those after it.
    future: VecDeque<Moment>,
    tracks: HashMap<Person, Track>,
}

impl Window {
    pub fn new(smoothing: f64, is_geographic: bool) -> Self {
        Self {
            is_geographic,
            half_span: smoothing / 2.0,
            past: VecDeque::new(),
            future: VecDeque::new(),
            tracks: HashMap::new(),
        }
    }

    fn reach(&self) -> f64 {
        self.half_span.max(REACH)
    }

    /// Whether the current frame's headings depend on frames that have not been pushed yet.
    pub fn wants_more(&self) -> bool {
        let count = self.future.len();
        count < 2 || (count <= MOST_FRAMES && self.future[count - 1].time - self.future[0].time < self.reach())
    }

    pub fn push(&mut self, moment: Moment) {
        for Sample { person, position: [x, y, _], .. } in &moment.samples {
            self.tracks.entry(person.clone()).or_default().points.push_back((moment.time, DVec2::new(*x, *y)));
        }
        self.future.push_back(moment);
    }

    /// Finishes the current frame, and moves on.
    pub fn pop(&mut self) -> Option<Frame> {
        let moment = self.future.pop_front()?;
        let mut frame = Frame {
            number: moment.number,
            time: moment.time,
            ids: moment.samples.iter().map(|sample| sample.person.id()).collect(),
            names: Texts::default(),
            positions: moment.samples.iter().map(|sample| sample.position).collect(),
            headings: Vec::with_capacity(moment.samples.len()),
        };
        let measure: Measure = if self.is_geographic { metres_between } else { |from, to| to - from };
        let mut name = String::new();
        for sample in &moment.samples {
            name.clear();
            write!(name, "{}", sample.person).expect("writing to a string cannot fail");
            frame.names.push(&name);
            let track = self.tracks.get_mut(&sample.person).expect("everyone in the window has a track");
            frame.headings.push(track.advance(sample.heading.into(), self.half_span, measure).into());
        }
        self.past.push_back(moment);
        while self.past.len() > MOST_FRAMES || frame.time - self.past[0].time > self.reach() {
            self.forget_oldest();
        }
        Some(frame)
    }

    fn forget_oldest(&mut self) {
        for sample in self.past.pop_front().into_iter().flat_map(|moment| moment.samples) {
            let track = self.tracks.get_mut(&sample.person).expect("everyone in the window has a track");
            track.points.pop_front();
            track.current -= 1;
            if track.points.is_empty() {
                self.tracks.remove(&sample.person);
            }
        }
    }
}

/// One person's way through the window.
#[derive(Default)]
struct Track {
    /// Times and places.
    points: VecDeque<(f64, DVec2)>,
    current: usize,
    /// The last heading, and where the person was when it was set.
    held: Option<(DVec2, DVec2)>,
}

impl Track {
    /// The heading at the current point. `given` is the file's, or zero.
    fn advance(&mut self, given: DVec2, half_span: f64, measure: Measure) -> DVec2 {
        let here = self.points[self.current].1;
        let shuffled = || self.held.map(|(_, from)| measure(from, here)).filter(|way| way.length() >= SHUFFLE);
        let moved = || self.walk(half_span, measure).or_else(shuffled);
        if let Some(heading) = direction(given).or_else(|| moved().and_then(direction)) {
            self.held = Some((heading, here));
        }
        self.current += 1;
        // Someone who has not moved yet faces where they are about to go.
        let ahead = measure(here, self.points[self.points.len() - 1].1);
        let heading = self.held.map(|(heading, _)| heading).or(direction(ahead)).unwrap_or(DVec2::X);
        if self.held.is_none()
            && ahead != DVec2::ZERO
            && (ahead.length() >= SHUFFLE || self.current + 1 == self.points.len())
        {
            self.held = Some((heading, here));
        }
        heading
    }

    /// The way that the person goes within `half_span` of the current point, or between its neighbours, if they walk.
    fn walk(&self, half_span: f64, measure: Measure) -> Option<DVec2> {
        let now = self.points[self.current].0;
        // Rounding must not decide about a point at the very edge.
        let half_span = half_span + 1e-6;
        let first = self.points.partition_point(|(time, _)| now - time > half_span).min(self.current.saturating_sub(1));
        let end = self.points.partition_point(|(time, _)| time - now <= half_span).max(self.current + 2);
        let ((start, from), (stop, to)) = (self.points[first], self.points[end.min(self.points.len()) - 1]);
        Some(measure(from, to)).filter(|way| way.length() > WALKING_SPEED * (stop - start))
    }
}

fn direction(way: DVec2) -> Option<DVec2> {
    // Scaled first, so that the square of a tiny length does not vanish.
    (way / way.abs().max_element()).try_normalize()
}
