//! `guard`: the flags of the proxy that the operator puts into a model's pod. Running pods hold them, so none may be renamed.

use std::{net::Ipv4Addr, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result};
use clap::Args;
use k8s_openapi::api::authorization::v1::ResourceAttributes;

use crate::{guard, guard::Access, logging};

#[derive(Args)]
pub struct Options {
    /// The API group of the model that a caller must be allowed to get
    #[arg(long)]
    group: String,
    /// The model's resource, such as inferenceservices
    #[arg(long)]
    resource: String,
    /// The model's namespace
    #[arg(long)]
    namespace: String,
    /// The model's name
    #[arg(long)]
    name: String,
    /// The ports of the model's server. The guard listens 20000 above each
    #[arg(long, required = true, value_delimiter = ',')]
    ports: Vec<u16>,
    /// The path that a caller inside the cluster may read without a token
    #[arg(long, default_value = "/metrics")]
    metrics_path: String,
    /// The address to listen on [default: all]
    #[arg(long)]
    address: Option<Ipv4Addr>,
    /// The cluster's API server
    #[arg(long, value_name = "URL", default_value = "https://kubernetes.default.svc")]
    api_server: http::Uri,
    /// The certificate that the API server's is checked against
    #[arg(long, value_name = "FILE")]
    api_server_ca: PathBuf,
    #[command(flatten)]
    logging: logging::Options,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    logging::start(&options.logging);
    let mut config = kube::Config::new(options.api_server);
    config.root_cert_file = Some(options.api_server_ca);
    // Otherwise the client would load the system's CA certificates too, and fail in an image that has none.
    config.root_cert = Some(Vec::new());
    config.default_retry = false;
    let client = config.try_into().context("cannot use --api-server-ca")?;
    let model = ResourceAttributes {
        verb: Some("get".into()),
        group: Some(options.group),
        resource: Some(options.resource),
        namespace: Some(options.namespace),
        name: Some(options.name),
        ..ResourceAttributes::default()
    };
    guard::serve(Access::new(client, model), &options.ports, &options.metrics_path, options.address).await?;
    Ok(ExitCode::SUCCESS)
}
