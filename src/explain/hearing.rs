//! Why a listener does or does not hear a noise.

use std::fmt;

use crate::base::{Error, Origin, narrow};
use crate::driver::{Driver, Settings};
use crate::hearing::{Focus, HearingStages};
use crate::index::Blocks;
use crate::input::{Column, Listeners, Noises, Points, Set, check};
use crate::results::{Hearings, Turn};
use crate::rules::loudness::{Masking, Passage, decibels, length};
use crate::scene::{Scene, Segment, SurfaceFilter};

/// Whether a noise is heard, or else the first reason why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audibility {
    /// It is in the listener's list.
    Heard,
    /// One of the two is not present.
    Absent,
    /// The two are in different worlds.
    OtherWorld,
    /// The listener made it.
    OwnNoise,
    /// The listener's filter has no bit of its kind.
    Filtered,
    /// No route is within the radii, or reaches the listener's threshold.
    TooFaint,
    /// The other noises drown it out.
    Masked,
}

impl Audibility {
    /// Its name in snake case, such as `too_faint`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Heard => "heard",
            Self::Absent => "absent",
            Self::OtherWorld => "other_world",
            Self::OwnNoise => "own_noise",
            Self::Filtered => "filtered",
            Self::TooFaint => "too_faint",
            Self::Masked => "masked",
        }
    }
}

/// One straight part of a [`Route`]. In 2D, z is the scene's plan height.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// The noise, or a bend.
    pub from: [f32; 3],
    /// A bend, or the listener.
    pub to: [f32; 3],
    /// The two in `f64`, for map coordinates.
    pub ends_f64: [[f64; 3]; 2],
    /// The distance between the two.
    pub length: f32,
    /// The product of the transmissions of what it crosses.
    pub transmission: f32,
    /// The decibels that its length and its transmission take from the level, and for the first the noise's directivity.
    pub loss: f32,
}

/// How a noise gets to a listener, from [`Listeners::explain`]: by the strongest route, or by the straight line if no
/// route is strong enough.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Whether it is heard.
    pub audibility: Audibility,
    /// From the noise to the listener. There is at least one, unless either is absent.
    pub legs: Vec<Leg>,
    /// The length of all the legs.
    pub length: f32,
    /// The decibels that its bends take from the level.
    pub bend_loss: f32,
    /// Its strength, unless it is too faint.
    pub strength: Option<f32>,
    /// The noise's level, if it has one, less the losses.
    pub received: Option<f32>,
    /// The summed level of the other noises, if they mask it.
    pub masked_by: Option<f32>,
}

