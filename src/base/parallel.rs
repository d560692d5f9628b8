//! Work shared among the caller's rayon threads, or the [`Threads`] that it installed. On one thread, or for little work,
//! neither is entered at all, so nothing is allocated and no thread is woken.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::Threads;
use crate::lanes::with_default_float_mode;

/// The fewest blocks, or tasks of that size, that are worth a thread.
pub(crate) const FEWEST_TASKS: usize = 8;

/// The fewest cheap items, such as values to check or copy, that are worth a task.
pub(crate) const GRAIN: usize = 2048;

/// How many threads to use for `tasks` tasks.
pub(crate) fn threads(tasks: usize) -> usize {
    if tasks < 2 {
        1
    } else {
        Threads::installed().map_or_else(rayon::current_num_threads, |own| own.count()).min(tasks)
    }
}

/// Runs a frame of `rows` rows in the default floating-point mode. With rayon it runs on a pool thread, so that its many
/// parallel steps need not each hand over to one.
pub(crate) fn in_pool<R: Send>(rows: usize, frame: impl FnOnce() -> R + Send) -> R {
    let frame = || with_default_float_mode(frame);
    if threads(rows / GRAIN) > 1 && Threads::installed().is_none() { rayon::scope(|_| frame()) } else { frame() }
}

/// Runs both closures, side by side if they cover enough `items`.
pub(crate) fn join<A: Send, B: Send>(
    items: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (mut a, mut b, mut results) = (Some(a), Some(b), (None, None));
    both(items, &mut || results.0 = a.take().map(|a| a()), &mut || results.1 = b.take().map(|b| b()));
    results.0.zip(results.1).expect("both have run")
}

fn both<'a>(items: usize, a: &'a mut (dyn FnMut() + Send), b: &'a mut (dyn FnMut() + Send)) {
    if threads(items / GRAIN) < 2 {
        a();
        b();
    } else if let Some(lent) = Threads::installed() {
        share(&lent, [a, b].into_iter(), |half| half());
    } else {
        rayon::join(|| with_default_float_mode(a), || with_default_float_mode(b));
    }
}

/// Hands out pieces of work through a host's job system. That cannot nest, so each piece runs on one thread.
fn share<T>(lent: &Threads, pieces: impl ExactSizeIterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let (jobs, pieces) = (lent.count().min(pieces.len()), Mutex::new(pieces));
    lent.drain(jobs, &|| {
        let piece = pieces.lock().unwrap_or_else(PoisonError::into_inner).next();
        piece.map(&work).is_some()
    });
}

/// Maps pieces of `rows` and merges their results in order.
pub(crate) fn reduce<R: Send>(
    rows: Range<usize>,
    map: &(impl Fn(Range<usize>) -> R + Sync),
    merge: &(impl Fn(R, R) -> R + Sync),
) -> R {
    const MOST_PIECES: usize = 32;
    let pieces = (rows.len() / GRAIN).min(MOST_PIECES);
    if pieces < 2 {
        return map(rows);
    }
    let (mut results, size) = ([const { None }; MOST_PIECES], rows.len().div_ceil(pieces));
    update(&mut results[..pieces], size, |piece, result| {
        *result = Some(map(rows.start + piece * size..rows.end.min(rows.start + (piece + 1) * size)));
    });
    results.into_iter().flatten().reduce(merge).expect("there are pieces")
}

/// Calls `update` with each item and its index. An item costs as much as `weight` cheap ones.
pub(crate) fn update<T: Send>(items: &mut [T], weight: usize, update: impl Fn(usize, &mut T) + Sync) {
    split(items, (GRAIN / weight.max(1)).max(1), weight, &|first, items| {
        items.iter_mut().enumerate().for_each(|(index, item)| update(first + index, item));
    });
}

/// Calls `update` with each row of `width` cheap items, and its index.
pub(crate) fn update_rows<T: Send>(items: &mut [T], width: usize, update: impl Fn(usize, &mut [T]) + Sync) {
    let width = width.max(1);
    split(items, GRAIN.next_multiple_of(width), 1, &|first, items| {
        items.chunks_mut(width).enumerate().for_each(|(index, row)| update(first / width + index, row));
    });
}

/// Calls `work` with runs of items, each of which starts at a multiple of `step`, and with that start.
fn split<T: Send>(items: &mut [T], step: usize, weight: usize, work: &(dyn Fn(usize, &mut [T]) + Sync)) {
    fn halve<T: Send>(first: usize, items: &mut [T], step: usize, work: &(dyn Fn(usize, &mut [T]) + Sync)) {
        let middle = items.len() / step / 2 * step;
        if middle == 0 {
            return work(first, items);
        }
        let (a, b) = items.split_at_mut(middle);
        both(usize::MAX, &mut || halve(first, a, step, work), &mut || halve(first + middle, b, step, work));
    }
    let threads = threads(items.len().saturating_mul(weight) / GRAIN);
    if threads < 2 {
        work(0, items);
    } else if let Some(lent) = Threads::installed() {
        let run = items.len().div_ceil(4 * threads).next_multiple_of(step);
        share(&lent, items.chunks_mut(run).enumerate(), |(piece, items)| work(piece * run, items));
    } else {
        halve(0, items, step, work);
    }
}

/// Tasks numbered from zero, which workers take in runs until none are left.
pub(crate) struct Tasks {
    next: AtomicUsize,
    len: usize,
    workers: usize,
}

impl Tasks {
    /// A run is a share of what is left: long at first, so that a worker keeps to one area, and short at the end, so
    /// that all finish together.
    pub fn take(&self) -> Option<Range<usize>> {
        let run = (self.len.saturating_sub(self.next.load(Relaxed)) / (8 * self.workers)).clamp(1, 64);
        let start = self.next.fetch_add(run, Relaxed);
        (start < self.len).then(|| start..self.len.min(start + run))
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(|| self.take()).flatten()
    }
}

/// Scratch for each thread, kept from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Workers<W>(Vec<Apart<W>>);

/// Scratch means nothing between frames, so a clone starts with none.
impl<W> Clone for Workers<W> {
    fn clone(&self) -> Self {
        Self(Vec::new())
    }
}

/// Keeps two workers' scratch off one cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Apart<W>(W);

impl<W: Default + Send> Workers<W> {
    /// Has one worker a thread work through `len` tasks, of which `grain` are worth a thread.
    pub fn run(&mut self, (len, grain): (usize, usize), work: impl Fn(&mut W, &Tasks) + Sync) {
        let workers = threads(len / grain);
        if self.0.len() < workers {
            self.0.resize_with(workers, Apart::default);
        }
        let tasks = Tasks { next: AtomicUsize::new(0), len, workers };
        update(&mut self.0[..workers], GRAIN, |_, worker| work(&mut worker.0, &tasks));
    }
}
