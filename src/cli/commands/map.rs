//! `map`: a value for each spot of a floor.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use crowdsense::Error;
use crowdsense::map::{Floor, FloorMap, MapOptions, Measure};
use crowdsense::picture::{Picture, PictureOptions};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::flags::{EngineFlags, SightFlags, Usage, value};
use crate::output::{Output, Outputs, PictureFormat, counted, milliseconds, warn, warn_of_idle};
use crate::world::{FloorFlags, HearingFlags, World, WorldFlags, axis_name};

const ISOVIST: [Measure; 6] =
    [Measure::Area, Measure::Perimeter, Measure::Occlusivity, Measure::Drift, Measure::MinRadial, Measure::MaxRadial];

const PROGRESS_STEPS: u64 = 1000;

#[derive(Args)]
// A map needs no agents.
#[command(mut_args(|arg| match arg.get_id().as_str() {
    "agents" => arg.required_unless_present("out").help("The cameras or guards whose coverage is mapped: an agents table"),
    "targets" => arg.help("The signs to read: a table of id,x,y,z, and perhaps fx,fy,fz and contrast"),
    "noises" => arg.help("The noises whose level is mapped: a table of id,x,y,z,level, and perhaps frequency"),
    "nearest" | "silhouette" | "pair_limit" | "memory_limit" => arg.hide(true),
    _ => arg,
}))]
pub struct Map {
    /// What to map, with commas between several: area, perimeter, occlusivity, drift, min_radial, max_radial,
    /// connectivity, coverage, signs or received [default: coverage with --agents, signs with --targets, received with
    /// --noises, and else the first six]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    measure: Vec<Measure>,
    /// Write a picture of the first measure (.svg or .png), or else a table of x,y,z and every measure; - is standard
    /// output. May be repeated
    #[arg(long, value_name = "OUT", required = true)]
    out: Vec<PathBuf>,
    /// How far a spot sees [default: 30 for signs, else without limit]
    #[arg(long, value_name = "M", value_parser = value::reach)]
    range: Option<f64>,
    /// Let the agents' bodies block sight
    #[arg(long)]
    bodies: bool,
    /// The level in dB under which a noise is not heard
    #[arg(long, value_name = "DB", default_value_t = 0.0, allow_negative_numbers = true)]
    threshold: f32,
    /// The width of a picture [default: 1200]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(100..=8192))]
    width: Option<u32>,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    floor: FloorFlags,
    #[command(flatten)]
    hearing: HearingFlags,
    #[command(flatten)]
    sight: SightFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Map {
    pub fn run(mut self) -> Result<()> {
        if !self.world.siting.wraps()?.is_empty() {
            bail!(Usage("a map does not wrap; leave out --wrap".into()));
        }
        self.world.siting.floor_height = self.floor.flat_height();
        let (measures, formats) =
            (self.measures()?, self.out.iter().map(|path| format_of(path)).collect::<Result<Vec<_>>>()?);
        let mut engine = self.engine.start()?;
        let mut outputs = Outputs::sparing(self.world.paths().into_iter().chain([self.hearing.path()]));
        let mut outs = self.out.iter().map(|path| outputs.open("--out", path)).collect::<Result<Vec<_>>>()?;
        let world = self.hearing.load(&self.world)?;
        self.sight.warn_of_idle("a map");
        let is_of_spots = |measure: &Measure| !matches!(measure, Measure::Coverage | Measure::Received);
        let has_idle_range = self.range.is_some() && !measures.iter().any(is_of_spots);
        let has_idle_threshold = self.threshold != 0.0 && !measures.contains(&Measure::Received);
        warn_of_idle([("--range", has_idle_range), ("--threshold", has_idle_threshold)], "these measures");
        let (World { stage, crowd, .. }, floor) = (&world, self.floor.lay(&world)?);

        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
        let bar = ProgressBar::new(PROGRESS_STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        let (progress, start) = (|share: f64| bar.set_position((share * PROGRESS_STEPS as f64) as u64), Instant::now());
        let identities: Vec<_> = (0..crowd.ids.len() as u32).map(Some).collect();
        let options = self.options(&world, &identities).with_progress(&progress);
        let maps = engine.map(&stage.scene, &floor, &measures, &options).map_err(|error| blame(&world, error))?;
        bar.finish_and_clear();
        let time = start.elapsed();
        world.warn_of(engine.warnings());

        let options = self.width.into_iter().fold(PictureOptions::new(), PictureOptions::with_width);
        let draw = || Picture::floor_map(&stage.scene, &floor, &maps[0], &options);
        for (out, format) in outs.iter_mut().zip(formats) {
            match format {
                Some(PictureFormat::Png) => out.write_all(&draw()?.to_png())?,
                Some(_) => out.write_all(draw()?.to_svg().as_bytes())?,
                None => write_table(out, &floor, &maps)?,
            }
        }

        let mut report = outputs.commit(outs.into_iter().map(Some))?;
        report.fact("level", stage.describe())?;
        let (spots, spacing, up) = (counted(floor.len(), "spot"), floor.spacing(), stage.siting.up);
        let height = floor.height();
        report.fact("floor", format_args!("{spots}, {spacing} apart, laid at {} = {height}", axis_name(up)))?;
        maps.iter().try_for_each(|map| report.fact("map", describe(map)))?;
        Ok(report.fact("time", milliseconds(time))?)
    }

    fn measures(&self) -> Result<Vec<Measure>> {
        let inputs = [
            (Measure::Coverage, "--agents", self.world.has_crowd()),
            (Measure::Signs, "--targets", self.world.has_targets()),
            (Measure::Received, "--noises", self.hearing.path().is_some()),
        ];
        if let Some((measure, flag, _)) =
            inputs.iter().find(|(measure, _, given)| !given && self.measure.contains(measure))
        {
            bail!(Usage(format!("--measure {measure} needs {flag}")));
        } else if self.bodies && !self.world.has_crowd() {
            bail!(Usage("--bodies needs --agents".into()));
        }
        let given = inputs.into_iter().filter_map(|(measure, _, given)| given.then_some(measure)).collect();
        Ok([self.measure.clone(), given].into_iter().find(|list: &Vec<_>| !list.is_empty()).unwrap_or(ISOVIST.into()))
    }

    /// `identities` numbers the crowd, so that nobody's own body is in their way.
    fn options<'a>(
        &self,
        World { crowd, signs, sounds, .. }: &'a World,
        identities: &'a [Option<u32>],
    ) -> MapOptions<'a> {
        let sight = crowd.sight(&self.sight);
        let mut options = MapOptions::new()
            .with_mask(self.sight.mask())
            .with_threshold(self.threshold)
            .with_observers(sight.observers().with_identity(identities));
        options = self.range.map_or(options, |range| options.with_range(range as f32));
        if crowd.has_worlds() {
            warn(format_args!(
                "{}: a map is of world 0, so the agents of other worlds do not count",
                crowd.lines.source
            ));
        }
        if self.bodies {
            crowd.warn_unless_it_has_bodies();
            options = options.with_bodies(*sight.targets());
        }
        let options = signs.iter().fold(options, |options, signs| options.with_signs(signs.targets()));
        sounds.iter().fold(options, |options, sounds| options.with_noises(sounds.noises()))
    }
}

