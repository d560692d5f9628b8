//! Where a file's positions lie in a level.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use crowdsense::Axis;
use crowdsense::io::level::Level;
use crowdsense::io::table::NoiseTable;

use crate::flags::{LevelFlags, Usage, value};
use crate::output::warn;

#[derive(Args)]
#[command(next_help_heading = "Level")]
pub struct SitingFlags {
    /// What blocks sight: .obj, .gltf, .glb, .stl, .wkt, .geojson, .dxf, .map or .asc
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    #[command(flatten)]
    pub reading: LevelFlags,
    /// The z at which a crowd without heights looks and listens, or how far a recording's eyes are above its floor
    /// [default: 1.6]
    #[arg(long, value_name = "M", value_parser = value::coordinate, allow_negative_numbers = true)]
    pub eye_height: Option<f64>,
    /// Have space wrap round along an axis, such as x=0:10, in metres; may be repeated
    #[arg(long, value_name = "AXIS=LOW:HIGH", value_parser = value::wrap)]
    wrap: Vec<(Axis, [f64; 2])>,
    /// That of a map's flat floor, on which what is 2D stands if there is no crowd.
    #[arg(skip)]
    pub floor_height: Option<f64>,
}

/// A level, if there is one, and how a crowd stands in it.
pub struct Siting {
    /// The level's file, as the user named it, and the level.
    pub level: Option<(String, Level)>,
    pub up: Axis,
    /// The z of a crowd whose file has none, and whether the user chose that.
    pub eye_height: Option<f64>,
    pub is_height_stated: bool,
}

impl SitingFlags {
    pub fn level_path(&self) -> Option<&Path> {
        self.level.as_deref()
    }

    pub fn wraps(&self) -> Result<&[(Axis, [f64; 2])]> {
        if (1..self.wrap.len()).any(|nth| self.wrap[..nth].iter().any(|earlier| earlier.0 == self.wrap[nth].0)) {
            bail!(Usage("--wrap is given twice for one axis".into()));
        }
        Ok(&self.wrap)
    }

    /// Sites the crowd of an agents file.
    pub fn for_agents(&self, path: &Path, is_2d: bool) -> Result<Siting> {
        let level = self.level_path().zip(self.reading.read(self.level_path())?);
        self.site(level, !is_2d, is_2d.then(|| format!("{} is 2D, so it lies in x and y", path.display())))
    }

    /// Sites a level that has no crowd. What is put in it has its own heights if the noises do, or if z is not up.
    pub fn without_agents(&self, noises: Option<&NoiseTable>) -> Result<Siting> {
        let level = self.level_path().zip(self.reading.read(self.level_path())?);
        let up = level.as_ref().map_or(self.reading.up.unwrap_or(Axis::Z), |(_, level)| level.up());
        let is_2d = noises.map_or(up == Axis::Z, NoiseTable::is_2d);
        ensure!(up == Axis::Z || !is_2d, "the noises are 2D, so they need a level with z up; give them a `z` column");
        let stated = self.eye_height.or(self.floor_height);
        let (eye_height, is_height_stated) = (is_2d.then(|| stated.unwrap_or(Level::PLAN_HEIGHT)), stated.is_some());
        Ok(Siting { up, eye_height, is_height_stated, ..self.site(level, self.eye_height.is_none() || !is_2d, None)? })
    }

    /// `needs_z_up` says why the crowd has z up, if it must.
    fn site(&self, level: Option<(&Path, Level)>, has_heights: bool, needs_z_up: Option<String>) -> Result<Siting> {
        let mut level = level.map(|(path, level)| (path.display().to_string(), level));
        if let Some((_, level)) = &mut level {
            self.wraps()?.iter().for_each(|&(axis, bounds)| level.open_seams(axis, bounds));
        }
        if has_heights && self.eye_height.is_some() {
            bail!(Usage("--eye-height is for a crowd without heights, and this one has its own".into()));
        }
        let eye_height = (!has_heights).then(|| self.eye_height.unwrap_or(Level::PLAN_HEIGHT));
        let is_height_stated = self.eye_height.is_some();
        let Some((name, read)) = &level else {
            let up = if needs_z_up.is_some() { Axis::Z } else { self.reading.up.unwrap_or_default() };
            return Ok(Siting { level, up, eye_height, is_height_stated });
        };
        read.warnings().iter().for_each(|warning| warn(format_args!("{name}: {warning}")));
        if let Some(reason) = needs_z_up {
            ensure!(
                read.up() == Axis::Z,
                "{reason} with z up, but z is not up in {name}. If it is, say so with --up z; if not, export the level \
                 with z up, or give 3D agents in its axes"
            );
        }
        Ok(Siting { up: read.up(), level, eye_height, is_height_stated })
    }
}

impl Siting {
    pub fn level(&self) -> Option<&Level> {
        self.level.as_ref().map(|(_, level)| level)
    }

    pub fn is_geographic(&self) -> bool {
        self.level().is_some_and(|level| level.geographic_centre().is_some())
    }

    /// Refuses a file in degrees unless the level can turn them into metres.
    pub fn check_degrees(&self, source: impl Display, in_degrees: bool) -> Result<()> {
        ensure!(
            self.is_geographic() || !in_degrees,
            "{source}: longitude and latitude need a GeoJSON or WKT --level in degrees (see --level-coordinates), \
             which turns them into metres; without one, give `x` and `y` in metres"
        );
        Ok(())
    }

    /// A file's positions in the level's coordinates. 2D ones are at the height of the eyes. `locate` names
    /// a row for an error.
    pub fn place(
        &self,
        positions: &[[f64; 3]],
        is_2d: bool,
        locate: impl Fn(usize) -> String,
    ) -> Result<Vec<[f64; 3]>> {
        if let Some((name, level)) = self.level.as_ref().filter(|_| is_2d && !self.is_height_stated)
            && let Some(fault) = level.plan_height_fault()
        {
            bail!("{name} {fault}; one height for all is set by --eye-height");
        }
        let place = |(row, &[x, y, z]): (usize, &[f64; 3])| {
            let position = [x, y, self.eye_height.filter(|_| is_2d).unwrap_or(z)];
            let Some((name, level)) = &self.level else { return Ok(position) };
            level.project(position).with_context(|| {
                format!(
                    "{}: {name} is in longitude and latitude, and {x}, {y} is no place within 500 km of it",
                    locate(row)
                )
            })
        };
        positions.iter().enumerate().map(place).collect()
    }

    pub fn is_wholly_outside(&self, placed: &[[f64; 3]]) -> bool {
        self.level().is_some_and(|level| level.is_wholly_outside(placed.iter().copied()))
    }

    pub fn warn_of_outside(&self) {
        if let Some((name, level)) = &self.level {
            let [min, max] = level.bounds();
            warn(format_args!(
                "the crowd lies wholly outside {name}, which reaches from {min:.1?} to {max:.1?}; check the units \
                 (--scale) and the axes"
            ));
        }
    }
}
