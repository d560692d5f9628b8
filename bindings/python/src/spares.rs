//! Storage that is lent out and comes back, so that steady frames touch no fresh memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// Enough for a loop that makes its next result while it still holds the last.
const MOST_SPARES: usize = 2;

/// Every value behind these locks stays usable after a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Spares<T>(Arc<Mutex<Vec<T>>>);

impl<T: Default> Spares<T> {
    /// A spare value, or else a new one.
    pub fn lend(&self) -> Loan<T> {
        Loan { value: lock(&self.0).pop().unwrap_or_default(), home: Arc::downgrade(&self.0) }
    }
}

/// A value that goes back to its spares when dropped.
pub struct Loan<T: Default> {
    pub value: T,
    home: Weak<Mutex<Vec<T>>>,
}

impl<T: Default> Drop for Loan<T> {
    fn drop(&mut self) {
        if let Some(home) = self.home.upgrade() {
            let mut spares = lock(&home);
            if spares.len() < MOST_SPARES {
                spares.push(std::mem::take(&mut self.value));
            }
        }
    }
}
