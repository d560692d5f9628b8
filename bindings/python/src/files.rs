//! The readers of levels and tables.

use std::path::PathBuf;
use std::sync::Arc;

use crowdsense::io::FileError;
use crowdsense::io::level::{self, LevelOptions};
use crowdsense::io::table::{AgentTable, NoiseTable, SmokeTable, TargetTable};
use crowdsense::{Fov, Origin, Values};
use numpy::PyArray2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyTuple};

use crate::arrays::{Array, copied, dict, gathered, gathered_rows, rows, table};
use crate::errors::{argument, choose, refused, unreadable};
use crate::occluders::{AXES, OccluderFields, axis_name};
use crate::saves::{Saved, load_whole, saved};
use crate::scene::Scene;
use crate::threads::{MEDIUM, Threads};

fn read<T: Send + 'static>(py: Python, read: impl FnOnce() -> Result<T, FileError> + Send + 'static) -> PyResult<T> {
    Threads::shared().run_owned(py, MEDIUM, read)?.map_err(unreadable)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct LevelSettings {
    scale: Option<f64>,
    up: Option<String>,
    wall_height: Option<f64>,
    coordinates: Option<String>,
    osm_rules: bool,
    layers: Vec<(String, u32)>,
    transmission: Vec<(String, f32)>,
    transparency: Vec<(String, f32)>,
}

impl LevelSettings {
    pub fn options(self) -> PyResult<LevelOptions> {
        let mut options =
            self.scale.into_iter().fold(LevelOptions::new(), LevelOptions::with_scale).with_osm_rules(self.osm_rules);
        if let Some(coordinates) = self.coordinates {
            options = options.with_coordinates(coordinates.parse().map_err(PyValueError::new_err)?);
        }
        if let Some(up) = self.up {
            options = options.with_up(choose("up", &up, &AXES)?);
        }
        if let Some(height) = self.wall_height {
            options = options.with_wall_height(height);
        }
        options = self.layers.into_iter().fold(options, |options, (name, layers)| options.with_layers(name, layers));
        options = self
            .transparency
            .into_iter()
            .fold(options, |options, (name, share)| options.with_transparency(name, share));
        Ok(self.transmission.into_iter().fold(options, |options, (name, share)| options.with_transmission(name, share)))
    }
}

#[pyclass(frozen, module = "crowdsense._native")]
pub struct Level(pub Arc<level::Level>);

#[pymethods]
impl Level {
    /// Reads `text`, as WKT or GeoJSON, if there is any, and else the file.
    #[new]
    fn new(
        py: Python,
        path: PathBuf,
        text: Option<String>,
        is_geojson: bool,
        settings: LevelSettings,
    ) -> PyResult<Self> {
        let options = settings.options()?;
        let level = read(py, move || match &text {
            Some(text) if is_geojson => level::Level::from_geojson(text, path, &options),
            Some(text) => level::Level::from_wkt(text, path, &options),
            None => level::Level::read(path, &options),
        });
        level.map(Arc::new).map(Self)
    }

    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        saved(py, |out| self.0.save(out))
    }

    #[staticmethod]
    fn load(py: Python, saved: &[u8]) -> PyResult<Self> {
        py.detach(|| load_whole(saved, |saved| level::Level::load(saved))).map(Arc::new).map(Self)
    }

    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let level = &self.0;
        Ok(dict! { py,
            format: level.format(),
            is_plan: level.is_plan(),
            up: axis_name(level.up()),
            triangles: level.triangles(),
            walls: level.walls(),
            area: level.area(),
            bounds: table(py, &level.bounds())?,
            origin: PyTuple::new(py, level.origin().point())?,
            parts: level.parts().iter().map(ToString::to_string).collect::<Vec<_>>(),
            warnings: level.warnings(),
        })
    }

    fn occluders<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        self.0.occluders(Origin::default()).iter().map(|occluder| OccluderFields::write(py, occluder)).collect()
    }

    fn scene(&self, py: Python) -> PyResult<Scene> {
        let (level, size) = (self.0.clone(), self.0.triangles() + self.0.walls());
        Threads::shared().run_owned(py, size, move || level.scene())?.map(Scene::from).map_err(refused)
    }

    fn opened(&self, axis: &str, bounds: [f64; 2]) -> PyResult<Self> {
        let mut level = level::Level::clone(&self.0);
        level.open_seams(choose("the axis of wrap", axis, &AXES)?, bounds);
        Ok(Self(Arc::new(level)))
    }

    fn part_of(&self, occluder: usize) -> Option<String> {
        self.0.part_of(occluder).map(ToString::to_string)
    }

    fn is_wholly_outside(&self, positions: Array<f64>) -> PyResult<bool> {
        Ok(self.0.is_wholly_outside(rows(&positions)?.iter().copied()))
    }

    fn project<'py>(&self, py: Python<'py>, positions: Array<f64>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let project = |(row, &position): (usize, &[f64; 3])| {
            let cause =
                || format!("position[{row}] is {position:?}, but must be a longitude and latitude near the level");
            self.0.project(position).ok_or_else(|| PyValueError::new_err(cause()))
        };
        table(py, &rows(&positions)?.iter().enumerate().map(project).collect::<PyResult<Vec<_>>>()?)
    }
}

