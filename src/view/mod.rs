//! View meshes and isovists.
