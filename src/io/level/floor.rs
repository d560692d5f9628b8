//! Where in a level one can stand.

use glam::{DVec2, DVec3};

use super::formats;
use super::model::Level;
use super::part::compact;
use crate::map::Floor;
use crate::{Error, Occluder, Origin};

impl Level {
    /// The spots of a floor at which one can stand in the level. It leaves out those outside a WKT plan's walkable
    /// area, in a grid's walls and trees, and in or on [solids](Floor::without_solids). `origin` is as for
    /// [`Level::occluders`]: the default one for a floor in the level's own coordinates.
    ///
    /// # Errors
    /// If the level is too far from `origin` for a scene, or the floor is not over all of a raster.
    pub fn walkable(&self, floor: Floor, origin: Origin) -> Result<Floor, Error> {
        let zero = DVec3::from(origin.point());
        if self.is_terrain() && floor.height_f64() + zero.z <= self.bounds[1].z {
            let expected = "over the ground: start above the level's top, and drape the floor";
            return Err(Error::bad("floor.height", None, floor.height_f64(), expected));
        }
        if !self.is_plan {
            // A closed mesh may have several materials, and so lie in several parts.
            let (used, triangles) =
                compact(&Vec::from_iter(self.parts.iter().flat_map(|part| &part.triangles).copied()));
            let vertices = used.iter().map(|&vertex| self.vertices[vertex as usize] - zero);
            return floor.without_solids(&[Occluder::mesh::<f64>(vertices, triangles)]);
        }
        let local = |point: DVec2| (point - zero.truncate()).to_array();
        let mut solids = self.occluders(origin);
        let corners = |&[min, max]: &[DVec2; 2]| [min, min.with_x(max.x), max, min.with_y(max.y)].map(local);
        solids.extend(self.blocked.iter().map(|run| Occluder::polygon([corners(run)])));
        let floor = floor.without_solids(&solids)?;

        let is_wkt = self.format == formats::WKT.name;
        let rims = self.parts.iter().filter(|part| is_wkt && part.names().all(|name| name != formats::wkt::LINE));
        let rings = rims.flat_map(|part| &part.outlines).flat_map(|outline| &outline.lines);
        let rings: Vec<_> = rings.map(|ring| ring.iter().copied().map(local).collect()).collect();
        if rings.is_empty() { Ok(floor) } else { floor.within(&rings) }
    }
}
