//! The readers of levels, tables and recordings.

use std::path::PathBuf;
use std::sync::Mutex;

use crowdsense::Origin;
use crowdsense::io::level::{self, LevelOptions};
use crowdsense::io::recording::{self, RecordingOptions};
use crowdsense::io::table::{AgentTable, NoiseTable};
use numpy::{PyArray1, PyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::arrays::{Array, dict, rows, table};
use crate::errors::{choose, unreadable};
use crate::scene::{AXES, OccluderTuple};
use crate::spares::lock;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct LevelSettings {
    scale: f64,
    up: Option<String>,
    wall_height: Option<f64>,
    layers: Vec<(String, u32)>,
    transmission: Vec<(String, f32)>,
}

impl LevelSettings {
    fn options(self) -> PyResult<LevelOptions> {
        let mut options = LevelOptions::new().with_scale(self.scale);
        if let Some(up) = self.up {
            options = options.with_up(choose("up", &up, &AXES)?);
        }
        if let Some(height) = self.wall_height {
            options = options.with_wall_height(height);
        }
        options = self.layers.into_iter().fold(options, |options, (name, layers)| options.with_layers(name, layers));
        Ok(self.transmission.into_iter().fold(options, |options, (name, share)| options.with_transmission(name, share)))
    }
}

#[pyclass(frozen, module = "crowdsense._native")]
pub struct Level(level::Level);

#[pymethods]
impl Level {
    /// Reads `wkt` if there is any, and else the file.
    #[new]
    fn new(py: Python, path: PathBuf, wkt: Option<&str>, settings: LevelSettings) -> PyResult<Self> {
        let options = settings.options()?;
        let level = py.detach(|| match wkt {
            Some(text) => level::Level::from_wkt(text, path, &options),
            None => level::Level::read(path, &options),
        });
        level.map(Self).map_err(unreadable)
    }

    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let level = &self.0;
        Ok(dict! { py,
            format: level.format(),
            is_plan: level.is_plan(),
            up: AXES.iter().find(|(_, axis)| *axis == level.up()).map(|(name, _)| *name),
            triangles: level.triangles(),
            walls: level.walls(),
            area: level.area(),
            bounds: table(py, &level.bounds())?,
            origin: PyTuple::new(py, level.origin().to_world([0.0; 3]))?,
            parts: level.parts().iter().map(ToString::to_string).collect::<Vec<_>>(),
            warnings: level.warnings(),
        })
    }

    fn occluders<'py>(&self, py: Python<'py>, origin: [f64; 3]) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        self.0.occluders(Origin::at(origin)).iter().map(|occluder| OccluderTuple::write(py, occluder)).collect()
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

#[pyfunction]
pub fn read_agents(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyDict>> {
    let agents = py.detach(|| AgentTable::read(path)).map_err(unreadable)?;
    let array = |values: &[f32]| PyArray1::from_slice(py, values);
    Ok(dict! { py,
        is_2d: agents.is_2d(),
        is_geographic: agents.is_geographic(),
        id: agents.ids().collect::<Vec<_>>(),
        position: table(py, agents.positions())?,
        forward: table(py, agents.forwards())?,
        full_fov_degrees: array(agents.fov_degrees()),
        range: array(agents.ranges()),
        near: agents.near().map(array),
        proximity: agents.proximity().map(array),
        hearing: agents.hearing().map(array),
        body_radius: agents.body_radius().map(array),
        body_below: agents.body_below().map(array),
        body_above: agents.body_above().map(array),
    })
}

#[pyfunction]
pub fn read_noises(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyDict>> {
    let noises = py.detach(|| NoiseTable::read(path)).map_err(unreadable)?;
    Ok(dict! { py,
        is_2d: noises.is_2d(),
        is_geographic: noises.is_geographic(),
        id: noises.ids().collect::<Vec<_>>(),
        position: table(py, noises.positions())?,
        radius: PyArray1::from_slice(py, noises.radii()),
        kind: noises.kinds().collect::<Vec<_>>(),
        source: noises.sources().map(Option::unwrap_or_default).collect::<Vec<_>>(),
    })
}

#[pyclass(frozen, module = "crowdsense._native")]
pub struct Recording(Mutex<recording::Recording>);

#[pymethods]
impl Recording {
    #[new]
    fn new(
        py: Python,
        path: PathBuf,
        columns: Option<Vec<String>>,
        unit: Option<&str>,
        frame_rate: Option<f64>,
        smoothing: f64,
    ) -> PyResult<Self> {
        let mut options = RecordingOptions::new().with_smoothing(smoothing);
        if let Some(columns) = columns {
            options = options.with_columns(columns);
        }
        if let Some(unit) = unit {
            options = options.with_unit(unit.parse().map_err(PyValueError::new_err)?);
        }
        if let Some(rate) = frame_rate {
            options = options.with_frame_rate(rate);
        }
        Ok(Self(Mutex::new(py.detach(|| recording::Recording::open(path, &options)).map_err(unreadable)?)))
    }

    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let recording = lock(&self.0);
        Ok(dict! { py,
            frames_total: recording.frames_total(),
            frame_rate: recording.frame_rate(),
            frame_rate_is_assumed: recording.frame_rate_is_assumed(),
            has_eye_heights: recording.has_eye_heights(),
            is_geographic: recording.is_geographic(),
            geometry_wkt: recording.geometry_wkt(),
        })
    }

    fn next_frame<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(frame) = py.detach(|| lock(&self.0).next()).transpose().map_err(unreadable)? else { return Ok(None) };
        Ok(Some(dict! { py,
            number: frame.number(),
            time: frame.time(),
            id: PyArray1::from_slice(py, frame.ids()),
            name: frame.names().collect::<Vec<_>>(),
            position: table(py, frame.positions())?,
            heading: table(py, frame.headings())?,
        }))
    }
}
