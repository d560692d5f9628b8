//! A level that has been read, and what it tells of itself.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::part::Part;
use super::polygons;
use crate::io::projection::{Projection, flat_earth_warning};
use crate::{Axis, Error, Occluder, Origin, Scene};

/// The geometry of a level file, in `f64`: the file's own coordinates times the scale.
#[derive(Clone, Debug)]
pub struct Level {
    pub(super) format: &'static str,
    pub(super) is_plan: bool,
    pub(super) up: Axis,
    pub(super) scale: f64,
    pub(super) vertices: Vec<DVec3>,
    pub(super) parts: Vec<Part>,
    /// For each part, the number of occluders up to and including its own.
    pub(super) occluder_ends: Vec<usize>,
    /// Two corners of each run of a grid's cells that is not open.
    pub(super) blocked: Vec<[DVec2; 2]>,
    pub(super) bounds: [DVec3; 2],
    pub(super) area: f64,
    pub(super) projection: Option<Projection>,
    pub(super) warnings: Vec<String>,
}

impl Level {
    /// The [height of 2D points](crate::Scene::set_plan_height) in a level's scene: that of a standing person's eyes.
    pub const PLAN_HEIGHT: f64 = 1.6;

    /// The format's name: `OBJ`, `glTF`, `STL`, `WKT`, `GeoJSON`, `DXF`, `Moving AI map` or `Esri ASCII raster`.
    pub fn format(&self) -> &'static str {
        self.format
    }

    /// Whether it is a floor plan, which has walls, rather than a mesh, which has triangles.
    pub fn is_plan(&self) -> bool {
        self.is_plan
    }

    /// The axis that points up: z in a plan or a raster, and in a mesh y unless the options say otherwise.
    pub fn up(&self) -> Axis {
        self.up
    }

    /// The number of triangles in a mesh, where a face with n corners counts n - 2. A plan has none.
    pub fn triangles(&self) -> usize {
        self.parts.iter().map(Part::triangles).sum()
    }

    /// The number of straight wall segments in a plan. A mesh has none.
    pub fn walls(&self) -> usize {
        self.parts.iter().map(Part::walls).sum()
    }

    /// The area of a mesh's triangles, of a plan's polygons less their holes, or of a grid's open cells.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The lowest and the highest corner of the box round it. A wall that blocks at any height counts as flat.
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        self.bounds.map(Into::into)
    }

    /// Its parts, in the file's order.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// What the user should know was left out or had no effect, one sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// An origin amid the level.
    pub fn origin(&self) -> Origin {
        Origin::near(self.parts.iter().flat_map(|part| part.points(&self.vertices)).map(Into::into))
    }

    /// A scene of the level, with its [origin](Self::origin). Positions go in and come out in the level's coordinates,
    /// and 2D ones lie at [`Level::PLAN_HEIGHT`]. On a raster no height would serve, so there they get a warning.
    ///
    /// # Errors
    /// Those of [`Scene::new`].
    pub fn scene(&self) -> Result<Scene, Error> {
        self.scene_with_origin(self.origin())
    }

    /// The same with another origin, such as one [amid a crowd](Origin::near) in the corner of a vast level.
    ///
    /// # Errors
    /// Those of [`Scene::with_origin`].
    pub fn scene_with_origin(&self, origin: Origin) -> Result<Scene, Error> {
        // A grid's rim is on no layer and has no transmission, so it stops only routes and levels.
        let [[x0, y0, _], [x1, y1, _]] = self.bounds();
        let rim = (!self.blocked.is_empty())
            .then(|| Occluder::polygon([[[x0, y0], [x1, y0], [x1, y1], [x0, y1]]]).with_layers(0));
        let mut scene = Scene::with_origin(self.up, origin, self.occluders(Origin::default()).into_iter().chain(rim))?;
        if !self.is_terrain() {
            scene.set_plan_height(Self::PLAN_HEIGHT)?;
        }
        Ok(scene)
    }

    /// Why [`Level::PLAN_HEIGHT`] will not do for 2D positions in it, if it will not. The words follow the level's name.
    pub fn plan_height_fault(&self) -> Option<String> {
        let ([bottom, top], z) = (self.bounds().map(|corner| self.up.split(corner).1), Self::PLAN_HEIGHT);
        if self.is_terrain() {
            return Some(format!("is terrain from z = {bottom} to {top}, so what stands on it needs a z of its own"));
        }
        let fault = format!("reaches from z = {bottom} to {top}, so it would hide nothing from eyes at z = {z}");
        (!self.is_plan && (z <= bottom || top <= z)).then_some(fault)
    }

    pub(super) fn is_terrain(&self) -> bool {
        self.parts.iter().any(|part| part.ground.is_some())
    }

    /// Its occluders in `f64`, moved so that `origin` lies at zero. With the default origin they stay where they are.
    pub fn occluders(&self, origin: Origin) -> Vec<Occluder> {
        self.parts.iter().flat_map(|part| part.occluders(&self.vertices, origin.point().into())).collect()
    }

    /// The part behind the given index into [`occluders`](Self::occluders).
    pub fn part_of(&self, occluder: usize) -> Option<&Part> {
        self.parts.get(self.occluder_ends.partition_point(|&end| end <= occluder))
    }

    /// The longitude and latitude that became x = 0, y = 0, if the file was in degrees.
    pub fn geographic_centre(&self) -> Option<[f64; 2]> {
        self.projection.as_ref().map(|projection| projection.centre().into())
    }

    /// The level's coordinates of an agent's or a noise's position.
    ///
    /// If the file was in degrees, so is `position`: longitude, latitude and a height, which is kept. The answer is
    /// then `None` unless it is a place within 500 km of the level. Any other level returns `position` as it is.
    pub fn project(&self, position: [f64; 3]) -> Option<[f64; 3]> {
        let Some(projection) = &self.projection else { return Some(position) };
        let [longitude, latitude, height] = position;
        let metres = projection.to_metres(DVec2::new(longitude, latitude))?;
        Some((metres * self.scale).extend(height).into())
    }

    /// A warning that the Earth is taken to be flat, if the level is in degrees and a crowd reaches past the horizon.
    ///
    /// Positions are in the level's coordinates. A level that is so wide itself says so in its own
    /// [`warnings`](Self::warnings) instead.
    pub fn horizon_warning(&self, positions: &[[f64; 3]]) -> Option<String> {
        let warning = |[min, max]: [DVec2; 2]| flat_earth_warning("the crowd", min.distance(max) / self.scale);
        if self.projection.is_none() || positions.is_empty() || warning(self.bounds.map(DVec3::truncate)).is_some() {
            return None;
        }
        warning(polygons::bounds(&Vec::from_iter(positions.iter().map(|&[x, y, _]| DVec2::new(x, y)))))
    }

    /// Whether there are positions and all lie outside the level: the usual sign of a wrong unit or axis.
    ///
    /// Positions are in the level's coordinates. The bounds are widened by a tenth of their longest side, and by 3
    /// more upwards, since eyes are above a floor. In a plan, height does not matter.
    pub fn is_wholly_outside(&self, positions: impl IntoIterator<Item = [f64; 3]>) -> bool {
        const HEADROOM: f64 = 3.0;
        let [min, max] = self.bounds;
        let margin = (max - min).max_element() / 10.0;
        let (min, max) = (min - margin, max + margin + DVec3::from(self.up.join([0.0; 2], HEADROOM)));
        let is_inside = |position: DVec3| {
            let nearest = position.clamp(min, max);
            if self.is_plan { nearest.xy() == position.xy() } else { nearest == position }
        };
        let mut positions = positions.into_iter().map(DVec3::from).peekable();
        positions.peek().is_some() && !positions.any(is_inside)
    }
}
