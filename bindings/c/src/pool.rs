//! Threads that belong to a handle. Rayon's global ones never end, which would keep a host from unloading the library.

use std::sync::Mutex;
use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::status::{CrowdsenseStatus, Failure, Result};

const MOST_THREADS: u32 = 1024;

pub(crate) struct Pool {
    /// Dropped first, which tells the threads to end.
    pool: ThreadPool,
    _threads: Threads,
}

struct Threads(Vec<JoinHandle<()>>);

impl Pool {
    /// With a count of zero, one thread a core.
    pub fn new(field: &str, count: u32) -> Result<Self> {
        if count > MOST_THREADS {
            return Err(Failure::bad(field, count, format_args!("at most {MOST_THREADS}")));
        }
        let mut threads = Threads(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(count as usize).spawn_handler(|worker| {
            threads.0.push(thread::Builder::new().name("crowdsense".into()).spawn(|| worker.run())?);
            Ok(())
        });
        let refused = |error| Failure(CrowdsenseStatus::System, format!("cannot start a thread: {error}"));
        Ok(Self { pool: builder.build().map_err(refused)?, _threads: threads })
    }

    pub fn threads(&self) -> u32 {
        self.pool.current_num_threads() as u32
    }

    pub fn run<T: Send>(&self, work: impl FnOnce() -> std::result::Result<T, crowdsense::Error> + Send) -> Result<T> {
        Ok(self.pool.install(work)?)
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| drop(thread.join()));
        unlink_ended_threads();
    }
}

/// Rayon's queues leave a record of each ended thread behind a tagged pointer, which leak checkers report as possibly
/// lost. A flush unlinks them. It makes a record too, so it runs alone, on a thread that ends at the head of the list.
fn unlink_ended_threads() {
    static ALONE: Mutex<()> = Mutex::new(());
    let _alone = ALONE.lock();
    let _ = thread::Builder::new().spawn(|| crossbeam_epoch::pin().flush()).map(JoinHandle::join);
}
