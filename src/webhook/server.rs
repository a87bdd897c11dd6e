//! HTTPS for the webhook. Any pod can reach it, so each client's time and memory are bounded.

use std::{
    convert::Infallible,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use http::{HeaderValue, Method, Request, Response, StatusCode, header::CONTENT_TYPE};
use http_body_util::BodyExt;
use hyper::{
    body::{Body, Incoming},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    time::{sleep, timeout},
};

use super::{Webhook, registration, review};

/// The API server takes no object over 3 MiB.
const LARGEST_REVIEW_MIB: usize = 4;
const LARGEST_HEAD: usize = 32 << 10;
/// For a new connection's first request, and for each body.
const PATIENCE: Duration = Duration::from_secs(3);
/// Longer than the API server's 90 s, so that it never sends a review into a connection that we are closing.
const IDLE: Duration = Duration::from_secs(120);

static CONNECTIONS: Semaphore = Semaphore::const_new(512);
/// The bytes of all the reviews that are being read.
static MEMORY: Semaphore = Semaphore::const_new(32 << 20);
static PATHS: LazyLock<[String; 2]> = LazyLock::new(|| registration::definitions().map(|it| it.path));

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("there is no webhook at this path")]
    Path,
    #[error("a review must be sent with POST")]
    Method,
    #[error("the review is larger than the limit of {LARGEST_REVIEW_MIB} MiB")]
    TooLarge,
    #[error("the review did not arrive within {PATIENCE:?}")]
    TooSlow,
    #[error("too many large reviews are arriving at once")]
    Busy,
    #[error("cannot read the review: {0}")]
    Broken(#[from] hyper::Error),
    #[error("the review is malformed: {0}")]
    Malformed(#[from] serde_json::Error),
}

impl Refusal {
    fn status(&self) -> StatusCode {
        match self {
            Self::Path => StatusCode::NOT_FOUND,
            Self::Method => StatusCode::METHOD_NOT_ALLOWED,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::Broken(_) | Self::Malformed(_) => StatusCode::BAD_REQUEST,
        }
    }
}

pub async fn serve(mut listener: TcpListener, webhook: Arc<Webhook>) {
    loop {
        // Unlike the listener's own method, this one outlasts errors such as a lack of file descriptors.
        let (connection, peer) = axum::serve::Listener::accept(&mut listener).await;
        let Ok(slot) = CONNECTIONS.try_acquire() else { continue };
        let webhook = webhook.clone();
        tokio::spawn(async move {
            let has_asked = AtomicBool::new(false);
            let silence = async {
                sleep(PATIENCE).await;
                if has_asked.load(Relaxed) {
                    std::future::pending::<()>().await;
                }
            };
            tokio::select! {
                ended = converse(connection, &webhook, &has_asked) => if let Err(error) = ended {
                    tracing::debug!(%peer, %error, "a connection to the webhook failed");
                },
                () = silence => tracing::debug!(%peer, "a connection to the webhook sent no request in time"),
            }
            drop(slot);
        });
    }
}

async fn converse(connection: TcpStream, webhook: &Webhook, has_asked: &AtomicBool) -> anyhow::Result<()> {
    connection.set_nodelay(true)?;
    let Some(acceptor) = webhook.identity.acceptor().await else { anyhow::bail!("no certificate is issued yet") };
    let connection = TokioIo::new(acceptor.accept(connection).await?);
    let service = service_fn(|request| {
        has_asked.store(true, Relaxed);
        respond(request, webhook)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE).max_buf_size(LARGEST_HEAD);
    Ok(http.serve_connection(connection, service).await?)
}

async fn respond(mut request: Request<Incoming>, webhook: &Webhook) -> Result<Response<String>, Infallible> {
    let (status, media_type, text) =
        match timeout(PATIENCE, answer(&mut request, webhook)).await.unwrap_or(Err(Refusal::TooSlow)) {
            Ok(answer) => (StatusCode::OK, "application/json", answer),
            Err(refusal) => {
                tracing::debug!(%refusal, "the webhook refused a request");
                // Hanging up on a client that is still sending would reset the connection before it has read why.
                let mut rest = request.into_body();
                tokio::spawn(timeout(PATIENCE, async move { while let Some(Ok(_)) = rest.frame().await {} }));
                (refusal.status(), "text/plain; charset=utf-8", format!("{refusal}\n"))
            }
        };
    let mut response = Response::new(text);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    Ok(response)
}

async fn answer(request: &mut Request<Incoming>, webhook: &Webhook) -> Result<String, Refusal> {
    if !PATHS.iter().any(|path| path == request.uri().path()) {
        return Err(Refusal::Path);
    }
    if request.method() != Method::POST {
        return Err(Refusal::Method);
    }
    let (body, mut review) = (request.body_mut(), Vec::new());
    let mut held = MEMORY.try_acquire_many(0).map_err(|_| Refusal::Busy)?;
    loop {
        // What is announced counts too, so the refusal does not wait for it.
        if body.size_hint().lower().saturating_add(review.len() as u64) > (LARGEST_REVIEW_MIB as u64) << 20 {
            return Err(Refusal::TooLarge);
        }
        let Some(frame) = body.frame().await else { break };
        let bytes = frame?.into_data().unwrap_or_default();
        held.merge(MEMORY.try_acquire_many(bytes.len() as u32).map_err(|_| Refusal::Busy)?);
        review.extend_from_slice(&bytes);
    }
    Ok(review::answer(&review, webhook.is_serverless_by_default.load(Relaxed))?.to_string())
}
