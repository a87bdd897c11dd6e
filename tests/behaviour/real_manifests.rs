//! Open Data Hub's own KServe manifests.

use crate::support::*;

const LLM_CONFIG: Kind = Kind::new("serving.kserve.io/v1alpha1", "LLMInferenceServiceConfig");

/// Nothing answers KServe's webhooks here, and they guard both the creation and the deletion of its LLM configs.
#[test]
#[ignore = "needs ../shared/data"]
fn they_install_and_go_again_past_their_own_webhooks() -> Result<()> {
    let manifests = shared_data("manifests/odh-2.35")?;
    let folder = Tree::part_of(&manifests, &["kserve"])?;
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let mut operator = cluster.operator().manifests(&folder).start()?;
    let apps = "ml-platform";
    let [mut dsci, dsc] = serverless_platform();
    dsci["spec"]["applicationsNamespace"] = apps.into();
    cluster.deploy(&[dsci, dsc])?;

    let controller = DEPLOYMENT.at(apps, CONTROLLER.name);
    assert_eq!(container(&cluster.get(controller)?)["image"], "quay.io/opendatahub/kserve-controller:odh-v2.35");
    assert_eq!(cluster.get(THE_KSERVE)?.at("/status/releases/0/version"), "v0.14.0");
    assert_eq!(cluster.list(LLM_CONFIG)?.iter().filter(|config| config.namespace() == apps).count(), 8);
    assert!(!cluster.has(NAMESPACE.named(APP))?, "the manifests' own namespace was made");

    // The service CA's certificate and bundle are left to it.
    cluster.until_there(SECRET.at(apps, WEBHOOK_CERTIFICATE.name))?;
    let is_trusted =
        |it: &Object| it.items("/webhooks").iter().all(|hook| hook["clientConfig"]["caBundle"].is_string());
    let webhooks = cluster.until_it(MODEL_WEBHOOKS, "to get the service CA's bundle", is_trusted)?;
    assert_eq!(webhooks.at("/webhooks/0/clientConfig/service/namespace"), apps);
    cluster.assert_restart_writes_nothing(&mut operator)?;

    cluster.edit_kserve(state("Removed"))?;
    cluster.until_all_gone(&[THE_KSERVE, controller, MODEL_WEBHOOKS, KNATIVE])?;
    assert!(cluster.list(LLM_CONFIG)?.is_empty());
    assert!(!cluster.get(NAMESPACE.named(apps))?.is_terminating());
    Ok(())
}
