//! A set of surfaces in a tree, laid out for the kernels.

use glam::Vec3;

use super::{OccluderId, shadow, tree};
use crate::base::parallel;
use crate::index::{BoxTree, Segments, Walk, split};
use crate::lanes::{Lanes, Row, Vector};
use crate::rules::Surface;

/// A surface, with what it has from its occluder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub surface: Surface,
    pub occluder: OccluderId,
    pub layers: u32,
    pub transmission: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Obstacles {
    /// Its leaves are the pieces.
    pub tree: BoxTree,
    pub pieces: Vec<Piece>,
    /// Each piece as the shadow kernel reads it.
    pub records: Vec<Row>,
    /// Whether any piece lets less than all sound through.
    pub muffles: bool,
}

/// Scratch for following segments through obstacles.
#[derive(Debug, Default)]
pub(crate) struct Tracer {
    pub segments: Segments,
    pub walk: Walk,
}

impl Obstacles {
    /// `lasting` says whether the tree will be used for long enough to be worth improving.
    pub fn new(mut pieces: Vec<Piece>, lasting: bool) -> Self {
        pieces.retain(|piece| piece.surface.facet().is_some());
        let mut records = vec![Row::default(); pieces.len()];
        let fill = |index: usize, record: &mut Row| {
            let Piece { surface, layers, .. } = pieces[index];
            *record = surface.facet().map_or_else(Row::default, |facet| shadow::record(&facet, layers));
        };
        let (tree, ()) = parallel::join(
            8 * pieces.len(),
            || tree::build(&pieces, lasting),
            || parallel::update(&mut records, 8, fill),
        );
        Self { tree, records, muffles: pieces.iter().any(|piece| piece.transmission < 1.0), pieces }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Calls `found` with each piece that the segment crosses, and how far along it does, in no fixed order.
    pub fn crossings<L: Lanes>(
        &self,
        from: [f32; 3],
        to: [f32; 3],
        tracer: &mut Tracer,
        found: &mut dyn FnMut(&Piece, f64),
    ) {
        L::enter(
            #[inline(always)]
            || {
                tracer.segments.set::<L>(0, from.into(), Vector::splat(Vec3::from(to) - Vec3::from(from)));
                let (met, len) =
                    self.tree.walk::<L>(&tracer.segments, 1, usize::MAX, &mut tracer.walk).unwrap_or_default();
                for piece in met[..len].iter().map(|&entry| &self.pieces[split(entry).1]) {
                    if let Some(along) = piece.surface.crossing(from, to) {
                        found(piece, along);
                    }
                }
            },
        );
    }
}
