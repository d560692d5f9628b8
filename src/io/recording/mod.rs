//! Recordings of moving crowds.
