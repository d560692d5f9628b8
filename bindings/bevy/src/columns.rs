//! The entities' components as the engine's columns.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::prelude::GlobalTransform;
use crowdsense::{Column, Fov, Listeners, Noises, Observers, Sight, Targets};

use crate::{Body, Ears, Eyes, Noise};

#[derive(SystemParam)]
pub(crate) struct Entities<'w, 's> {
    eyes: Query<'w, 's, (Entity, &'static Eyes, &'static GlobalTransform)>,
    ears: Query<'w, 's, (Entity, &'static Ears, &'static GlobalTransform)>,
    bodies: Query<'w, 's, (Entity, &'static Body, &'static GlobalTransform)>,
    parents: Query<'w, 's, &'static ChildOf>,
}

/// Declares a table of vectors that grow together.
macro_rules! table {
    ($table:ident { $($name:ident: $type:ty),* $(,)? }) => {
        #[derive(Debug, Default)]
        pub(crate) struct $table { $(pub $name: Vec<$type>),* }

        impl $table {
            fn fill(&mut self, rows: impl Iterator<Item = ($($type),*)>) {
                $(self.$name.clear();)*
                rows.for_each(|($($name),*)| { $(self.$name.push($name);)* });
            }
        }
    };
}

type Point = [f32; 3];

table!(EyeTable {
    id: u64, position: Point, forward: Point, up: Point, identity: Option<u32>, fov: Fov, range: f32,
    vertical_fov: Option<Fov>, proximity: f32, mask: u32, filter: u32, enabled: bool,
});
table!(BodyTable {
    id: u64,
    position: Point,
    radius: f32,
    below: f32,
    above: f32,
    category: u32,
    range_factor: f32,
    conspicuity: f32,
});
table!(PointTable { position: Point, owner: u32 });
table!(EarTable { id: u64, position: Point, radius: f32, filter: u32, threshold: f32 });
table!(NoiseTable { position: Point, radius: f32, kind: u32, source: Option<u32>, forward: Point, level: Option<f32> });

/// Rows by their entities' indices, which are dense.
#[derive(Debug, Default)]
struct RowMap(Vec<Option<(Entity, u32)>>);

impl RowMap {
    fn fill(&mut self, entities: impl Iterator<Item = Entity>) {
        self.0.clear();
        for (row, entity) in (0..).zip(entities) {
            let index = entity.index_u32() as usize;
            self.0.resize(self.0.len().max(index + 1), None);
            self.0[index] = Some((entity, row));
        }
    }

    fn get(&self, entity: Entity) -> Option<u32> {
        let (found, row) = (*self.0.get(entity.index_u32() as usize)?)?;
        (found == entity).then_some(row)
    }
}

/// One tick's columns, in memory that is reused.
#[derive(Debug, Default)]
pub(crate) struct Columns {
    pub eyes: EyeTable,
    pub bodies: BodyTable,
    pub ears: EarTable,
    points: PointTable,
    noises: NoiseTable,
    /// For each ear, the one that stands for its person.
    ear_identities: Vec<Option<u32>>,
    body_rows: RowMap,
    ear_rows: RowMap,
}

