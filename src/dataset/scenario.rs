//! A generated place with its crowd, which can walk on.

use std::fmt;

use glam::Vec3;

use super::description::Description;
use super::places::{CLEARANCE, Site};
use super::random::Random;
use super::{DatasetError, Doorway};
use crate::{Axis, Fov, Listeners, Noises, Observers, Occluder, Scene, Sight, Targets};

/// How far a body reaches over the eyes.
const CROWN: f32 = 0.12;
const LONGEST_STEP: f32 = 60.0;

/// A place and the crowd in it, in metres with y up. Each agent is an observer, a target and a listener.
#[derive(Clone)]
pub struct Scenario {
    pub(super) site: Site,
    positions: Vec<[f32; 3]>,
    forwards: Vec<[f32; 3]>,
    fovs: Vec<Fov>,
    ranges: Vec<f32>,
    hearing: Vec<f32>,
    /// Radius, below and above.
    bodies: Option<[Vec<f32>; 3]>,
    walkers: Vec<Walker>,
    /// Noise `i` is made by agent `i`.
    noise_sources: Vec<Option<u32>>,
    noise_radii: Vec<f32>,
    turns: Random,
}

#[derive(Clone, Copy)]
struct Walker {
    feet: Vec3,
    eyes: f32,
    speed: f32,
}

impl Walker {
    fn position(&self) -> [f32; 3] {
        (self.feet + Vec3::Y * self.eyes).into()
    }
}

impl Scenario {
    pub(super) fn new(description: &Description) -> Self {
        let Description { seed, agents, density, place, crowd, noises, .. } = description;
        // Each column has its own stream, so that changing one key of a description leaves the other columns alone.
        let stream = |key| Random(*seed).fork(key);
        let site = place.build(*agents, density.0, &stream(0));
        let mut walkers = column(*agents, stream(1), |agent, random| Walker {
            feet: site.free_spot(agent, random),
            eyes: crowd.eyes.draw(random),
            speed: crowd.speed.draw(random),
        });
        // Some places seat their crowd in order, which would flatter a benchmark.
        let mut order = stream(2);
        (1..*agents).for_each(|last| walkers.swap(last, order.below(last + 1)));

        let noisy = (*agents as f64 * f64::from(noises.share.0)).round() as usize;
        Self {
            positions: walkers.iter().map(Walker::position).collect(),
            forwards: column(*agents, stream(3), |_, random| random.direction(site.ground.axes()).into()),
            fovs: column(*agents, stream(4), |_, random| Fov::full_degrees(crowd.fov.draw(random))),
            ranges: column(*agents, stream(5), |_, random| crowd.range.draw(random)),
            hearing: column(*agents, stream(6), |_, random| crowd.hearing.draw(random)),
            bodies: crowd.body_radius.map(|radius| {
                let below = walkers.iter().map(|walker| walker.eyes).collect();
                [column(*agents, stream(7), |_, random| radius.draw(random)), below, vec![CROWN; *agents]]
            }),
            noise_sources: (0..noisy as u32).map(Some).collect(),
            noise_radii: column(noisy, stream(8), |_, random| noises.radius.draw(random)),
            turns: stream(9),
            walkers,
            site,
        }
    }

    /// Moves everyone on for so many seconds. An agent goes straight, and turns at random when a wall or the edge of
    /// the place is ahead. Agents ignore each other and any doors. The same steps always give the same crowd.
    ///
    /// # Errors
    /// Unless `seconds` is from 0 to 60.
    pub fn step(&mut self, seconds: f32) -> Result<(), DatasetError> {
        if !(0.0..=LONGEST_STEP).contains(&seconds) {
            return Err(DatasetError::new(format!("a step takes 0 to {LONGEST_STEP} seconds, not {seconds}")));
        }
        for ((walker, position), forward) in self.walkers.iter_mut().zip(&mut self.positions).zip(&mut self.forwards) {
            let distance = walker.speed * seconds;
            let strides = (distance / CLEARANCE).ceil();
            for _ in 0..strides as u32 {
                match self.site.footing(walker.feet + Vec3::from(*forward) * (distance / strides)) {
                    Some(feet) => walker.feet = feet,
                    None => *forward = self.turns.direction(self.site.ground.axes()).into(),
                }
            }
            *position = walker.position();
        }
        Ok(())
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// The width of the place, which is a square round zero in x and z, or for a flock a cube.
    pub fn side(&self) -> f32 {
        self.site.side
    }

    /// Where the eyes are.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// The unit vectors along which the agents look and move.
    pub fn forwards(&self) -> &[[f32; 3]] {
        &self.forwards
    }

    /// The fields of view.
    pub fn fovs(&self) -> &[Fov] {
        &self.fovs
    }

    /// How far each agent sees.
    pub fn ranges(&self) -> &[f32] {
        &self.ranges
    }

    /// The listeners' radii.
    pub fn hearing(&self) -> &[f32] {
        &self.hearing
    }

    /// The three columns of [`Targets::with_body`], if the agents have bodies: radius, below and above.
    pub fn bodies(&self) -> Option<[&[f32]; 3]> {
        self.bodies.as_ref().map(|columns| columns.each_ref().map(Vec::as_slice))
    }

    /// The crowd looking at itself, with its bodies if it has any.
    pub fn sight(&self) -> Sight<'_> {
        let sight = Sight::crowd(Observers::new(self.positions(), self.forwards(), self.fovs(), self.ranges()));
        self.bodies().map_or(sight, |[radius, below, above]| {
            sight.with_targets(Targets::new(self.positions()).with_body(radius, below, above))
        })
    }

    /// The crowd's ears.
    pub fn listeners(&self) -> Listeners<'_> {
        Listeners::new(self.positions(), self.hearing())
    }

    /// The noises. Agent `i` is the source of noise `i`, and carries it along.
    pub fn noises(&self) -> Noises<'_> {
        Noises::new(&self.positions[..self.noise_radii.len()], &self.noise_radii[..])
            .with_source(&self.noise_sources[..])
    }

    /// The number of triangles in the level. An open place has none.
    pub fn triangles(&self) -> usize {
        self.site.level.triangles.len()
    }

    /// The level as one mesh, or nothing for an open place.
    pub fn occluders(&self) -> Vec<Occluder> {
        let level = &self.site.level;
        let mesh = || Occluder::mesh(level.vertices.iter().copied(), level.triangles.iter().copied());
        (self.triangles() > 0).then(mesh).into_iter().collect()
    }

    /// Builds a scene of the level, with no doors. Keep it: it does not change as the crowd walks.
    pub fn scene(&self) -> Scene {
        Scene::new(Axis::Y, self.occluders()).expect("a dataset's limits are within a scene's")
    }

    /// The openings in the walls of a town or a building.
    pub fn doorways(&self) -> &[Doorway] {
        &self.site.level.doorways
    }
}

fn column<T>(rows: usize, mut random: Random, mut value: impl FnMut(usize, &mut Random) -> T) -> Vec<T> {
    (0..rows).map(|row| value(row, &mut random)).collect()
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario")
            .field("agents", &self.len())
            .field("triangles", &self.triangles())
            .finish_non_exhaustive()
    }
}
