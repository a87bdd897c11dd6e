//! The hops from a model's creation to its answer. Each is tried until it is passed, or the time is up.

use std::time::Duration;

use dsc_operator_api::components::Kserve;
use dsc_operator_engine::{Class, Client, prelude::*, status::pods::is_ready};
use http::Uri;
use kube::{Api, api::ListParams};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::{
    call::Call,
    caller, certificate, dns,
    flags::Options,
    gateway::{self, Entrance},
    model::{POLL_PERIOD, Trial},
    obstacle::{Obstacle, SERVER_IS_SILENT},
    report::{Hop, Report},
};
use crate::{
    cli::{
        connect::promptly,
        models::{cause_in_pods, cause_in_status},
    },
    components::kserve::models::is_serverless,
};

const NO_KSERVE: &str = "Set kserve to Managed in the DataScienceCluster, and run `dsc-operator status --wait`.";
const WEBHOOK_IS_DOWN: &str = "Run `dsc-operator status`. The webhook that is named needs a ready pod, and a network \
                               path from the API server.";
const REFUSED: &str = "Mend what was refused, or pass a --namespace in which you may create models.";
const CONTROLLER_IS_SILENT: &str = "Run `dsc-operator status`, and read the log of kserve-controller-manager.";
const POD_IS_DOWN: &str = "Mend that cause. If the image cannot be pulled, pass a copy of it as --image.";

const NO_TOKEN: &str = "Pass a --namespace in which you may create a ServiceAccount, a Role and a RoleBinding.";
const GATEWAY_LAG: Duration = Duration::from_secs(30);

/// What a try of a hop gives: its result, and what to say of it.
type Try<T> = Result<(T, String), Obstacle>;

pub struct Journey<'a, 'output> {
    client: &'a Client,
    trial: &'a Trial,
    options: &'a Options,
    report: &'a mut Report<'output>,
    started: Instant,
}

impl<'a, 'output> Journey<'a, 'output> {
    pub fn new(client: &'a Client, trial: &'a Trial, options: &'a Options, report: &'a mut Report<'output>) -> Self {
        Self { client, trial, options, report, started: Instant::now() }
    }

    pub async fn run(mut self) {
        self.travel().await;
    }

    async fn travel(&mut self) -> Option<()> {
        let Self { client, trial, options, .. } = *self;
        // The creation gets a single try, as a user's `kubectl apply` would.
        self.hop(Hop::Webhook, Duration::ZERO, async || webhook(trial, options).await).await?;
        self.hop(Hop::Controller, options.timeout, async || controller(trial).await).await?;
        self.hop(Hop::Pod, options.timeout, async || pod(client, trial).await).await?;
        let found = self.hop(Hop::Gateway, options.timeout, async || gateway(client, trial, options).await);
        let (url, entrance) = found.await?;
        let kserves = Api::<Kserve>::all(client.kube());
        // A tenant may not read it, and then goes by what the model shows.
        let kserve = promptly(kserves.list(&ListParams::default())).await.ok().and_then(|mut all| all.items.pop());
        if url.scheme_str() == Some("https") {
            let check = async || {
                let is_serverless = is_serverless(trial.live().await?.text("/status/deploymentMode"));
                Ok(((), certificate::check(client, &entrance, &url, kserve.as_ref().filter(|_| is_serverless)).await?))
            };
            self.hop(Hop::Certificate, self.soon(), check).await?;
        }
        let call = Call { client, entrance: &entrance, url: &url, model: &trial.name };
        let mut token = None;
        if caller::is_needed(client, trial, kserve.as_ref()).await != Ok(false) {
            token = Some(caller::token(client, trial).await);
            self.hop(Hop::Stranger, self.soon(), async || Ok(((), call.be_refused().await?))).await?;
        }
        let token = token.transpose().map_err(|failure| format!("cannot make a token: {}", failure.message));
        let host = async || {
            let token = token.clone().map_err(|message| Obstacle { message, cure: NO_TOKEN })?;
            Ok(((), call.predict(token.as_deref()).await?))
        };
        self.hop(Hop::Host, if token.is_ok() { options.timeout } else { Duration::ZERO }, host).await;
        if let Some(dns) = dns::check(&url, &entrance).await {
            self.report.add_dns(dns);
        }
        Some(())
    }

