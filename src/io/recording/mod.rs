//! Recordings of moving crowds: PeTrack text, ETH/UCY tables, JuPedSim's SQLite output and CSV.
//!
//! ```no_run
//! use crowdsense::io::recording::{Recording, RecordingOptions};
//!
//! for frame in Recording::open("corridor.txt", &RecordingOptions::new())? {
//!     let frame = frame?;
//!     println!("{} people at {} s", frame.len(), frame.time());
//! }
//! # Ok::<(), crowdsense::io::FileError>(())
//! ```

mod column_order;
mod frame;
mod headings;
mod notes;
mod options;
mod source;
#[cfg(feature = "sqlite")]
mod sqlite;
mod stream;
mod survey;
mod text;

pub use frame::Frame;
pub use options::{RecordingOptions, Unit};
pub use stream::Recording;
