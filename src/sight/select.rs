//! From the points that an observer and its shared eyes see to its list of targets.

use super::Subjects;
use crate::base::Scratch;
use crate::input::{Observer, Order, Sight};
use crate::rules::distance;

#[derive(Clone, Copy, Debug)]
struct Sighting {
    target: u32,
    /// How many of its points are seen; `u32::MAX` for a detection.
    points: u32,
    distance: f32,
}

#[derive(Debug, Default)]
pub(super) struct Selection {
    points: Scratch<u32>,
    sightings: Scratch<Sighting>,
    /// Where a point or a target is in its list. An entry counts only if the list agrees, so it is never cleared.
    places: Scratch<u32>,
    /// The list as it is stored: the targets, then with details their distances and their exposures.
    list: Scratch<u32>,
}

impl Selection {
    /// Whether a frame's lists are anything but the visible points themselves.
    pub fn is_needed(sight: &Sight) -> bool {
        let merges = sight.targets.has_points() || !sight.shared.is_empty() || !sight.detections.is_empty();
        merges || sight.predicate.is_some() || sight.final_order() != Order::Any || sight.details
    }

    /// The list to store, from the points that the observer sees itself, those that it is lent, and its detections.
    pub fn select<'a>(
        &mut self,
        (sight, subjects): (&Sight, &Subjects),
        (row, observer): (u32, &Observer),
        own: &'a [u32],
        lent: impl ExactSizeIterator<Item = &'a [u32]>,
        detected: &[u32],
    ) -> &[u32] {
        let Self { points, sightings, places, list } = self;
        let targets = &sight.targets;
        let merges = targets.has_points() || !detected.is_empty();
        if merges || lent.len() > 0 {
            places.resize(targets.len().max(targets.points().len()), 0);
        }

        let mut visible = own;
        if lent.len() > 0 {
            points.clear();
            let noticed = lent.flatten().filter(|&&point| sight.notices(observer, targets.owner(point)));
            for &point in own.iter().chain(noticed) {
                if points.get(places[point as usize] as usize) != Some(&point) {
                    places[point as usize] = points.len() as u32;
                    points.push(point);
                }
            }
            visible = points;
        }

        sightings.clear();
        if merges {
            let seen = visible.iter().map(|&point| (targets.owner(point), 1));
            let detected = detected.iter().filter(|&&target| sight.notices(observer, target));
            for (target, points) in seen.chain(detected.map(|&target| (target, u32::MAX))) {
                match sightings.get_mut(places[target as usize] as usize) {
                    Some(known) if known.target == target => known.points = known.points.saturating_add(points),
                    _ => {
                        places[target as usize] = sightings.len() as u32;
                        sightings.push(Sighting { target, points, distance: 0.0 });
                    }
                }
            }
        } else {
            sightings.extend(visible.iter().map(|&target| Sighting { target, points: 1, distance: 0.0 }));
        }

        if let Some(predicate) = sight.predicate {
            sightings.retain(|sighting| predicate(row, sighting.target));
        }
        rank(sight, observer, sightings);

        list.clear();
        list.extend(sightings.iter().map(|sighting| sighting.target));
        if sight.details {
            list.extend(sightings.iter().map(|sighting| sighting.distance.to_bits()));
            list.extend(sightings.iter().map(|sighting| {
                let all = subjects.point_counts.get(sighting.target as usize).copied().unwrap_or(1);
                (sighting.points as f32 / all as f32).min(1.0).to_bits()
            }));
        }
        list
    }
}

/// Measures the sightings if need be, keeps the nearest, and orders them.
fn rank(sight: &Sight, observer: &Observer, sightings: &mut Vec<Sighting>) {
    // Distances are never negative, so their bits sort as they do.
    let nearness = |sighting: &Sighting| u64::from(sighting.distance.to_bits()) << 32 | u64::from(sighting.target);
    if sight.details || sight.nearest.is_some() || sight.order == Order::Distance {
        for sighting in sightings.iter_mut() {
            sighting.distance = distance(observer.cone.eye, sight.targets.position.get(sighting.target as usize));
        }
    }
    if let Some(count) = sight.nearest.filter(|&count| count < sightings.len()) {
        sightings.select_nth_unstable_by_key(count, nearness);
        sightings.truncate(count);
    }
    match sight.final_order() {
        Order::Any => (),
        Order::Index => sightings.sort_unstable_by_key(|sighting| sighting.target),
        Order::Distance => sightings.sort_unstable_by_key(nearness),
    }
}
