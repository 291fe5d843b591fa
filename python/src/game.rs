//! `Game`, and the ways to get one.

use std::cell::RefCell;
use std::path::PathBuf;

use plyground::cli::embed;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyString};

use crate::Raising;
use crate::patience::await_brief;
use crate::state::State;

/// Rules that are ready to play.
#[pyclass(module = "plyground", frozen)]
pub struct Game(pub embed::Game);

#[pymethods]
impl Game {
    /// The game's name.
    #[getter]
    fn title(&self) -> &str {
        &self.0.info().title
    }

    /// The rules in words.
    #[getter]
    fn about(&self) -> &str {
        &self.0.info().about
    }

    /// The names of player 0 and player 1.
    #[getter]
    fn players(&self) -> (String, String) {
        self.0.info().players.clone().into()
    }

    /// The value of each option.
    #[getter]
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let options = PyDict::new(py);
        for (name, text) in self.0.options() {
            match (text.parse::<bool>(), text.parse::<i64>(), text.parse::<f64>()) {
                (Ok(truth), ..) => options.set_item(name, truth),
                (_, Ok(whole), _) => options.set_item(name, whole),
                (.., Ok(number)) => options.set_item(name, number),
                _ => options.set_item(name, text),
            }?;
        }
        Ok(options)
    }

    /// The text of the rules, if they have one.
    #[getter]
    fn rules(&self) -> Option<&str> {
        self.0.text()
    }

    /// What the rules allow, but probably don't mean.
    #[getter]
    fn warnings(&self) -> String {
        self.0.warnings()
    }

    /// The length of `State.mask()`.
    #[getter]
    fn action_count(&self) -> usize {
        self.0.action_count()
    }

    /// What each of `State.planes()` holds.
    #[getter]
    fn plane_names(&self) -> Vec<String> {
        self.0.plane_names().into()
    }

    /// The start, or a position as `State.position` writes it, and then some moves.
    #[pyo3(signature = (position=None, moves=None))]
    fn start(
        &self,
        py: Python<'_>,
        position: Option<&str>,
        moves: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<State> {
        let moves = match moves {
            None => String::new(),
            Some(text) if text.is_instance_of::<PyString>() => text.extract()?,
            Some(texts) => PyString::new(py, " ").call_method1("join", (texts,))?.extract()?,
        };
        logged(py, noting(|note| self.0.start(position.unwrap_or(""), &moves, note))).map(State)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.id() == other.0.id()
    }

    fn __hash__(&self) -> usize {
        self.0.id()
    }

    fn __repr__(&self) -> String {
        let options = self.0.options().iter().map(|(name, value)| format!(", {name}={value}"));
        format!("<Game {}{}>", self.title(), options.collect::<String>())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((reviver(py)?, (self.0.saved(),)))
    }
}

pub fn reviver(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    py.import("plyground._core")?.getattr("revive")
}

/// The game that the command line means by `game`, such as "go:size=13" or a path.
#[pyfunction]
#[pyo3(signature = (game, /, **options))]
pub fn load(py: Python<'_>, game: PathBuf, options: Option<&Bound<'_, PyDict>>) -> PyResult<Game> {
    let options = option_texts(options)?;
    let load = move || noting(|note| embed::Game::load(&game.to_string_lossy(), &options, note));
    logged(py, await_brief(py, load)?).map(Game)
}

/// The state that a command on `game` starts from. For a record, that is its end.
#[pyfunction]
pub fn start(py: Python<'_>, game: PathBuf) -> PyResult<State> {
    let start = move || noting(|note| embed::Game::start_of(&game.to_string_lossy(), note));
    logged(py, await_brief(py, start)?).map(State)
}

/// A result, and the notes on the way to it.
type Noted<T> = (Result<T, embed::Error>, Vec<String>);

fn noting<T>(work: impl FnOnce(&dyn Fn(&str)) -> Result<T, embed::Error>) -> Noted<T> {
    let notes = RefCell::new(Vec::new());
    (work(&|text| notes.borrow_mut().push(text.to_owned())), notes.take())
}

fn logged<T>(py: Python<'_>, (result, notes): Noted<T>) -> PyResult<T> {
    for note in notes {
        py.import("logging")?
            .call_method1("getLogger", ("plyground",))?
            .call_method1("warning", (note,))?;
    }
    result.raising()
}

/// The game that has these rules.
#[pyfunction]
#[pyo3(signature = (text, /, **options))]
pub fn compile(text: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Game> {
    let bytes: Vec<u8> = match text.cast::<PyBytes>() {
        Ok(bytes) => bytes.as_bytes().into(),
        Err(_) if text.is_instance_of::<PyString>() => text.extract::<String>()?.into(),
        Err(_) => {
            return Err(PyTypeError::new_err(
                "`compile` takes the text of rules; `load` takes a path",
            ));
        }
    };
    let options = option_texts(options)?;
    await_brief(text.py(), move || embed::Game::compile(&bytes, &options))?.raising().map(Game)
}

fn option_texts(options: Option<&Bound<'_, PyDict>>) -> PyResult<Vec<(String, String)>> {
    let texts = options.into_iter().flatten().map(|(name, value)| {
        let text = value.str()?.to_string();
        Ok((
            name.extract()?,
            if value.is_instance_of::<PyBool>() { text.to_lowercase() } else { text },
        ))
    });
    texts.collect()
}

/// The names of the bundled games.
#[pyfunction]
pub fn games() -> Vec<&'static str> {
    plyground::bundled_games().collect()
}

/// What a pickle calls.
#[pyfunction]
#[pyo3(signature = (game, state=None))]
pub fn revive(game: &Bound<'_, PyAny>, state: Option<&str>) -> PyResult<Py<PyAny>> {
    let py = game.py();
    match state {
        Some(text) => State(game.cast::<Game>()?.get().0.revive(text).raising()?).into_py_any(py),
        None => {
            let text: String = game.extract()?;
            Game(await_brief(py, move || embed::Game::revive(&text))?.raising()?).into_py_any(py)
        }
    }
}

/// How many games this process has compiled.
#[pyfunction]
pub fn compilations() -> u64 {
    embed::compilations()
}
