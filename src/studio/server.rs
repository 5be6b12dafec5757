//! The HTTP server: one page, and three routes for its script. It serves no file.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use super::actions::{Action, Answer, Question};
use super::guard::{self, Guard};
use super::picture;
use super::session::{Job, Options, Session, describe};
use crate::commands::CommandError;
use crate::engine::Control;
use crate::files::watch::Watcher;

/// The browser keeps a copy of the unsaved changes by port, so a restart should get the same one.
const USUAL_PORT: u16 = 4819;

/// The largest request restores unsaved changes, and this holds ten thousand.
const MOST_REQUEST_BYTES: usize = 1 << 20;

/// Requests share this many threads, and only two questions play fights at once. Others wait their turn.
const MOST_THREADS: usize = 8;
static QUESTIONS: Semaphore = Semaphore::const_new(2);

/// A request for the status waits this long for a change. Tuning shows its progress, so then it waits less.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const WAIT_WHILE_TUNING: Duration = Duration::from_millis(250);

/// Open pages get this long to hear that the studio has stopped.
const LAST_ANSWERS: Duration = Duration::from_millis(150);

const JSON: [(&str, &str); 1] = [("content-type", "application/json")];

pub(crate) struct Server {
    /// It has the token.
    pub address: String,
    session: Arc<Session>,
    watcher: Watcher,
}

impl Server {
    pub fn start(options: Options, port: Option<u16>) -> Result<Self, CommandError> {
        let mut watcher = Watcher::new(&options.path, Vec::new(), None);
        let session = Session::new(options);
        let address = serve(session.clone(), port).map_err(|error| {
            let port = port.unwrap_or(USUAL_PORT);
            CommandError::Message(format!(
                "cannot listen on 127.0.0.1:{port}: {error}\nChoose another port, or any with --port 0."
            ))
        })?;
        watcher.start();
        session.reload();
        Ok(Self { address, session, watcher })
    }

    /// Reloads after each save. In the end it gives the command that plays the unsaved changes, if there are any.
    pub fn watch_until_stopped(mut self, control: &Control) -> Option<String> {
        while self.watcher.wait(control).is_ok() {
            self.watcher.start();
            self.session.reload();
        }
        self.session.update(|state| state.has_stopped = true);
        std::thread::sleep(LAST_ANSWERS);
        self.session.command(&self.session.state())
    }
}

/// Serves on a thread that lasts as long as the program, and gives the address.
fn serve(session: Arc<Session>, port: Option<u16>) -> io::Result<String> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
    listener.set_nonblocking(true)?;
    let local = listener.local_addr()?;
    let guard = Guard::new(local.port()).map_err(|error| io::Error::other(error.to_string()))?;
    let address = format!("http://{local}/?token={}", guard.token);
    let routes = Router::new()
        .route("/", get(async || Html(picture::page())))
        .route("/status", post(status))
        .route("/act", post(act))
        .route("/ask", post(ask))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(Arc::new(guard), guard::check))
        .with_state(session);
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_all().max_blocking_threads(MOST_THREADS).build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let server = async move { axum::serve(listener, routes).await };
    std::thread::Builder::new().spawn(move || runtime.block_on(server))?;
    Ok(address)
}

/// What the page has seen last. Both count from 1, so a new page gets all at once.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Seen {
    version: u64,
    picture: u64,
    is_tuning: bool,
}

async fn status(State(session): State<Arc<Session>>, Json(seen): Json<Seen>) -> Response {
    let mut versions = session.version.subscribe();
    let longest = if seen.is_tuning { WAIT_WHILE_TUNING } else { LONGEST_WAIT };
    _ = tokio::time::timeout(longest, versions.wait_for(|&version| version != seen.version)).await;
    respond(move || Ok((JSON, session.status(seen.picture)).into_response())).await
}

async fn act(State(session): State<Arc<Session>>, Json(action): Json<Action>) -> Response {
    respond(move || Ok(Json(session.act(action)?).into_response())).await
}

async fn ask(State(session): State<Arc<Session>>, Json(question): Json<Question>) -> Response {
    // If the page stops waiting, this function is dropped with its job, which stops the fights.
    let (turn, job) = (QUESTIONS.acquire().await, Job::default());
    let control = job.0.clone();
    respond(move || {
        let _turn = turn;
        Ok(match session.answer(question, &session.context(control)?)? {
            Answer::Json(json) => Json(json).into_response(),
            Answer::File(bytes) => bytes.into_response(),
        })
    })
    .await
}

/// A refused value is an answer like any other, and no failure of the request.
async fn respond(
    work: impl FnOnce() -> Result<Response, CommandError> + Send + 'static,
) -> Response {
    let error = match spawn_blocking(work).await {
        Ok(Ok(response)) => return response,
        Ok(Err(error)) => describe(error),
        Err(error) => error.to_string(),
    };
    Json(json!({ "error": error })).into_response()
}
