//! HTTPS for the webhook. Any pod can reach it, so each client's time and memory are bounded.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Extension, Json, Router,
    body::{Body, BodyDataStream, HttpBody},
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::post,
};
use axum_server::{Server, accept::Accept, tls_rustls::RustlsAcceptor};
use dsc_operator_engine::{Client, Failure};
use futures::{StreamExt, future::BoxFuture};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    time::{Instant, timeout, timeout_at},
};

use super::{
    Answer, Hook,
    buffers::{Buffer, MAX_BYTES},
    hook,
    identity::Identity,
};

const MAX_HEAD_BYTES: usize = 32 << 10;
/// For each of the TLS handshake, the head of a connection's first request, and a body.
const READ_TIMEOUT: Duration = Duration::from_secs(3);
/// For a large review to get its turn. No API server waits longer for a webhook.
const TURN_TIMEOUT: Duration = Duration::from_secs(30);
/// A parser's error can quote a whole review.
const MAX_REFUSAL_LETTERS: usize = 500;
/// Longer than the API server's 90 s, so that it never sends a review into a connection that we are closing.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// For a hook's own requests to the API server. It is shorter than the webhook's timeout, so that the user reads our
/// reason and not a bare timeout.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(8);
/// The most that one hook's parsed reviews may take, as they stay in memory while the hook waits for the API server.
/// One review counts for at most half of this.
const MAX_PARSED_BYTES: usize = 16 << 20;

static CONNECTIONS: Semaphore = Semaphore::const_new(512);
/// Each read of a file takes a thread, and so memory.
static CERTIFICATE_READERS: Semaphore = Semaphore::const_new(1);

type Refusal = (StatusCode, String);

struct Route {
    hook: Arc<dyn Hook>,
    client: Client,
    /// A permit for each of [`MAX_PARSED_BYTES`].
    memory: Semaphore,
}

pub async fn serve(
    listener: TcpListener,
    identity: Arc<Identity>,
    hooks: Vec<Arc<dyn Hook>>,
    client: Client,
) -> io::Result<()> {
    let route = |router: Router, hook: Arc<dyn Hook>| {
        let path = hook.path();
        let memory = Semaphore::new(MAX_PARSED_BYTES);
        router.route(&path, post(respond).with_state(Arc::new(Route { hook, client: client.clone(), memory })))
    };
    let router = hooks
        .into_iter()
        .fold(Router::new(), route)
        .fallback(async || refusal(StatusCode::NOT_FOUND, "there is no webhook at this path"))
        .method_not_allowed_fallback(async || {
            refusal(StatusCode::METHOD_NOT_ALLOWED, "a review must be sent with POST")
        });
    let mut server = Server::<SocketAddr>::from_listener(listener)
        .acceptor(Acceptor(identity))
        .http1_only()
        .first_request_timeout(READ_TIMEOUT)
        .accept_error_handler(|peer, error| tracing::debug!(?peer, %error, "a connection to the webhook failed"));
    server.http_builder().http1().header_read_timeout(IDLE_TIMEOUT).max_buf_size(MAX_HEAD_BYTES);
    server.serve(router.into_make_service()).await
}

/// Limits the number of connections, and gives each the certificate that is current when it is made.
#[derive(Clone)]
struct Acceptor(Arc<Identity>);

impl Accept<TcpStream, Router> for Acceptor {
    type Stream = <RustlsAcceptor as Accept<TcpStream, Router>>::Stream;
    type Service = <RustlsAcceptor as Accept<TcpStream, Router>>::Service;
    type Future = BoxFuture<'static, io::Result<(Self::Stream, Self::Service)>>;

    fn accept(&self, connection: TcpStream, router: Router) -> Self::Future {
        let identity = self.0.clone();
        Box::pin(async move {
            let slot = CONNECTIONS.try_acquire().map_err(|_| io::Error::other("too many connections"))?;
            let config = {
                let _turn = CERTIFICATE_READERS.acquire().await;
                identity.config().await.ok_or_else(|| io::Error::other("no certificate is issued yet"))?
            };
            connection.set_nodelay(true)?;
            // This router is dropped with the connection, and then frees the slot.
            let router = router.layer(Extension(Arc::new(slot)));
            RustlsAcceptor::new(config).handshake_timeout(READ_TIMEOUT).accept(connection, router).await
        })
    }
}

async fn respond(State(route): State<Arc<Route>>, body: Body) -> Response {
    let mut body = body.into_data_stream();
    let answer = read_and_answer(&route, &mut body).await;
    if answer.is_err() {
        // Hanging up on a client that is still sending would reset the connection before it has read why.
        tokio::spawn(timeout(READ_TIMEOUT, async move { while let Some(Ok(_)) = body.next().await {} }));
    }
    answer.into_response()
}

async fn read_and_answer(route: &Route, body: &mut BodyDataStream) -> Result<Response, Refusal> {
    let review = read(body).await?;
    let hook = route.hook.clone();
    let size = review.parsed_size().min(MAX_PARSED_BYTES / 2) as u32;
    let _memory = timeout(TURN_TIMEOUT, route.memory.acquire_many(size)).await.map_err(|_| busy())?;
    let parsed = review.parse(move |review| hook::answer(&*hook, review)).await.ok_or_else(busy)?;
    let malformed = |error| refusal(StatusCode::BAD_REQUEST, &format!("the review is malformed: {error}"));
    let (uid, answer) = parsed.map_err(malformed)?;
    let verdict = match answer {
        Answer::Now(verdict) => verdict,
        Answer::Later(decide) => timeout(ANSWER_TIMEOUT, decide(route.client.clone()))
            .await
            .unwrap_or_else(|_| Err(Failure::transient("the API server did not answer the operator in time").into())),
    };
    Ok(Json(hook::response(&uid, verdict)).into_response())
}

async fn read(body: &mut BodyDataStream) -> Result<Buffer, Refusal> {
    let unreadable = |error| refusal(StatusCode::BAD_REQUEST, &format!("cannot read the review: {error}"));
    let too_slow = |_| {
        refusal(StatusCode::REQUEST_TIMEOUT, &format!("the review did not arrive within {} s", READ_TIMEOUT.as_secs()))
    };
    let mut review = Buffer::new(HttpBody::size_hint(body).exact());
    let mut deadline = Instant::now() + READ_TIMEOUT;
    // Starting from the `Content-Length` refuses an oversized review before its body is read.
    let mut length = HttpBody::size_hint(body).lower();
    while length <= MAX_BYTES as u64 {
        let next = timeout_at(deadline, body.next()).await.map_err(too_slow)?;
        let Some(bytes) = next.transpose().map_err(unreadable)? else { return Ok(review) };
        length = (review.length() + bytes.len()) as u64;
        let start = Instant::now();
        timeout(TURN_TIMEOUT, review.append(&bytes)).await.map_err(|_| busy())?;
        // A wait for a turn is not the client's fault.
        deadline += start.elapsed();
    }
    let why = format!("the review is larger than the limit of {} MiB", MAX_BYTES >> 20);
    Err(refusal(StatusCode::PAYLOAD_TOO_LARGE, &why))
}

fn busy() -> Refusal {
    refusal(StatusCode::SERVICE_UNAVAILABLE, "too many reviews are arriving at once")
}

fn refusal(status: StatusCode, why: &str) -> Refusal {
    let why = format!("{why:.MAX_REFUSAL_LETTERS$}");
    tracing::debug!(refusal = why, "the webhook refused a request");
    (status, format!("{why}\n"))
}
