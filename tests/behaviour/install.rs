//! The main job: from one file to a Ready KServe, each stage behind its prerequisite.

use crate::support::*;

#[test]
fn serverless_goes_out_stage_by_stage() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    for stand_in in [&cluster.mesh, &cluster.member, &cluster.knative, &cluster.kubelet] {
        stand_in.hold();
    }
    let operator = cluster.operator().start()?;
    let holds_back = |later: &[Id]| -> Result<()> {
        cluster.settle(&operator)?;
        assert_eq!(cluster.existing(later)?, [""; 0], "made too early");
        Ok(())
    };
    cluster.apply_all(&serverless_platform())?;

    // What is inert does not wait for the mesh.
    for id in [SMCP, MODEL_CRD, KSERVE_CONFIG, WEBHOOK_CERTIFICATE, INGRESS_CERTIFICATE] {
        cluster.until_there(id)?;
    }
    cluster.until_awaiting(&["mesh"])?;
    holds_back(&[KNATIVE_MEMBER, INGRESS_GATEWAY, KNATIVE, CONTROLLER, MODEL_WEBHOOKS])?;

    cluster.mesh.release();
    cluster.until_there(INGRESS_GATEWAY)?;
    cluster.until_awaiting(&["member"])?;
    holds_back(&[KNATIVE, CONTROLLER, MODEL_WEBHOOKS])?;

    cluster.member.release();
    cluster.until_there(KNATIVE)?;
    cluster.until_awaiting(&["knative"])?;
    holds_back(&[CONTROLLER, MODEL_WEBHOOKS])?;

    cluster.knative.release();
    cluster.until_there(MODEL_WEBHOOKS)?;
    cluster.until_awaiting(&[CONTROLLER.name])?;
    assert_eq!(cluster.marks.at("dsc ready"), None);

    cluster.kubelet.release();
    cluster.until_ready(THE_DSC)?;
    assert_eq!(cluster.get(CONTROLLER)?.generation(), 1, "KServe was restarted on the way");
    assert_eq!(cluster.kserve_setting("deploy")?["defaultDeploymentMode"], "Serverless");
    knative_is_set_up_for_the_mesh(&cluster)?;
    the_gateways_have_their_addresses(&cluster)
}

fn knative_is_set_up_for_the_mesh(cluster: &Cluster) -> Result<()> {
    let member = cluster.get(KNATIVE_MEMBER)?;
    assert_eq!(member["spec"]["controlPlaneRef"], json!({"name": SMCP.name, "namespace": MESH_NAMESPACE}));

    let knative = cluster.get(KNATIVE)?;
    assert_eq!(knative["spec"]["ingress"]["istio"]["enabled"], true);
    assert_eq!(
        knative["spec"]["config"]["istio"]["local-gateway.knative-serving.knative-local-gateway"],
        "knative-local-gateway.istio-system.svc.cluster.local"
    );
    let workloads = knative.items("/spec/workloads").iter();
    let with_sidecar = workloads.filter(|workload| workload["annotations"]["sidecar.istio.io/inject"] == "true");
    assert_eq!(with_sidecar.map(|workload| &workload["name"]).collect::<Vec<_>>(), ["activator", "autoscaler"]);
    Ok(())
}

fn the_gateways_have_their_addresses(cluster: &Cluster) -> Result<()> {
    let outside = cluster.get(INGRESS_GATEWAY)?;
    assert_eq!(outside["spec"]["selector"], json!({"knative": "ingressgateway"}));
    assert_eq!(outside["spec"]["servers"][0]["hosts"], json!([format!("*.{DOMAIN}")]));
    assert_eq!(outside["spec"]["servers"][0]["tls"]["credentialName"], INGRESS_CERTIFICATE.name);

    for (namespace, name, port) in
        [(MESH_NAMESPACE, "kserve-local-gateway", 8445), ("knative-serving", "knative-local-gateway", 8081)]
    {
        assert_eq!(cluster.get(GATEWAY.at(namespace, name))?["spec"]["servers"][0]["port"]["number"], port);
        assert_eq!(cluster.get(SERVICE.at(MESH_NAMESPACE, name))?["spec"]["ports"][0]["targetPort"], port);
    }
    Ok(())
}
