//! The one driver of every batch call. It owns the threads, the back end, the limit and the timing:
//! a [`Sweep`] says what to find for each row, and a [`Sink`] what becomes of it.

mod limit;

use std::ops::ControlFlow;

use self::limit::Limit;
pub(crate) use self::limit::Size;
use crate::base::parallel::{self, Workers};
use crate::base::{Cancel, Cancellation, Error, Warning};
use crate::lanes::{Lanes, Supported, dispatch};
use crate::results::{Columns, Meter, SharedLists, Stats};

/// Takes a row and its results, and breaks if the frame is to stop.
pub(crate) trait Emit<S: Sweep>: FnMut(usize, S::Output<'_>) -> ControlFlow<()> {}

impl<S: Sweep, F: FnMut(usize, S::Output<'_>) -> ControlFlow<()>> Emit<S> for F {}

/// The stages that each of a set of rows goes through. Rows go in groups, which share what work they can.
pub(crate) trait Sweep: Sized + Sync {
    /// One thread's working memory.
    type Scratch: Default + Send;
    /// One row's results.
    type Output<'a>: Copy;

    fn groups(&self) -> usize;

    /// The fewest groups that are worth a thread.
    fn grain(&self) -> usize {
        parallel::FEWEST_TASKS
    }

    /// A group's rows, if they are scattered over the results. There are none past the last group.
    fn scattered_rows(&self, _group: usize) -> &[u32] {
        &[]
    }

    /// Emits each row of a group.
    fn run<L: Lanes>(
        &self,
        group: usize,
        scratch: &mut Self::Scratch,
        meter: &mut Meter,
        emit: impl Emit<Self>,
    ) -> ControlFlow<()>;
}

/// Where a sweep's results go.
pub(crate) trait Sink<S: Sweep>: Sync {
    /// How much of the limits a row's results take. It is counted before they are stored.
    fn size(&self, _output: S::Output<'_>) -> Size {
        Size::default()
    }

    /// Gets ready to take these rows, and then those of the next group.
    fn prefetch(&self, _rows: &[u32], _next: &[u32]) {}

    /// Gets ready to take one row, with what is too much to fetch for a whole group at once.
    fn expect(&self, _row: usize) {}

    /// One thread's means to store rows.
    fn open(&self) -> impl FnMut(usize, S::Output<'_>) -> Result<(), Error>;
}

/// Both take each row, while it is in cache.
impl<S: Sweep, A: Sink<S>, B: Sink<S>> Sink<S> for (A, B) {
    fn size(&self, output: S::Output<'_>) -> Size {
        let (a, b) = (self.0.size(output), self.1.size(output));
        Size { pairs: a.pairs + b.pairs, bytes: a.bytes + b.bytes }
    }

    fn prefetch(&self, rows: &[u32], next: &[u32]) {
        self.0.prefetch(rows, next);
        self.1.prefetch(rows, next);
    }

    fn expect(&self, row: usize) {
        self.0.expect(row);
        self.1.expect(row);
    }

    fn open(&self) -> impl FnMut(usize, S::Output<'_>) -> Result<(), Error> {
        let (mut a, mut b) = (self.0.open(), self.1.open());
        move |row, output| a(row, output).and_then(|()| b(row, output))
    }
}

/// Takes nothing.
impl<S: Sweep> Sink<S> for () {
    fn open(&self) -> impl FnMut(usize, S::Output<'_>) -> Result<(), Error> {
        |_, _| Ok(())
    }
}

impl<C: Columns, S: for<'a> Sweep<Output<'a> = C::List<'a>>> Sink<S> for SharedLists<'_, C> {
    fn size(&self, list: C::List<'_>) -> Size {
        Size { pairs: C::len_of(list) as u64, bytes: C::bytes_of(list) as u64 }
    }

    fn prefetch(&self, rows: &[u32], _: &[u32]) {
        self.prefetch(rows);
    }

    fn open(&self) -> impl FnMut(usize, S::Output<'_>) -> Result<(), Error> {
        let mut writer = self.writer();
        move |row, list| writer.write(row, list)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub backend: Supported,
    /// The most that one sweep may store.
    pub limit: Size,
    pub timed: bool,
    pub cancel: Option<Cancel>,
}

impl Settings {
    pub const DEFAULT_LIMIT: Size = Size { pairs: 300_000_000, bytes: 1 << 32 };
}

impl Default for Settings {
    fn default() -> Self {
        Self { backend: Supported::default(), limit: Self::DEFAULT_LIMIT, timed: false, cancel: None }
    }
}

/// A frame in progress.
pub(crate) struct Driver<'a> {
    pub settings: &'a Settings,
    meter: Meter,
    warnings: &'a mut Vec<Warning>,
}

impl Driver<'_> {
    /// Checks the input of a frame of about `rows` rows. Then `stages` indexes and sweeps it, and returns the number of
    /// pairs that it found. Its warnings are written over `warnings`.
    pub fn frame(
        (settings, warnings): (&Settings, &mut Vec<Warning>),
        rows: usize,
        check: impl FnOnce() -> Result<(), Error> + Send,
        stages: impl FnOnce(&mut Driver) -> Result<u64, Error> + Send,
    ) -> Result<Stats, Error> {
        warnings.clear();
        parallel::in_pool(rows, || {
            let meter = Meter::new(settings.timed, Cancellation::watch(settings.cancel.as_ref()));
            let mut driver = Driver { settings, meter, warnings };
            check()?;
            driver.meter.lap(|stats| &mut stats.check);
            let pairs = stages(&mut driver)?;
            Ok(Stats { pairs, ..driver.meter.stats })
        })
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        // Room is made in the first frame, so that a later one's first warning allocates nothing.
        self.warnings.reserve(8_usize.saturating_sub(self.warnings.len()));
        self.warnings.extend(warnings);
    }

    /// Runs stages whose warnings have been given already.
    pub fn quietly<R>(&mut self, stages: impl FnOnce(&mut Self) -> R) -> R {
        let (given, result) = (self.warnings.len(), stages(self));
        self.warnings.truncate(given);
        result
    }

    /// Hands each row's results to the sink, and returns how many pairs it counted. After an error, some rows are left out.
    pub fn sweep<S: Sweep>(
        &mut self,
        sweep: &S,
        workers: &mut Workers<S::Scratch>,
        sink: impl Sink<S>,
    ) -> Result<u64, Error> {
        let Settings { backend, timed, limit, .. } = *self.settings;
        let cancellation = self.meter.cancellation.clone();
        let limit = Limit::new(limit, &cancellation);
        self.meter.lap(|stats| &mut stats.index);
        let stats = std::sync::Mutex::new(&mut self.meter.stats);
        workers.run((sweep.groups(), sweep.grain()), |scratch, groups| {
            let (mut store, mut counter, mut meter) =
                (sink.open(), limit.counter(), Meter::new(timed, cancellation.clone()));
            let _ = groups.iter().try_for_each(|group| {
                let (rows, next) = (sweep.scattered_rows(group), sweep.scattered_rows(group + 1));
                sink.prefetch(rows, next);
                let mut ahead = rows.iter().chain(next).skip(2);
                // As `dyn`, so that a sweep's kernels are compiled once for all its sinks.
                let emit: &mut dyn FnMut(usize, S::Output<'_>) -> ControlFlow<()> =
                    &mut |row, output: S::Output<'_>| {
                        ahead.next().into_iter().for_each(|&row| sink.expect(row as usize));
                        counter.add(sink.size(output))?;
                        limit.note(store(row, output))
                    };
                dispatch!(backend, L => sweep.run::<L>(group, scratch, &mut meter, &mut *emit))
            });
            stats.lock().into_iter().for_each(|mut stats| stats.absorb(meter.stats));
        });
        self.meter.lap(|stats| &mut stats.sweep);
        limit.finish()
    }
}
