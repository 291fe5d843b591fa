//! `State`.

use plyground::cli::embed;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyByteArray, PyDict};

use crate::Raising;
use crate::game::{Game, reviver};

/// A position, with the moves that led to it. It never changes.
#[pyclass(module = "plyground", frozen)]
pub struct State(pub embed::State);

#[pymethods]
impl State {
    /// The rules.
    #[getter]
    fn game(&self) -> Game {
        Game(self.0.game())
    }

    /// 0 for the first player, and 1 for the second.
    #[getter]
    fn to_move(&self) -> usize {
        self.0.to_move()
    }

    /// Whether the game has ended.
    #[getter]
    fn over(&self) -> PyResult<bool> {
        Ok(self.0.result().raising()?.is_some())
    }

    /// The first player's payoff, once the game is over.
    #[getter]
    fn payoff<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        // A whole number is an `int`, as in the JSON output.
        let number = |(payoff, _): (f64, _)| match payoff.fract() == 0.0 && payoff.abs() < 1e15 {
            true => pyo3::IntoPyObjectExt::into_bound_py_any(payoff as i64, py),
            false => pyo3::IntoPyObjectExt::into_bound_py_any(payoff, py),
        };
        self.0.result().raising()?.map(number).transpose()
    }

    /// The player who has won, if any has.
    #[getter]
    fn winner(&self) -> PyResult<Option<usize>> {
        Ok(self.0.result().raising()?.and_then(|(_, winner)| winner))
    }

    /// The position as text, which `Game.start` reads.
    #[getter]
    fn position(&self) -> PyResult<String> {
        self.0.text().raising()
    }

    /// The moves so far.
    #[getter]
    fn history(&self) -> Vec<String> {
        self.0.history()
    }

    /// How many moves there were so far, counting both players'.
    #[getter]
    fn ply(&self) -> usize {
        self.0.ply()
    }

    /// Whether `step` has begun a move that must go on.
    #[getter]
    fn mid_move(&self) -> bool {
        self.0.mid_move()
    }

    /// The legal moves.
    fn moves(&self) -> PyResult<Vec<String>> {
        self.0.moves().raising()
    }

    /// The state after a move.
    #[pyo3(signature = (text, /))]
    fn play(&self, text: &str) -> PyResult<State> {
        self.0.clone().play(text).raising().map(State)
    }

    /// The number and the text of each legal step of a move.
    fn actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0
            .actions()
            .raising()?
            .into_iter()
            .zip(self.0.action_texts().raising()?)
            .into_py_dict(py)
    }

    /// The state after one step of a move.
    #[pyo3(signature = (action, /))]
    fn step(&self, action: i64) -> PyResult<State> {
        self.0.clone().step(action).raising().map(State)
    }

    /// For each of the game's `action_count` actions, whether it is legal.
    fn mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (legal, count) = (self.0.actions().raising()?, self.0.game().action_count());
        let bytes = PyByteArray::new_with(py, count, |bytes| {
            legal.iter().for_each(|&at| bytes.get_mut(at).into_iter().for_each(|it| *it = 1));
            Ok(())
        })?;
        ndarray(py)?.call1((count, intern!(py, "bool"), bytes))
    }

    /// The position by plane, row and column: see `Game.plane_names`.
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let embed::Planes { numbers, shape } = self.0.planes().raising()?;
        let bytes = PyByteArray::new_with(py, size_of_val(&numbers[..]), |bytes| {
            bytes
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(numbers)
                .for_each(|(to, it)| *to = it.to_ne_bytes());
            Ok(())
        })?;
        ndarray(py)?.call1((<(_, _, _)>::from(shape), intern!(py, "float32"), bytes))
    }

    /// A picture of the position.
    fn svg(&self) -> PyResult<String> {
        self.0.picture(true).raising()
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg()
    }

    fn __str__(&self) -> PyResult<String> {
        self.0.picture(false).raising()
    }

    fn __repr__(&self) -> String {
        let position = self.0.text().unwrap_or_else(|_| "in mid-move".into());
        format!("<State of {}: {position}>", self.0.game().info().title)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }

    fn __hash__(&self) -> u64 {
        self.0.fingerprint()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Game, String))> {
        Ok((reviver(py)?, (self.game(), self.0.saved().raising()?)))
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}

/// NumPy is imported only once it is needed, since the command has no use for it.
fn ndarray(py: Python<'_>) -> PyResult<&Bound<'_, PyAny>> {
    static TYPE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    TYPE.import(py, "numpy", "ndarray")
}
