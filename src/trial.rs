//! Tries a game out in random play.
