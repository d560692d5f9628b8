//! The scalar reference: every observer against every target, and every sight line against every triangle and body,
//! on one thread.
//!
//! It gives the engine's pairs and values exactly, with no index, tree or SIMD. It is there to test against, and as
//! the naive baseline. Where the engine's order is left open, its lists are by index.

use super::judge::Judge;
use crate::base::Error;
use crate::input::{Listeners, Noises, Order, Sight};
use crate::results::{Hearings, Lists, Noise, Sightings};
use crate::rules::sound;
use crate::scene::{FirstHit, Piece, Scene};

/// Who sees whom.
///
/// # Errors
/// For the values that [`Engine::see`](crate::Engine::see) refuses. There is no pair limit.
pub fn see(scene: &Scene, sight: &Sight) -> Result<Sightings, Error> {
    let pieces: Vec<Piece> = scene.pieces().collect();
    let find_hit = |from, to, mask| {
        let mut first = FirstHit::new(mask);
        crossings(&pieces, from, to).for_each(|(piece, along)| first.offer(piece, along));
        first.on(from, to)
    };
    let (judge, rows) = (Judge::new(scene, sight, &find_hit)?, sight.observers.len());
    let lists = |widened: bool| {
        lists_of(rows, |row| {
            let mut seen = judge.visible(&judge.viewer(row, widened));
            if sight.nearest.is_some() || sight.order == Order::Distance {
                seen.sort_by(|a, b| a.1.total_cmp(&b.1));
                seen.truncate(sight.nearest.unwrap_or(usize::MAX));
            }
            if sight.order == Order::Index {
                seen.sort_by_key(|seen| seen.0);
            }
            let details = seen.iter().map(|seen| seen.1).chain(seen.iter().map(|seen| seen.2));
            seen.iter().map(|seen| seen.0).chain(details.filter(|_| sight.details).map(f32::to_bits)).collect()
        })
    };
    let holds = sight.observers.holds();
    Ok(Sightings {
        lists: lists(false),
        held: if holds { lists(true) } else { Lists::default() },
        holds,
        details: sight.details,
        target_count: sight.targets.len(),
        sweep_order: (0..rows as u32).collect(),
    })
}

/// Who hears what.
///
/// # Errors
/// For the values that [`Engine::hear`](crate::Engine::hear) refuses. There is no pair limit.
pub fn hear(scene: &Scene, listeners: &Listeners, noises: &Noises) -> Result<Hearings, Error> {
    listeners.check(noises)?;
    scene.check_fits(&listeners.position)?;
    let pieces: Vec<Piece> = scene.pieces().filter(|piece| piece.transmission < 1.0).collect();
    let noises: Vec<Noise> = (0..noises.len()).map(|row| Noise::read(noises, row)).collect();
    let lists = lists_of(listeners.len(), |row| {
        let (ear, radius, filter) = (listeners.position.get(row), listeners.radius.get(row), listeners.filter.get(row));
        let noticed =
            noises.iter().zip(0..).filter(|(noise, _)| noise.kind & filter != 0 && noise.source != row as u32);
        let heard = noticed.filter_map(|(noise, index)| {
            let distance = sound::distance(ear, noise.position);
            sound::strength(distance, radius + noise.radius, 1.0)?;
            let crossed = crossings(&pieces, ear, noise.position).map(|(piece, along)| (along, piece.transmission));
            let transmission = sound::transmission(&mut crossed.collect::<Vec<_>>(), distance);
            Some((index, sound::strength(distance, radius + noise.radius, transmission)?.to_bits()))
        });
        let (indices, strengths): (Vec<u32>, Vec<u32>) = heard.unzip();
        [indices, strengths].concat()
    });
    Ok(Hearings { lists, noises })
}

fn crossings(pieces: &[Piece], from: [f32; 3], to: [f32; 3]) -> impl Iterator<Item = (&Piece, f64)> {
    pieces.iter().filter_map(move |piece| Some((piece, piece.surface.crossing(from, to)?)))
}

fn lists_of(rows: usize, list: impl Fn(usize) -> Vec<u32>) -> Lists<u32> {
    let mut lists = Lists::default();
    {
        let writer = lists.rewrite(rows);
        let mut pen = writer.pen();
        (0..rows).for_each(|row| pen.write(row, [&list(row)]));
    }
    lists
}
