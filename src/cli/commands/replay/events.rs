//! The events file.

use std::collections::HashMap;

use anyhow::{Context, Result};
use crowdsense::Tracker;
use crowdsense::io::recording::Frame;

use crate::output::{Cells, Output};

/// Writes the tracker's events under people's names, which it keeps only while an event can still need them.
pub struct EventLog {
    memory: f64,
    /// Each person's cell, and when they were last present.
    people: HashMap<u64, (Box<[u8]>, f64)>,
    last_time: f64,
    size_after_pruning: usize,
}

impl EventLog {
    pub const HEADER: &str = "frame,time,event,observer,target";

    pub fn new(memory: f64) -> Self {
        Self { memory, people: HashMap::new(), last_time: f64::NEG_INFINITY, size_after_pruning: 0 }
    }

    pub fn write(&mut self, out: &mut Output, frame: &Frame, cells: &Cells, tracker: &Tracker) -> Result<()> {
        for (row, &id) in frame.ids().iter().enumerate() {
            self.people.entry(id).or_insert_with(|| (cells[row].into(), 0.0)).1 = frame.time();
        }
        let moment = format!("{},{}", frame.number(), frame.time());
        let cell = |id| self.people.get(&id).map(|(cell, _)| &**cell).context("an event names someone unknown");
        for event in tracker.events() {
            out.row([moment.as_bytes(), event.kind.name().as_bytes(), cell(event.observer)?, cell(event.target)?])?;
        }
        if self.people.len() > 2 * self.size_after_pruning {
            self.people.retain(|_, (_, present)| self.last_time - *present <= self.memory);
            self.size_after_pruning = self.people.len();
        }
        self.last_time = frame.time();
        Ok(())
    }
}
