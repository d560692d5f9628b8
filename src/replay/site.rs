//! The level that a recording plays in, and how its people stand there.

use super::air::Air;
use super::signs::Signs;
use super::{ReplayError, ReplayOptions};
use crate::io::level::{Level, LevelOptions};
use crate::io::recording::{Frame, Recording, RecordingOptions};
use crate::io::table::TargetTable;
use crate::{Axis, Origin, Scene, Warning, WarningKind};

/// Where a frame's people are, and the way that they look.
#[derive(Debug)]
pub(super) struct Eyes {
    pub positions: Vec<[f64; 3]>,
    pub forwards: Vec<[f32; 3]>,
}

pub(super) struct Site {
    /// The recording's name.
    source: String,
    /// The level's name, and the level.
    pub level: Option<(String, Level)>,
    /// If the level is the recording's own geometry: its text, and how to read the next.
    own: Option<(String, LevelOptions)>,
    /// The height of a crowd whose file has none.
    pub eye_height: Option<f64>,
    /// The first frame with anyone in it settles the scene's origin, since precision counts amid the crowd.
    has_held_anyone: bool,
    is_built: bool,
    pub scene: Scene,
    /// Along the axes of the frames.
    wrap: [Option<[f64; 2]>; 3],
    pub signs: Option<Signs>,
    pub air: Air,
    is_outside: bool,
    /// The engine's warnings that have been passed on. Later frames would only repeat them.
    warned_of: Vec<(WarningKind, &'static str)>,
    warnings: Vec<String>,
}

impl Site {
    /// Takes the level, the targets and the smoke out of `options`, and checks that the recording can stand in it.
    pub fn new(recording: &Recording, options: &mut ReplayOptions) -> Result<Self, ReplayError> {
        let (stated_height, may_state_height) = recording.eye_height();
        if stated_height.is_some() && !may_state_height {
            let cause = "--eye-height is for a crowd without heights, and this one has its own; if they are those of \
                         the floor, add --z-is floor";
            return Err(ReplayError::Options(cause.into()));
        }
        let eye_height = stated_height.unwrap_or(RecordingOptions::DEFAULT_EYE_HEIGHT);
        let mut site = Self {
            source: recording.path().display().to_string(),
            level: options.level.take(),
            own: None,
            eye_height: (!recording.has_eye_heights()).then_some(eye_height),
            is_built: false,
            has_held_anyone: false,
            scene: Scene::default(),
            wrap: recording.wrap(),
            signs: None,
            air: Air::new(options.haze, None),
            is_outside: true,
            warned_of: Vec::new(),
            warnings: Vec::new(),
        };
        if let Some(wkt) = recording.geometry_wkt().filter(|_| site.level.is_none()) {
            site.read_own(wkt, options.geometry.clone())?;
        }
        site.check(recording, stated_height.is_some()).map_err(ReplayError::Input)?;
        if recording.is_geographic() && !site.is_geographic() && (options.targets.is_some() || options.smoke.is_some())
        {
            let cause = "--targets and --smoke need a --level in degrees, since the recording is in degrees";
            return Err(ReplayError::Options(cause.into()));
        }
        // A plan has z up, whichever way the recording has it.
        let up = if site.up() == recording.up() { Axis::Z } else { recording.up() };
        site.air = Air::new(options.haze, options.smoke.take().map(|smoke| smoke.with_z_up(up)));
        let signs = options.targets.take().map(|targets| site.place_signs(targets.with_z_up(up)));
        site.signs = signs.transpose().map_err(ReplayError::Input)?;
        Ok(site)
    }

    fn place_signs(&mut self, table: TargetTable) -> Result<Signs, String> {
        let path = table.path().display();
        if table.is_geographic() && !self.is_geographic() {
            return Err(format!("{path}: longitude and latitude need a --level in degrees"));
        }
        if table.is_2d() && self.eye_height.is_none() && !table.is_empty() {
            return Err(format!("{path}: the column `z` is missing, and the recording's eyes have heights"));
        }
        let place = |(&[x, y, z], line): (&[f64; 3], &u64)| {
            let position = [x, y, self.eye_height.filter(|_| table.is_2d()).unwrap_or(z)];
            self.project(position, || format!("{path}, line {line}"))
        };
        let placed: Vec<_> = table.positions().iter().zip(table.lines()).map(place).collect::<Result<_, _>>()?;
        if self.level.as_ref().is_some_and(|(_, level)| level.is_wholly_outside(placed.iter().copied())) {
            self.warnings
                .push(format!("{path}: the targets lie wholly outside the level; check the units and the axes"));
        }
        Ok(Signs::new(table, placed))
    }

    fn check(&self, recording: &Recording, is_height_stated: bool) -> Result<(), String> {
        let (source, Some((name, level))) = (&self.source, &self.level) else { return Ok(()) };
        if recording.is_geographic() && !self.is_geographic() {
            return Err(format!(
                "{source}: longitude and latitude need a --level in degrees, or none, and {name} is not in degrees"
            ));
        }
        if level.is_plan() {
            return Ok(());
        }
        if level.up() != recording.up() {
            let [up, level_up] = [recording.up(), level.up()].map(|axis| format!("{axis:?}").to_lowercase());
            return Err(format!(
                "{source} has {up} up, but {up} is not up in {name}. If it is, say so with --up {up}; if {level_up} is \
                 up in both, say so with --up {level_up}; if not, export the level with {up} up"
            ));
        }
        let fault = level.plan_height_fault().filter(|_| self.eye_height.is_some() && !is_height_stated);
        fault.map_or(Ok(()), |fault| Err(format!("{name} {fault}; one height for all is set by --eye-height")))
    }

