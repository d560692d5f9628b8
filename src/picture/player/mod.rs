//! Many frames in one HTML file.

mod cast;
mod encode;
mod page;
mod timeline;

use cast::{Cast, Roll};
use serde_json::json;
use timeline::{Stamp, Timeline};

use super::crowd::Crowd;
use super::draw::printable;
use super::error::{PictureError, require};
use super::framing::{self, Extent};
use super::plane::{Rect, Xy, height_from_host};
use super::smoke::{self, Shading};
use super::snapshot::Snapshot;
use super::{fans, walls};
use crate::{Cancel, Scene};

/// More than the bytes that a frame's time, number, commas and quotes take, and than the page's settings do.
const FRAME_OVERHEAD: usize = 84;
const SETTINGS_OVERHEAD: usize = 540;
/// The spots at which smoke is sampled.
const SMOKE_SPOTS: usize = 160 * 160;

/// Takes frames one by one, and writes one HTML file that plays them. The page needs no network and no other file.
/// It draws the engine's results and computes none of its own.
///
/// ```
/// use crowdsense::picture::{Player, Snapshot};
/// use crowdsense::{Axis, Engine, Fov, Observers, Scene, Sight, Sightings};
///
/// let (scene, mut engine, mut sightings) = (Scene::new(Axis::Z, [])?, Engine::new(), Sightings::new());
/// let mut player = Player::new().with_title("Passing by");
/// for tick in 0..10 {
///     let positions = [[0.0, 0.0], [4.0, tick as f32 - 5.0]];
///     let sight = Sight::crowd(Observers::new(&positions, [1.0, 0.0], Fov::full_degrees(60.0), 8.0));
///     engine.see(&scene, &sight, &mut sightings)?;
///     player.push(0.5 * f64::from(tick), &Snapshot::new(&scene, &sight, &sightings))?;
/// }
/// assert!(player.to_html().starts_with("<!doctype html>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Player {
    title: String,
    unit: String,
    has_fans: bool,
    every: usize,
    size_limit: usize,
    section_height: Option<f32>,
    cancel: Cancel,

    cast: Cast,
    /// Of every frame that was pushed, as the cast is.
    timeline: Timeline,
    /// Those that are kept.
    frames: Vec<String>,
    /// The walls, once for each time that they changed, and each frame's index into them.
    plans: Vec<String>,
    plan_of: Vec<usize>,
    /// The same for the smoke, where there is any.
    smokes: Vec<String>,
    smoke_of: Vec<Option<usize>>,
    /// The times between frames at which it changed.
    smoke_changes: Vec<(f64, Option<usize>)>,
    /// That of the first frame with observers.
    eye_height: Option<f32>,
    last_section: Option<Vec<[Xy; 2]>>,
    crowd_extent: Option<Extent>,
    wall_bounds: Option<Rect>,
    has_hearing: bool,
    /// Whether there was ever haze or smoke, at any height, and whether anyone could be noticed but further targets.
    has_smoke: bool,
    sees_people: bool,
    /// The bytes that the frames, plans and names take in the page.
    size: usize,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            title: "crowdsense".into(),
            unit: "m".into(),
            has_fans: true,
            every: 1,
            size_limit: Self::DEFAULT_SIZE_LIMIT,
            section_height: None,
            cancel: Cancel::new(),
            cast: Cast::default(),
            timeline: Timeline::default(),
            frames: Vec::new(),
            plans: Vec::new(),
            plan_of: Vec::new(),
            smokes: Vec::new(),
            smoke_of: Vec::new(),
            smoke_changes: Vec::new(),
            eye_height: None,
            last_section: None,
            crowd_extent: None,
            wall_bounds: None,
            has_hearing: false,
            has_smoke: false,
            sees_people: false,
            size: 0,
        }
    }
}

impl Player {
    /// The size limit of a new player, in bytes.
    pub const DEFAULT_SIZE_LIMIT: usize = 200_000_000;

    /// A player with no frames.
    pub fn new() -> Self {
        Self::default()
    }

    /// The page's title.
    pub fn with_title(self, title: impl AsRef<str>) -> Self {
        Self { title: printable(title.as_ref()), ..self }
    }

