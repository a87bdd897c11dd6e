//! The DSCI's mesh, in its three states.

use crate::support::*;

const APPS: &str = "ml-platform";
const OURS: Id = CONTROL_PLANE.at("our-mesh", "ours");
const ENVOY_MONITOR: Id = POD_MONITOR.at("our-mesh", "ours-envoy-monitor");
const PILOT_MONITOR: Id = SERVICE_MONITOR.at("our-mesh", "ours-pilot-monitor");
const REFS: Id = CONFIG_MAP.at(APPS, "service-mesh-refs");
const AUTH_REFS: Id = CONFIG_MAP.at(APPS, "auth-refs");

#[test]
fn managed_makes_a_mesh_unmanaged_leaves_it_and_removed_takes_only_ours() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    let operator = cluster.operator().start()?;
    let capability = |reason| cluster.until_reason(THE_DSCI, "CapabilityServiceMesh", reason);
    let mesh = json!({"managementState": "Managed", "controlPlane": {"namespace": OURS.namespace, "name": OURS.name}});

    cluster.apply(&THE_DSCI.with_spec(json!({"applicationsNamespace": APPS, "serviceMesh": mesh})))?;
    capability("MissingOperator")?;
    cluster.mesh.hold();
    cluster.install(&[Package::ServiceMesh])?;
    capability("NotReady")?;
    cluster.mesh.release();
    capability("Ready")?;
    assert_eq!(cluster.until_ready(THE_DSCI)?["status"]["phase"], "Ready");
    it_has_all_its_parts(&cluster)?;

    cluster.edit_mesh(json!({"controlPlane": {"metricsCollection": "None"}}))?;
    cluster.until_all_gone(&[ENVOY_MONITOR, PILOT_MONITOR])?;

    cluster.edit_mesh(state("Unmanaged"))?;
    capability("Unmanaged")?;
    cluster.merge(REFS, json!({"data": {"MESH_NAMESPACE": "edited"}}))?;
    cluster.settle(&operator)?;
    assert!(cluster.has(OURS)?);
    assert_eq!(cluster.get(REFS)?["data"]["MESH_NAMESPACE"], "edited");

    cluster.edit_mesh(state("Managed"))?;
    cluster.until_field(REFS, "/data/MESH_NAMESPACE", json!(OURS.namespace))?;

    cluster.edit_mesh(state("Removed"))?;
    cluster.until_all_gone(&[OURS, REFS, AUTH_REFS, THE_MESH])?;
    capability("Removed")?;
    assert!(!cluster.get(NAMESPACE.named(OURS.namespace))?.is_terminating());

    // A control plane that the user made under the same name is used as it is, and stays.
    let theirs = cluster.apply(&OURS.with_spec(json!({"version": "v2.5"})))?;
    cluster.edit_mesh(state("Managed"))?;
    capability("Ready")?;
    cluster.remove(&[THE_DSCI])?;
    let kept = cluster.get(OURS)?;
    assert_eq!((kept.uid(), &kept["spec"]), (theirs.uid(), &theirs["spec"]));
    assert!(kept["metadata"]["ownerReferences"].is_null());
    Ok(())
}

fn it_has_all_its_parts(cluster: &Cluster) -> Result<()> {
    let control_plane = cluster.get(OURS)?;
    assert_eq!(control_plane.at("/spec/security/dataPlane/mtls"), true);
    assert_eq!(control_plane.at("/spec/gateways/ingress/service/metadata/labels/knative"), "ingressgateway");
    assert_eq!(cluster.get(ENVOY_MONITOR)?.at("/spec/podMetricsEndpoints/0/port"), "http-envoy-prom");
    assert_eq!(cluster.get(PILOT_MONITOR)?.at("/spec/selector/matchLabels/istio"), "pilot");
    assert_eq!(cluster.get(REFS)?["data"], json!({"CONTROL_PLANE_NAME": OURS.name, "MESH_NAMESPACE": OURS.namespace}));
    let auth = json!({
        "AUTH_AUDIENCE": "https://kubernetes.default.svc",
        "AUTH_NAMESPACE": "ml-platform-auth-provider",
        "AUTH_PROVIDER": "authorino",
        "AUTHORINO_LABEL": "security.opendatahub.io/authorization-group=default",
    });
    assert_eq!(cluster.get(AUTH_REFS)?["data"], auth);
    assert!(!cluster.has(NAMESPACE.named(APP))?, "the default namespace was made beside the chosen one");
    Ok(())
}
