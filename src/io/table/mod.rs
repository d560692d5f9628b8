//! Tables of agents and noises.
