//! The noises file.

use std::path::Path;

use super::declared::Declared;
use super::places::Places;
use super::{AgentTable, Head, Names, Texts};
use crate::io::FileError;
use crate::{IntoPoints, Listeners, Noises, Points, Values};

const RADIUS: Names = &["radius"];
const LEVEL: Names = &["level"];
const KIND: Names = &["kind"];
const SOURCE: Names = &["source"];

/// The columns of a noises file, in the order of its rows.
///
/// The file has `id,x,y,z,radius`, without `z` in 2D. A `level` may stand in place of the `radius`, in all rows or in
/// some. It may have `fx,fy,fz`, `directivity`, `frequency`, `kind`, `source` and `world`, whose cells may be blank.
#[derive(Clone, Debug)]
pub struct NoiseTable {
    places: Places,
    kinds: Texts,
    sources: Texts,
    warnings: Vec<String>,
}

impl NoiseTable {
    /// Reads and checks a noises file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let declared = Declared::of::<Noises>(&[], &["radius", "level", "frequency", "forward", "directivity"]);
        let (places, header, mut rows) =
            Places::under(Head::open(path.as_ref())?, declared, &[KIND, SOURCE], "id,x,y,z,radius")?;
        let (loudness, kind, source) =
            ([header.find(RADIUS)?, header.find(LEVEL)?], header.find(KIND)?, header.find(SOURCE)?);
        let first = loudness[0].or(loudness[1]);
        let first = first.ok_or_else(|| {
            header.error("the column `radius` is missing, and there is no `level` in its place".into())
        })?;
        let mut table = Self { places, kinds: Texts::default(), sources: Texts::default(), warnings: Vec::new() };
        while table.places.advance(&mut rows)? {
            table.places.push(&mut rows)?;
            if loudness.iter().flatten().all(|&column| rows.is_blank(column)) {
                return Err(rows.error(format_args!("`{}` is empty", first.name)));
            }
            table.kinds.push(kind.map_or(Ok(""), |kind| rows.text(kind))?);
            table.sources.push(source.map_or(Ok(""), |source| rows.text(source))?);
        }
        table.places.rows_by_id()?;
        let checked = Listeners::new(&table.positions()[..0], 0.0).check(&table.noises(table.positions()), None);
        checked.map_err(|error| table.places.blame(error))?;
        table.warnings.extend(table.first_with_both().map(|line| {
            format!(
                "line {line} has a `radius` and a `level`, and a level in decibels wins; if it is a storey, rename \
                 the column"
            )
        }));
        Ok(table)
    }

    /// The line of the first noise whose radius gives way to its level.
    fn first_with_both(&self) -> Option<u64> {
        let (Values::Numbers(radii), Values::OptionalNumbers(levels)) =
            (self.places.column("radius")?, self.places.column("level")?)
        else {
            return None;
        };
        (0..self.len()).find(|&row| radii.get(row) > 0.0 && levels.get(row).is_some()).map(|row| self.lines()[row])
    }

    /// The number of noises.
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

    /// The id of one noise. Like a slice, it panics if `index` is out of range.
    pub fn id(&self, index: usize) -> &str {
        self.places.ids.get(index)
    }

    /// The ids, which are distinct and not empty.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.places.ids.iter()
    }

    /// The line of the file on which each noise's row starts, counted from 1.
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

    /// The noises at 3D `positions`: the file's, or where those lie in a level. Their [sources](Self::resolve_sources)
    /// are the caller's to add.
    pub fn noises<'a, P>(&'a self, positions: impl IntoPoints<'a, P>) -> Noises<'a> {
        self.places.set(Points::new(positions))
    }

    /// The worlds that the noises are made in, if the file has `world`.
    pub fn worlds(&self) -> Option<&[u32]> {
        self.places.worlds()
    }

    /// Each noise's kind, which is empty where the file gives none.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = &str> {
        self.kinds.iter()
    }

    /// The id of the agent that made each noise, where the file gives one.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = Option<&str>> {
        self.sources.iter().map(|source| Some(source).filter(|source| !source.is_empty()))
    }

    /// What may be amiss in the file, to show to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The index in `agents` of each noise's source. A source that is not among them is an error.
    pub fn resolve_sources(&self, agents: &AgentTable) -> Result<Vec<Option<usize>>, FileError> {
        let rows = agents.places.rows_by_id()?;
        let resolve = |row, source: &str| {
            rows.get(source).copied().ok_or_else(|| {
                let file = agents.places.path.display();
                self.places.error(row, format!("`source` is {source:?}, which is not the id of an agent in {file}"))
            })
        };
        self.sources().enumerate().map(|(row, source)| source.map(|id| resolve(row, id)).transpose()).collect()
    }
}
