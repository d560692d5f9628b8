//! Levels: meshes, floor plans and maps.
