//! The targets file.

use std::path::Path;

use super::Head;
use super::declared::Declared;
use super::places::Places;
use crate::io::FileError;
use crate::{Axis, IntoPoints, Observers, Points, Set, Sight, Targets, Values};

/// The columns of a file of things to be seen, such as signs, in the order of its rows.
///
/// The file has `id,x,y,z`, without `z` in 2D. It may have the normal `fx,fy,fz`, `contrast`, `conspicuity` and
/// `world`, in which a blank cell is the default.
#[derive(Clone, Debug)]
pub struct TargetTable {
    places: Places,
}

impl TargetTable {
    /// Reads and checks a targets file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::under(Head::open(path.as_ref())?)
    }

    /// Reads the UTF-8 text of such a file. Errors give `source` as the path.
    pub fn from_text(text: &[u8], source: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::under(Head::of_text(source.as_ref(), text)?)
    }

    fn under(head: Head) -> Result<Self, FileError> {
        let declared = Declared::of::<Targets>(&[], &["normal", "contrast", "conspicuity"]);
        let (mut places, _, mut rows) = Places::under(head, declared, &[], "id,x,y,z")?;
        while places.advance(&mut rows)? {
            places.push(&mut rows)?;
        }
        places.rows_by_id()?;
        let table = Self { places };
        let sight = Sight::new(Observers::at(Points::new(&table.positions()[..0])), table.targets(table.positions()));
        sight.check().map_err(|error| table.places.blame(error))?;
        Ok(table)
    }

    /// The file that it was read from.
    pub fn path(&self) -> &Path {
        &self.places.path
    }

    /// The number of targets.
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

    /// The id of one target. Like a slice, it panics if `index` is out of range.
    pub fn id(&self, index: usize) -> &str {
        self.places.ids.get(index)
    }

    /// The ids, which are distinct and not empty.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.places.ids.iter()
    }

    /// The line of the file on which each target's row starts, counted from 1.
    pub fn lines(&self) -> &[u64] {
        &self.places.lines
    }

    /// The positions, in the file's coordinates.
    pub fn positions(&self) -> &[[f64; 3]] {
        &self.places.positions
    }

    /// The [declared columns](crate::Set::COLUMNS) that the file has, each after its set's name and its own. Vectors are
    /// 3D, with a z of 0 in a 2D file.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, &'static str, Values<'_>)> {
        self.places.columns()
    }

    /// The worlds that they are in, if the file has `world`.
    pub fn worlds(&self) -> Option<&[u32]> {
        self.places.worlds()
    }

    /// The targets at 3D `positions`: the file's, or where those lie in a level.
    pub fn targets<'a, P>(&'a self, positions: impl IntoPoints<'a, P>) -> Targets<'a> {
        self.places.set(Points::new(positions))
    }

    /// The same targets with their heights last, if those were along `up`.
    pub(crate) fn with_z_up(mut self, up: Axis) -> Self {
        self.places.turn_z_up(up);
        self
    }
}
