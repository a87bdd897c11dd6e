//! Files written for Open Data Hub 3.

use crate::support::*;

const V2: Id = Kind::new("datasciencecluster.opendatahub.io/v2", "DataScienceCluster").named(THE_DSC.name);
const PIPELINES_POD: Id = DEPLOYMENT.at(APP, "datasciencepipelines");

#[test]
fn a_v2_file_is_deployed_and_told_what_has_no_effect() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    let tree = Tree::kserve(&[model_crd("kserve")])?;
    tree.add_pipelines(&[])?;
    tree.add("modelcontroller/base", "", &[])?;
    let _operator = cluster.operator().manifests(&tree).start()?;
    let mut components = managed(&["kserve", "aipipelines", "trainer"]);
    components["kserve"]["nim"] = json!({"managementState": "Managed", "airGapped": true});
    components["kserve"]["modelsAsService"] = state("Managed");
    cluster.apply_all(&[dsci(state("Removed")), V2.with_spec(json!({"components": components}))])?;

    // A component that we lack keeps the DSC from Ready, and the others are deployed.
    let others = ["KserveReady", "ModelControllerReady", "AIPipelinesReady", "DataSciencePipelinesReady"];
    let status = cluster.until_it(V2, "to deploy the others", |it| others.iter().all(|name| it.is_true(name)))?;
    assert_eq!((status.reason("TrainerReady"), status.is_true("Stalled")), ("NotSupported", true));
    assert_eq!(status.at("/status/components/kserve/defaultDeploymentMode"), "RawDeployment");
    for name in ["aipipelines", "datasciencepipelines"] {
        assert_eq!(status["status"]["components"][name]["managementState"], "Managed");
    }

    // A setting is only a warning.
    cluster.edit_components(json!({"trainer": state("Removed")}))?;
    let status = cluster.until_ready(THE_DSC)?;
    assert_eq!(status.reason("SettingsSupported"), "NotSupported");
    for setting in ["kserve.nim.airGapped", "kserve.modelsAsService"] {
        assert!(status.message("SettingsSupported").contains(setting), "{setting} is not named");
    }

    // The two names of the pipelines must agree, and until they do, only the others change.
    let pod = cluster.get(PIPELINES_POD)?;
    cluster.edit_components(json!({"datasciencepipelines": state("Removed")}))?;
    cluster.until_stalled(&["aipipelines", "datasciencepipelines"])?;
    cluster.edit_kserve(state("Removed"))?;
    cluster.until_gone(CONTROLLER)?;
    cluster.edit_components(json!({"datasciencepipelines": state("Managed"), "aipipelines": null}))?;
    cluster.until_ready(THE_DSC)?;
    assert_eq!(cluster.get(PIPELINES_POD)?.uid(), pod.uid());
    cluster.edit_components(json!({"datasciencepipelines": null, "aipipelines": state("Removed")}))?;
    cluster.until_gone(PIPELINES_POD)
}
