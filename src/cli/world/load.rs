//! From the input flags to a world.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use crowdsense::dataset::Dataset;
use crowdsense::io::table::{AgentTable, NoiseTable};

use super::lines::Lines;
use super::{Crowd, Signs, Siting, SitingFlags, Sounds, Stage, World};
use crate::flags::{AirFlags, Usage};
use crate::output::warn;

#[derive(Args)]
pub struct WorldFlags {
    /// The crowd: a table of id,x,y,z,fx,fy,fz,fov,range, without z and fz in 2D
    #[arg(long, value_name = "FILE", required_unless_present = "dataset")]
    agents: Option<PathBuf>,
    /// A generated crowd, level and noises in place of files, such as town-10k
    #[arg(long, value_name = "NAME")]
    #[arg(conflicts_with_all = ["agents", "level", "scale", "up", "wall_height", "layer", "transmission", "transparency"])]
    #[arg(conflicts_with_all = ["level_coordinates", "no_osm_rules", "eye_height"])]
    dataset: Option<String>,
    /// What the agents look for, in place of each other: a table of id,x,y,z, and perhaps fx,fy,fz and contrast
    #[arg(long, value_name = "FILE")]
    targets: Option<PathBuf>,
    #[command(flatten)]
    pub siting: SitingFlags,
    #[command(flatten)]
    air: AirFlags,
}

impl WorldFlags {
    pub fn paths(&self) -> [Option<&Path>; 5] {
        [
            self.agents.as_deref(),
            self.dataset.as_deref().map(Path::new).filter(|path| is_description(path)),
            self.siting.level_path(),
            self.targets.as_deref(),
            self.air.path(),
        ]
    }

    pub fn is_dataset(&self) -> bool {
        self.dataset.is_some()
    }

    pub fn has_crowd(&self) -> bool {
        self.agents.is_some() || self.is_dataset()
    }

    pub fn has_targets(&self) -> bool {
        self.targets.is_some()
    }

    /// Warns of the flags that only sight lines heed.
    pub fn warn_of_idle(&self, work: &str) {
        crate::output::warn_of_idle([("--targets", self.has_targets())], work);
        self.air.warn_of_idle(work);
    }

    pub fn load(&self, noises: Option<&Path>) -> Result<World> {
        let mut world = match (&self.agents, &self.dataset, noises) {
            (Some(path), ..) => self.read(path, noises),
            (None, Some(name), None) => generate(name),
            (None, None, _) => self.read_without_agents(noises),
            _ => bail!(Usage("--noises goes with --agents, since a dataset has its own".into())),
        }?;
        self.siting.wraps()?.iter().try_for_each(|&(axis, bounds)| world.stage.scene.set_wrap(axis, bounds))?;
        self.air.fill(&mut world.stage)?;
        world.signs = self.targets.as_deref().map(|path| Signs::read(path, &world.stage)).transpose()?;
        if let Some(signs) =
            world.signs.as_ref().filter(|signs| signs.table.worlds().is_none() && world.crowd.has_worlds())
        {
            warn(format!(
                "{}: there is no `world` column, so only the agents of world 0 see these",
                signs.lines.source
            ));
        }
        Ok(world)
    }

    fn read(&self, path: &Path, noises: Option<&Path>) -> Result<World> {
        let agents = AgentTable::read(path)?;
        let siting = self.siting.for_agents(path, agents.is_2d())?;
        let lines = Lines::new(path, agents.lines());
        let placed = place(&siting, agents.positions(), agents.is_2d(), agents.is_geographic(), &lines)?;
        if siting.is_wholly_outside(&placed) && self.siting.wraps()?.is_empty() {
            siting.warn_of_outside();
        }
        siting.level().and_then(|level| level.horizon_warning(&placed)).into_iter().for_each(warn);
        let stage = Stage::around(siting, &placed)?;
        let sounds = noises.map(|path| read_sounds(path, &agents, &stage)).transpose()?;
        let crowd = Crowd::from_table(agents, lines, placed);
        Ok(World { stage, crowd, sounds, signs: None })
    }

    /// Only a map may have no agents.
    fn read_without_agents(&self, noises: Option<&Path>) -> Result<World> {
        let table = noises.map(NoiseTable::read).transpose()?;
        let siting = self.siting.without_agents(table.as_ref())?;
        let middle = siting.level().map(|level| level.origin().point());
        let stage = Stage::around(siting, middle.as_slice())?;
        let sounds = noises.zip(table).map(|(path, table)| place_sounds(path, table, None, &stage)).transpose()?;
        Ok(World { stage, crowd: Crowd::default(), sounds, signs: None })
    }
}

/// A built-in dataset, or the one that a TOML file describes.
pub fn find_dataset(name: &str) -> Result<Dataset> {
    if !is_description(Path::new(name)) {
        return Ok(Dataset::named(name)?);
    }
    let read = || -> Result<Dataset> { Ok(Dataset::parse(&std::fs::read_to_string(name)?)?) };
    read().with_context(|| name.to_owned())
}

fn is_description(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn generate(name: &str) -> Result<World> {
    let scenario = find_dataset(name)?.generate();
    Ok(World {
        stage: Stage::of_scenario(&scenario),
        sounds: Some(Sounds::from_scenario(&scenario, name)),
        crowd: Crowd::from_scenario(scenario, name),
        signs: None,
    })
}

fn read_sounds(path: &Path, agents: &AgentTable, stage: &Stage) -> Result<Sounds> {
    let noises = NoiseTable::read(path)?;
    ensure!(
        !noises.is_2d() || agents.is_2d() || noises.is_empty(),
        "{}: the column `z` is missing, and the agents have one",
        path.display()
    );
    if noises.worlds().is_none() && agents.worlds().is_some_and(|worlds| worlds.iter().any(|&world| world != 0)) {
        warn(format!("{}: there is no `world` column, so only the agents of world 0 hear these", path.display()));
    }
    place_sounds(path, noises, Some(agents), stage)
}

fn place_sounds(path: &Path, noises: NoiseTable, agents: Option<&AgentTable>, stage: &Stage) -> Result<Sounds> {
    noises.warnings().iter().for_each(|warning| warn(format_args!("{}: {warning}", path.display())));
    let lines = Lines::new(path, noises.lines());
    let placed = place(&stage.siting, noises.positions(), noises.is_2d(), noises.is_geographic(), &lines)?;
    Sounds::from_table(noises, lines, placed, agents)
}

fn place(
    siting: &Siting,
    positions: &[[f64; 3]],
    is_2d: bool,
    in_degrees: bool,
    lines: &Lines,
) -> Result<Vec<[f64; 3]>> {
    siting.check_degrees(&lines.source, in_degrees)?;
    siting.place(positions, is_2d, |row| lines.locate(row))
}
