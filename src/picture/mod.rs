//! Pictures of what the crowd perceives.
