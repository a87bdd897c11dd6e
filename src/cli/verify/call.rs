//! The request for a prediction, sent to the gateway under the model's own host.

use std::net::Ipv4Addr;

use anyhow::{Context, Result, ensure};
use dsc_operator_engine::{Client, prelude::*};
use http::{Request, Uri, header};
use k8s_openapi::api::core::v1::Pod;
use kube::{Api, Config, client::Body};
use serde_json::{Value, json};
use tokio::{io::copy_bidirectional, net::TcpListener, task::JoinSet, time::timeout};

use super::{
    gateway::{self, Entrance},
    model::{ANSWER, QUESTION},
    obstacle::{Obstacle, UNREADABLE},
};
use crate::cli::connect::{RESPONSE_TIMEOUT, promptly};

const CURE: &str = "A 404 means that the gateway has no route for this host: check the domain, and the warnings of \
                    `dsc-operator status`. Otherwise look at what lies between the gateway and the pod, such as a \
                    NetworkPolicy.";

pub async fn predict(client: &Client, entrance: &Entrance, url: &Uri, model: &str) -> Result<String, Obstacle> {
    let mut tunnel = JoinSet::new();
    let address = match entrance {
        Entrance::Address(address) if address.contains(':') => format!("[{address}]:{}", gateway::port(url)),
        Entrance::Address(address) => format!("{address}:{}", gateway::port(url)),
        Entrance::Service { service, pod, port } => {
            let pods = Api::namespaced(client.kube(), &service.namespace().unwrap_or_default());
            forward(&pods, pod, *port, &mut tunnel)
                .await
                .context("cannot forward a port")
                .map_err(|error| Obstacle { message: format!("{error:#}"), cure: UNREADABLE })?
        }
    };
    let answer = timeout(RESPONSE_TIMEOUT, ask(&address, url, model)).await.context("no answer in time");
    match answer.and_then(|answer| answer) {
        Ok(()) => Ok(format!("{} answers", url.to_string().trim_end_matches('/'))),
        Err(error) => Err(Obstacle { message: format!("{url} through {entrance}: {error}"), cure: CURE }),
    }
}

/// A port on loopback whose first connection leads to the pod, for as long as `tasks` lives.
async fn forward(pods: &Api<Pod>, pod: &str, port: u16, tasks: &mut JoinSet<()>) -> Result<String> {
    let mut forwarder = promptly(pods.portforward(pod, &[port])).await.map_err(|it| anyhow::anyhow!(it.message))?;
    let mut far = forwarder.take_stream(port).context("the API server gave no stream")?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?.to_string();
    tasks.spawn(async move {
        if let Ok((mut near, _)) = listener.accept().await {
            copy_bidirectional(&mut near, &mut far).await.ok();
        }
    });
    Ok(address)
}

/// The certificate is not checked: a self-signed one is a choice that the platform offers, and nothing secret is sent.
async fn ask(address: &str, url: &Uri, model: &str) -> Result<()> {
    let mut config = Config::new(format!("{}://{address}", url.scheme_str().unwrap_or("http")).parse()?);
    config.accept_invalid_certs = true;
    config.tls_server_name = url.host().map(String::from);
    config.root_cert = Some(Vec::new());
    config.default_retry = false;
    let request = Request::post(format!("{}/v1/models/{model}:predict", url.path().trim_end_matches('/')))
        .header(header::HOST, url.authority().map_or("", |authority| authority.as_str()))
        .header(header::CONTENT_TYPE, "application/json")
        .body(Body::from(json!({"instances": QUESTION}).to_string().into_bytes()))?;
    let response = kube::Client::try_from(config)?.send(request).await?;
    ensure!(response.status().is_success(), "the answer is {}", response.status());
    let answer: Value = serde_json::from_slice(&response.into_body().collect_bytes().await?).unwrap_or_default();
    ensure!(answer["predictions"] == json!(ANSWER), "something answers, but not with the model's prediction");
    Ok(())
}
