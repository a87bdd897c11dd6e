//! A lost prerequisite is named. It removes nothing, and stops no repair.

use sandbox::crds::{Crd, Scope};

use super::acts::*;
use crate::support::*;

#[test]
fn the_models_stay_guarded_when_authorino_is_uninstalled() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Serverless, Package::Authorino])?;
    let tree = Tree::kserve(&[])?;
    let operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&serverless_platform())?;
    cluster.settle(&operator)?;
    let (guards, mesh) = (cluster.list(AUTHORIZATION_POLICY)?, cluster.get(SMCP)?);
    assert_eq!(guards.len(), 2);

    cluster.uninstall(Package::Authorino)?;
    cluster.until_awaiting(&["Authorino"])?;
    cluster.settle(&operator)?;
    assert_kept(&cluster, &guards)?;
    assert_eq!(cluster.get(SMCP)?["spec"], mesh["spec"], "the mesh no longer knows the policies' provider");

    cluster.set(guards[0].id(), "/spec/provider/name", "nobody".into())?;
    cluster.until_field(guards[0].id(), "/spec", guards[0]["spec"].clone())?;

    cluster.install(&[Package::Authorino])?;
    cluster.until_ready(THE_DSC)?;
    assert_kept(&cluster, &guards)
}

#[test]
fn components_are_kept_and_repaired_without_argo_the_domain_or_the_kueue_operator() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    let argo = Crd("argoproj.io", "Workflow", &["v1alpha1"], Scope::Namespaced).object();
    let kueue = Crd("kueue.openshift.io", "Kueue", &["v1"], Scope::Cluster).object();
    cluster.install_crds(&[crds::of(&[crds::KUEUE])?, vec![argo.clone(), kueue]].concat())?;
    let kueue_operator =
        cluster.apply(&OPERATOR_CONDITION.at("openshift-operators", "kueue-operator.v1.0.0").empty())?;
    let ingress = cluster.get(CLUSTER_INGRESS.named("cluster"))?;
    let tree = Tree::empty()?;
    tree.add_pipelines(std::slice::from_ref(&argo))?;
    tree.add("dashboard/odh", "", &[])?;
    let operator = cluster.operator().manifests(&tree).start()?;
    let pipelines = json!({"managementState": "Managed", "argoWorkflowsControllers": state("Removed")});
    let components =
        json!({"dashboard": state("Managed"), "datasciencepipelines": pipelines, "kueue": state("Unmanaged")});
    cluster.deploy(&[dsci(state("Removed")), dsc(components)])?;
    let admins = cluster.until_there(CLUSTER_ROLE_BINDING.named("kueue-admin-rolebinding"))?;
    let settings = cluster.get(CONFIG_MAP.at(APP, "dashboard-parameters"))?;
    let workloads = cluster.list(DEPLOYMENT)?;
    assert_eq!(workloads.len(), 2);

    cluster.remove(&[argo.id(), kueue_operator.id(), ingress.id()])?;
    cluster.until_reason(THE_DSC, "DataSciencePipelinesReady", "DataSciencePipelinesArgoWorkflowsCRDMissing")?;
    cluster.until_reason(THE_DSC, "DashboardReady", "MissingDomain")?;
    cluster.until_reason(THE_DSC, "KueueReady", "MissingOperator")?;

    let images = workloads.iter().map(|workload| (workload, "/spec/template/spec/containers/0/image"));
    for (object, field) in images.chain([(&admins, "/subjects/0/name")]) {
        cluster.set(object.id(), field, "tampered".into())?;
        cluster.until_field(object.id(), field, object.at(field).clone())?;
    }
    cluster.settle(&operator)?;
    assert_kept(&cluster, &[workloads, vec![admins]].concat())?;
    assert_eq!(cluster.get(settings.id())?["data"], settings["data"], "the dashboard has lost its address");
    assert!(!cluster.has(argo.id())?, "the user's Argo was replaced by ours");

    cluster.install_crds(&[argo])?;
    cluster.apply_all(&[kueue_operator.id().empty(), ingress.id().with_spec(ingress["spec"].clone())])?;
    cluster.until_ready(THE_DSC).map(drop)
}
