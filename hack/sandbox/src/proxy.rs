//! A loopback proxy between the operator and the API server, which fails requests on demand.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use anyhow::{Result, anyhow, bail};
use futures::{StreamExt, TryStreamExt, stream};
use http::{Method, Response, StatusCode, header};
use http_body_util::{BodyExt, BodyStream, Full, StreamBody, combinators::UnsyncBoxBody};
use hyper::{
    body::{Bytes, Frame, Incoming},
    service::service_fn,
};
use parking_lot::Mutex;
use serde_json::json;
use tokio::{
    net::TcpListener,
    sync::{Notify, watch},
    task::{JoinSet, spawn_blocking},
};

use crate::{
    Api, Task,
    background::{block_on, serve},
};

/// A request on its way to the API server.
#[derive(Clone, Debug)]
pub struct Call {
    pub method: Method,
    pub path: String,
    pub query: String,
    pub body: Bytes,
}

impl Call {
    pub fn is_watch(&self) -> bool {
        self.query.split('&').any(|pair| matches!(pair, "watch=true" | "watch=1"))
    }

    pub fn is_write(&self) -> bool {
        self.method != Method::GET
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Refuses with this HTTP status.
    Status(u16),
    /// Refuses with 429, and asks for a pause of this many seconds.
    RetryAfter(u32),
    /// Drops the connection before the server sees the request.
    Reset,
    /// Drops the connection after the server has carried out the request.
    LostReply,
}

type Rule = Box<dyn FnMut(&Call) -> Option<Fault> + Send>;
type Hook = Box<dyn FnMut(&Call, u16) + Send>;
type Reply = Response<UnsyncBoxBody<Bytes, anyhow::Error>>;

struct Shared {
    upstream: Api,
    rule: Mutex<Option<Rule>>,
    hook: Mutex<Option<Hook>>,
    faults: AtomicUsize,
    cut: Arc<Notify>,
    expiry: Arc<Notify>,
    /// A part of the URLs whose watches deliver nothing for now.
    held: watch::Sender<Option<String>>,
}

pub struct Proxy {
    url: String,
    shared: Arc<Shared>,
    _server: Task,
}

impl Proxy {
    /// Forwards with the credentials of `upstream`.
    pub fn start(upstream: Api) -> Result<Self> {
        let listener = block_on(TcpListener::bind("127.0.0.1:0"))?;
        let url = format!("http://{}", listener.local_addr()?);
        let (rule, hook, faults, cut, expiry, held) = Default::default();
        let shared = Arc::new(Shared { upstream, rule, hook, faults, cut, expiry, held });
        Ok(Self { url, _server: Task::spawn(accept(listener, shared.clone())), shared })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// From now on `rule` decides the fate of each request. It may block, and call the API.
    pub fn fail(&self, rule: impl FnMut(&Call) -> Option<Fault> + Send + 'static) {
        *self.shared.rule.lock() = Some(Box::new(rule));
    }

    pub fn heal(&self) {
        *self.shared.rule.lock() = None;
    }

    /// Calls `hook` with each forwarded request and its status, before the client hears of it. It may block.
    pub fn after_each(&self, hook: impl FnMut(&Call, u16) + Send + 'static) {
        *self.shared.hook.lock() = Some(Box::new(hook));
    }

    /// Breaks the connection of every open watch.
    pub fn cut_watches(&self) {
        self.shared.cut.notify_waiters();
    }

    /// Ends every open watch as a server does that has forgotten its version. The events that are held back are lost.
    pub fn expire_watches(&self) {
        self.shared.expiry.notify_waiters();
    }

    /// Holds back the events of each watch whose URL contains `part`, so that the client's cache goes stale.
    pub fn hold_events(&self, part: &str) {
        self.shared.held.send_replace(Some(part.into()));
    }

    pub fn release_events(&self) {
        self.shared.held.send_replace(None);
    }

    /// How many requests it has failed.
    pub fn faults(&self) -> usize {
        self.shared.faults.load(Ordering::Relaxed)
    }
}

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    let mut connections = JoinSet::new();
    while let Ok((connection, _)) = listener.accept().await {
        let _ = connection.set_nodelay(true);
        let shared = shared.clone();
        connections.spawn(serve(connection, service_fn(move |request| relay(shared.clone(), request))));
        while connections.try_join_next().is_some() {}
    }
}

async fn relay(shared: Arc<Shared>, request: http::Request<Incoming>) -> Result<Reply> {
    let (end, held) = (end_of_watch(&shared), shared.held.subscribe());
    let (mut head, body) = request.into_parts();
    let body = body.collect().await?.to_bytes();
    let (path, query) = (head.uri.path().into(), head.uri.query().unwrap_or_default().into());
    let call = Call { method: head.method.clone(), path, query, body: body.clone() };

    let (state, asked) = (shared.clone(), call.clone());
    let fault = spawn_blocking(move || state.rule.lock().as_mut().and_then(|rule| rule(&asked))).await?;
    shared.faults.fetch_add(fault.is_some().into(), Ordering::Relaxed);
    match fault {
        Some(Fault::Status(code)) => return refusal(code, None),
        Some(Fault::RetryAfter(seconds)) => return refusal(429, Some(seconds)),
        Some(Fault::Reset) => bail!("reset"),
        Some(Fault::LostReply) | None => {}
    }

    head.headers.remove(header::HOST);
    head.headers.remove(header::AUTHORIZATION);
    let reply = shared.upstream.client.send(http::Request::from_parts(head, body.into())).await?;
    let (is_watch, url, code) = (call.is_watch(), format!("{}?{}", call.path, call.query), reply.status().as_u16());
    spawn_blocking(move || shared.hook.lock().as_mut().map(|hook| hook(&call, code))).await?;
    if fault.is_some() {
        bail!("reply lost");
    }
    Ok(reply.map(|body| match is_watch && code == 200 {
        true => events(body, url, held, end),
        false => body.map_err(Into::into).boxed_unsync(),
    }))
}

/// The last that a watch delivers, if the test ends it from now on. An error breaks the connection.
fn end_of_watch(shared: &Shared) -> impl Future<Output = Result<Frame<Bytes>>> + use<> {
    let (cut, expiry) = (shared.cut.clone().notified_owned(), shared.expiry.clone().notified_owned());
    async {
        let gone = json!({"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": 410, "reason": "Expired"});
        tokio::select! {
            () = cut => Err(anyhow!("watch cut")),
            () = expiry => Ok(Frame::data(format!("{}\n", json!({"type": "ERROR", "object": gone})).into())),
        }
    }
}

fn events(
    body: kube::client::Body,
    url: String,
    held: watch::Receiver<Option<String>>,
    end: impl Future<Output = Result<Frame<Bytes>>> + Send + 'static,
) -> UnsyncBoxBody<Bytes, anyhow::Error> {
    let when_released = move |frame| {
        let (mut held, url) = (held.clone(), url.clone());
        async move {
            held.wait_for(|part| part.as_ref().is_none_or(|part| !url.contains(part))).await?;
            Ok(frame)
        }
    };
    let frames = BodyStream::new(body).err_into().and_then(when_released).boxed().take_until(Box::pin(end));
    let frames = stream::unfold(frames, |mut frames| async {
        let next = frames.next().await.or_else(|| frames.take_result())?;
        Some((next, frames))
    });
    StreamBody::new(frames).boxed_unsync()
}

fn refusal(code: u16, retry_after: Option<u32>) -> Result<Reply> {
    let reason = match code {
        422 => "Invalid".into(),
        500 => "InternalError".into(),
        504 => "Timeout".into(),
        _ => StatusCode::from_u16(code)?.canonical_reason().unwrap_or_default().replace(' ', ""),
    };
    let mut status = json!({
        "apiVersion": "v1", "kind": "Status", "status": "Failure", "code": code, "reason": reason,
        "message": "refused by the sandbox's proxy",
    });
    let mut reply = Response::builder().status(code).header(header::CONTENT_TYPE, "application/json");
    if let Some(seconds) = retry_after {
        status["details"] = json!({"retryAfterSeconds": seconds});
        reply = reply.header(header::RETRY_AFTER, seconds);
    }
    Ok(reply.body(Full::from(status.to_string()).map_err(Into::into).boxed_unsync())?)
}
