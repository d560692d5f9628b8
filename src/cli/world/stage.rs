//! The scene, and the way back from it to the user's names.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crowdsense::dataset::Scenario;
use crowdsense::io::level::Level;
use crowdsense::{Axis, Occluder, OccluderId, Origin, Scene};

use super::Siting;
use crate::output::counted;

pub struct Stage {
    pub siting: Siting,
    pub triangles: usize,
    /// A dataset has these in place of a level.
    pub dataset_occluders: Vec<Occluder>,
    pub scene: Scene,
    pub build_time: Duration,
}

impl Stage {
    /// Builds the level's scene about an origin amid the crowd, which is where precision counts.
    pub fn around(siting: Siting, placed: &[[f64; 3]]) -> Result<Self> {
        let (origin, start) = (Origin::near(placed.iter().copied()), Instant::now());
        let scene = match &siting.level {
            Some((name, level)) => level.scene_with_origin(origin).with_context(|| name.clone())?,
            None => Scene::with_origin(siting.up, origin, [])?,
        };
        Ok(Self {
            build_time: start.elapsed(),
            triangles: siting.level().map_or(0, Level::triangles),
            dataset_occluders: Vec::new(),
            siting,
            scene,
        })
    }

    pub fn of_scenario(scenario: &Scenario) -> Self {
        let start = Instant::now();
        let (scene, siting) =
            (scenario.scene(), Siting { level: None, up: Axis::Y, eye_height: None, is_height_stated: false });
        Self {
            build_time: start.elapsed(),
            triangles: scenario.triangles(),
            dataset_occluders: scenario.occluders(),
            siting,
            scene,
        }
    }

    /// The corners of --window, in the level's plan coordinates.
    pub fn window(&self, corners: [[f64; 2]; 2]) -> Result<[[f64; 2]; 2]> {
        // Placing changes x and y only in a level in degrees, where they are the plan's.
        let placed = self.siting.place(&corners.map(|[x, y]| [x, y, 0.0]), false, |_| "--window".into())?;
        Ok([placed[0], placed[1]].map(|[x, y, _]| [x, y]))
    }

    /// The names of the part of the level that an occluder comes from, or else its number.
    pub fn name_of(&self, occluder: OccluderId) -> String {
        let index = u64::from(occluder) as usize;
        let part = self.siting.level().and_then(|level| level.part_of(index));
        part.map_or_else(|| format!("occluder {index}"), ToString::to_string)
    }

    pub fn describe(&self) -> String {
        match (&self.siting.level, self.triangles == 0) {
            (None, false) => format!("{}, {}", counted(self.triangles, "triangle"), describe_up(self.siting.up)),
            (level, _) => {
                let level = level.as_ref().map(|(name, level)| (name.as_str(), level));
                describe_level(level, self.siting.up, self.siting.eye_height)
            }
        }
    }
}

/// A level's name and size, and how a crowd stands in it.
pub fn describe_level(level: Option<(&str, &Level)>, up: Axis, eye_height: Option<f64>) -> String {
    let (up, eyes) = (describe_up(up), eye_height.map_or(String::new(), |z| format!(", eyes at z = {z}")));
    match level {
        Some((name, level)) if level.is_plan() => format!("{name}: {}, {up}{eyes}", counted(level.walls(), "wall")),
        Some((name, level)) => format!("{name}: {}, {up}{eyes}", counted(level.triangles(), "triangle")),
        None => format!("none, {up}"),
    }
}

fn describe_up(up: Axis) -> String {
    format!("{up:?} up").to_lowercase()
}