impl Listeners<'_> {
    /// Why a listener does or does not hear a noise, leg by leg. It always agrees with
    /// [`Engine::hear`](crate::Engine::hear).
    ///
    /// It reads the whole frame, so it is for a debugger or an inspector, and not for every pair.
    /// [`Engine::explain_hearing`](crate::Engine::explain_hearing) can be cancelled.
    ///
    /// # Errors
    /// For the values that [`Engine::hear`](crate::Engine::hear) refuses, and for an index that is out of range.
    pub fn explain(&self, scene: &Scene, noises: &Noises, listener: usize, noise: usize) -> Result<Route, Error> {
        self.explain_with(&Settings::default(), scene, noises, [listener, noise])
    }

    pub(crate) fn explain_with(
        &self,
        settings: &Settings,
        scene: &Scene,
        noises: &Noises,
        pair @ [listener, noise]: [usize; 2],
    ) -> Result<Route, Error> {
        check::row("listener", listener, self.len())?;
        check::row("noise", noise, noises.len())?;
        let (listeners, noises, mut route) = (self.in_datum(scene.datum()), &noises.in_datum(scene.datum()), None);
        let check = || scene.check_sounds(&listeners, noises, None);
        Driver::frame((settings, &mut Vec::new()), self.len(), check, |driver| {
            route = Some(listeners.route(driver, scene, noises, pair)?);
            Ok(0)
        })?;
        Ok(route.expect("the frame has run"))
    }

    fn route(
        &self,
        driver: &mut Driver,
        scene: &Scene,
        noises: &Noises,
        [listener, noise]: [usize; 2],
    ) -> Result<Route, Error> {
        if !(self.present.get(listener) && noises.present.get(noise)) {
            let (audibility, legs) = (Audibility::Absent, Vec::new());
            return Ok(Route {
                audibility,
                legs,
                length: 0.0,
                bend_loss: 0.0,
                strength: None,
                received: None,
                masked_by: None,
            });
        }
        let (ear, acuity, masking) = (self.position.get(listener), self.acuity(listener), self.masking.get(listener));
        let excluded = [
            (noises.world.get(noise) != self.world.get(listener), Audibility::OtherWorld),
            (noises.source.get(noise) == Some(self.person(listener)), Audibility::OwnNoise),
            (noises.kind.get(noise) & self.filter.get(listener) == 0, Audibility::Filtered),
        ];
        let excluded = excluded.into_iter().find_map(|(applies, reason)| applies.then_some(reason));

        // The frame itself, but that this listener keeps all that could mask the noise.
        let is_masked = |row: usize| row == listener && masking.is_finite();
        let filter = |row: usize| if is_masked(row) { u32::MAX } else { self.filter.get(row) };
        let margin = |row: usize| if is_masked(row) { 300.0 } else { self.masking.get(row) };
        let open =
            self.with_filter(Column::from_fn(self.len(), &filter)).with_masking(Column::from_fn(self.len(), &margin));
        // A noise of no kind passes no filter, and yet it masks.
        let kind = |other: usize| noises.kind.get(other).max(1);
        let audible = noises.with_kind(Column::from_fn(noises.len(), &kind));
        let is_wanted = |other: usize| {
            let is_near = || {
                length(ear, scene.wrapping().nearest(ear, noises.position(other)))
                    <= noises.loudness(other).reach(acuity) + 1.0
            };
            other == noise || masking.is_finite() && noises.level.get(other).is_some() && is_near()
        };
        let (mut hearings, mut row) =
            (hear(driver, (scene, (listener as u32, &is_wanted)), &open, &audible)?, listener);
        let position = scene.wrapping().nearest(ear, hearings.noises[noise].position);
        if excluded.is_some() {
            let ears = [ear];
            let alone = Listeners::at(Points::local(&ears))
                .with_threshold(acuity.threshold)
                .with_world(noises.world.get(noise));
            let alone = Listeners { radius: crate::input::Field::set(acuity.radius), ..alone };
            let placed: Vec<_> = hearings.noises.iter().map(|noise| noise.position).collect();
            let anyones =
                Noises { position: noises.position.moved_to(&placed), ..noises.with_source(None).with_kind(1) };
            (hearings, row) = (hear(driver, (scene, (0, &|other| other == noise)), &alone, &anyones)?, 0);
        }

        let place = hearings.noises(row).iter().position(|&heard| heard as usize == noise);
        let heard = place.and_then(|place| hearings.heard(row).nth(place));
        let mut turns: Vec<Turn> = place.into_iter().flat_map(|place| hearings.turns(row, place)).rev().collect();
        let (filter, world) = (SurfaceFilter::Sound(noises.unstated(noise)), noises.world.get(noise));
        let passage = match heard.and_then(|heard| heard.length).filter(|_| !turns.is_empty()) {
            Some(total) => Passage::bent(total.into(), length(ear, position), 1.0),
            None => {
                turns.push(Turn {
                    at: position,
                    transmission: scene.share_through(Segment { from: ear, to: position, filter, world }),
                });
                Passage::straight(ear, position, 1.0)
            }
        };
        let passage = passage.aimed(noises.directivity_of(noise), position, turns.get(1).map_or(ear, |turn| turn.at));
        let (legs, loudness) = (legs(&turns, ear, passage.transmission, scene.origin()), noises.loudness(noise));
        let transmission =
            turns.iter().fold(passage.transmission, |so_far, turn| so_far * f64::from(turn.transmission));

        let masking = Masking::new(masking, hearings.received(row).iter().copied());
        let received =
            heard.map_or_else(|| loudness.received(Passage { transmission, ..passage }), |heard| heard.received);
        let masked = received.filter(|&received| excluded.is_none() && heard.is_some() && masking.masks(received));
        Ok(Route {
            audibility: excluded.unwrap_or(match (heard, masked) {
                (None, _) => Audibility::TooFaint,
                (_, Some(_)) => Audibility::Masked,
                _ => Audibility::Heard,
            }),
            legs,
            length: passage.length as f32,
            bend_loss: decibels(loudness.bend_loss(passage)) as f32,
            strength: heard.map(|heard| heard.strength),
            received,
            masked_by: masked.map(|received| masking.others(received)),
        })
    }
}

fn hear(
    driver: &mut Driver,
    (scene, focus): (&Scene, Focus),
    listeners: &Listeners,
    noises: &Noises,
) -> Result<Hearings, Error> {
    let (mut blocks, mut hearings) = (Blocks::default(), Hearings::new());
    blocks.pack(&listeners.members());
    HearingStages::default().hear(driver, (scene, Some(focus)), (listeners, &blocks), noises, &mut hearings)?;
    Ok(hearings)
}

/// The legs of a route that sets out with this gain.
fn legs(turns: &[Turn], ear: [f32; 3], mut gain: f64, origin: Origin) -> Vec<Leg> {
    let (ends, mut so_far) = (turns[1..].iter().map(|turn| turn.at).chain([ear]), 0.0_f64);
    let leg = |(&Turn { at: from, transmission }, to): (&Turn, [f32; 3])| {
        let start = so_far;
        so_far += length(from, to);
        Leg {
            from: narrow(origin.to_world(from)),
            to: narrow(origin.to_world(to)),
            ends_f64: [from, to].map(|end| origin.to_world(end)),
            length: length(from, to) as f32,
            transmission,
            loss: decibels(
                so_far.max(1.0) / start.max(1.0) / f64::from(transmission) / std::mem::replace(&mut gain, 1.0),
            ) as f32,
        }
    };
    turns.iter().zip(ends).map(leg).collect()
}

/// One line, such as `heard: strength 0.250, by 2 legs of 15.00 in all`.
impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.audibility {
            Audibility::Absent => return f.write_str("not heard: one of the two is not present"),
            Audibility::OtherWorld => return f.write_str("not heard: in another world"),
            Audibility::OwnNoise => return f.write_str("not heard: its own noise"),
            Audibility::Filtered => return f.write_str("not heard: of a kind that the filter leaves out"),
            Audibility::TooFaint => f.write_str("not heard: too faint")?,
            Audibility::Masked => write!(f, "not heard: masked by {:.1} dB", self.masked_by.unwrap_or_default())?,
            Audibility::Heard => write!(f, "heard: strength {:.3}", self.strength.unwrap_or_default())?,
        }
        self.received.map_or(Ok(()), |received| write!(f, ", {received:.1} dB"))?;
        match self.legs.len() {
            1 => write!(f, ", by a straight line of {:.2}", self.length),
            legs => write!(f, ", by {legs} legs of {:.2} in all", self.length),
        }
    }
}
