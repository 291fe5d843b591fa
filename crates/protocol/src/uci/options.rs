//! What `setoption` sets.

use std::time::Duration;

use plyground_search::{Clock, Settings};

use super::info::quoted;

/// An option that is a whole number.
pub struct Spin {
    name: &'static str,
    least: usize,
    most: usize,
    default: usize,
    pub value: usize,
}

pub struct Options {
    /// In MiB.
    pub hash: Spin,
    pub threads: Spin,
    pub lines: Spin,
    overhead: Spin,
}

impl Spin {
    fn new(name: &'static str, default: usize, least: usize, most: usize) -> Spin {
        let default = default.clamp(least, most);
        Spin { name, least, most, default, value: default }
    }

    fn declaration(&self) -> String {
        let Spin { name, least, most, default, .. } = self;
        format!("option name {name} type spin default {default} min {least} max {most}")
    }

    /// A number out of range sets the nearest value, and is an error too.
    fn set(&mut self, text: &str) -> Result<(), String> {
        let Spin { name, least, most, .. } = *self;
        let number = text.parse::<i128>().ok();
        if let Some(number) = number {
            self.value = number.clamp(least as i128, most as i128) as usize;
        }
        if number == Some(self.value as i128) {
            return Ok(());
        }
        let (text, value) = (quoted(text), self.value);
        Err(format!(
            "`{name}` takes a whole number from {least} to {most}, not {text}; it is {value}"
        ))
    }
}

impl Options {
    /// Interfaces expect one thread until they ask for more.
    pub fn new(settings: &Settings) -> Options {
        let overhead = settings.limits.clock.unwrap_or(Clock::new(Duration::ZERO)).overhead;
        Options {
            hash: Spin::new("Hash", settings.memory >> 20, 1, (usize::MAX >> 20).min(1 << 20)),
            threads: Spin::new("Threads", settings.threads.unwrap_or(1), 1, 256),
            lines: Spin::new("MultiPV", 1, 1, 10_000),
            overhead: Spin::new("Move Overhead", overhead.as_millis() as usize, 0, 60_000),
        }
    }

    pub fn overhead(&self) -> Duration {
        Duration::from_millis(self.overhead.value as u64)
    }

    pub fn declarations(&self) -> impl Iterator<Item = String> + use<> {
        let spins = [&self.hash, &self.threads, &self.lines, &self.overhead].map(Spin::declaration);
        let others =
            ["option name Ponder type check default false", "option name Clear Hash type button"];
        spins.into_iter().chain(others.map(String::from))
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let spins = [&mut self.hash, &mut self.threads, &mut self.lines, &mut self.overhead];
        match spins.into_iter().find(|spin| spin.name.eq_ignore_ascii_case(name)) {
            Some(spin) => spin.set(value),
            // It is there to tell the interface that `go ponder` works.
            None if name.eq_ignore_ascii_case("Ponder") => Ok(()),
            None => Err(format!("there is no option {}", quoted(name))),
        }
    }
}
