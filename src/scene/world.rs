//! The scene: fixed occluders in a tree that is built once, and movable ones in a tree of their own.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::surfaces::{placed, surfaces};
use super::{FirstHit, Hit, Obstacles, Occluder, OccluderId, Piece, Placement, Tracer};
use crate::base::{Axis, Error};
use crate::input::check::{self, Position};
use crate::input::{Point, Points, lift};
use crate::lanes::{Supported, dispatch};
use crate::rules::Surface;

/// The most surfaces in a scene's fixed part, and in one movable occluder. A leaf's index must fit a child entry.
const MOST_SURFACES: usize = 1 << 26;

#[derive(Clone, Debug)]
struct Movable {
    /// In its own coordinates.
    pieces: Arc<[Piece]>,
    placement: Placement,
    enabled: bool,
}

/// Everything that blocks sight or muffles sound. The default is empty, with y up: for bodies or views in a 3D crowd
/// with z up, use `Scene::new(Axis::Z, [])`.
///
/// Any number of threads and engines may read one scene. A clone shares the fixed occluders, and has movable ones of
/// its own.
///
/// ```
/// use crowdsense::{Axis, Occluder, Scene};
///
/// let mut scene = Scene::new(Axis::Z, [Occluder::wall([[1.0, 1.0], [1.0, 9.0]])])?;
/// let door = scene.add(Occluder::wall([[1.0, -1.0], [1.0, 1.0]]))?;
/// assert!(!scene.is_clear([0.0, 0.0], [2.0, 0.0])?);
/// scene.set_enabled(door, false)?;
/// assert!(scene.is_clear([0.0, 0.0], [2.0, 0.0])?);
/// # Ok::<(), crowdsense::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Scene {
    up: Axis,
    fixed: Arc<Obstacles>,
    movables: BTreeMap<OccluderId, Movable>,
    /// The movables where they stand, built by the first question after a change.
    moving: OnceLock<Arc<Obstacles>>,
    next_id: u64,
}

impl Scene {
    /// A scene of fixed occluders, built on the caller's rayon pool. `up` orients walls, polygons, bodies and views,
    /// and must be [`Axis::Z`] for a 2D crowd.
    ///
    /// # Errors
    /// For a coordinate that is not finite or not within 1e9, a vertex index out of range, heights out of order, a
    /// transmission outside 0 to 1, or more than 67,108,864 triangles.
    pub fn new(up: Axis, occluders: impl IntoIterator<Item = Occluder>) -> Result<Self, Error> {
        let (mut scene, mut pieces) = (Self { up, ..Self::default() }, Vec::new());
        for (index, occluder) in occluders.into_iter().enumerate() {
            scene.break_up(&occluder, Some(index), &mut pieces)?;
        }
        scene.fixed = Arc::new(Obstacles::new(pieces, true));
        Ok(scene)
    }

    /// Adds an occluder that can be moved, switched off and removed. The fixed tree is never rebuilt.
    ///
    /// # Errors
    /// As for [`Scene::new`].
    pub fn add(&mut self, occluder: Occluder) -> Result<OccluderId, Error> {
        let (id, mut pieces) = (OccluderId(self.next_id), Vec::new());
        self.break_up(&occluder, None, &mut pieces)?;
        self.movables.insert(id, Movable { pieces: pieces.into(), placement: Placement::default(), enabled: true });
        self.moving.take();
        Ok(id)
    }

    /// Puts a movable occluder somewhere, relative to how it was added.
    ///
    /// # Errors
    /// If there is no such movable occluder, or a corner would not be finite and within 1e9.
    pub fn place(&mut self, occluder: OccluderId, placement: Placement) -> Result<(), Error> {
        let movable = self.movable(occluder)?;
        for piece in movable.pieces.iter() {
            let surface = placed(piece.surface, placement);
            surface.corners().iter().try_for_each(|&c| check::value("placement", None, c, &Position).map(drop))?;
        }
        if std::mem::replace(&mut movable.placement, placement) != placement {
            self.moving.take();
        }
        Ok(())
    }

    /// Switches a movable occluder on or off, for both sight and sound.
    ///
    /// # Errors
    /// If there is no such movable occluder.
    pub fn set_enabled(&mut self, occluder: OccluderId, enabled: bool) -> Result<(), Error> {
        if std::mem::replace(&mut self.movable(occluder)?.enabled, enabled) != enabled {
            self.moving.take();
        }
        Ok(())
    }