    fn read_own(&mut self, wkt: &str, options: LevelOptions) -> Result<(), ReplayError> {
        let level = Level::from_wkt(wkt, &self.source, &options)?;
        for warning in level.warnings().iter().map(|warning| format!("{}: {warning}", self.source)) {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        (self.level, self.own) = (Some((self.source.clone(), level)), Some((wkt.into(), options)));
        Ok(())
    }

    pub fn is_geographic(&self) -> bool {
        self.level.as_ref().is_some_and(|(_, level)| level.geographic_centre().is_some())
    }

    pub fn up(&self) -> Axis {
        self.level.as_ref().map_or(Axis::Z, |(_, level)| level.up())
    }

    /// Brings the scene up to this frame, and returns its people's eyes and headings in the level's coordinates.
    pub fn enter(&mut self, frame: &Frame) -> Result<Eyes, ReplayError> {
        let changed = self.own.as_ref().zip(frame.geometry_wkt()).filter(|((current, _), wkt)| current != wkt);
        let changed = changed.map(|((_, options), wkt)| (wkt, options.clone()));
        let has_changed = changed.is_some();
        if let Some((wkt, options)) = changed {
            self.read_own(wkt, options)?;
        }
        let placed: Vec<_> = (0..frame.len()).map(|row| self.place(frame, row)).collect::<Result<_, _>>()?;
        let origin = if self.has_held_anyone { self.scene.origin() } else { Origin::near(placed.iter().copied()) };
        if !self.is_built || origin != self.scene.origin() || has_changed {
            self.build(origin)?;
        }
        self.air.update(&mut self.scene, self.level.as_ref().map(|(_, level)| level), frame.time())?;
        self.has_held_anyone |= !placed.is_empty();
        if let Some((_, level)) = self.level.as_ref().filter(|_| self.is_outside && !placed.is_empty()) {
            self.is_outside = level.is_wholly_outside(placed.iter().copied());
        }
        let forwards = frame.headings().iter().map(|&[x, y]| self.up().join([x as f32, y as f32], 0.0)).collect();
        Ok(Eyes { positions: placed, forwards })
    }

    /// Keeps each of the engine's warnings from the first frame that has it.
    pub fn note(&mut self, frame: &Frame, warnings: &[Warning]) {
        for warning in warnings {
            if !self.warned_of.contains(&(warning.kind, warning.field)) && warning.first_row < frame.len() {
                self.warned_of.push((warning.kind, warning.field));
                self.warnings.push(format!("{}: {warning}", locate(&self.source, frame, warning.first_row)));
            }
        }
    }

    /// One person's position in the level's coordinates.
    fn place(&self, frame: &Frame, row: usize) -> Result<[f64; 3], ReplayError> {
        let [x, y, z] = frame.positions()[row];
        let position = self.up().join([x, y], self.eye_height.unwrap_or(z));
        self.project(position, || locate(&self.source, frame, row)).map_err(ReplayError::Input)
    }

    /// `locate` names the position's row for an error.
    fn project(&self, position: [f64; 3], locate: impl Fn() -> String) -> Result<[f64; 3], String> {
        let (Some((name, level)), [x, y, _]) = (&self.level, position) else { return Ok(position) };
        level.project(position).ok_or_else(|| {
            format!("{}: {name} is in longitude and latitude, and {x}, {y} is no place within 500 km of it", locate())
        })
    }

    fn build(&mut self, origin: Origin) -> Result<(), ReplayError> {
        for (axis, bounds) in [Axis::X, Axis::Y].into_iter().zip(self.wrap) {
            self.level.iter_mut().zip(bounds).for_each(|((_, level), bounds)| level.open_seams(axis, bounds));
        }
        let (name, scene) = match &self.level {
            Some((name, level)) => (name, level.scene_with_origin(origin)),
            None => (&self.source, Scene::with_origin(self.up(), origin, [])),
        };
        (self.scene, self.is_built) = (scene.map_err(|error| ReplayError::engine(name, error))?, true);
        for (axis, bounds) in
            [Axis::X, Axis::Y, Axis::Z].into_iter().zip(self.up().join([self.wrap[0], self.wrap[1]], self.wrap[2]))
        {
            self.scene.set_wrap(axis, bounds).map_err(|error| ReplayError::engine(&self.source, error))?;
        }
        self.air.enter(&mut self.scene)
    }

    /// The warnings so far. Those about the whole crowd wait until the recording `has_ended`.
    pub fn warnings(&self, has_ended: bool) -> impl Iterator<Item = String> {
        let outside = self.level.as_ref().filter(|_| has_ended && self.is_outside).map(|(name, level)| {
            let [min, max] = level.bounds();
            format!(
                "the crowd lies wholly outside {name}, which reaches from {min:.1?} to {max:.1?}; check the units \
                 (--unit, --scale) and the axes"
            )
        });
        let unseen = self.signs.as_ref().filter(|_| has_ended).and_then(Signs::warning);
        self.warnings.iter().cloned().chain(outside).chain(unseen).chain(self.air.warnings(has_ended))
    }
}

fn locate(source: &str, frame: &Frame, row: usize) -> String {
    format!("{source}, frame {}, id {:?}", frame.number(), frame.name(row))
}