    /// The time limit of a hop that only the gateway's catching up can mend.
    fn soon(&self) -> Duration {
        self.options.timeout.min(self.started.elapsed() + GATEWAY_LAG)
    }

    async fn hop<T>(&mut self, hop: Hop, timeout: Duration, attempt: impl AsyncFn() -> Try<T>) -> Option<T> {
        let began = Instant::now();
        loop {
            match attempt().await {
                Ok((result, message)) => {
                    self.report.add(hop, began.elapsed(), Ok(message));
                    return Some(result);
                }
                Err(obstacle) if self.started.elapsed() >= timeout || obstacle.cure == SERVER_IS_SILENT => {
                    self.report.add(hop, began.elapsed(), Err(obstacle));
                    return None;
                }
                Err(_) => sleep(POLL_PERIOD).await,
            }
        }
    }
}

async fn webhook(trial: &Trial, options: &Options) -> Try<()> {
    let image = match &options.image {
        Some(image) => image.clone(),
        None => trial.usual_image().await?,
    };
    let obstacle = |failure: Failure| match failure.class {
        Class::NotFound => Obstacle { message: "the cluster serves no InferenceServices".into(), cure: NO_KSERVE },
        Class::Transient => Obstacle { message: failure.message, cure: WEBHOOK_IS_DOWN },
        _ => Obstacle { message: failure.message, cure: REFUSED },
    };
    trial.submit(&image).await.map_err(obstacle)?;
    Ok(((), format!("{}/{} is admitted", trial.namespace, trial.name)))
}

async fn controller(trial: &Trial) -> Try<()> {
    let model = trial.live().await?;
    if model.items("/status/conditions").is_empty() {
        let message = cause_in_status(&model).unwrap_or("KServe's controller has not taken the model up".into());
        return Err(Obstacle { message, cure: CONTROLLER_IS_SILENT });
    }
    Ok(((), format!("KServe runs it in the mode {}", model.text("/status/deploymentMode"))))
}

async fn pod(client: &Client, trial: &Trial) -> Try<()> {
    let pods = trial.pods().await?;
    if let Some(ready) = pods.iter().find(|pod| is_ready(pod)) {
        return Ok(((), format!("{} is ready", ready.name_any())));
    }
    let otherwise = if pods.is_empty() { "no pod has been made" } else { "its pod has not become ready" };
    let cause = cause_in_pods(client, pods).await?.or(cause_in_status(&trial.live().await?));
    Err(Obstacle { message: cause.unwrap_or(otherwise.into()), cure: POD_IS_DOWN })
}

async fn gateway(client: &Client, trial: &Trial, options: &Options) -> Try<(Uri, Entrance)> {
    let model = trial.live().await?;
    let is_true = |each: &Value| each["type"] == "Ready" && each["status"] == "True";
    let clues = gateway::clues(client, trial).await?;
    // KServe makes up a public URL even for a model that it does not expose.
    let is_exposed = clues.is_some() || options.gateway.is_some();
    let url = model
        .text(if is_exposed { "/status/url" } else { "/status/address/url" })
        .parse::<Uri>()
        .ok()
        .filter(|url| url.host().is_some());
    let url = url.filter(|_| model.items("/status/conditions").iter().any(is_true));
    let entrance = gateway::find(client, trial, clues, url.as_ref(), options.gateway.as_ref()).await?;
    let Some(url) = url else {
        let cause = cause_in_status(&model).unwrap_or("it has no URL".into());
        let message = format!("the model is not routed through {entrance}: {cause}");
        return Err(Obstacle { message, cure: gateway::NOT_ROUTED });
    };
    let message = entrance.to_string();
    Ok(((url, entrance), message))
}
