//! Hearing by brute force: every leg against every triangle, and a plain Dijkstra's search over the pieces of all the
//! edges, in which nothing is ruled out for its direction.

use super::{AllSurfaces, lists_of};
use crate::base::{Error, NOBODY, narrow, wide};
use crate::input::{Listeners, Noises};
use crate::results::{AudibleColumns, Hearings, Noise, Turn};
use crate::rules::edge::{Contacts, Edge, Face};
use crate::rules::loudness::{Directivity, Passage, length};
use crate::rules::route::{Bend, pull_taut};
use crate::rules::sound::Unstated;
use crate::scene::{Scene, Segment, SurfaceFilter, Surfaces};

const MUFFLING: SurfaceFilter = SurfaceFilter::Sound(Unstated::Silences);

/// Who hears what. Straight lines, and routes on a flat plan, are the engine's. Other routes are found in a simpler way,
/// and differ from the engine's by some per cent.
///
/// # Errors
/// For the values that [`Engine::hear`](crate::Engine::hear) refuses. There is no limit on pairs or edges.
pub fn hear(scene: &Scene, listeners: &Listeners, noises: &Noises) -> Result<Hearings, Error> {
    let (listeners, noises) = (&listeners.in_datum(scene.datum()), &noises.in_datum(scene.datum()));
    scene.check_sounds(listeners, noises, None)?;
    let surfaces = AllSurfaces::of(scene, scene.wrapping().period * 0.5);
    let sided = (0..noises.len()).map(|noise| surfaces.side_of_noise(listeners, (noises, noise), scene.up()).point);
    let sided: Vec<_> = sided.collect();
    let noises = &Noises { position: noises.position.moved_to(&sided), ..*noises };
    let table: Vec<Noise> = (0..noises.len()).map(|row| Noise::read(noises, row)).collect();
    let (mut lists, mut turns) = (vec![AudibleColumns::default(); listeners.len()], Vec::new());
    for (noise, &Noise { position, source, .. }) in table.iter().enumerate().filter(|&(row, _)| noises.present.get(row))
    {
        let (home, image) = (position, |row: usize| scene.wrapping().nearest(listeners.position.get(row), position));
        let (world, loudness, directivity) =
            (noises.world.get(noise), noises.loudness(noise), noises.directivity_of(noise));
        let reach = |row: usize| loudness.reach(listeners.acuity(row));
        let rows = (0..listeners.len()).filter(|&row| {
            listeners.present.get(row)
                && listeners.world.get(row) == world
                && source != listeners.person(row)
                && length(listeners.position.get(row), image(row)) <= reach(row)
        });
        let maze = Maze { surfaces: &surfaces, scene, world, filter: SurfaceFilter::Sound(noises.unstated(noise)) };
        let takes_routes = noises.takes_routes_when(noises.level.get(noise).is_some());
        let longest = rows.clone().map(reach).reduce(f64::max).filter(|_| takes_routes);
        let stops = longest.map_or(Vec::new(), |reach| maze.spread((position, directivity), reach as f32));
        for row in rows {
            let (ear, position) = (listeners.position.get(row), image(row));
            let straight = maze.leg(ear, position);
            let mut best = (Passage::straight(ear, position, straight).aimed(directivity, position, ear), Vec::new());
            for stop in stops.iter().filter(|_| straight < 1.0) {
                let (passage, turns) = stop.route([position, ear], maze.leg(stop.via, ear));
                let passage = passage.aimed(directivity, position, turns[turns.len() - 2].at);
                if loudness.attenuation(passage) < loudness.attenuation(best.0) * (1.0 - 1e-7) {
                    best = (passage, turns);
                }
            }
            if let (Some(reception), heard) = (loudness.heard(listeners.acuity(row), best.0), &mut lists[row]) {
                heard.noises.push(noise as u32);
                heard.strengths.push(reception.strength);
                heard.lengths.push(best.0.length as f32);
                heard.apparent_origins.push(narrow(scene.origin().to_world(best.1.first().map_or(home, |it| it.at))));
                heard.received.push(reception.received);
                heard.routes.push(if best.1.is_empty() { NOBODY } else { turns.len() as u32 });
                turns.extend(best.1);
            }
        }
    }
    let lists = lists_of(listeners.len(), |row| {
        let (mut heard, noticed) =
            (lists[row].clone(), |noise: u32| table[noise as usize].kind & listeners.filter.get(row) != 0);
        let len = heard.mask(heard.noises.len(), listeners.masking.get(row), noticed);
        heard.noises.truncate(len);
        if !noises.has_lengths() {
            (heard.lengths, heard.apparent_origins, heard.routes) = Default::default();
        }
        heard.received.truncate(if noises.level.is_given() { len } else { 0 });
        heard
    })?;
    Ok(Hearings { lists, noises: table, turns, origin: scene.origin() })
}

