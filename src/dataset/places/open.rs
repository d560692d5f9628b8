//! Places without walls.

use glam::Vec3;

use super::Ground;
use crate::dataset::random::Random;

#[derive(Debug)]
pub(super) struct Plaza;

impl Ground for Plaza {}

/// Staggered rows, since bodies dropped at random would overlap.
#[derive(Debug)]
pub(super) struct Crush {
    across: usize,
}

impl Crush {
    /// How far an agent may stand from its place in the row, as a share of the spacing.
    const JITTER: f32 = 0.1;

    pub fn new(agents: usize) -> Self {
        Self { across: agents.saturating_sub(1).isqrt() + 1 }
    }
}

impl Ground for Crush {
    fn spot(&self, agent: usize, side: f32, random: &mut Random) -> Vec3 {
        let (column, row) = (agent % self.across, agent / self.across);
        let seat = Vec3::new(column as f32 + [0.25, 0.75][row % 2], 0.0, row as f32 + 0.5);
        (seat + random.within(self.axes() * Self::JITTER)) * (side / self.across as f32) - self.axes() * (side / 2.0)
    }
}

#[derive(Debug)]
pub(super) struct Air;

impl Ground for Air {
    fn axes(&self) -> Vec3 {
        Vec3::ONE
    }
}

/// The fixed point of `root = (value * root)^(1/4)`. The system's cube root differs by platform.
pub(super) fn cube_root(value: f32) -> f32 {
    (0..20).fold(1.0, |root: f32, _| (value * root).sqrt().sqrt())
}
