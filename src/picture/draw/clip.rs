//! Cuts lines and polygons to a box.

use crate::picture::plane::{Rect, Xy, edges};

/// For each side of the box, how far inside it a point is.
fn depths(point: Xy, bounds: Rect) -> [f64; 4] {
    let (low, high) = (point - bounds.min, bounds.max - point);
    [low.x, low.y, high.x, high.y]
}

/// The pieces of an open line that lie in the box.
pub(super) fn line(points: &[Xy], bounds: Rect) -> Vec<Vec<Xy>> {
    let mut pieces: Vec<Vec<Xy>> = Vec::new();
    for [from, to] in points.windows(2).filter_map(|ends| segment([ends[0], ends[1]], bounds)) {
        match pieces.last_mut() {
            Some(piece) if piece.last() == Some(&from) => piece.push(to),
            _ => pieces.push(vec![from, to]),
        }
    }
    pieces
}

fn segment(ends: [Xy; 2], bounds: Rect) -> Option<[Xy; 2]> {
    (0..4).try_fold(ends, |[a, b], side| {
        let (depth_a, depth_b) = (depths(a, bounds)[side], depths(b, bounds)[side]);
        let cut = a.lerp(b, depth_a / (depth_a - depth_b));
        match (depth_a >= 0.0, depth_b >= 0.0) {
            (true, true) => Some([a, b]),
            (true, false) => Some([a, cut]),
            (false, true) => Some([cut, b]),
            (false, false) => None,
        }
    })
}

/// The part of a polygon that lies in the box, by Sutherland and Hodgman's method.
pub(super) fn polygon(points: &[Xy], bounds: Rect) -> Vec<Xy> {
    (0..4).fold(points.to_vec(), |points, side| {
        let mut kept = Vec::with_capacity(points.len());
        for (a, b) in edges(&points) {
            let (depth_a, depth_b) = (depths(a, bounds)[side], depths(b, bounds)[side]);
            if depth_a >= 0.0 {
                kept.push(a);
            }
            if (depth_a >= 0.0) != (depth_b >= 0.0) {
                kept.push(a.lerp(b, depth_a / (depth_a - depth_b)));
            }
        }
        kept
    })
}