impl Columns {
    pub fn gather(&mut self, entities: &Entities, noises: &[Noise]) {
        self.body_rows.fill(entities.bodies.iter().map(|(entity, ..)| entity));
        let body_rows = &self.body_rows;
        // Who an entity is: the nearest of itself and its ancestors with a body.
        let person = |entity| {
            let mut line = std::iter::once(entity).chain(entities.parents.iter_ancestors(entity));
            line.find(|&entity| body_rows.get(entity).is_some()).unwrap_or(entity)
        };

        self.eyes.fill(entities.eyes.iter().map(|(entity, it, at)| {
            let (position, axes) = (at.transform_point(it.offset).into(), at.affine().matrix3);
            let (id, forward, up, identity) =
                (entity.to_bits(), -axes.z_axis, axes.y_axis, body_rows.get(person(entity)));
            let Eyes { fov, range, vertical_fov, proximity, mask, filter, enabled, offset: _ } = *it;
            (
                id,
                position,
                forward.into(),
                up.into(),
                identity,
                fov,
                range,
                vertical_fov,
                proximity,
                mask,
                filter,
                enabled,
            )
        }));
        self.bodies.fill(entities.bodies.iter().map(|(entity, it, at)| {
            let (id, category) = (entity.to_bits(), if it.hidden { 0 } else { it.category });
            (id, at.translation().into(), it.radius, it.below, it.above, category, it.range_factor, it.conspicuity)
        }));
        let has_points = entities.bodies.iter().any(|(_, it, _)| !it.points.is_empty());
        self.points.fill((0..).zip(&entities.bodies).take_while(|_| has_points).flat_map(|(row, (_, it, at))| {
            let points = if it.points.is_empty() { &[bevy_math::Vec3::ZERO] } else { &it.points[..] };
            points.iter().map(move |&point| (at.transform_point(point).into(), row))
        }));
        self.ears.fill(entities.ears.iter().map(|(entity, it, at)| {
            (entity.to_bits(), at.transform_point(it.offset).into(), it.radius, it.filter, it.threshold)
        }));
        self.ear_rows.fill(entities.ears.iter().map(|(entity, ..)| person(entity)));
        self.ear_identities.clear();
        self.ear_identities.extend(entities.ears.iter().map(|(entity, ..)| self.ear_rows.get(person(entity))));
        self.noises.fill(noises.iter().map(|it| {
            let source = it.source.and_then(|source| self.ear_rows.get(person(source)));
            (it.position.into(), it.radius, it.kind, source, it.forward.into(), it.level)
        }));
    }

    pub fn sight(&self) -> Sight<'_> {
        let Self { eyes, bodies, points, .. } = self;
        let observers = Observers::new(&eyes.position[..], &eyes.forward[..], column(&eyes.fov), column(&eyes.range))
            .with_id(&eyes.id[..])
            .with_up(column(&eyes.up))
            .with_vertical_fov(column(&eyes.vertical_fov))
            .with_proximity(column(&eyes.proximity))
            .with_mask(column(&eyes.mask))
            .with_filter(column(&eyes.filter))
            .with_enabled(column(&eyes.enabled));
        let is_crowd = eyes.id == bodies.id && eyes.position == bodies.position;
        let targets =
            if is_crowd { Targets::of_crowd() } else { Targets::new(&bodies.position[..]).with_id(&bodies.id[..]) };
        let targets = targets
            .with_body(column(&bodies.radius), column(&bodies.below), column(&bodies.above))
            .with_category(column(&bodies.category))
            .with_range_factor(column(&bodies.range_factor))
            .with_conspicuity(column(&bodies.conspicuity));
        let has_points = !points.owner.is_empty();
        let targets = if has_points { targets.with_points(&points.position[..], &points.owner[..]) } else { targets };
        // One crowd is checked and indexed only once.
        if is_crowd {
            Sight::crowd(observers).with_targets(targets)
        } else {
            Sight::new(observers.with_identity(&eyes.identity[..]), targets)
        }
    }

    pub fn sounds(&self) -> (Listeners<'_>, Noises<'_>) {
        let Self { eyes, ears, noises, .. } = self;
        let position = if ears.position == eyes.position { &eyes.position } else { &ears.position };
        let listeners = Listeners::new(&position[..], column(&ears.radius))
            .with_id(&ears.id[..])
            .with_identity(&self.ear_identities[..])
            .with_filter(column(&ears.filter))
            .with_threshold(column(&ears.threshold));
        let noises = Noises::new(&noises.position[..], &noises.radius[..])
            .with_kind(&noises.kind[..])
            .with_source(&noises.source[..])
            .with_forward(&noises.forward[..])
            .with_level(column(&noises.level));
        (listeners, noises)
    }
}

/// A value that all rows share costs the engine nothing to read.
fn column<T: Copy + PartialEq + Sync>(values: &[T]) -> Column<'_, T> {
    match values {
        [first, rest @ ..] if rest.iter().all(|value| value == first) => Column::shared(*first),
        _ => values.into(),
    }
}
