//! One flat list for each row, written by many threads with no pass to join them.
//!
//! Each thread fills pages of its own, and a table says where each row's list lies. Which page holds a list depends
//! on the threads; what it holds does not.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::lanes::prefetch;

/// The smallest page. Later ones grow with the lists, since the system hands out large blocks faster.
const PAGE_BYTES: usize = 1 << 16;

/// A page holds at least this many lists, so the room left at its end is a small share.
const LISTS_A_PAGE: usize = 8;

/// The page, the start and the length of a list.
#[derive(Debug, Default)]
struct Span([AtomicU32; 3]);

impl Span {
    #[inline]
    fn get(&self) -> [usize; 3] {
        self.0.each_ref().map(|part| part.load(Relaxed) as usize)
    }

    #[inline]
    fn set(&self, parts: [usize; 3]) {
        self.0.iter().zip(parts).for_each(|(part, value)| part.store(value as u32, Relaxed));
    }
}

impl Clone for Span {
    fn clone(&self) -> Self {
        Self(self.get().map(|part| AtomicU32::new(part as u32)))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    spans: Vec<Span>,
    pages: Vec<Vec<T>>,
    /// The items in all lists together.
    total: usize,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { spans: Vec::new(), pages: Vec::new(), total: 0 }
    }
}

impl<T: Copy> Lists<T> {
    pub fn rows(&self) -> usize {
        self.spans.len()
    }

    pub fn total(&self) -> usize {
        self.total
    }

    #[inline]
    pub fn get(&self, row: usize) -> &[T] {
        match self.spans[row].get() {
            [_, _, 0] => &[],
            [page, start, len] => &self.pages[page][start..start + len],
        }
    }

    /// Gets ready to read a row.
    #[inline]
    pub fn prefetch(&self, row: usize) {
        prefetch(self.spans.get(row));
    }

    /// A row's list, or an empty one if there is no such row.
    #[inline]
    pub fn get_or_empty(&self, row: usize) -> &[T] {
        if row < self.rows() { self.get(row) } else { &[] }
    }

    /// Takes on as much memory as `other` has, so that two sets of lists that take turns are both warm after one turn.
    pub fn reserve_like(&mut self, other: &Self) {
        self.spans.reserve(other.rows().saturating_sub(self.rows()));
        let missing = other.pages.iter().skip(self.pages.len());
        self.pages.extend(missing.map(|page| Vec::with_capacity(page.capacity())));
    }

    /// Leaves `rows` empty lists, and frees the pages.
    pub fn release(&mut self, rows: usize) {
        *self = Self { spans: vec![Span::default(); rows], ..Self::default() };
    }

    /// Starts over with `rows` lists, every one of which must then be written.
    pub fn rewrite(&mut self, rows: usize) -> Writer<'_, T> {
        self.spans.resize_with(rows, Span::default);
        self.total = 0;
        Writer {
            spans: &self.spans,
            shelf: Mutex::new(Shelf { pages: &mut self.pages, taken: 0, pens: 0, total: &mut self.total }),
        }
    }
}

struct Shelf<'a, T> {
    pages: &'a mut Vec<Vec<T>>,
    taken: usize,
    pens: usize,
    total: &'a mut usize,
}

pub(crate) struct Writer<'a, T> {
    spans: &'a [Span],
    shelf: Mutex<Shelf<'a, T>>,
}

impl<'a, T> Writer<'a, T> {
    pub fn pen(&self) -> Pen<'_, 'a, T> {
        self.shelf().pens += 1;
        Pen { writer: self, page: Vec::new(), number: None }
    }

    /// Gets ready to write a row.
    #[inline]
    pub fn prefetch(&self, row: usize) {
        prefetch(self.spans.get(row));
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf<'a, T>> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Drop for Writer<'_, T> {
    /// Keeps some pages spare, so that a frame a little larger than the last allocates nothing, and frees the rest.
    fn drop(&mut self) {
        let Shelf { pages, taken, .. } = &mut *self.shelf();
        if pages.len() <= *taken {
            let size = pages.last().map_or(PAGE_BYTES / size_of::<T>(), Vec::capacity);
            pages.resize_with(*taken + 2, || Vec::with_capacity(size));
        }
        pages.truncate(*taken + 8);
    }
}

/// One thread's means to write lists.
pub(crate) struct Pen<'w, 'a, T> {
    writer: &'w Writer<'a, T>,
    page: Vec<T>,
    number: Option<usize>,
}

impl<T: Copy> Pen<'_, '_, T> {
    /// Writes a row's list, as these parts one after another.
    #[inline]
    pub fn write<const N: usize>(&mut self, row: usize, parts: [&[T]; N]) {
        let len = parts.iter().map(|part| part.len()).sum();
        if self.page.capacity() - self.page.len() < len {
            self.turn_page(len);
        }
        self.writer.spans[row].set([self.number.unwrap_or(0), self.page.len(), len]);
        parts.iter().for_each(|part| self.page.extend_from_slice(part));
    }

    #[cold]
    fn turn_page(&mut self, len: usize) {
        self.put_back();
        let mut shelf = self.writer.shelf();
        let number = shelf.taken;
        shelf.taken += 1;
        if number == shelf.pages.len() {
            shelf.pages.push(Vec::new());
        }
        (self.page, self.number) = (std::mem::take(&mut shelf.pages[number]), Some(number));
        let share = *shelf.total / (16 * shelf.pens);
        drop(shelf);
        self.page.clear();
        let size = (PAGE_BYTES / size_of::<T>()).max(share).max((len * LISTS_A_PAGE).min(len.max(1 << 26)));
        if self.page.capacity() < (size / 2).max(len) {
            self.page = Vec::with_capacity(size);
        }
    }
}

impl<T> Pen<'_, '_, T> {
    fn put_back(&mut self) {
        if let Some(number) = self.number.take() {
            let mut shelf = self.writer.shelf();
            *shelf.total += self.page.len();
            shelf.pages[number] = std::mem::take(&mut self.page);
        }
    }
}

impl<T> Drop for Pen<'_, '_, T> {
    fn drop(&mut self) {
        self.put_back();
    }
}
