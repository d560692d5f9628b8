//! Two crowds walk through each other, and each walker steers round those that it sees. Run it with
//! `cargo run --example steering`.

use crowdsense::{Engine, Error, Fov, Observers, Scene, Sight, Sightings, Targets};
use glam::{Vec2, vec2};

const WALKERS: usize = 200;
const RADIUS: f32 = 0.25;
const SPEED: f32 = 1.4;
const TICK: f32 = 0.1;
/// How many seconds ahead a walker cares about a near miss, and how near that is.
const FORESIGHT: f32 = 3.0;
const COMFORT: f32 = 3.5 * RADIUS;

/// The host owns its agents, and lends the engine their columns as they are.
struct Crowd {
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
    /// The velocity that each would have if it were alone.
    wishes: Vec<Vec2>,
}

fn main() -> Result<(), Error> {
    let (blind, sighted) = (cross(false)?, cross(true)?);
    println!("{WALKERS} walkers cross a square.");
    println!("With their eyes shut: {} bumps, in {:.1} s.", blind.bumps, blind.seconds);
    println!("With their eyes open: {} bumps, in {:.1} s.", sighted.bumps, sighted.seconds);
    assert!(sighted.bumps * 10 < blind.bumps, "looking avoids most bumps");
    assert!(sighted.seconds < 1.5 * blind.seconds, "nobody gets stuck");
    Ok(())
}

struct Crossing {
    bumps: usize,
    seconds: f32,
}

/// Walks until everybody is on the far side, or for a minute.
fn cross(eyes_open: bool) -> Result<Crossing, Error> {
    let (scene, mut engine, mut sightings) = (Scene::default(), Engine::new(), Sightings::new());
    let (mut crowd, mut bumped, mut seconds) = (Crowd::new(), std::collections::HashSet::new(), 0.0);
    while seconds < 60.0 && !crowd.is_across() {
        // Each heeds the eight nearest of those that it can see past the others.
        let observers = Observers::new(&crowd.positions, &crowd.wishes, Fov::full_degrees(160.0), 8.0);
        let bodies = Targets::new(&crowd.positions).with_body(RADIUS, 0.0, 0.0);
        let sight = Sight::crowd(observers.with_proximity(1.0).with_enabled(eyes_open)).with_targets(bodies);
        engine.see(&scene, &sight.with_nearest(8), &mut sightings)?;
        crowd.step(&sightings);
        seconds += TICK;

        // A short cone that goes all round finds who touches whom.
        let touch = Observers::new(&crowd.positions, [1.0, 0.0], Fov::ALL_ROUND, 2.0 * RADIUS);
        engine.see(&scene, &Sight::crowd(touch), &mut sightings)?;
        bumped.extend(sightings.pairs().filter(|[walker, other]| walker < other));
    }
    Ok(Crossing { bumps: bumped.len(), seconds })
}

impl Crowd {
    /// Two loose blocks, ten abreast, that face each other.
    fn new() -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        let (positions, wishes): (Vec<_>, Vec<_>) = (0..WALKERS)
            .map(|walker| {
                let side = if walker % 2 == 0 { -1.0 } else { 1.0 };
                let place = vec2(3.0 + (walker / 20) as f32 * 2.0, (walker / 2 % 10) as f32 * 2.0);
                ((place + vec2(rng.f32(), rng.f32())) * vec2(side, 1.0), vec2(-side * SPEED, 0.0))
            })
            .unzip();
        Self { positions, velocities: wishes.clone(), wishes }
    }

    fn is_across(&self) -> bool {
        self.positions.iter().zip(&self.wishes).all(|(position, wish)| position.x * wish.x.signum() > 22.0)
    }

    fn step(&mut self, sightings: &Sightings) {
        let steered = sightings.iter().enumerate().map(|(walker, seen)| {
            let dodges: Vec2 = seen.iter().map(|&other| self.dodge(walker, other as usize)).sum();
            let velocity = self.velocities[walker];
            (velocity + (self.wishes[walker] - velocity + dodges) * 2.0 * TICK).clamp_length_max(1.2 * SPEED)
        });
        self.velocities = steered.collect();
        self.positions.iter_mut().zip(&self.velocities).for_each(|(position, velocity)| *position += velocity * TICK);
    }

    /// A push away from where the other will be when the two are closest: the sooner and nearer, the harder.
    fn dodge(&self, walker: usize, other: usize) -> Vec2 {
        let offset = self.positions[other] - self.positions[walker];
        let closing = self.velocities[walker] - self.velocities[other];
        let wait = (offset.dot(closing) / closing.length_squared().max(1e-6)).clamp(0.0, FORESIGHT);
        let miss = offset - closing * wait;
        -miss.normalize_or(closing.perp()) * (COMFORT - miss.length()).max(0.0) * 4.0 / (wait + 0.5)
    }
}