/// Adds a table's positions and declared columns to a dict, under their Python names. NaN is a blank cell.
fn with_columns<'py, 'a>(
    dict: Bound<'py, PyDict>,
    (positions, worlds): (&[[f64; 3]], Option<&[u32]>),
    columns: impl Iterator<Item = (&'static str, &'static str, Values<'a>)>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, rows) = (dict.py(), || 0..positions.len());
    let numbers = |cell: &dyn Fn(usize) -> Option<f32>| gathered(py, rows().map(|row| cell(row).unwrap_or(f32::NAN)));
    dict.set_item("position", table(py, positions)?)?;
    if let Some(worlds) = worlds {
        dict.set_item("world", copied(py, worlds)?)?;
    }
    for (_, name, values) in columns {
        let array = match values {
            Values::Numbers(column) => numbers(&|row| Some(column.get(row)))?.into_any(),
            Values::OptionalNumbers(column) => numbers(&|row| column.get(row))?.into_any(),
            Values::Angles(column) => numbers(&|row| Some(column.get(row).to_full_degrees()))?.into_any(),
            Values::OptionalAngles(column) => numbers(&|row| column.get(row).map(Fov::to_full_degrees))?.into_any(),
            Values::Switches(column) => gathered(py, rows().map(|row| column.get(row)))?.into_any(),
            Values::Integers(column) => gathered(py, rows().map(|row| column.get(row)))?.into_any(),
            Values::Vectors(column) => gathered_rows(py, rows().map(|row| column.point(row)))?.into_any(),
            // A file names rows by text, which comes apart from these.
            Values::Rows(_) | Values::Ids(_) => continue,
        };
        dict.set_item(argument(name), array)?;
    }
    Ok(dict)
}

#[pyfunction]
pub fn read_agents(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyDict>> {
    let agents = read(py, || AgentTable::read(path))?;
    let facts = dict! { py, is_2d: agents.is_2d(), is_geographic: agents.is_geographic(), id: agents.ids().collect::<Vec<_>>() };
    with_columns(facts, (agents.positions(), agents.worlds()), agents.columns())
}

/// A table's path, and its text if it is in memory.
#[derive(FromPyObject)]
pub struct TableSource(PathBuf, Option<PyBackedBytes>);

impl TableSource {
    pub fn targets(self, py: Python) -> PyResult<TargetTable> {
        let Self(path, text) = self;
        read(py, move || text.map_or_else(|| TargetTable::read(&path), |text| TargetTable::from_text(&text, &path)))
    }

    pub fn smoke(self, py: Python) -> PyResult<SmokeTable> {
        let Self(path, text) = self;
        read(py, move || text.map_or_else(|| SmokeTable::read(&path), |text| SmokeTable::from_text(&text, &path)))
    }
}

#[pyfunction]
pub fn read_targets(py: Python<'_>, source: TableSource) -> PyResult<Bound<'_, PyDict>> {
    let targets = source.targets(py)?;
    let facts = dict! { py, is_2d: targets.is_2d(), is_geographic: targets.is_geographic(), id: targets.ids().collect::<Vec<_>>() };
    with_columns(facts, (targets.positions(), targets.worlds()), targets.columns())
}

#[pyfunction]
pub fn read_smoke(py: Python<'_>, source: TableSource) -> PyResult<Bound<'_, PyDict>> {
    let smoke = source.smoke(py)?;
    let (axes, times) = (if smoke.is_2d() { 2 } else { 3 }, smoke.times());
    let grids = (if times.is_empty() { &[0.0] } else { times }).iter().filter_map(|&time| smoke.extinctions(time));
    Ok(dict! { py,
        is_geographic: smoke.is_geographic(),
        warnings: smoke.warnings(),
        corner: &smoke.corner()[..axes],
        cell_size: &smoke.cell_size()[..axes],
        counts: &smoke.counts()[..axes],
        times: copied(py, times)?,
        extinctions: grids.map(|grid| copied(py, grid)).collect::<PyResult<Vec<_>>>()?,
    })
}

#[pyfunction]
pub fn read_noises(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyDict>> {
    let noises = read(py, || NoiseTable::read(path))?;
    let facts = dict! { py,
        warnings: noises.warnings(),
        is_2d: noises.is_2d(),
        is_geographic: noises.is_geographic(),
        id: noises.ids().collect::<Vec<_>>(),
        kind: noises.kinds().collect::<Vec<_>>(),
        source: noises.sources().map(Option::unwrap_or_default).collect::<Vec<_>>(),
    };
    with_columns(facts, (noises.positions(), noises.worlds()), noises.columns().filter(|(_, name, _)| *name != "kind"))
}