    /// Takes a movable occluder out for good.
    ///
    /// # Errors
    /// If there is no such movable occluder.
    pub fn remove(&mut self, occluder: OccluderId) -> Result<(), Error> {
        self.set_enabled(occluder, false)?;
        self.movables.remove(&occluder);
        Ok(())
    }

    /// The axis that points up.
    pub fn up(&self) -> Axis {
        self.up
    }

    /// Whether nothing, on any layer, blocks the open segment between two points, in 2D or 3D.
    ///
    /// # Errors
    /// As for [`Scene::first_hit`].
    pub fn is_clear<const D: usize>(&self, from: impl Into<[f32; D]>, to: impl Into<[f32; D]>) -> Result<bool, Error>
    where
        [f32; D]: Point,
    {
        Ok(self.first_hit(from, to, u32::MAX)?.is_none())
    }

    /// The nearest occluder, on a layer of `mask`, that blocks the open segment between two points, in 2D or 3D.
    ///
    /// # Errors
    /// If a point is not finite and within 1e9, or is 2D while z is not up.
    pub fn first_hit<const D: usize>(
        &self,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
        mask: u32,
    ) -> Result<Option<Hit>, Error>
    where
        [f32; D]: Point,
    {
        let from = check::value("from", None, from.into(), &Position)?;
        let to = check::value("to", None, to.into(), &Position)?;
        self.check_fits(&Points::new(&[from][..]))?;
        Ok(self.hit(lift(from), lift(to), mask))
    }

    pub(crate) fn hit(&self, from: [f32; 3], to: [f32; 3], mask: u32) -> Option<Hit> {
        let (mut first, mut tracer) = (FirstHit::new(mask), Tracer::default());
        let mut offer = |piece: &Piece, along| first.offer(piece, along);
        for obstacles in self.obstacles() {
            dispatch!(Supported::default(), L => obstacles.crossings::<L>(from, to, &mut tracer, &mut offer));
        }
        first.on(from, to)
    }

    /// A 2D crowd lies in x and y, so walls along another axis would silently miss it.
    pub(crate) fn check_fits(&self, points: &Points) -> Result<(), Error> {
        if points.is_2d() && self.up != Axis::Z && !(self.fixed.is_empty() && self.movables.is_empty()) {
            return Err(Error::bad("scene.up", None, self.up, "Z for 2D positions"));
        }
        Ok(())
    }

    /// The fixed obstacles and the moving ones.
    pub(crate) fn obstacles(&self) -> [&Obstacles; 2] {
        static NONE: OnceLock<Obstacles> = OnceLock::new();
        if self.movables.is_empty() {
            return [&self.fixed, NONE.get_or_init(Obstacles::default)];
        }
        // Built outside the lock: while rayon waits for the build, it may run another job that asks for it too.
        let moving = self.moving.get().unwrap_or_else(|| {
            let built = Arc::new(Obstacles::new(self.moving_pieces().collect(), false));
            self.moving.get_or_init(|| built)
        });
        [&self.fixed, moving]
    }

    /// Every piece that is switched on, where it stands.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = Piece> {
        self.fixed.pieces.iter().copied().chain(self.moving_pieces())
    }

    fn moving_pieces(&self) -> impl Iterator<Item = Piece> {
        self.movables.values().filter(|movable| movable.enabled).flat_map(|movable| {
            movable.pieces.iter().map(|piece| Piece { surface: placed(piece.surface, movable.placement), ..*piece })
        })
    }

    fn movable(&mut self, id: OccluderId) -> Result<&mut Movable, Error> {
        self.movables
            .get_mut(&id)
            .ok_or_else(|| Error::bad("occluder", None, id.0, "one that was added and not removed"))
    }

    /// Appends an occluder's pieces, under the next id.
    fn break_up(&mut self, occluder: &Occluder, index: Option<usize>, pieces: &mut Vec<Piece>) -> Result<(), Error> {
        let surfaces = surfaces(occluder, self.up, index)?;
        let total = pieces.len() + surfaces.len();
        if total > MOST_SURFACES {
            return Err(Error::bad("the number of triangles", None, total, "at most 67108864"));
        }
        let (layers, transmission) = (occluder.layers(), occluder.transmission());
        let piece = |surface: Surface| Piece { surface, occluder: OccluderId(self.next_id), layers, transmission };
        pieces.extend(surfaces.into_iter().map(piece));
        self.next_id += 1;
        Ok(())
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene")
            .field("up", &self.up)
            .field("fixed_surfaces", &self.fixed.pieces.len())
            .field("movables", &self.movables.len())
            .finish()
    }
}
