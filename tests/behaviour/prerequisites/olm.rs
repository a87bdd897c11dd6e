//! On OpenShift.

use sandbox::crds;

use crate::support::*;

const SERVERLESS: Id = SUBSCRIPTION.at("openshift-serverless", "serverless-operator");
const SERVERLESS_GROUP: Id = OPERATOR_GROUP.at(SERVERLESS.namespace, "serverless-operators");
const SERVERLESS_CSV: Id = CSV.at(SERVERLESS.namespace, "serverless-operator.v1.37.0");
const MESH_2: Id = SUBSCRIPTION.at("openshift-operators", "servicemeshoperator");
const MESH_3: Id = SUBSCRIPTION.at("openshift-operators", "servicemeshoperator3");

fn report(cluster: &Cluster, type_: &str, reason: &str, message: &str) -> Result<()> {
    let condition = json!({"type": type_, "status": "True", "reason": reason, "message": message});
    let status = json!({
        "conditions": [condition], "installPlanRef": {"name": "install-x7"}, "lastUpdated": "2026-01-01T00:00:00Z",
    });
    cluster.set_status(&cluster.get(SERVERLESS)?, status).map(drop)
}

#[test]
fn each_wait_is_named_with_its_cure_and_the_removal_takes_the_csv_too() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    // These must not decide the kind of mesh.
    cluster.install_crds(&crds::of(&[crds::MAISTRA])?)?;
    let mut operator = cluster.operator().start()?;
    cluster.apply_all(&with_prerequisites(serverless_platform()))?;
    [SERVERLESS, SERVERLESS_GROUP, MESH_3].into_iter().try_for_each(|id| cluster.until_there(id).map(drop))?;

    report(&cluster, "ResolutionFailed", "ConstraintsNotSatisfiable", "no operators found in package")?;
    cluster.until_awaiting(&["no operators found in package", "prerequisites.subscriptions"])?;
    let settings = json!({"name": SERVERLESS.name, "source": "mirror", "installPlanApproval": "Manual"});
    cluster.edit_prerequisites(json!({"subscriptions": [settings]}))?;
    let subscription = cluster.until_field(SERVERLESS, "/spec/source", "mirror".into())?;
    assert_eq!(subscription["spec"]["installPlanApproval"], "Manual");
    report(&cluster, "InstallPlanPending", "RequiresApproval", "")?;
    cluster.until_awaiting(&["kubectl patch installplan install-x7 -n openshift-serverless"])?;

    cluster.install(&[Package::Sail, Package::Serverless])?;
    [THE_DSC, THE_DSCI].into_iter().try_for_each(|id| cluster.until_ready(id).map(drop))?;
    assert_eq!(cluster.get(THE_MESH)?["status"]["provider"], "Sail");
    cluster.assert_restart_writes_nothing(&mut operator)?;

    cluster.remove_platform()?;
    assert_eq!([cluster.list(SUBSCRIPTION)?.len(), cluster.list(CSV)?.len()], [0, 0]);
    let deleted =
        cluster.writes()?.into_iter().filter(|it| it.verb == "delete" && it.namespace == SERVERLESS.namespace);
    assert_eq!(
        Vec::from_iter(deleted.map(|it| it.name)),
        [SERVERLESS.name, SERVERLESS_CSV.name, SERVERLESS_GROUP.name]
    );
    assert_nothing_was_denied(&cluster)
}

#[test]
fn open_data_hubs_kserve_gets_service_mesh_2_and_the_users_operator_stays_theirs() -> Result<()> {
    let (cluster, tree) = (Cluster::openshift(&[Package::Serverless])?, Tree::kserve(&[])?);
    let theirs = [cluster.get(SERVERLESS)?, cluster.get(SERVERLESS_CSV)?];
    let _operator = cluster.operator().manifests(&tree).start()?;
    let [dsci, dsc] = with_prerequisites(serverless_platform());
    cluster.apply(&dsci)?;
    cluster.until_prerequisites_say(&["decides between Service Mesh 2 and 3"])?;
    cluster.apply(&dsc)?;
    cluster.until_there(MESH_2)?;
    cluster.until_prerequisites_say(&["Knative's operator is yours"])?;
    cluster.install(&[Package::ServiceMesh])?;
    cluster.until_ready(THE_MESH)?;

    // Someone else's mesh keeps the operator, and does not keep the platform.
    cluster.apply(&CONTROL_PLANE.at("default", "theirs").with_spec(json!({})))?;
    cluster.remove_platform()?;
    assert_eq!(cluster.existing(&[MESH_2, MESH_3, SERVERLESS_GROUP])?, [MESH_2.to_string()]);
    assert_eq!([cluster.get(SERVERLESS)?.0, cluster.get(SERVERLESS_CSV)?.0], theirs.map(|it| it.0));
    Ok(())
}

#[test]
fn a_subscription_that_openshift_rewrites_is_its_own_from_then_on() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    let operator = cluster.operator().start()?;
    cluster.apply_all(&with_prerequisites(serverless_platform()))?;
    [SERVERLESS, MESH_3].into_iter().try_for_each(|id| cluster.until_there(id).map(drop))?;
    cluster.install(&[Package::Sail, Package::Serverless])?;
    cluster.until_ready(THE_DSCI)?;
    let spec = json!({"channel": "stable-3.1", "startingCSV": "servicemeshoperator3.v3.1.0"});
    let rewritten = cluster.merge(MESH_3, json!({"spec": spec}))?;
    cluster.until_prerequisites_say(&["is yours"])?;
    cluster.settle(&operator)?;
    cluster.remove_platform()?;
    assert_eq!(cluster.get(MESH_3)?["spec"], rewritten["spec"]);
    Ok(())
}

#[test]
fn service_mesh_2_is_not_installed_beside_openshifts_gateway_api() -> Result<()> {
    let (cluster, tree) = (Cluster::openshift(&[Package::Serverless])?, Tree::kserve(&[])?);
    cluster.install_gateway_api()?;
    let class = Kind::new(HTTP_ROUTE.api_version, "GatewayClass").named("openshift-default");
    cluster.apply(&class.with_spec(json!({"controllerName": "openshift.io/gateway-controller/v1"})))?;
    let _operator = cluster.operator().manifests(&tree).start()?;
    cluster.apply_all(&with_prerequisites(serverless_platform()))?;
    cluster.until_prerequisites_say(&["OpenShift's Gateway API does not work beside it"])?;
    assert!(!cluster.has(MESH_2)?);
    cluster.delete(class)?;
    cluster.until_there(MESH_2).map(drop)
}
