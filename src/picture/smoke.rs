//! Haze and smoke, as shades of grey over a level plane.

use super::draw::Colour;
use super::plane::{Rect, Xy, from_above, from_plan};
use crate::Scene;

const GREY: Colour = Colour::hex(0x55504a);
/// The number of shades, besides clear air.
pub(super) const SHADES: u8 = 31;
/// The opacity of the darkest, through which the crowd must still show.
pub(super) const DARKEST: f64 = 0.6;
/// The extinction, per metre, that is half as dark.
const HALF_DARK: f64 = 0.5;
/// The most spots along one side, however narrow the area is.
const MOST_ACROSS: f64 = 4096.0;

/// Rows of spots that fill an area.
pub(super) struct Shading {
    pub area: Rect,
    pub columns: usize,
    pub shades: Vec<u8>,
}

impl Shading {
    /// Samples the air at `height`, at about so many spots. There is none where it is all clear.
    pub fn of(scene: &Scene, height: f32, area: Rect, spots: usize) -> Option<Self> {
        if !is_in(scene) {
            return None;
        }
        let side = (area.size().element_product() / spots as f64).sqrt();
        let spots = (area.size() / side).round().max(Xy::ONE).min(Xy::splat(MOST_ACROSS));
        let (up, columns, rows) = (scene.up(), spots.x as usize, spots.y as usize);
        let shade_at = |spot: usize| {
            let at = area.min + (Xy::new((spot % columns) as f64, (spot / columns) as f64) + 0.5) / spots * area.size();
            let plan = from_plan(scene, at.as_vec2().into()).as_vec2().into();
            shade(scene.extinction_at(up.join(plan, height), up).into())
        };
        let shades: Vec<_> = (0..columns * rows).map(shade_at).collect();
        shades.iter().any(|&shade| shade > 0).then_some(Self { area, columns, shades })
    }
}

/// Whether a scene has any haze or smoke.
pub(super) fn is_in(scene: &Scene) -> bool {
    scene.haze() > 0.0 || scene.smoke().next().is_some()
}

/// The box round all of a scene's smoke.
pub(super) fn bounds(scene: &Scene) -> Option<Rect> {
    let boxes = scene.smoke().map(|smoke| smoke.bounds(scene.up()));
    Rect::around(boxes.flat_map(|bounds| [bounds.min, bounds.max]).map(|corner| from_above(scene, corner.into())))
}

pub(super) fn shade(extinction: f64) -> u8 {
    (f64::from(SHADES) * extinction / (extinction + HALF_DARK)).round() as u8
}

pub(super) fn colour(shade: u8) -> Colour {
    GREY.with_opacity(DARKEST * f64::from(shade) / f64::from(SHADES))
}
