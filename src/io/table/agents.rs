//! The agents file.

use std::path::Path;

use super::declared::Declared;
use super::places::Places;
use super::{Head, Names};
use crate::io::FileError;
use crate::{Axis, Error, IntoPoints, Listeners, Noises, Observers, Points, Sight, Targets, Values};

const BODY: [Names; 3] = [&["body_radius"], &["body_below"], &["body_above"]];

/// The columns of an agents file, in the order of its rows.
///
/// The file has `id,x,y,z,fx,fy,fz,fov,range`, without `z` and `fz` in 2D. It may have `near`, `proximity`, `hearing`,
/// `world` and `body_radius,body_below,body_above`, in which a blank cell is 0. It may also have `threshold` and
/// `masking`. `vertical_fov`, `camera` and `up_x,up_y,up_z` shape a view.
#[derive(Clone, Debug)]
pub struct AgentTable {
    pub(super) places: Places,
}

impl AgentTable {
    /// Reads and checks an agents file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let declared = [
            Declared::of::<Observers>(
                &["forward", "fov", "range"],
                &["vertical_fov", "camera", "up", "near", "proximity"],
            ),
            Declared::of::<Targets>(&[], &BODY.concat()),
            Declared::of::<Listeners>(&[], &["radius", "threshold", "masking"]),
        ];
        let (mut places, header, mut rows) =
            Places::under(Head::open(path.as_ref())?, declared.concat(), &[], "id,x,y,z,fx,fy,fz,fov,range")?;
        for height in [BODY[1], BODY[2]] {
            if !places.is_2d() || header.find(height)?.is_some() {
                header.find_pair([BODY[0], height])?;
            }
        }
        while places.advance(&mut rows)? {
            places.push(&mut rows)?;
        }
        places.rows_by_id()?;
        let table = Self { places };
        table.check().map_err(|error| table.places.blame(error))?;
        Ok(table)
    }

    fn check(&self) -> Result<(), Error> {
        let observers = self.observers(self.positions());
        Sight::crowd(observers).with_targets(self.targets(self.positions())).check()?;
        self.listeners(self.positions()).check(&Noises::new(&self.positions()[..0], 0.0), None)?;
        match observers.check_shapes(Axis::Z) {
            // Whether a view needs an up of its own depends on the scene's.
            Err(Error::BadValue { field: "observers.up", .. }) => Ok(()),
            outcome => outcome,
        }
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.places.lines.len()
    }

    /// Whether the file has a header and nothing else.
    pub fn is_empty(&self) -> bool {
        self.places.lines.is_empty()
    }

    /// Whether the file has no `z` column. Every z is then 0.
    pub fn is_2d(&self) -> bool {
        self.places.is_2d()
    }

    /// Whether the header calls x and y longitude and latitude. The positions are the file's, in degrees.
    pub fn is_geographic(&self) -> bool {
        self.places.is_geographic()
    }

    /// The id of one agent. Like a slice, it panics if `index` is out of range.
    pub fn id(&self, index: usize) -> &str {
        self.places.ids.get(index)
    }

    /// The ids, which are distinct and not empty.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.places.ids.iter()
    }

    /// The line of the file on which each agent's row starts, counted from 1.
    pub fn lines(&self) -> &[u64] {
        &self.places.lines
    }

    /// The positions, in the file's coordinates.
    pub fn positions(&self) -> &[[f64; 3]] {
        &self.places.positions
    }

    /// The worlds that the agents are in, if the file has `world`.
    pub fn worlds(&self) -> Option<&[u32]> {
        self.places.worlds()
    }

    /// The [declared columns](crate::Set::COLUMNS) that the file has, each after its set's name and its own. Vectors are
    /// 3D, with a z of 0 in a 2D file.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, &'static str, Values<'_>)> {
        self.places.columns()
    }

    /// The agents as observers at 3D `positions`: the file's, or where those lie in a level.
    pub fn observers<'a, P>(&'a self, positions: impl IntoPoints<'a, P>) -> Observers<'a> {
        self.places.set(Points::new(positions))
    }

    /// The same as targets, with their bodies.
    pub fn targets<'a, P>(&'a self, positions: impl IntoPoints<'a, P>) -> Targets<'a> {
        self.places.set(Points::new(positions))
    }

    /// The same as listeners.
    pub fn listeners<'a, P>(&'a self, positions: impl IntoPoints<'a, P>) -> Listeners<'a> {
        self.places.set(Points::new(positions))
    }
}
