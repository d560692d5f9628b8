//! The pair limit, shared by a frame's threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::Error;

/// How many pairs a thread stores between two writes to the shared count.
const BATCH: u64 = 1 << 16;

pub(crate) struct Quota {
    limit: u64,
    spent: AtomicU64,
}

impl Quota {
    pub fn new(limit: u64) -> Self {
        Self { limit, spent: AtomicU64::new(0) }
    }

    pub fn tab(&self) -> Tab<'_> {
        Tab { quota: self, unpaid: 0 }
    }

    /// The pairs stored, if they are within the limit.
    pub fn finish(self) -> Result<u64, Error> {
        let (limit, spent) = (self.limit, self.spent.into_inner());
        if spent <= limit { Ok(spent) } else { Err(Error::PairLimit { limit }) }
    }
}

/// One thread's count of its pairs.
pub(crate) struct Tab<'a> {
    quota: &'a Quota,
    unpaid: u64,
}

impl Tab<'_> {
    /// Counts pairs, and says whether the thread may go on.
    #[inline]
    pub fn add(&mut self, pairs: usize) -> bool {
        self.unpaid += pairs as u64;
        self.unpaid < BATCH || self.settle()
    }

    fn settle(&mut self) -> bool {
        let pairs = std::mem::take(&mut self.unpaid);
        self.quota.spent.fetch_add(pairs, Relaxed) + pairs <= self.quota.limit
    }
}

impl Drop for Tab<'_> {
    fn drop(&mut self) {
        self.settle();
    }
}
