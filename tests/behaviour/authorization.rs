//! Authorino joins the mesh whenever it is installed.

use crate::support::*;

const CAPABILITY: &str = "CapabilityServiceMeshAuthorization";
const PROVIDERS: &str = "/spec/techPreview/meshConfig/extensionProviders";
const GUARDS: [Id; 4] = [
    AUTHORIZATION_POLICY.at(MESH_NAMESPACE, "kserve-predictor"),
    AUTHORIZATION_POLICY.at(MESH_NAMESPACE, "kserve-inferencegraph"),
    ENVOY_FILTER.at(MESH_NAMESPACE, "activator-host-header"),
    ENVOY_FILTER.at(MESH_NAMESPACE, "kserve-inferencegraph-host-header"),
];

#[test]
fn authorino_is_set_up_when_it_comes_later_and_when_it_is_there_first() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let tree = Tree::kserve(&[])?;
    let operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&serverless_platform())?;
    cluster.until_reason(THE_DSCI, CAPABILITY, "MissingOperator")?;
    assert_eq!(cluster.existing(&GUARDS)?, [""; 0]);

    let own_provider = json!({"name": "own", "envoyExtAuthzHttp": {"service": "own.example.org", "port": 80}});
    cluster.set(SMCP, PROVIDERS, json!([own_provider]))?;
    cluster.settle(&operator)?;
    cluster.install(&[Package::Authorino])?;
    models_are_guarded_from(&cluster, "opendatahub-auth-provider")?;
    assert!(cluster.get(SMCP)?.items(PROVIDERS).contains(&own_provider), "the user's provider was dropped");

    cluster.remove(&[THE_DSC, THE_DSCI])?;
    assert_eq!(cluster.existing(&GUARDS)?, [""; 0]);
    assert!(cluster.list(AUTHORINO)?.is_empty());

    // This time it is there from the start, and is to run in a namespace that the user made.
    cluster.create_namespaces(&["security"])?;
    let [_, serverless] = serverless_platform();
    cluster.deploy(&[dsci(json!({"managementState": "Managed", "auth": {"namespace": "security"}})), serverless])?;
    models_are_guarded_from(&cluster, "security")?;

    cluster.remove(&[THE_DSC, THE_DSCI])?;
    let namespace = cluster.get(NAMESPACE.named("security"))?;
    assert!(!namespace.is_terminating() && namespace["metadata"]["ownerReferences"].is_null());
    Ok(())
}

#[test]
fn beside_the_built_in_kserve_no_policy_is_made_even_for_someones_auth_config() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Serverless, Package::Authorino])?;
    cluster.add_auth_config()?;
    let operator = cluster.operator().start()?;
    cluster.deploy(&serverless_platform())?;
    cluster.until_reason(THE_DSC, "AuthorizationAvailable", "NotAuthorized")?;
    cluster.settle(&operator)?;
    assert_eq!(cluster.existing(&GUARDS)?, [""; 0]);
    Ok(())
}

fn models_are_guarded_from(cluster: &Cluster, namespace: &str) -> Result<()> {
    cluster.until_reason(THE_DSCI, CAPABILITY, "Ready")?;
    assert_eq!(cluster.get(AUTHORINO.at(namespace, "authorino"))?["spec"]["clusterWide"], true);
    assert_eq!(cluster.get(MEMBER.at(namespace, "default"))?.at("/spec/controlPlaneRef/name"), SMCP.name);
    let sidecar = "/spec/template/metadata/labels/sidecar.istio.io~1inject";
    cluster.until_field(DEPLOYMENT.at(namespace, "authorino"), sidecar, json!("true"))?;

    let service = format!("authorino-authorino-authorization.{namespace}.svc.cluster.local");
    let provider = json!({"name": namespace, "envoyExtAuthzGrpc": {"service": service, "port": 50051}});
    cluster.until_it(SMCP, "to know the provider", |mesh| mesh.items(PROVIDERS).contains(&provider))?;
    for id in GUARDS {
        let guard = cluster.until_there(id)?;
        if id.kind == AUTHORIZATION_POLICY {
            assert_eq!(guard["spec"]["action"], "CUSTOM");
            assert_eq!(guard["spec"]["provider"]["name"], namespace);
        }
    }
    cluster.until_ready(THE_DSC).map(drop)
}
