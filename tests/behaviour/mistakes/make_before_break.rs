//! Nothing is pruned or replaced until what takes its place exists, or is known to be accepted.

use super::{acts::*, policy::*};
use crate::support::*;

#[test]
fn a_name_that_the_cluster_refuses_costs_nothing_that_runs() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Serverless, Package::Authorino])?;
    let (_policy, tree) = (Policy::install(&cluster)?, Tree::kserve(&[])?);
    let operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&serverless_platform())?;
    cluster.until_ready(THE_DSCI)?;
    cluster.settle(&operator)?;
    let mut running = get_all(&cluster, &[SMCP, KNATIVE, INGRESS_CERTIFICATE])?;
    for kind in [DEPLOYMENT, SERVICE, MEMBER, GATEWAY, AUTHORINO, AUTHORIZATION_POLICY, ENVOY_FILTER] {
        running.extend(cluster.list(kind)?);
    }

    let certificate = "/spec/components/kserve/serving/ingressGateway/certificate/secretName";
    for (resource, field, right) in [
        (THE_DSCI, "/spec/serviceMesh/controlPlane/name", SMCP.name),
        (THE_DSCI, "/spec/serviceMesh/controlPlane/namespace", MESH_NAMESPACE),
        (THE_DSCI, "/spec/serviceMesh/auth/namespace", "opendatahub-auth-provider"),
        (THE_DSC, "/spec/components/kserve/serving/name", KNATIVE.name),
        (THE_DSC, certificate, INGRESS_CERTIFICATE.name),
    ] {
        let nest = |name: &str| {
            field.rsplit('/').filter(|key| !key.is_empty()).fold(json!(name), |inner, key| json!({key: inner}))
        };
        cluster.merge(resource, nest(REFUSED))?;
        until_it_says(&cluster, resource, "that name is reserved")?;
        cluster.settle(&operator)?;
        assert_kept(&cluster, &running)?;
        cluster.merge(resource, nest(right))?;
        cluster.until_ready(resource)?;
    }

    // A name that is accepted does take the old one's place.
    cluster.edit_mesh(json!({"controlPlane": {"name": "other"}}))?;
    cluster.until_gone(SMCP)?;
    assert!(cluster.has(CONTROL_PLANE.at(MESH_NAMESPACE, "other"))?);
    Ok(())
}

#[test]
fn a_deployment_is_replaced_only_for_an_immutable_field_and_if_it_can_be_made_again() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    let mut policy = Policy::install(&cluster)?;
    let worker = workload(APP, "worker");
    let mut relabelled = worker.clone();
    relabelled["spec"]["selector"]["matchLabels"]["app"] = "new".into();
    relabelled["spec"]["template"]["metadata"]["labels"]["app"] = "new".into();
    let (older, newer) = (Tree::kserve(std::slice::from_ref(&worker))?, Tree::kserve(&[relabelled])?);
    let mut operator = cluster.operator().manifests(&older).start()?;
    cluster.deploy(&raw_platform())?;
    let running = cluster.list(DEPLOYMENT)?;

    policy.deny(Verb::Update, "deployments", "spec.template: field is immutable during the freeze")?;
    cluster.edit_kserve(in_pool(CONTROLLER, "large"))?;
    cluster.until_stalled(&["during the freeze"])?;
    cluster.settle(&operator)?;
    assert_kept(&cluster, &running)?;

    operator.kill();
    policy.lift()?;
    policy.deny(Verb::Create, "deployments", "no new workloads")?;
    let mut upgraded = cluster.operator().manifests(&newer).start()?;
    cluster.until_stalled(&["no new workloads"])?;
    cluster.settle(&upgraded)?;
    assert_kept(&cluster, &running)?;

    policy.lift()?;
    upgraded.restart()?;
    cluster.until_field(worker.id(), "/spec/selector/matchLabels/app", "new".into())?;
    cluster.until_ready(THE_DSC).map(drop)
}
