//! The threads that work runs on while the GIL is released.

use std::sync::{Arc, LazyLock, Mutex};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::spares::lock;

/// A pool that starts on first use, and again after a fork. Rayon's global pool would hang in the child.
#[derive(Clone)]
pub struct Threads {
    /// Zero leaves the choice to rayon.
    count: usize,
    started: Arc<Mutex<Option<Started>>>,
}

struct Started {
    process: u32,
    pool: Arc<ThreadPool>,
}

impl Threads {
    pub fn new(count: usize) -> Self {
        Self { count, started: Arc::default() }
    }

    /// The pool of all work that has none of its own.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Threads> = LazyLock::new(|| Threads::new(0));
        &SHARED
    }

    pub fn run<R: Send>(&self, py: Python, work: impl FnOnce() -> R + Send) -> PyResult<R> {
        let pool = self.pool(py)?;
        Ok(py.detach(|| pool.install(work)))
    }

    pub fn pool(&self, _attached: Python) -> PyResult<Arc<ThreadPool>> {
        let (mut started, process) = (lock(&self.started), std::process::id());
        if let Some(started) = started.as_ref().filter(|started| started.process == process) {
            return Ok(started.pool.clone());
        }
        let builder = ThreadPoolBuilder::new().num_threads(self.count).thread_name(|n| format!("crowdsense-{n}"));
        let pool = Arc::new(builder.build().map_err(|error| PyOSError::new_err(error.to_string()))?);
        // Dropping the parent's pool would signal threads that this process does not have.
        std::mem::forget(started.replace(Started { process, pool: pool.clone() }));
        Ok(pool)
    }
}
