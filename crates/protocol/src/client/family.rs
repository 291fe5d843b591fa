//! An engine's process and those that it starts. On Unix, only a daemon can outlive us.
//!
//! On Unix the engine leads a process group, which is killed as a whole. A second process, the
//! keeper, does that if we are killed first: it waits for the end of a pipe that only we hold.

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

static LIVING: Mutex<Vec<Weak<Mutex<Members>>>> = Mutex::new(Vec::new());

/// Kills and reaps every outside engine. It is for a program about to exit without dropping them.
pub fn end_all_engines() {
    for members in lock(&LIVING).drain(..).filter_map(|members| members.upgrade()) {
        lock(&members).end();
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it kills and reaps.
pub(super) struct Family(Arc<Mutex<Members>>);

struct Members {
    engine: Child,
    keeper: Option<Child>,
    /// Once the engine is reaped, its number may go to a stranger.
    ended: bool,
}

impl Family {
    pub fn start(
        mut command: Command,
    ) -> io::Result<(Family, ChildStdin, ChildStdout, ChildStderr)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut living = lock(&LIVING);
        let (mut engine, keeper) = group::spawn(command)?;
        let pipes = (engine.stdin.take(), engine.stdout.take(), engine.stderr.take());
        let family = Family(Arc::new(Mutex::new(Members { engine, keeper, ended: false })));
        living.retain(|members| members.strong_count() > 0);
        living.push(Arc::downgrade(&family.0));
        match pipes {
            (Some(input), Some(output), Some(errors)) => Ok((family, input, output, errors)),
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    /// How the engine ended, if it has. What it started is then ended too.
    pub fn exit_status(&self) -> Option<ExitStatus> {
        let mut members = lock(&self.0);
        let status = members.engine.try_wait().ok()??;
        members.end();
        Some(status)
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        lock(&self.0).end();
    }
}

impl Members {
    fn end(&mut self) {
        if std::mem::replace(&mut self.ended, true) {
            return;
        }
        group::kill(&self.engine);
        self.keeper.iter_mut().chain([&mut self.engine]).for_each(reap);
    }
}

fn reap(child: &mut Child) {
    // It fails only for a process that is gone, or that we may not touch and mustn't wait for.
    if child.kill().is_ok() {
        let _ = child.wait();
    }
}

#[cfg(unix)]
mod group {
    use std::io::{self, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// It reads the number of the group, and then waits for the end of its input.
    const KEEPER: &str = r#"read group || exit; read end; kill -s KILL -- "-$group""#;

    /// The engine and its keeper. Each has a group of its own, which Ctrl-C doesn't reach.
    pub fn spawn(mut command: Command) -> io::Result<(Child, Option<Child>)> {
        let mut keeper = Command::new("/bin/sh");
        keeper.args(["-c", KEEPER]).env_clear().process_group(0);
        keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // A system without `sh` can still play.
        let mut keeper = keeper.spawn().ok();
        let engine = command.process_group(0).spawn();
        let engine = engine.inspect_err(|_| keeper.iter_mut().for_each(super::reap))?;
        if let Some(pipe) = keeper.as_mut().and_then(|keeper| keeper.stdin.as_mut()) {
            let _ = pipe.write_all(format!("{}\n", engine.id()).as_bytes());
        }
        Ok((engine, keeper))
    }

    #[allow(unsafe_code)]
    pub fn kill(leader: &Child) {
        // SAFETY: `killpg` takes two numbers and touches no memory.
        unsafe { libc::killpg(leader.id() as libc::pid_t, libc::SIGKILL) };
    }
}

#[cfg(not(unix))]
mod group {
    use std::io;
    use std::process::{Child, Command};

    pub fn spawn(mut command: Command) -> io::Result<(Child, Option<Child>)> {
        Ok((command.spawn()?, None))
    }

    pub fn kill(_leader: &Child) {}
}
