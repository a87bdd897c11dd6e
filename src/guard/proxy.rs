//! Carries the requests for one port to the model's server, in HTTP/1 or HTTP/2 as they came. No body is buffered.

use std::{convert::Infallible, pin::pin, sync::Arc, time::Duration};

use axum::{
    body::Body,
    response::{IntoResponse, Response},
};
use futures::StreamExt;
use http::{Method, StatusCode, Uri, Version, header, uri::Authority};
use hyper::{
    body::{Body as _, Incoming},
    service::service_fn,
    upgrade::OnUpgrade,
};
use hyper_util::{
    client::legacy::{Client, connect::HttpConnector},
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::conn::auto,
};
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    sync::watch,
    time::timeout,
};

use super::access::{Access, Verdict};

/// For a request's head, and so also for a connection that is idle. Go's clients give one up after 90 s.
const HEAD_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_BUFFER_BYTES: usize = 128 << 10;
/// Shorter than the 2 s of gunicorn and the 5 s of uvicorn, so that no request is sent into a connection that the server
/// is closing.
const SERVER_IDLE_TIMEOUT: Duration = Duration::from_millis(1500);
const DISCARD_TIMEOUT: Duration = Duration::from_secs(10);
/// After a failed `accept`, as when the process has no file descriptor left.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

type Request = http::Request<Incoming>;
/// It turns true when the guard is to stop, and the guard waits until every copy of it has been dropped.
type Stopping = watch::Receiver<bool>;

pub struct Proxy {
    access: Arc<Access>,
    port: u16,
    metrics_path: String,
    http1: Client<HttpConnector, Incoming>,
    http2: Client<HttpConnector, Incoming>,
}

impl Proxy {
    pub fn new(access: Arc<Access>, port: u16, metrics_path: &str) -> Arc<Self> {
        let mut connector = HttpConnector::new();
        connector.set_nodelay(true);
        let builder = || Client::builder(TokioExecutor::new());
        let http1 =
            builder().pool_timer(TokioTimer::new()).pool_idle_timeout(SERVER_IDLE_TIMEOUT).build(connector.clone());
        let http2 = builder().http2_only(true).build(connector);
        Arc::new(Self { access, port, metrics_path: metrics_path.into(), http1, http2 })
    }

    pub async fn serve(self: Arc<Self>, listener: TcpListener, mut stopping: Stopping) {
        loop {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                _ = stopping.changed() => return,
            };
            match accepted {
                Ok((connection, _)) => drop(tokio::spawn(self.clone().converse(connection, stopping.clone()))),
                Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
            }
        }
    }

    async fn converse(self: Arc<Self>, connection: TcpStream, mut stopping: Stopping) {
        connection.set_nodelay(true).ok();
        let for_tunnels = stopping.clone();
        let service = service_fn(move |request| {
            let (proxy, stopping) = (self.clone(), for_tunnels.clone());
            async move { Ok::<_, Infallible>(proxy.respond(request, stopping).await) }
        });
        let mut server = auto::Builder::new(TokioExecutor::new());
        server.http1().timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT).max_buf_size(MAX_BUFFER_BYTES);
        let mut conversation = pin!(server.serve_connection_with_upgrades(TokioIo::new(connection), service));
        tokio::select! {
            _ = conversation.as_mut() => return,
            _ = stopping.changed() => conversation.as_mut().graceful_shutdown(),
        }
        conversation.await.ok();
    }

    async fn respond(&self, request: Request, stopping: Stopping) -> Response {
        let verdict = match self.is_scrape(&request) {
            true => Verdict::Allowed,
            false => self.access.judge(request.headers().get(header::AUTHORIZATION)).await,
        };
        let refusal = match verdict {
            Verdict::Allowed => {
                return self.forward(request, stopping).await.unwrap_or_else(|error| {
                    (StatusCode::BAD_GATEWAY, format!("the model's server does not answer: {error:#}\n"))
                        .into_response()
                });
            }
            Verdict::Unauthenticated => {
                let why = "this model needs a bearer token that the cluster accepts\n";
                (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], why).into_response()
            }
            Verdict::Forbidden => (StatusCode::FORBIDDEN, "you have no permission to get this model\n").into_response(),
            Verdict::Throttled => {
                let why = "too many false tokens are arriving, so yours was not checked\n";
                (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")], why).into_response()
            }
            Verdict::Unavailable => {
                let why = "your token cannot be checked, as the cluster's API server does not answer\n";
                (StatusCode::SERVICE_UNAVAILABLE, [(header::RETRY_AFTER, "1")], why).into_response()
            }
        };
        // Hanging up on a client that is still sending would reset the connection before it has read why.
        let mut body = Body::new(request.into_body()).into_data_stream();
        tokio::spawn(timeout(DISCARD_TIMEOUT, async move { while let Some(Ok(_)) = body.next().await {} }));
        refusal
    }

    /// Whether this is Prometheus, which has no token. It calls the pod itself, while every gateway adds a header to what
    /// it forwards. An upgrade would open a tunnel for any other request.
    fn is_scrape(&self, request: &Request) -> bool {
        let is_forwarded = |name: &header::HeaderName| name.as_str().contains("forwarded");
        request.method() == Method::GET
            && request.uri().path() == self.metrics_path
            && request.body().is_end_stream()
            && !request.headers().contains_key(header::UPGRADE)
            && !request.headers().keys().any(is_forwarded)
    }

    async fn forward(&self, mut request: Request, stopping: Stopping) -> anyhow::Result<Response> {
        let mut uri = request.uri().clone().into_parts();
        uri.scheme = Some(http::uri::Scheme::HTTP);
        uri.authority = Some(Authority::try_from(format!("127.0.0.1:{}", self.port))?);
        *request.uri_mut() = Uri::from_parts(uri)?;
        let near = request.extensions_mut().remove::<OnUpgrade>();
        let client = if request.version() == Version::HTTP_2 { &self.http2 } else { &self.http1 };
        let mut response = client.request(request).await?;
        if let Some(near) = near.filter(|_| response.status() == StatusCode::SWITCHING_PROTOCOLS) {
            tokio::spawn(tunnel(near, hyper::upgrade::on(&mut response), stopping));
        }
        Ok(response.map(Body::new))
    }
}

/// Joins both ends of a connection that has become a WebSocket.
async fn tunnel(near: OnUpgrade, far: OnUpgrade, _stopping: Stopping) {
    if let Ok((near, far)) = tokio::try_join!(near, far) {
        copy_bidirectional(&mut TokioIo::new(near), &mut TokioIo::new(far)).await.ok();
    }
}
