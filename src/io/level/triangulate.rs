//! Cutting a face, convex or not, into triangles between its own corners.

use std::collections::BTreeMap;

use earcut::Earcut;
use glam::{DVec2, DVec3};

/// Triangles, as indices into three or more `corners`.
pub(super) fn triangulate(corners: &[DVec3]) -> Vec<[usize; 3]> {
    match *corners {
        [_, _, _] => vec![[0, 1, 2]],
        // The halves face opposite ways when the diagonal between them runs outside.
        [a, b, c, d] if (b - a).cross(c - a).dot((c - a).cross(d - a)) < 0.0 => vec![[0, 1, 3], [1, 2, 3]],
        [_, _, _, _] => vec![[0, 1, 2], [0, 2, 3]],
        _ => {
            let flat = flatten(corners);
            let mut ears = Vec::<usize>::new();
            Earcut::new().earcut(flat.iter().map(DVec2::to_array), &[], &mut ears);
            with_slivers(ears.as_chunks().0, &flat)
        }
    }
}

/// The corners as seen along the axis that is nearest to the face's normal.
fn flatten(corners: &[DVec3]) -> Vec<DVec2> {
    let first = corners[0];
    let normal: DVec3 = corners.windows(2).map(|edge| (edge[0] - first).cross(edge[1] - first)).sum();
    let axis = normal.abs().max_position();
    corners.iter().map(|&corner| corner - first).map(|to| DVec2::new(to[(axis + 1) % 3], to[(axis + 2) % 3])).collect()
}

/// The ears, and a flat triangle for each corner that ear clipping skipped because it lay on a straight edge.
///
/// The neighbouring face uses that corner, and rounding moves it off the edge: without the sliver there is a crack.
fn with_slivers(ears: &[[usize; 3]], flat: &[DVec2]) -> Vec<[usize; 3]> {
    let area = |[a, b, c]: [usize; 3]| (flat[b] - flat[a]).perp_dot(flat[c] - flat[a]).abs();
    let negligible = 1e-9 * ears.iter().copied().map(area).sum::<f64>();
    // Each ear stands on the chord from its lowest corner to its highest, and chords nest like brackets.
    let apexes: BTreeMap<_, _> = (ears.iter().copied())
        .map(|mut ear| {
            ear.sort_unstable();
            ((ear[0], ear[2]), ear[1])
        })
        .collect();
    let mut triangles = ears.to_vec();
    let mut chords = vec![(0, flat.len() - 1)];
    while let Some((low, high)) = chords.pop() {
        if high - low < 2 {
            continue;
        }
        let apex = apexes.get(&(low, high)).copied().unwrap_or_else(|| {
            let apex = apexes.range((low, low)..(low, high)).next_back().map_or(low + 1, |(&(_, end), _)| end);
            triangles.extend(Some([low, apex, high]).filter(|&sliver| area(sliver) <= negligible));
            apex
        });
        chords.extend([(low, apex), (apex, high)]);
    }
    triangles
}
