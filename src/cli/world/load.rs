//! From the input flags to a world.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use crowdsense::io::table::{AgentTable, NoiseTable};

use super::lines::Lines;
use super::{Crowd, Siting, SitingFlags, Sounds, Stage, World};

#[derive(Args)]
pub struct WorldFlags {
    /// The crowd: a table of id,x,y,z,fx,fy,fz,fov,range, without z and fz in 2D
    #[arg(long, value_name = "FILE")]
    agents: PathBuf,
    #[command(flatten)]
    siting: SitingFlags,
}

impl WorldFlags {
    pub fn paths(&self) -> [Option<&Path>; 2] {
        [Some(&self.agents), self.siting.level_path()]
    }

    pub fn load(&self, noises: Option<&Path>) -> Result<World> {
        let path = &self.agents;
        let agents = AgentTable::read(path)?;
        let siting = self.siting.for_agents(path, agents.is_2d())?;
        let lines = Lines::new(path, agents.lines());
        let placed = place(&siting, agents.positions(), agents.is_geographic(), &lines)?;
        if siting.is_wholly_outside(&placed) {
            siting.warn_of_outside();
        }
        let stage = Stage::around(siting, &placed)?;
        let crowd = Crowd::from_table(&agents, lines, stage.to_local(&placed));
        let sounds = noises.map(|path| read_sounds(path, &agents, &stage)).transpose()?;
        Ok(World { stage, crowd, sounds })
    }
}

fn read_sounds(path: &Path, agents: &AgentTable, stage: &Stage) -> Result<Sounds> {
    let noises = NoiseTable::read(path)?;
    ensure!(
        noises.is_2d() == agents.is_2d() || noises.is_empty(),
        "{}: the noises and the agents must be both 2D or both 3D, but only the {} have a `z` column",
        path.display(),
        if noises.is_2d() { "agents" } else { "noises" }
    );
    let lines = Lines::new(path, noises.lines());
    let placed = place(&stage.siting, noises.positions(), noises.is_geographic(), &lines)?;
    Sounds::from_table(&noises, lines, stage.to_local(&placed), agents)
}

fn place(siting: &Siting, positions: &[[f64; 3]], in_degrees: bool, lines: &Lines) -> Result<Vec<[f64; 3]>> {
    ensure!(
        siting.is_geographic() || !in_degrees,
        "{}: longitude and latitude need a GeoJSON --level in degrees, which turns them into metres; without one, give \
         `x` and `y` in metres",
        lines.source
    );
    siting.place(positions, |row| lines.locate(row))
}
