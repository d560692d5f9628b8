//! `replay`: the library's replay, written to files.

mod flags;
mod tables;

use std::io::Write;

use anyhow::{Context, Result, anyhow};
use crowdsense::io::recording::Recording;
use crowdsense::picture::{Player, Snapshot};
use crowdsense::replay::{self, ReplayError, Summary};
use indicatif::{ProgressBar, ProgressFinish};

use crate::flags::{Usage, with_flags};
use crate::output::{Cells, Outputs, counted, seen_header, warn, write_seen};
use crate::world::describe_level;
pub use flags::Replay;
use tables::{EVENTS_HEADER, write_events, write_summary, write_viewings};

impl Replay {
    pub fn run(self) -> Result<()> {
        let mut engine = self.engine.start()?;
        let mut outputs = Outputs::sparing([
            Some(&*self.recording),
            self.siting.level_path(),
            self.targets.as_deref(),
            self.air.path(),
        ]);
        let mut seen_out = outputs.open_if("--seen", self.seen.as_deref())?;
        let mut events_out = outputs.open_if("--events", self.events.as_deref())?;
        let mut summary_out = outputs.open_if("--summary", self.summary.as_deref())?;
        let mut html_out = outputs.open_if("--html", self.html.as_deref())?;
        let mut replay = self.open()?;
        replay.take_warnings().into_iter().for_each(warn);

        seen_out.iter_mut().try_for_each(|out| writeln!(out, "frame,{}", seen_header(self.details)))?;
        events_out.iter_mut().try_for_each(|out| writeln!(out, "{EVENTS_HEADER}"))?;
        let title = self.recording.file_name().unwrap_or_default().to_string_lossy();
        let mut player = Player::new().with_title(title).with_every(self.html_every as usize);
        let (interval, mut last_time, mut last_drawn) = (1.0 / replay.recording().frame_rate(), None, 0.0);
        let (mut summary, mut start, mut seconds, mut pairs, mut most) = (Summary::new(), None, 0.0, 0, 0);
        let targets: Vec<_> = replay.targets().iter().flat_map(|targets| targets.ids().map(String::from)).collect();
        let progress = ProgressBar::new(replay.recording().frames_total()).with_finish(ProgressFinish::AndClear);
        while let Some(step) = replay.step(&mut engine).map_err(|error| self.blame(error))? {
            let (frame, sightings) = (step.frame(), step.sightings());
            seconds = frame.time() - *start.get_or_insert(frame.time());
            (pairs, most) = (pairs + sightings.pair_count() as u64, most.max(frame.len()));
            if let Some(out) = &mut seen_out {
                let ids = Cells::new(frame.names().chain(targets.iter().map(String::as_str)))?;
                write_seen(out, &format!("{},", frame.number()), &ids, sightings)?;
            }
            if let Some(out) = &mut events_out {
                write_events(out, &step)?;
            }
            if summary_out.is_some() {
                summary.add(frame, sightings);
            }
            if html_out.is_some() {
                let pause = last_time.replace(frame.time()).filter(|last| frame.time() - last > 1.5 * interval);
                // The page has the smoke of its last drawn frame, and lacks any change in those that it has skipped.
                if let Some(last) = pause {
                    for change in step.smoke_since(last_drawn) {
                        let (time, scene) = change?;
                        player.push_smoke(time.max(last), &scene).context("--html")?;
                    }
                }
                let drawn = player.frame_count();
                let sight = step.sight();
                let snapshot = Snapshot::new(step.scene(), &sight, sightings).with_names(frame.names());
                let snapshot = snapshot.with_further_target_names(&targets).with_frame_number(frame.number());
                player.push(frame.time(), &snapshot).context("--html (see --html-every)")?;
                last_drawn = if player.frame_count() > drawn { frame.time() } else { last_drawn };
            }
            progress.inc(1);
        }
        drop(progress);
        replay.take_warnings().into_iter().for_each(warn);
        summary_out.iter_mut().try_for_each(|out| match self.targets {
            Some(_) => write_viewings(out, &summary, &targets),
            None => write_summary(out, &summary),
        })?;
        html_out.iter_mut().try_for_each(|out| out.write_all(player.to_html().as_bytes()))?;

        let mut report = outputs.commit([seen_out, events_out, summary_out, html_out])?;
        let (recording, path) = (replay.recording(), self.recording.display());
        let (frames, rate) = (counted(recording.frames_total(), "frame"), recording.frame_rate());
        let with = if recording.has_eye_heights() { "with" } else { "without" };
        report.fact("recording", format_args!("{path}: {frames} over {seconds:.1} s, at a frame rate of {rate:.2}"))?;
        report.fact("crowd", format_args!("up to {most} at once, {with} eye heights"))?;
        if let Some(path) = &self.targets {
            report.fact("targets", format_args!("{}: {}", path.display(), counted(targets.len(), "target")))?;
        }
        report.fact("level", describe_level(replay.level(), replay.up(), replay.eye_height()))?;
        Ok(report.fact("seen", format_args!("{} over all frames", counted(pairs, "pair")))?)
    }

    fn open(&self) -> Result<replay::Replay> {
        let recording = Recording::open(&self.recording, &self.recording_options()?)?;
        let (path, reading) = (self.siting.level_path(), &self.siting.reading);
        let mut options = self.replay_options()?;
        if path.is_none() && recording.geometry_wkt().is_some() {
            options = options.with_geometry_options(reading.options());
        } else if let Some((path, level)) = path.zip(reading.read(path)?) {
            level.warnings().iter().for_each(|warning| warn(format_args!("{}: {warning}", path.display())));
            options = options.with_level(path.display().to_string(), level);
        }
        replay::Replay::new(recording, options).map_err(|error| self.blame(error))
    }

    fn blame(&self, error: ReplayError) -> anyhow::Error {
        match error {
            ReplayError::Options(cause) => anyhow!(Usage(cause)),
            ReplayError::Engine { context, error } => with_flags(error, self.sight.way_round_limits()).context(context),
            other => other.into(),
        }
    }
}
