//! Lines to and from an engine, in bounded time and memory whatever it does.
//!
//! Each of its three streams has a thread, so that no pipe can block the caller.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use plyground_formats::record::Ending;

use super::family::{Family, lock};
use super::{NoMove, OutsideSettings, command, excerpt};

const LONGEST_LINE: usize = 64 << 10;
const LINES_QUEUED: usize = 256;
/// One answer may have this much, and a hundredth more for each second that it takes.
const MOST_LINES: f64 = 100_000.0;
const MOST_BYTES: f64 = (16 << 20) as f64;
const MOST_ERROR_BYTES: f64 = (256 << 20) as f64;
/// An answer that never comes is a flood rather than a stall if it has used this much of that.
const NOISY: f64 = 0.05;
/// How much of the end of standard error is kept, and shown.
const TAIL_BYTES: usize = 1024;
const TAIL_LINES: usize = 5;
/// How often a wait looks at the signal to stop, and at the process.
const TICK: Duration = Duration::from_millis(5);
/// How long an engine has to exit, once it is told to or has closed its output.
const FAREWELL: Duration = Duration::from_millis(500);

/// A line, or `None` for one that is too long, and when it came.
type Arrival = (Option<String>, Instant);

pub(super) struct Link {
    /// The command, for messages.
    label: String,
    family: Family,
    input: Option<Sender<String>>,
    output: Receiver<Arrival>,
    errors: Arc<Mutex<Errors>>,
    drainer: JoinHandle<()>,
    startup: Duration,
    /// The first word of the last question, and when it was asked.
    question: (String, Instant),
    /// What has come since then.
    lines: u64,
    bytes: u64,
    last_line: String,
    /// When the last line came, or the question was asked.
    heard: Instant,
}

#[derive(Default)]
struct Errors {
    tail: Vec<u8>,
    bytes: u64,
}

impl Link {
    pub fn start(settings: &OutsideSettings) -> Result<Link, NoMove> {
        let label = settings.command.trim().to_owned();
        let unusable = |cause: String| NoMove::Unusable(format!("can't start `{label}`: {cause}"));
        let command = command::parse(&label).map_err(unusable)?;
        let program = command.get_program().display().to_string();
        let refusal = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => unusable(format!("the program `{program}` was not found")),
            _ => unusable(error.to_string()),
        };
        let (family, mut stdin, stdout, stderr) = Family::start(command).map_err(refusal)?;
        let (input, unsent) = mpsc::channel::<String>();
        let (arrivals, output) = mpsc::sync_channel(LINES_QUEUED);
        let errors = Arc::<Mutex<Errors>>::default();
        let kept = errors.clone();
        // An engine that has closed its input shows that by not answering.
        let write =
            move || drop(unsent.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        thread::Builder::new().spawn(write).map_err(refusal)?;
        thread::Builder::new().spawn(move || read_lines(stdout, &arrivals)).map_err(refusal)?;
        let drainer =
            thread::Builder::new().spawn(move || drain(stderr, &kept)).map_err(refusal)?;
        let now = Instant::now();
        Ok(Link {
            label,
            family,
            input: Some(input),
            output,
            errors,
            drainer,
            startup: settings.startup,
            question: (String::new(), now),
            lines: 0,
            bytes: 0,
            last_line: String::new(),
            heard: now,
        })
    }

    /// Sends a line that has no answer of its own.
    pub fn tell(&self, line: &str) {
        if let Some(input) = &self.input {
            let _ = input.send(format!("{line}\n"));
        }
    }

    /// Sends a line, and starts timing and measuring its answer. `name` stands for it in messages.
    pub fn ask(&mut self, name: &str, line: &str) {
        (self.lines, self.bytes, lock(&self.errors).bytes) = (0, 0, 0);
        self.last_line.clear();
        self.heard = Instant::now();
        self.question = (name.into(), self.heard);
        self.tell(line);
    }

    /// From the question to the arrival of the last line.
    pub fn spent(&self) -> Duration {
        self.heard.saturating_duration_since(self.question.1)
    }

    /// The next line of an answer that needs no thought.
    pub fn prompt_line(&mut self, stop: &AtomicBool) -> Result<String, NoMove> {
        self.line_within(self.startup, stop)?.ok_or_else(|| self.stalled("startup"))
    }

    /// The next line, or `None` once `limit` has passed since the question.
    pub fn line_within(
        &mut self,
        limit: Duration,
        stop: &AtomicBool,
    ) -> Result<Option<String>, NoMove> {
        let mut exited = None::<Instant>;
        loop {
            if stop.load(Relaxed) {
                return Err(NoMove::Interrupted);
            }
            if self.noise() > 1.0 {
                return Err(self.flooded());
            }
            if self.spent() > limit {
                return Ok(None);
            }
            match self.output.recv_timeout(TICK) {
                Ok((Some(line), heard)) => {
                    (self.lines, self.bytes) = (self.lines + 1, self.bytes + line.len() as u64);
                    self.heard = heard;
                    if !line.is_empty() {
                        self.last_line.clone_from(&line);
                    }
                    return Ok(Some(line));
                }
                Ok((None, _)) => {
                    let how = "flooded its output with a line of more than 64 KiB";
                    return Err(self.lost(Ending::Flood, how));
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.crashed()),
                // Its last lines may be on their way, but a stray process may hold the pipe open.
                Err(_) if self.family.exit_status().is_some() => {
                    if exited.get_or_insert_with(Instant::now).elapsed() > FAREWELL {
                        return Err(self.crashed());
                    }
                }
                Err(_) if self.question.1.elapsed() > limit => return Ok(None),
                Err(_) => {}
            }
        }
    }