/// A route as far as a via.
#[derive(Clone)]
struct Stop {
    /// Its via's number.
    node: usize,
    via: [f32; 3],
    /// Each bend, with what the leg before it lets through.
    bends: Vec<(Bend, f32)>,
    length: f64,
    /// With the gain of the way in which it sets out.
    share: f32,
}

impl Stop {
    /// The taut route that goes on from it by a leg which lets this much through, and its turns.
    fn route(&self, ends @ [noise, ear]: [[f32; 3]; 2], last_leg: f32) -> (Passage, Vec<Turn>) {
        let (mut bends, mut shares): (Vec<_>, Vec<_>) = self.bends.iter().copied().unzip();
        shares.push(last_leg);
        let total = pull_taut(ends.map(wide), &mut bends);
        let starts = [Turn::NOISE].into_iter().chain(bends.iter().map(|bend| bend.point().as_vec3().into()));
        let mut turns: Vec<_> = starts.zip(&shares).map(|(at, &transmission)| Turn { at, transmission }).collect();
        turns.reverse();
        (Passage::bent(total, length(noise, ear), shares.into_iter().map(f64::from).product()), turns)
    }
}

/// What muffles in one world.
struct Maze<'a> {
    surfaces: &'a AllSurfaces,
    scene: &'a Scene,
    world: u32,
    filter: SurfaceFilter,
}

impl Maze<'_> {
    fn leg(&self, from: [f32; 3], to: [f32; 3]) -> f32 {
        self.surfaces.share_through(Segment { from, to, filter: self.filter, world: self.world })
    }

    fn edges(&self) -> Vec<Edge> {
        let faces = self.surfaces.among((self.world, MUFFLING)).enumerate();
        let faces: Vec<_> =
            faces.map(|(rank, it)| Face { surface: it.surface, transmission: it.share(MUFFLING), rank }).collect();
        let (mut contacts, mut edges) = (Contacts::default(), Vec::new());
        for face in &faces {
            contacts.find_edges(face, &|_, found| faces.iter().copied().for_each(found), &mut edges);
        }
        edges
    }

    /// Each route to a via that is within `reach`, and lets more through than all the shorter ones.
    fn spread(&self, (noise, directivity): ([f32; 3], Option<Directivity>), reach: f32) -> Vec<Stop> {
        let mut nodes = Vec::new();
        for edge in self.edges().into_iter().filter(|edge| !edge.is_on(self.scene.ground_under(noise), self.scene.up()))
        {
            edge.pieces(edge.span, (noise.into(), reach), &mut |span| {
                let along = edge.spot(span, noise.into(), self.scene.up());
                nodes.extend([0, 1].map(|side| (Bend::new(&edge, span, along), edge.via(along, side))));
            });
        }
        nodes.dedup_by_key(|node| node.1);
        let muffling = || self.surfaces.among((self.world, MUFFLING));
        nodes.retain(|&(_, via)| !muffling().any(|it| it.surface.holds(via, it.edge_tolerance)));

        let mut from = Stop { node: 0, via: noise, bends: Vec::new(), length: 0.0, share: 1.0 };
        let (mut stops, mut queue, mut settled) = (Vec::new(), Vec::<Stop>::new(), vec![0.0; nodes.len()]);
        loop {
            let point = from.bends.last().map_or(wide(noise), |bend| bend.0.point());
            for (node, &(bend, via)) in nodes.iter().enumerate().filter(|&(node, _)| settled[node] < from.share) {
                let (leg, length) = (self.leg(from.via, via), from.length + point.distance(bend.point()));
                let gain = directivity.filter(|_| from.bends.is_empty()).map_or(1.0, |it| it.gain(noise, via));
                let share = from.share * leg * gain;
                if share > 0.0 && !queue.iter().any(|it| it.node == node && it.length <= length && it.share >= share) {
                    queue.push(Stop { node, via, bends: [&from.bends[..], &[(bend, leg)]].concat(), length, share });
                }
            }
            queue.retain(|stop| {
                stop.share > settled[stop.node] * 1.0001 && stop.length <= 1.5 * f64::from(reach * stop.share)
            });
            let Some(next) = queue.iter().min_by(|a, b| a.length.total_cmp(&b.length)).cloned() else { return stops };
            settled[next.node] = next.share;
            stops.push(next.clone());
            from = next;
        }
    }
}
