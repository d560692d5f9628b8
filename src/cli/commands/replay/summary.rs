//! The summary file: one row for each person.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use crowdsense::Sightings;
use crowdsense::io::recording::Frame;

use crate::output::{Cells, Output};

const HEADER: &str = "id,frames,seconds,seen,seen_mean,seeing_seconds,seen_by,seen_by_mean,seen_by_seconds";

/// People in the order of their first appearance.
#[derive(Default)]
pub struct Summary {
    indices: HashMap<u64, u32>,
    people: Vec<Person>,
    frames: u64,
    last_time: f64,
}

#[derive(Default)]
struct Person {
    name: String,
    frames: u64,
    /// The frame, counted from 0, that follows their latest.
    next_frame: Option<u64>,
    seconds: f64,
    /// Everyone they have seen, sorted.
    targets: Vec<u32>,
    seen: Tally,
    seen_by: Tally,
}

#[derive(Default)]
struct Tally {
    people: u64,
    pairs: u64,
    seconds: f64,
}

impl Tally {
    fn add(&mut self, pairs: usize, seconds: f64) {
        self.pairs += pairs as u64;
        self.seconds += if pairs > 0 { seconds } else { 0.0 };
    }

    fn cells(&self, frames: u64) -> String {
        format!("{},{:.3},{:.3}", self.people, self.pairs as f64 / frames as f64, self.seconds)
    }
}

impl Summary {
    /// As in the tracker, what a frame shows counts as having held since the frame before.
    pub fn add(&mut self, frame: &Frame, sightings: &Sightings) {
        let indices: Vec<u32> =
            frame.ids().iter().zip(frame.names()).map(|(&id, name)| self.index_of(id, name)).collect();
        let mut watchers = vec![0; frame.len()];
        sightings.iter().flatten().for_each(|&target| watchers[target as usize] += 1);
        for (row, targets) in sightings.iter().enumerate() {
            let person = &mut self.people[indices[row] as usize];
            let seconds = if person.next_frame == Some(self.frames) { frame.time() - self.last_time } else { 0.0 };
            (person.frames, person.next_frame) = (person.frames + 1, Some(self.frames + 1));
            person.seconds += seconds;
            person.seen.add(targets.len(), seconds);
            person.seen_by.add(watchers[row], seconds);

            let targets = targets.iter().map(|&target| indices[target as usize]);
            let new: Vec<u32> = targets.filter(|target| person.targets.binary_search(target).is_err()).collect();
            if !new.is_empty() {
                person.seen.people += new.len() as u64;
                person.targets.extend(&new);
                person.targets.sort();
                new.iter().for_each(|&target| self.people[target as usize].seen_by.people += 1);
            }
        }
        (self.frames, self.last_time) = (self.frames + 1, frame.time());
    }

    pub fn write(&self, out: &mut Output) -> Result<()> {
        let ids = Cells::new(self.people.iter().map(|person| &person.name))?;
        writeln!(out, "{HEADER}")?;
        for (row, Person { frames, seconds, seen, seen_by, .. }) in self.people.iter().enumerate() {
            let measures = format!("{frames},{seconds:.3},{},{}", seen.cells(*frames), seen_by.cells(*frames));
            out.row([&ids[row], measures.as_bytes()])?;
        }
        Ok(())
    }

    fn index_of(&mut self, id: u64, name: &str) -> u32 {
        *self.indices.entry(id).or_insert_with(|| {
            self.people.push(Person { name: name.into(), ..Person::default() });
            self.people.len() as u32 - 1
        })
    }
}
