//! Joining the polygons of a walkable area, so that no wall stands where they touch or overlap.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::fault::Fault;
use super::limits;
use super::part::closed;

/// A polygon's outer ring and then its holes. A ring ends with its first point.
pub(super) type Rings = Vec<Vec<DVec2>>;

/// What the polygons cover together. A lone polygon stays as it is.
pub(super) fn union(polygons: Vec<Rings>) -> Result<Vec<Rings>, Fault> {
    if polygons.len() < 2 {
        return Ok(polygons);
    }
    // The crate panics on a coordinate that is not finite.
    polygons.iter().flatten().flatten().try_for_each(|point| limits::check_coordinates(point.extend(0.0)))?;
    // Files wind their rings either way. One pass over each polygon winds its holes against its outer ring.
    let wound = |rings: &Rings| {
        let rings: Vec<Vec<_>> = rings.iter().map(|ring| ring.iter().map(DVec2::to_array).collect()).collect();
        rings.simplify_shape_as::<i64>(FillRule::EvenOdd)
    };
    let joined = polygons.iter().flat_map(wound).collect::<Vec<_>>().simplify_shape_as::<i64>(FillRule::NonZero);
    let ring = |ring: Vec<[f64; 2]>| closed(ring.into_iter().map(DVec2::from).collect());
    Ok(joined.into_iter().map(|rings| rings.into_iter().map(ring).collect()).collect())
}
