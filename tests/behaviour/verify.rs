//! `verify` names the hop that fails, and leaves nothing. `hack/e2e` has the runs that pass, as those need pods.

use std::process::Stdio;

use crate::support::*;

fn verify(cluster: &Cluster, timeout: &str) -> Result<std::process::Child> {
    let args = ["verify", "-o", "json", "-n", "default", "--timeout", timeout];
    Ok(cluster.command(&args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?)
}

fn failed_hop(cluster: &Cluster) -> Result<Object> {
    let output = verify(cluster, "0")?.wait_with_output()?;
    let report: Object = serde_json::from_slice(&output.stdout)?;
    assert_eq!((output.status.code(), &report["ok"]), (Some(1), &json!(false)));
    assert_nothing_is_left(cluster)?;
    Ok(Object(report.items("/hops").last().cloned().unwrap_or_default()))
}

fn assert_nothing_is_left(cluster: &Cluster) -> Result<()> {
    let all = [cluster.list(INFERENCE_SERVICE)?, cluster.list(CONFIG_MAP)?].concat();
    assert!(!all.iter().any(|object| object.name().starts_with("verify-")));
    assert!(!cluster.get(NAMESPACE.named("default"))?.is_terminating());
    Ok(())
}

#[test]
fn each_failure_names_its_hop_and_nothing_is_left_even_after_an_interrupt() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let hop = failed_hop(&cluster)?;
    assert!(hop["name"] == "webhook" && hop.text("/cure").contains("Managed"), "{}", hop.0);

    cluster.install_crds(&[model_crd("test")])?;
    assert_eq!(failed_hop(&cluster)?["name"], "controller");

    let waiting = verify(&cluster, "10m")?;
    let model = cluster.until("its model", || Ok(cluster.list(INFERENCE_SERVICE)?.pop()))?;
    cluster.merge(model.id(), json!({"metadata": {"finalizers": ["inferenceservice.finalizers"]}}))?;
    output_of(std::process::Command::new("kill").args(["-INT", &waiting.id().to_string()]))?;
    let output = waiting.wait_with_output()?;
    assert_eq!((output.status.code(), &*output.stderr), (Some(1), &b"error: interrupted\n"[..]));
    assert_nothing_is_left(&cluster)?;

    cluster.apply(&fail_closed_webhook("down", "serving.kserve.io", &["inferenceservices"]))?;
    cluster.until("the webhook to be named", || Ok(failed_hop(&cluster)?.text("/message").contains("down.example.org")))
}
