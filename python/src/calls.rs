//! The commands.

use std::ffi::OsString;

use plyground::cli::embed::{self, Call, Transport};
use pyo3::prelude::*;

use crate::guests::{Door, Given, Workers};
use crate::patience::await_work;
use crate::state::State;

/// Runs the command line, and ends the process.
#[pyfunction]
pub fn main(py: Python<'_>, words: Vec<OsString>) {
    py.detach(|| plyground::cli::main(words))
}

/// The JSON and the text of a command.
#[pyfunction]
pub fn run(
    state: &Bound<'_, State>,
    command: String,
    flags: Vec<String>,
    words: Vec<String>,
    guests: Vec<Given>,
    cluster: Option<Py<PyAny>>,
    note: Py<PyAny>,
) -> PyResult<(String, String)> {
    let (py, state) = (state.py(), state.get().0.clone());
    await_work(
        py,
        || Ok(false),
        move |stop| {
            let door = Door::new(stop);
            let workers = cluster.map(|cluster| Workers(door.clone(), cluster));
            let call = Call {
                command: &command,
                flags: &flags,
                words: &words,
                guests: &door.guests(guests),
                cluster: workers.as_ref().map(|it| it as &dyn Transport),
                note: &|text| drop(door.enter(|py| note.call1(py, (text,)).map(drop))),
                stop,
            };
            door.explain(call.run(&state))
        },
    )?
}

/// A worker's answer to a task.
#[pyfunction]
pub fn work(task: String, guests: Vec<Given>, is_cancelled: &Bound<'_, PyAny>) -> PyResult<String> {
    await_work(
        is_cancelled.py(),
        || is_cancelled.call0()?.is_truthy(),
        move |stop| {
            let door = Door::new(stop);
            door.explain(embed::work(&task, &door.guests(guests), stop))
        },
    )?
}
