//! The tracker.

use std::sync::Mutex;

use crowdsense::{Awareness, Contact, Error, EventKind};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::arrays::Flat;
use crate::errors::refused;
use crate::frames::{ListenerArrays, SightArrays};
use crate::results::{Hearings, Sightings};
use crate::spares::lock;
use crate::threads::Threads;

/// In the order of Python's `EventKind`.
const KINDS: [EventKind; 3] = [EventKind::Gained, EventKind::Lost, EventKind::Forgotten];

type ContactTuple = (u64, bool, [f32; 3], f64, f32);
type HeardTuple = ([f32; 3], f64, u32, f32, Option<u64>);

#[pyclass(frozen, module = "crowdsense._native")]
pub struct Tracker(Mutex<crowdsense::Tracker>);

impl Tracker {
    /// Locks outside the pool: a pool thread that held the lock could pick up another job that waits for it.
    fn tick(
        &self,
        py: Python,
        threads: &Threads,
        tick: impl FnOnce(&mut crowdsense::Tracker) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let pool = threads.pool(py)?;
        self.locked(py, |tracker| pool.install(|| tick(tracker))).map_err(refused)
    }

    fn locked<R: Send>(&self, py: Python, work: impl FnOnce(&mut crowdsense::Tracker) -> R + Send) -> R {
        py.detach(|| work(&mut lock(&self.0)))
    }
}

#[pymethods]
impl Tracker {
    #[new]
    fn new(memory: f64, awareness: Option<[f32; 3]>) -> PyResult<Self> {
        let mut tracker = crowdsense::Tracker::new(memory).map_err(refused)?;
        if let Some([rise, decay, half_distance]) = awareness {
            tracker = tracker.with_awareness(Awareness::new(rise, decay, half_distance).map_err(refused)?);
        }
        Ok(Self(Mutex::new(tracker)))
    }

    fn copy(&self, py: Python) -> Self {
        Self(Mutex::new(self.locked(py, |tracker| tracker.clone())))
    }

    fn see(&self, py: Python, time: f64, sight: SightArrays, seen: &Sightings) -> PyResult<()> {
        sight.read(|sight| self.tick(py, &seen.threads, |tracker| tracker.see(time, sight, &seen.loan.value)))
    }

    fn hear(&self, py: Python, time: f64, listeners: ListenerArrays, heard: &Hearings) -> PyResult<()> {
        let listeners = listeners.read()?;
        self.tick(py, &heard.threads, |tracker| tracker.hear(time, &listeners, &heard.loan.value))
    }

    fn events<'py>(&self, py: Python<'py>) -> (Flat<'py, u8>, Flat<'py, u64>, Flat<'py, u64>) {
        let number = |kind| KINDS.iter().take_while(|&&known| known != kind).count() as u8;
        let (kinds, observers, targets): (Vec<_>, Vec<_>, Vec<_>) = self.locked(py, |tracker| {
            tracker.events().map(|event| (number(event.kind), event.observer, event.target)).collect()
        });
        (kinds.into_pyarray(py), observers.into_pyarray(py), targets.into_pyarray(py))
    }

    fn contacts(&self, py: Python, observer: u64) -> Vec<ContactTuple> {
        let tuple = |known: Contact| (known.target, known.visible, known.position, known.time, known.awareness);
        self.locked(py, |tracker| tracker.contacts(observer).map(tuple).collect())
    }

    fn last_heard(&self, py: Python, listener: u64) -> Option<HeardTuple> {
        let heard = self.locked(py, |tracker| tracker.last_heard(listener))?;
        Some((heard.position, heard.time, heard.kind, heard.strength, heard.source))
    }
}
