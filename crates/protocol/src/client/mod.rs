//! Outside engines as players.
