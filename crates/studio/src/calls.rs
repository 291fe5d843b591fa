//! One call of the [`Api`]. Its answer is lines of JSON: any number of `{"progress": ...}`, and then
//! `{"done": ...}` or `{"failed": ...}`.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde_json::{Value as Json, json};
use tokio::sync::{Semaphore, oneshot, watch};
use tokio::time::timeout;

/// How many searches may run at once.
pub const MOST_SEARCHES: usize = 4;
/// How many other calls may. More of them wait their turn.
const MOST_OTHERS: usize = 4;
/// Long enough for a search that was just cancelled to give up its place.
const PATIENCE: Duration = Duration::from_millis(500);
const STACK: usize = 16 << 20;

/// What answers the page.
pub trait Api: Send + Sync + 'static {
    /// Whether calls of this route think until their time is up, and count as searches.
    fn is_search(&self, route: &str) -> bool;

    /// The answer, or an object with `error`. Each call has a thread of its own.
    fn call(&self, route: &str, request: Json, job: &Job) -> Result<Json, Json>;
}

/// The link from a call to the page that made it.
pub struct Job {
    stop: Arc<AtomicBool>,
    progress: watch::Sender<Json>,
}

impl Job {
    /// It is set when the page no longer waits for the answer.
    pub fn stop(&self) -> &AtomicBool {
        &self.stop
    }

    /// Tells of progress. A page that reads slowly gets only the latest.
    pub fn report(&self, progress: Json) {
        self.progress.send_replace(progress);
    }
}

pub struct Calls {
    api: Box<dyn Api>,
    searches: Arc<Semaphore>,
    others: Arc<Semaphore>,
}

impl Calls {
    pub fn new(api: impl Api) -> Calls {
        let [searches, others] =
            [MOST_SEARCHES, MOST_OTHERS].map(|it| Arc::new(Semaphore::new(it)));
        Calls { api: Box::new(api), searches, others }
    }
}

/// The page's end of a [`Job`]. It is dropped with the connection.
struct Waiting {
    stop: Arc<AtomicBool>,
    progress: watch::Receiver<Json>,
    answer: oneshot::Receiver<Result<Json, Json>>,
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

impl Waiting {
    /// The next line, and itself if more will come.
    async fn next(mut self) -> (Json, Option<Waiting>) {
        let answer = tokio::select! {
            biased;
            answer = &mut self.answer => answer,
            Ok(()) = self.progress.changed() => {
                let progress = self.progress.borrow_and_update().clone();
                return (json!({ "progress": progress }), Some(self));
            }
        };
        let line = match answer {
            Ok(Ok(done)) => json!({ "done": done }),
            Ok(Err(failed)) => json!({ "failed": failed }),
            Err(_) => {
                json!({ "failed": { "error": "the studio failed; its terminal may say why" } })
            }
        };
        (line, None)
    }
}

pub async fn call(
    State(calls): State<Arc<Calls>>,
    Path(route): Path<String>,
    body: Bytes,
) -> Response {
    let request = match serde_json::from_slice(&body) {
        Ok(request) => request,
        Err(error) => {
            return (StatusCode::BAD_REQUEST, format!("This is no JSON: {error}")).into_response();
        }
    };
    let place = match calls.api.is_search(&route) {
        true => timeout(PATIENCE, calls.searches.clone().acquire_owned()).await.ok(),
        false => Some(calls.others.clone().acquire_owned().await),
    };
    let Some(Ok(place)) = place else {
        let reason = format!("{MOST_SEARCHES} searches are running already.");
        return (StatusCode::TOO_MANY_REQUESTS, reason).into_response();
    };

    let ((reporter, progress), (answerer, answer)) =
        (watch::channel(Json::Null), oneshot::channel());
    let job = Job { stop: Arc::default(), progress: reporter };
    let waiting = Waiting { stop: job.stop.clone(), progress, answer };
    // If there is no thread to be had, or it panics, the page hears of it when `answerer` is dropped.
    let _ = thread::Builder::new().stack_size(STACK).spawn(move || {
        let answer = calls.api.call(&route, request, &job);
        drop(place);
        let _ = answerer.send(answer);
    });
    let lines = futures_util::stream::unfold(Some(waiting), |waiting| async {
        let (line, waiting) = waiting?.next().await;
        Some((Ok::<_, Infallible>(format!("{line}\n")), waiting))
    });
    ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}
