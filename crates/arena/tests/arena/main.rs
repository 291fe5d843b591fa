//! Tests of matches, statistics and play-testing.