    /// How much of what one answer may have has come.
    fn noise(&self) -> f64 {
        let errors = lock(&self.errors).bytes as f64 / MOST_ERROR_BYTES;
        let most = errors.max(self.lines as f64 / MOST_LINES).max(self.bytes as f64 / MOST_BYTES);
        most / (1.0 + self.question.1.elapsed().as_secs_f64() / 100.0)
    }

    /// A loss, where `how` follows the engine's name.
    pub fn lost(&self, ending: Ending, how: &str) -> NoMove {
        NoMove::Lost(ending, format!("`{}` {how}", self.label))
    }

    pub fn unusable(&self, how: &str) -> NoMove {
        NoMove::Unusable(format!("`{}` {how}", self.label))
    }

    /// The verdict on an answer that hasn't come. `setting` would give it longer.
    pub fn stalled(&self, setting: &str) -> NoMove {
        if self.noise() > NOISY {
            return self.flooded();
        }
        let (question, seconds) = (&self.question.0, self.question.1.elapsed().as_secs_f64());
        let mut how = format!(
            "stalled: no answer to `{question}` in {seconds:.1} s (`{setting}` sets how long to wait)"
        );
        if !self.last_line.is_empty() {
            how += &format!("\n  its last line: {}", excerpt(&self.last_line));
        }
        self.lost(Ending::Stall, &(how + &self.last_errors()))
    }

    fn flooded(&self) -> NoMove {
        let (question, errors) = (&self.question.0, lock(&self.errors).bytes);
        let what = match errors > self.bytes {
            true => format!("its standard error with {} MiB", errors >> 20),
            false => format!("its output with {} lines", self.lines),
        };
        self.lost(Ending::Flood, &format!("flooded {what}, and gave no answer to `{question}`"))
    }

    fn crashed(&self) -> NoMove {
        let status = self.await_exit();
        soon(|| self.drainer.is_finished().then_some(()));
        let status = status.map_or("it closed its output".into(), |status| match status.code() {
            Some(code) => format!("exit status {code}"),
            None => status.to_string(),
        });
        let (question, errors) = (&self.question.0, self.last_errors());
        self.lost(
            Ending::Crash,
            &format!("crashed ({status}) before answering `{question}`{errors}"),
        )
    }

    fn last_errors(&self) -> String {
        let text = String::from_utf8_lossy(&lock(&self.errors).tail).into_owned();
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        match &lines[lines.len().saturating_sub(TAIL_LINES)..] {
            [] => String::new(),
            last => format!("\n  the end of its standard error:\n    {}", last.join("\n    ")),
        }
    }

    fn await_exit(&self) -> Option<ExitStatus> {
        soon(|| self.family.exit_status())
    }

    /// Lets the engine leave by itself, as it may have files to close. Dropping a link kills it.
    pub fn quit(mut self) {
        self.tell("quit");
        self.input = None;
        self.await_exit();
    }
}

/// What `look` finds within [`FAREWELL`].
fn soon<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match look() {
            None if began.elapsed() < FAREWELL => thread::sleep(Duration::from_millis(1)),
            found => return found,
        }
    }
}

fn read_lines(stream: impl Read, arrivals: &SyncSender<Arrival>) {
    let (mut stream, mut bytes) = (BufReader::new(stream), Vec::new());
    loop {
        bytes.clear();
        let mut with_crlf = stream.by_ref().take(LONGEST_LINE as u64 + 2);
        if !matches!(with_crlf.read_until(b'\n', &mut bytes), Ok(1..)) {
            return;
        }
        let content = bytes.strip_suffix(b"\n").map(|it| it.strip_suffix(b"\r").unwrap_or(it));
        let fits = content.unwrap_or(&bytes).len() <= LONGEST_LINE;
        let text = String::from_utf8_lossy(&bytes);
        let line = fits.then(|| text.trim_start_matches('\u{feff}').trim().to_owned());
        if arrivals.send((line, Instant::now())).is_err() || !fits {
            return;
        }
    }
}

fn drain(mut stream: impl Read, errors: &Mutex<Errors>) {
    let mut buffer = vec![0; 64 << 10];
    loop {
        let count = match stream.read(&mut buffer) {
            Ok(count @ 1..) => count,
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            _ => return,
        };
        let Errors { tail, bytes } = &mut *lock(errors);
        *bytes += count as u64;
        tail.extend_from_slice(&buffer[count.saturating_sub(TAIL_BYTES)..count]);
        tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
    }
}
