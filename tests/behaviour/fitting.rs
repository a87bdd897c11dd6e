//! Clusters with reserved nodes, another DNS domain, or kinds that come later.

use sandbox::crds::{Crd, Scope};

use crate::support::*;

#[test]
fn the_placement_and_the_domain_reach_kserve_the_mesh_and_knative_and_can_be_taken_back() -> Result<()> {
    let cluster = Cluster::openshift(&[PREREQUISITES, &[Package::Authorino]].concat())?;
    let mut operator = cluster.operator().start()?;
    let placement =
        json!({"nodeSelector": {"pool": "platform"}, "tolerations": [{"key": "pool", "operator": "Exists"}]});
    let mut platform = serverless_platform();
    platform[0]["spec"]["placement"] = placement.clone();
    platform[0]["spec"]["clusterDomain"] = "k8s.example.org".into();
    cluster.deploy(&platform)?;

    let [controller, mesh, knative, config] =
        [CONTROLLER, SMCP, KNATIVE, KSERVE_CONFIG].map(|id| cluster.get(id).unwrap());
    let activator = knative.items("/spec/workloads").iter().find(|it| it["name"] == "activator").unwrap();
    for pod in [controller.at("/spec/template/spec"), mesh.at("/spec/runtime/defaults/pod"), activator] {
        assert_eq!(json!({"nodeSelector": pod["nodeSelector"], "tolerations": pod["tolerations"]}), placement);
    }
    for addressing in [&mesh["spec"], &knative["spec"], &config["data"]].map(Value::to_string) {
        assert!(addressing.contains(".svc.k8s.example.org") && !addressing.contains("cluster.local"), "{addressing}");
    }
    cluster.assert_restart_writes_nothing(&mut operator)?;

    cluster.merge(THE_DSCI, json!({"spec": {"placement": null}}))?;
    cluster.until_field(CONTROLLER, "/spec/template/spec/tolerations", Value::Null).map(drop)
}

#[test]
fn kserve_is_restarted_for_a_kind_that_it_looks_for_only_at_its_start() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let _operator = cluster.operator().start()?;
    cluster.deploy(&raw_platform())?;
    let before = cluster.get(CONTROLLER)?.at("/spec/template").clone();
    cluster.install_crds(&[Crd("keda.sh", "ScaledObject", &["v1alpha1"], Scope::Namespaced).object()])?;
    cluster.until_it(CONTROLLER, "to get new pods", |it| *it.at("/spec/template") != before).map(drop)
}
