//! Calls back into Python, from any thread: players, evaluators and the cluster.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use plyground::cli::embed::{self, Function, Guest, Transport};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::Raising;
use crate::state::State;

/// A function's name, whether it is an evaluator, and the function.
pub type Given = Option<(String, bool, Py<PyAny>)>;

/// The way back into Python for one call. Rust sees only that a function failed; its exception waits
/// here.
pub struct Door {
    stop: Arc<AtomicBool>,
    exception: OnceLock<PyErr>,
}

impl Door {
    pub fn new(stop: &Arc<AtomicBool>) -> Arc<Door> {
        Arc::new(Door { stop: stop.clone(), exception: OnceLock::new() })
    }

    pub fn enter<T>(&self, visit: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, String> {
        // After a stop, the caller may be gone, and even Python.
        let open = !self.stop.load(Relaxed) && self.exception.get().is_none();
        match open.then(|| Python::try_attach(visit)).flatten() {
            Some(Ok(result)) => return Ok(result),
            Some(Err(error)) => drop(self.exception.set(error)),
            None => {}
        }
        Err("failed".into())
    }

    /// The result of the call, unless a function's own exception explains it.
    pub fn explain<T>(&self, result: Result<T, embed::Error>) -> PyResult<T> {
        let Some(exception) = self.exception.get() else { return result.raising() };
        Python::try_attach(|py| {
            let exception = exception.clone_ref(py);
            if let Some(trail) = result.as_ref().err().filter(|it| it.message.contains("failed\n"))
            {
                // Python 3.10 has no notes.
                let _ = exception.value(py).call_method1("add_note", (&trail.message,));
            }
            Err(exception)
        })
        .unwrap_or_else(|| result.raising())
    }

    pub fn guests(self: &Arc<Self>, given: Vec<Given>) -> Vec<Option<Guest>> {
        let guest = |(name, evaluates, function): (String, bool, Py<PyAny>)| {
            let (door, label) = (self.clone(), name.clone());
            let function = match evaluates {
                true => Function::Evaluator(Arc::new(move |state| {
                    door.enter(|py| ask(function.bind(py), state, &label, "a number"))
                })),
                false => Function::Chooser(Arc::new(move |state| {
                    door.enter(|py| ask(function.bind(py), state, &label, "the text of a move"))
                })),
            };
            Guest { name, function, around: with_thread_state }
        };
        given.into_iter().map(|given| given.map(guest)).collect()
    }
}

/// Python makes a state for each thread that enters it, which costs more than a small function does.
/// This keeps one throughout `work`, without keeping the GIL.
fn with_thread_state(work: &mut (dyn FnMut() + Send)) {
    if Python::try_attach(|py| py.detach(&mut *work)).is_none() {
        work();
    }
}

fn ask<'py, T: FromPyObjectOwned<'py>>(
    function: &Bound<'py, PyAny>,
    state: embed::State,
    name: &str,
    wanted: &str,
) -> PyResult<T> {
    let answer = function.call1((State(state),))?;
    answer
        .extract()
        .map_err(|_| PyTypeError::new_err(format!("`{name}` gave {answer:?}, not {wanted}")))
}

/// A `plyground._cluster.Workers`.
pub struct Workers(pub Arc<Door>, pub Py<PyAny>);

impl Transport for Workers {
    fn slots(&self) -> Result<usize, String> {
        self.0.enter(|py| self.1.bind(py).call_method0("slots")?.extract())
    }

    fn submit(&self, task: String) -> Result<(), String> {
        self.0.enter(|py| self.1.bind(py).call_method1("submit", (task,)).map(drop))
    }

    fn receive(&self, wait: Duration) -> Result<Option<String>, String> {
        self.0.enter(|py| self.1.bind(py).call_method1("receive", (wait.as_secs_f64(),))?.extract())
    }
}
