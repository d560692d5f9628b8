//! Drops the rays that bodies block.

use glam::Vec3;

use super::Subjects;
use super::cone::Lens;
use super::rays::Rays;
use crate::base::{Axis, NOBODY};
use crate::index::{Query, Walk};
use crate::input::{Observer, Targets};
use crate::lanes::Lanes;

#[derive(Debug, Default)]
pub(super) struct Bodies {
    walk: Walk,
}

impl Bodies {
    pub fn occlude<L: Lanes>(
        &mut self,
        subjects: &Subjects,
        targets: &Targets,
        up: Axis,
        observer: &Observer,
        _: &Lens,
        rays: &mut Rays,
    ) {
        let span = rays.begin::<L>();
        rays.depths[..rays.len].fill(0.0);
        let eye = observer.cone.eye;
        let query = Query::new(
            super::subjects::upright(up, Vec3::from(eye) + span.center),
            super::subjects::upright(up, span.half),
        );
        let blocks = subjects.bodies.tree.overlapping::<L>(&query, &mut self.walk);
        rays.finish::<L>(|point| {
            blocks.iter().flat_map(|&block| subjects.capsules[block as usize].owner.0).any(|body| {
                ![NOBODY, observer.identity, targets.owner(point)].contains(&body)
                    && targets.body(body).depth(up, eye, subjects.cloud.positions[point as usize]).is_some()
            })
        });
    }
}
