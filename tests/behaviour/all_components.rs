//! All 14 components, from their real manifests, with their fail-closed webhooks in force.

use std::collections::BTreeSet;

use crate::support::*;

#[test]
#[ignore = "needs ../shared/data"]
fn they_become_ready_fall_silent_and_go_again() -> Result<()> {
    let manifests = shared_data("manifests/odh-2.35")?;
    let cluster = Cluster::openshift(PREREQUISITES)?;
    // The stand-in for Knative is ready in the moment that it adds its kinds. A KServe that started before the operator
    // had seen them would rightly be restarted.
    cluster.install_crds(&crds::of(&[crds::OPENSHIFT_EXTRAS, crds::KNATIVE_SERVING])?)?;
    cluster.answer_all_webhooks();
    let mut operator = cluster.operator().manifests(manifests).start()?;
    let status = cluster.deploy(&[dsci(state("Managed")), dsc(managed(&COMPONENTS))])?;

    assert_eq!(status.message("ComponentsReady"), "14/14 components ready");
    assert_eq!(cluster.workloads()?.len(), 16);
    for key in COMPONENTS.iter().filter(|key| **key != "dashboard") {
        assert!(!status.items(&format!("/status/components/{key}/releases")).is_empty(), "{key} names no release");
    }
    assert!(cluster.has(DEFAULT_QUEUE)?);
    assert_eq!(cluster.get(MODEL_CRD)?.label("app.opendatahub.io/kserve"), Some("true"));
    cluster.assert_restart_writes_nothing(&mut operator)?;
    each_object_took_one_write(&cluster)?;

    cluster.remove(&[THE_DSC])?;
    for kind in [DEPLOYMENT, MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS] {
        assert_eq!(cluster.list(kind)?.iter().map(Object::name).collect::<Vec<_>>(), [""; 0]);
    }
    for id in [DEFAULT_QUEUE, MODEL_CRD, NAMESPACE.named("odh-model-registries")] {
        assert!(!cluster.get(id)?.is_terminating(), "{id} was deleted");
    }
    assert_nothing_was_denied(&cluster)
}

/// The API server is at its busiest here, so answers come late and watches lag.
fn each_object_took_one_write(cluster: &Cluster) -> Result<()> {
    let writes = cluster.writes()?;
    // A large CRD gets its schemas with a second one.
    let mut completed = BTreeSet::new();
    let mut is_first_try = |it: &&Request| {
        let is_completion =
            it.resource == "customresourcedefinitions" && it.code == 200 && completed.insert(it.name.clone());
        it.code == 201 || it.subresource == "status" || it.name.starts_with("default-dsc") || is_completion
    };
    assert_eq!(writes.iter().filter(|it| !is_first_try(it)).map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    let made = writes.iter().filter(|it| it.code == 201).count();
    assert!(2 * writes.len() <= 3 * made, "{} writes for {made} objects", writes.len());
    assert!(cluster.requests()?.iter().any(|it| it.uri == "/apis" && it.code == 304), "discovery is always sent whole");
    Ok(())
}
