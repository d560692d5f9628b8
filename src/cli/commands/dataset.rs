//! `dataset`: the generated datasets, listed or written as files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use crowdsense::dataset::Dataset;

use crate::output::{Outputs, Report, counted, warn};
use crate::world::find_dataset;

#[derive(Args)]
pub struct Export {
    /// A name, perhaps with a number of agents as in town-10k, or a .toml description [default: list the names]
    name: Option<String>,
    /// The folder in which to write agents.csv, noises.csv and, unless the place is open, level.obj
    #[arg(long, value_name = "DIR", requires = "name")]
    out: Option<PathBuf>,
}

impl Export {
    pub fn run(self) -> Result<()> {
        match (&self.name, &self.out) {
            (Some(name), Some(folder)) => write(&find_dataset(name)?, folder),
            (Some(name), None) => describe(name),
            (None, _) => Dataset::names().try_for_each(describe),
        }
    }
}

fn describe(name: &str) -> Result<()> {
    let dataset = find_dataset(name)?;
    Ok(Report::on_stdout().fact(name, format_args!("{} ({})", dataset.about(), counted(dataset.agents(), "agent")))?)
}

fn write(dataset: &Dataset, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let (scenario, mut outputs) = (dataset.generate(), Outputs::default());
    let [agents, noises, level] = ["agents.csv", "noises.csv", "level.obj"].map(|name| folder.join(name));
    let has_level = scenario.triangles() > 0;
    let (mut agents_out, mut noises_out) = (outputs.open("--out", &agents)?, outputs.open("--out", &noises)?);
    let mut level_out = outputs.open_if("--out", has_level.then_some(&level))?;
    scenario.write_agents(&mut agents_out)?;
    scenario.write_noises(&mut noises_out)?;
    level_out.iter_mut().try_for_each(|out| scenario.write_level(out))?;

    let mut report = outputs.commit([Some(agents_out), Some(noises_out), level_out])?;
    report.fact("crowd", format_args!("{}: {}", agents.display(), counted(scenario.len(), "agent")))?;
    report.fact("noises", format_args!("{}: {}", noises.display(), counted(scenario.noises().len(), "noise")))?;
    if has_level {
        report.fact("level", format_args!("{}: {}", level.display(), counted(scenario.triangles(), "triangle")))?;
    } else if level.exists() {
        warn(format_args!("this dataset has no level, so {} does not belong to it", level.display()));
    }
    Ok(())
}
