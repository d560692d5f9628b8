//! The first thing that a segment meets.

use super::{OccluderId, Piece};
use crate::base::wide;

/// Where a segment first meets an occluder.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The occluder.
    pub occluder: OccluderId,
    /// The point at which the segment crosses it.
    pub point: [f32; 3],
    /// How far that is from the segment's start.
    pub distance: f32,
}

/// Keeps the nearest of a segment's crossings on the layers of a mask, in whatever order they come.
pub(crate) struct FirstHit {
    mask: u32,
    first: Option<(f64, OccluderId)>,
}

impl FirstHit {
    pub fn new(mask: u32) -> Self {
        Self { mask, first: None }
    }

    pub fn offer(&mut self, piece: &Piece, along: f64) {
        if piece.layers & self.mask != 0 && self.first.is_none_or(|first| (along, piece.occluder) < first) {
            self.first = Some((along, piece.occluder));
        }
    }

    /// The hit on the segment whose crossings were offered.
    pub fn on(self, from: [f32; 3], to: [f32; 3]) -> Option<Hit> {
        self.first.map(|(along, occluder)| {
            let offset = (wide(to) - wide(from)) * along;
            Hit { occluder, point: (wide(from) + offset).as_vec3().into(), distance: offset.length() as f32 }
        })
    }
}
