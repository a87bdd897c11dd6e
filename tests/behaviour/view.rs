//! What the engine's `View` promises to the components that read through it.

use dsc_operator_engine::{
    Client,
    cache::{Cache, Observer},
    prelude::View,
};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::config::{Config, KubeConfigOptions, Kubeconfig};
use tokio::{runtime::Runtime, sync::watch, task::block_in_place};

use crate::support::*;

#[test]
fn an_object_that_changes_between_two_reads_is_seen_in_one_version() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let write =
        |colour: &str| cluster.apply(&CONFIG_MAP.at("default", "paint").with(json!({"data": {"colour": colour}})));
    let read = |view: &View| view.get::<ConfigMap>(Some("default"), "paint").ok()??.data?.remove("colour");
    write("red")?;

    let runtime = Runtime::new()?;
    let _entered = runtime.enter();
    let kubeconfig = Kubeconfig::read_from(cluster.kubeconfig())?;
    let config = runtime.block_on(Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()))?;
    let cache = Cache::new(Client::new(config)?);
    let discovering = cache.clone();
    runtime.spawn(async move { discovering.discover(drop).await });
    // It shares the watch, and so tells when the change has reached the cache.
    let (sender, cached) = watch::channel(None);
    runtime.spawn(Observer::new(cache.clone()).follow(read, move |colour| drop(sender.send(colour))));
    let until_cached = |colour: &str| cluster.until(colour, || Ok(cached.borrow().as_deref() == Some(colour)));
    until_cached("red")?;

    let (before, after) = runtime.block_on(Observer::new(cache).observe(|view| {
        let before = read(view);
        // The sandbox's calls block, which they may not do on a runtime's thread.
        block_in_place(|| write("blue").and_then(|_| until_cached("blue")))?;
        anyhow::Ok((before, read(view)))
    }))?;
    assert_eq!((before.as_deref(), after.as_deref()), (Some("red"), Some("red")));
    Ok(())
}
