//! What the API server finds at a Service's cluster IP.
//!
//! Listening on port 443 of a cluster IP takes root. So the API server is told to reach Services through a tunnel on a
//! Unix socket, as it does on clusters with Konnectivity, and this end of it decides who answers.

use std::{
    collections::HashMap,
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use http_body_util::{BodyExt, Full};
use hyper::{
    body::{Bytes, Incoming},
    service::service_fn,
};
use parking_lot::Mutex;
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional},
    net::{TcpStream, UnixListener, UnixStream},
    task::spawn_blocking,
};
use tokio_rustls::TlsAcceptor;

use crate::{
    Api, Identity, Object, Task,
    background::{block_on, serve},
    kinds::{DEPLOYMENT, SECRET, SERVICE},
};

const CONNECTED: &[u8] = b"HTTP/1.1 200 OK\r\n\r\n";

fn socket(dir: &Path) -> PathBuf {
    dir.join("services.sock")
}

pub fn egress_configuration(dir: &Path) -> Value {
    let connection = json!({"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": socket(dir)}}});
    json!({
        "apiVersion": "apiserver.k8s.io/v1beta1",
        "kind": "EgressSelectorConfiguration",
        "egressSelections": [{"name": "cluster", "connection": connection}],
    })
}

#[derive(Clone, Copy)]
pub enum Backend {
    /// A stand-in that allows everything while a Deployment behind the Service has a pod available.
    StandIn,
    Address(SocketAddr),
}

#[derive(Default)]
pub struct Routes {
    /// By namespace and name.
    pub services: HashMap<(String, String), Backend>,
    /// For the other Services. Without it, a call goes to the cluster IP itself.
    pub fallback: Option<Backend>,
}

pub fn start(dir: &Path, api: Api, routes: Arc<Mutex<Routes>>) -> Result<Task> {
    let listener = block_on(async { UnixListener::bind(socket(dir)) })?;
    Ok(Task::spawn(async move {
        while let Ok((connection, _)) = listener.accept().await {
            let (api, routes) = (api.clone(), routes.clone());
            tokio::spawn(async move {
                let mut connection = BufReader::new(connection);
                if let Err(error) = tunnel(&mut connection, api, routes).await {
                    let _ = connection.write_all(format!("HTTP/1.1 503 {error}\r\n\r\n").as_bytes()).await;
                }
            });
        }
    }))
}

async fn tunnel(connection: &mut BufReader<UnixStream>, api: Api, routes: Arc<Mutex<Routes>>) -> Result<()> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") && connection.read_line(&mut head).await? > 0 {}
    let target: SocketAddr = head.split(' ').nth(1).unwrap_or_default().parse()?;
    let service = service_at(&api, target).await?;
    let backend = {
        let routes = routes.lock();
        routes.services.get(&(service.namespace().into(), service.name().into())).copied().or(routes.fallback)
    };
    match backend.unwrap_or(Backend::Address(target)) {
        Backend::Address(address) => {
            ensure!(address.ip().is_loopback(), "{address} is not on loopback");
            let mut server = TcpStream::connect(address).await?;
            server.set_nodelay(true)?;
            connection.write_all(CONNECTED).await?;
            copy_bidirectional(connection, &mut server).await?;
        }
        Backend::StandIn => {
            let acceptor = acceptor(&spawn_blocking(move || pod_identity(&api, &service)).await??)?;
            connection.write_all(CONNECTED).await?;
            serve(acceptor.accept(connection).await?, service_fn(allow)).await;
        }
    }
    Ok(())
}

async fn service_at(api: &Api, target: SocketAddr) -> Result<Object> {
    let api = api.clone();
    let services = spawn_blocking(move || api.list(SERVICE)).await??;
    let found = services.into_iter().find(|service| service["spec"]["clusterIP"] == target.ip().to_string());
    found.with_context(|| format!("no Service has the address {target}"))
}

/// The certificate that an available pod behind the Service has mounted, so that a wrong `caBundle` fails for real.
fn pod_identity(api: &Api, service: &Object) -> Result<Identity> {
    let selector = service["spec"]["selector"].as_object().context("the Service selects no pod")?;
    let serves = |deployment: &Object| {
        let labels = deployment.at("/spec/template/metadata/labels");
        deployment.namespace() == service.namespace()
            && deployment["status"]["availableReplicas"].as_i64() > Some(0)
            && selector.iter().all(|(key, value)| labels[key] == *value)
    };
    let deployment = api.list(DEPLOYMENT)?.into_iter().find(serves).context("no pod is available")?;
    let volumes = deployment.items("/spec/template/spec/volumes");
    let mut mounted: Vec<_> = volumes.iter().filter_map(|volume| volume["secret"]["secretName"].as_str()).collect();
    // A pod may mount several certificates; the one that was issued for this Service comes first.
    let issued = service.annotation("service.beta.openshift.io/serving-cert-secret-name");
    mounted.sort_by_key(|name| Some(*name) != issued);
    let identity = |name| Identity::from_secret(&api.get(SECRET.at(service.namespace(), name)).ok()?);
    mounted.into_iter().find_map(identity).context("the pod has no certificate")
}

fn acceptor(identity: &Identity) -> Result<TlsAcceptor> {
    let chain = CertificateDer::pem_slice_iter(identity.certificate.as_bytes()).collect::<Result<_, _>>()?;
    let key = PrivateKeyDer::from_pem_slice(identity.key.as_bytes())?;
    #[expect(deprecated, reason = "ring lacks post-quantum algorithms, which loopback can do without")]
    let provider = rustls::crypto::ring::default_provider();
    let config = ServerConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions()?;
    Ok(Arc::new(config.with_no_client_auth().with_single_cert(chain, key)?).into())
}

async fn allow(request: http::Request<Incoming>) -> Result<http::Response<Full<Bytes>>> {
    let review: Value = serde_json::from_slice(&request.into_body().collect().await?.to_bytes())?;
    let response = json!({"uid": review["request"]["uid"], "allowed": true});
    let answer = json!({"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response});
    // Each call gets its own connection, so that the next one sees whether the pod is still there.
    let reply = http::Response::builder().header("content-type", "application/json").header("connection", "close");
    Ok(reply.body(answer.to_string().into())?)
}
