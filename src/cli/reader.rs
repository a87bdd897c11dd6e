//! Reading a cluster as the operator does, for a command that writes nothing.

use anyhow::{Context, Result, anyhow};
use dsc_operator_engine::{
    Client, Failure, WriteFence,
    cache::{Cache, Observer},
};
use tokio::{sync::mpsc, task::JoinSet};

use super::connect;

/// It does not offer `dsc-operator crds`, as Helm refuses to install over CRDs that it has not made.
pub const NOT_INSTALLED: &str =
    "the CRDs are not installed: install the operator, which brings them, with Helm, kubectl or OLM";

pub struct Reader {
    /// Its write fence is closed, so that no write can be sent even by mistake.
    pub client: Client,
    pub observer: Observer,
    /// Keeps discovery current until it is dropped.
    pub discovery: JoinSet<()>,
}

impl Reader {
    /// Returns when discovery has answered.
    pub async fn connect(cluster: &connect::Options) -> Result<Self> {
        let client = cluster.client().await?.with_fence(WriteFence::closed());
        let cache = Cache::new(client.clone());
        let mut discovery = JoinSet::new();
        let observer = Observer::new(cache.clone()).waiting_for_every_list(connect::RESPONSE_TIMEOUT);
        let (sender, mut answers) = mpsc::unbounded_channel();
        discovery.spawn(async move { cache.discover(|answer| drop(sender.send(answer))).await });
        let answer = tokio::time::timeout(connect::RESPONSE_TIMEOUT, answers.recv()).await.ok().flatten();
        answer.context("the API server does not list its kinds")?.map_err(message_only)?;
        Ok(Self { client, observer, discovery })
    }
}

/// A failure's `Display` speaks of the operator's permissions, but these requests are the user's.
pub fn message_only(failure: Failure) -> anyhow::Error {
    anyhow!(failure.message)
}