/// None for a table.
fn format_of(path: &Path) -> Result<Option<PictureFormat>> {
    match PictureFormat::of(path).ok().filter(|_| path.extension().is_some()) {
        Some(PictureFormat::Html) => bail!(Usage(format!("{}: a map's picture is .svg or .png", path.display()))),
        format => Ok(format),
    }
}

fn blame(world: &World, error: Error) -> anyhow::Error {
    match error {
        Error::BadValue { field: "listeners.threshold", value, expected, .. } => {
            anyhow!("--threshold is {value}, but must be {expected}")
        }
        Error::BadValue { field: "the number of spots", .. } => anyhow!("{error} (see --spacing and --range)"),
        other => world.blame(other),
    }
}

/// A spot that hears nothing has an empty cell.
fn write_table(out: &mut Output, floor: &Floor, maps: &[FloorMap]) -> io::Result<()> {
    write!(out, "x,y,z")?;
    maps.iter().try_for_each(|map| write!(out, ",{}", map.measure()))?;
    // Digits far below the spacing would show only the rounding of the engine's coordinates.
    let scale = 10f64.powi((3 - f64::from(floor.spacing() * 1.001).log10().floor() as i32).max(3));
    for (row, spot) in floor.spots_f64().enumerate() {
        let [x, y, z] = spot.map(|value| (value * scale).round() / scale + 0.0);
        write!(out, "\n{x},{y},{z}")?;
        for value in maps.iter().map(|map| map.values()[row]) {
            if value.is_nan() { write!(out, ",") } else { write!(out, ",{value}") }?;
        }
    }
    writeln!(out)
}

fn describe(map: &FloorMap) -> String {
    let (measure, values) = (map.measure(), || map.values().iter().copied().filter(|value| !value.is_nan()));
    let Some((least, most)) = values().reduce(f32::min).zip(values().reduce(f32::max)) else {
        return format!("{measure} is empty at every spot");
    };
    let mean = values().map(f64::from).sum::<f64>() / values().count() as f64;
    let share = |count: usize| 100.0 * count as f64 / map.values().len() as f64;
    match measure {
        Measure::Connectivity => format!("{measure} from {least} to {most}, {mean:.1} on average"),
        Measure::Coverage | Measure::Signs => {
            let reached = share(values().filter(|&count| count > 0.0).count());
            format!("{measure} from {least} to {most}, and above 0 at {reached:.1}% of the spots")
        }
        Measure::Received => {
            format!(
                "{measure} from {least:.1} to {most:.1} dB, and heard at {:.1}% of the spots",
                share(values().count())
            )
        }
        _ => format!("{measure} from {least:.2} to {most:.2}, {mean:.2} on average"),
    }
}
