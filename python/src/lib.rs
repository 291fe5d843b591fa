//! `plyground._core`: Python's types around `plyground::cli::embed`. `_core.pyi` describes it.

mod calls;
mod game;
mod guests;
mod patience;
mod state;

use plyground::cli::embed;
use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::calls::{main, run, work};
    #[pymodule_export]
    use super::game::{Game, compilations, compile, games, load, revive, start};
    #[pymodule_export]
    use super::state::State;

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}

pyo3::import_exception!(plyground._error, Error);

/// Our errors as `plyground.Error`.
trait Raising<T> {
    fn raising(self) -> PyResult<T>;
}

impl<T> Raising<T> for Result<T, embed::Error> {
    fn raising(self) -> PyResult<T> {
        self.map_err(|error| Error::new_err((error.message, error.problems)))
    }
}
