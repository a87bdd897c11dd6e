//! The request for a prediction, sent to the gateway under the model's own host.

use std::{fmt::Display, net::Ipv4Addr};

use anyhow::{Context, Result};
use dsc_operator_engine::{Client, prelude::*};
use http::{Request, StatusCode, Uri, header};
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

const OPEN: &str = "Run `dsc-operator status`, and look for a warning about the webhook or about open models.";

/// An address at which one connection reaches the gateway.
pub struct Way {
    pub address: String,
    _tunnel: JoinSet<()>,
}

impl Way {
    pub async fn open(client: &Client, entrance: &Entrance, url: &Uri) -> Result<Self, Obstacle> {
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
        Ok(Self { address, _tunnel: tunnel })
    }
}

/// A request for a prediction.
pub struct Call<'a> {
    pub client: &'a Client,
    pub entrance: &'a Entrance,
    pub url: &'a Uri,
    pub model: &'a str,
}

impl Call<'_> {
    pub async fn predict(&self, token: Option<&str>) -> Result<String, Obstacle> {
        match self.send(token).await? {
            (status, _) if !status.is_success() => Err(self.obstacle(format_args!("the answer is {status}"), CURE)),
            (_, answer) if answer["predictions"] == json!(ANSWER) => {
                Ok(format!("{} answers", self.url.to_string().trim_end_matches('/')))
            }
            _ => Err(self.obstacle("something answers, but not with the model's prediction", CURE)),
        }
    }

    pub async fn be_refused(&self) -> Result<String, Obstacle> {
        match self.send(None).await?.0 {
            StatusCode::UNAUTHORIZED => Ok("a caller without a token gets 401".into()),
            status if status.is_success() => Err(self.obstacle("it needs a token, and answers without one", OPEN)),
            status => Err(self.obstacle(format_args!("the answer is {status}"), CURE)),
        }
    }

    async fn send(&self, token: Option<&str>) -> Result<(StatusCode, Value), Obstacle> {
        let way = Way::open(self.client, self.entrance, self.url).await?;
        let answer = timeout(RESPONSE_TIMEOUT, ask(&way.address, self.url, self.model, token)).await;
        answer.context("no answer in time").and_then(|answer| answer).map_err(|error| self.obstacle(error, CURE))
    }

    fn obstacle(&self, why: impl Display, cure: &'static str) -> Obstacle {
        Obstacle { message: format!("{} through {}: {why}", self.url, self.entrance), cure }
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

/// The certificate has a hop of its own. The token is good only for this model, which is about to go.
async fn ask(address: &str, url: &Uri, model: &str, token: Option<&str>) -> Result<(StatusCode, Value)> {
    let mut config = Config::new(format!("{}://{address}", url.scheme_str().unwrap_or("http")).parse()?);
    config.accept_invalid_certs = true;
    config.tls_server_name = url.host().map(String::from);
    config.root_cert = Some(Vec::new());
    config.default_retry = false;
    config.auth_info.token = token.map(Into::into);
    let request = Request::post(format!("{}/v1/models/{model}:predict", url.path().trim_end_matches('/')))
        .header(header::HOST, url.authority().map_or("", |authority| authority.as_str()))
        .header(header::CONTENT_TYPE, "application/json")
        .body(Body::from(json!({"instances": QUESTION}).to_string().into_bytes()))?;
    let response = kube::Client::try_from(config)?.send(request).await?;
    Ok((response.status(), serde_json::from_slice(&response.into_body().collect_bytes().await?).unwrap_or_default()))
}