    /// What the scale bar calls one unit of length; `m` by default.
    pub fn with_unit(self, unit: impl AsRef<str>) -> Self {
        Self { unit: printable(unit.as_ref()), ..self }
    }

    /// Whether to keep every observer's view fan in every frame; true by default. Fans are most of the file.
    pub fn with_fans(self, has_fans: bool) -> Self {
        Self { has_fans, ..self }
    }

    /// Draws only every n-th frame that is pushed, and says so. When people come and go, and first see each
    /// [further target](crate::Sight::with_further_targets), is still taken from every frame. 0 counts as 1.
    pub fn with_every(self, every: usize) -> Self {
        Self { every: every.max(1), ..self }
    }

    /// The most bytes that the page may take. The frames are one string to the browser, which Chromium caps at 512 MiB.
    pub fn with_size_limit(self, size_limit: usize) -> Self {
        Self { size_limit, ..self }
    }

    /// The height at which the scene is cut to draw its walls; by default, the median of the first observers' eyes.
    pub fn with_section_height(self, height: f32) -> Self {
        Self { section_height: Some(height), ..self }
    }

    /// A flag that ends a [push](Self::push) early, with [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn with_cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Adds a frame at `time`, in seconds. Agents may come and go, and the scene may change.
    ///
    /// # Errors
    /// If the time is not finite or goes back, the parts of the snapshot differ in length, an id is used twice, or
    /// the page would pass its size limit. The player stays as it was.
    pub fn push(&mut self, time: f64, snapshot: &Snapshot) -> Result<(), PictureError> {
        self.check_time(time)?;
        let crowd = Crowd::new(snapshot)?;
        let roll = self.cast.roll(snapshot, &crowd)?;
        if self.timeline.0.len().is_multiple_of(self.every) {
            self.keep(snapshot, &crowd, &roll)?;
        } else {
            self.grow(roll.size())?;
        }
        self.timeline.0.push(Stamp { time, number: snapshot.frame_number, continues: roll.continues });
        self.cast.admit(roll);
        Ok(())
    }

    /// Notes a scene's haze and smoke at a time between two frames, for a stretch in which nobody is present.
    ///
    /// # Errors
    /// As for [`Player::push`].
    pub fn push_smoke(&mut self, time: f64, scene: &Scene) -> Result<(), PictureError> {
        self.check_time(time)?;
        let smoke = smoke_in(scene, self.height_in(scene).unwrap_or(0.0));
        self.grow(self.size_of_smoke(&smoke))?;
        let index = self.store_smoke(smoke);
        self.smoke_changes.push((time, index));
        Ok(())
    }

    fn check_time(&self, time: f64) -> Result<(), PictureError> {
        let mut last =
            self.timeline.0.last().map(|it| it.time).into_iter().chain(self.smoke_changes.last().map(|it| it.0));
        require(
            time.is_finite() && last.all(|last| last <= time),
            "a frame's time",
            time,
            "finite, and no earlier than the last",
        )
    }

    /// Stores all that the page draws of a frame.
    fn keep(&mut self, snapshot: &Snapshot, crowd: &Crowd, roll: &Roll) -> Result<(), PictureError> {
        let height = self.height_in(snapshot.scene).or(crowd.eye_height);
        let section = walls::section(snapshot, 0, height)?;
        let outlines = (self.last_section.as_ref() != Some(&section)).then(|| walls::outlines(&section, crowd));
        let plan = outlines.as_deref().map(encode::plan);
        let wall_bounds =
            outlines.as_deref().and_then(walls::bounds).into_iter().chain(self.wall_bounds).reduce(Rect::union);
        let crowd_extent = Extent::of(crowd).into_iter().chain(self.crowd_extent).reduce(Extent::union);

        let rows: Vec<_> = (0..if self.has_fans { crowd.observers } else { 0 }).collect();
        let window = framing::window(crowd_extent, wall_bounds);
        let fans = fans::trace(snapshot, &rows, window.grown(window.size().max_element()), &self.cancel)?;
        let frame = encode::frame(snapshot, crowd, &roll.who, &fans);
        let smoke = smoke_in(snapshot.scene, height.unwrap_or(0.0));
        self.grow(frame.len() + plan.as_ref().map_or(0, String::len) + self.size_of_smoke(&smoke) + roll.size())?;

        self.frames.push(frame);
        self.plans.extend(plan);
        self.plan_of.push(self.plans.len() - 1);
        let smoke = self.store_smoke(smoke);
        self.smoke_of.push(smoke);
        self.has_hearing |= snapshot.sound.is_some();
        self.has_smoke |= smoke::is_in(snapshot.scene);
        let targets = snapshot.sight.targets();
        let own = targets.len() - snapshot.sight.further_targets().map_or(0, |further| further.len());
        self.sees_people =
            self.sees_people || (0..own as u32).any(|row| targets.is_present(row) && targets.category(row) != 0);
        (self.eye_height, self.last_section) = (self.eye_height.or(crowd.eye_height), Some(section));
        (self.crowd_extent, self.wall_bounds) = (crowd_extent, wall_bounds);
        Ok(())
    }

