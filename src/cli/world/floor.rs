//! From the flags of a floor to its spots.

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use crowdsense::io::level::Level;
use crowdsense::map::Floor;
use crowdsense::{Axis, Error, Origin};

use super::{Stage, World};
use crate::flags::{Usage, value};
use crate::output::warn;

/// Unless it is given, the spacing is the finest round one that makes at most so many cells.
const USUAL_CELLS: f64 = 100_000.0;

#[derive(Args)]
#[command(next_help_heading = "Floor")]
pub struct FloorFlags {
    /// The distance between spots [default: a round one that gives up to 100,000]
    #[arg(long, value_name = "M", value_parser = value::positive)]
    spacing: Option<f64>,
    /// Where the spots are along the up axis [default: the eye height, or 1.6; with --drape, over the level]
    #[arg(long, value_name = "M", value_parser = value::coordinate, allow_negative_numbers = true)]
    height: Option<f64>,
    /// Map the box between two corners, in the agents' coordinates without the up axis [default: the level]
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = value::window, allow_hyphen_values = true)]
    window: Option<[[f64; 2]; 2]>,
    /// Drop each spot to this height over the ground below it, and leave out those with no ground
    #[arg(long, value_name = "M", value_parser = value::size)]
    drape: Option<f64>,
    /// Keep the spots inside solids and outside the walkable area too
    #[arg(long)]
    keep_solids: bool,
}

impl FloorFlags {
    /// The height of all the spots, if that is stated.
    pub fn flat_height(&self) -> Option<f64> {
        self.height.filter(|_| self.drape.is_none())
    }

    pub fn lay(&self, world: &World) -> Result<Floor> {
        let Stage { siting, dataset_occluders, scene, .. } = &world.stage;
        let [corner, opposite] = self.corners(world)?;
        let sides = [0, 1].map(|axis| (corner[axis] - opposite[axis]).abs());
        if sides.contains(&0.0) {
            bail!(Usage("there is no area to map; give a --level, or a --window".into()));
        }
        let spacing = self.spacing.unwrap_or_else(|| round_spacing(sides));
        let height = self.height(&world.stage)?;

        let floor = Floor::new(siting.up, corner, opposite, spacing as f32, height).map_err(in_flags)?;
        let floor = match siting.level() {
            _ if self.keep_solids => floor,
            Some(level) => level.walkable(floor, Origin::default()).map_err(in_flags)?,
            None => floor.without_solids(dataset_occluders)?,
        };
        ensure!(
            !floor.is_empty(),
            "every spot is inside a solid or outside the walkable area; check --window, --height and --spacing, or \
             give --keep-solids"
        );
        let Some(lift) = self.drape else { return Ok(floor) };
        let floor = floor.draped(scene, u32::MAX, lift as f32)?;
        ensure!(!floor.is_empty(), "--drape finds no ground under any spot; it is for a mesh, and starts at --height");
        Ok(floor)
    }

    /// Two opposite corners, in the level's plan coordinates.
    fn corners(&self, World { stage, crowd, .. }: &World) -> Result<[[f64; 2]; 2]> {
        let plan = |point: [f64; 3]| stage.siting.up.split(point).0;
        Ok(match (self.window, stage.siting.level()) {
            (Some(window), _) => stage.window(window)?,
            (None, Some(level)) => level.bounds().map(plan),
            (None, None) => [f64::min, f64::max].map(|pick| {
                let corner = crowd.positions.iter().map(|&at| plan(at)).reduce(|a, b| [0, 1].map(|n| pick(a[n], b[n])));
                corner.unwrap_or_default()
            }),
        })
    }

    /// In the level's coordinates.
    fn height(&self, Stage { siting, .. }: &Stage) -> Result<f64> {
        let usual = siting.eye_height.unwrap_or(Level::PLAN_HEIGHT);
        let mesh = siting.level.as_ref().filter(|(_, level)| !level.is_plan());
        let (None, Some((name, level))) = (self.height, mesh) else { return Ok(self.height.unwrap_or(usual)) };
        let [bottom, top] = level.bounds().map(|corner| siting.up.split(corner).1);
        if self.drape.is_some() {
            return Ok(top + 1.0);
        }
        let axis = axis_name(siting.up);
        let reach = format!("{name} reaches from {axis} = {bottom} to {top}, and the spots are at {usual}");
        ensure!(bottom <= usual, "{reach}; say where they are with --height, or lay them on the ground with --drape");
        if top < usual {
            warn(format_args!("{reach}, over all of it; see --height"));
        }
        Ok(usual)
    }
}

pub fn axis_name(axis: Axis) -> String {
    format!("{axis:?}").to_lowercase()
}

fn round_spacing([a, b]: [f64; 2]) -> f64 {
    let finest = (a * b / USUAL_CELLS).sqrt().min(a.min(b) / 2.0);
    let decade = 10f64.powi(finest.log10().floor() as i32);
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * decade).find(|&spacing| spacing >= finest).unwrap_or(10.0 * decade)
}

fn in_flags(error: Error) -> anyhow::Error {
    match error {
        Error::BadValue { field: "floor.spacing", value, expected, .. } => {
            anyhow!("--spacing is {value}, but must be {expected}")
        }
        Error::BadValue { field: "floor.height", .. } => anyhow!("{error} (see --height and --drape)"),
        Error::BadValue { field: "the floor", .. } => anyhow!("{error} (see --spacing and --window)"),
        other => other.into(),
    }
}
