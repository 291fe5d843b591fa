//! Hand-written games.