    /// The height of the section, once that is known.
    fn height_in(&self, scene: &Scene) -> Option<f32> {
        self.section_height.map(|height| height_from_host(scene, height)).or(self.eye_height)
    }

    fn size_of_smoke(&self, smoke: &Option<String>) -> usize {
        smoke.as_ref().filter(|&smoke| self.smokes.last() != Some(smoke)).map_or(0, String::len)
    }

    fn store_smoke(&mut self, smoke: Option<String>) -> Option<usize> {
        let smoke = smoke?;
        if self.smokes.last() != Some(&smoke) {
            self.smokes.push(smoke);
        }
        Some(self.smokes.len() - 1)
    }

    /// Counts a frame of so many bytes, unless the page would pass its limit.
    fn grow(&mut self, bytes: usize) -> Result<(), PictureError> {
        let (size, limit) = (self.size + bytes + FRAME_OVERHEAD, self.size_limit);
        if size + page::size() + SETTINGS_OVERHEAD + page::text_bytes([&*self.title, &self.unit]) > limit {
            return Err(PictureError::SizeLimit { limit, frames: self.frames.len(), has_fans: self.has_fans });
        }
        self.size = size;
        Ok(())
    }

    /// The number of frames that it has kept.
    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// The text of the HTML file.
    pub fn to_html(&self) -> String {
        let Rect { min, max } = framing::window(self.crowd_extent, self.wall_bounds);
        page::with_data(json!({
            "title": self.title,
            "unit": self.unit,
            "step": encode::STEP,
            "window": [min.x, min.y, max.x, max.y],
            "range": framing::usual_range(self.crowd_extent),
            "fans": self.has_fans,
            "hearing": self.has_hearing,
            "every": self.every,
            "signs": self.cast.signs,
            "firstSightings": self.cast.first_sightings,
            "smoke": !self.smokes.is_empty(),
            "hasSmoke": self.has_smoke,
            "seesPeople": self.sees_people,
            "shadeOpacity": smoke::DARKEST / f64::from(smoke::SHADES),
            "ids": self.cast.ids,
            "names": self.cast.names,
            "visits": self.cast.visits,
            "times": self.timeline.times(),
            "numbers": self.timeline.numbers(),
            "interval": self.timeline.interval(),
            "gaps": self.timeline.gaps(),
            "plans": self.plans,
            "planOf": self.plan_of,
            "smokes": self.smokes,
            "smokeOf": self.smoke_of,
            "smokeChanges": self.smoke_changes,
            "frames": self.frames,
        }))
    }
}

/// All of a scene's haze and smoke at a height, wherever the crowd is.
fn smoke_in(scene: &Scene, height: f32) -> Option<String> {
    let area = smoke::bounds(scene).unwrap_or(Rect::at(Xy::ZERO, Xy::ZERO));
    Some(encode::smoke(smoke::shade(scene.haze().into()), &Shading::of(scene, height, area, SMOKE_SPOTS)?))
}

impl std::fmt::Debug for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Player").field("title", &self.title).field("frames", &self.frames.len()).finish_non_exhaustive()
    }
}
