//! Removal always finishes, and leaves all that a user made.

use crate::support::*;

const KSERVES_OWN: [Id; 9] = [
    THE_KSERVE,
    CONTROLLER,
    KSERVE_CONFIG,
    MODEL_WEBHOOKS,
    WEBHOOK_SERVICE,
    WEBHOOK_CERTIFICATE,
    KNATIVE,
    KNATIVE_MEMBER,
    INGRESS_GATEWAY,
];
const MESHS_OWN: [Id; 3] = [THE_MESH, SMCP, MESH_REFS];
const NOTES: Id = CONFIG_MAP.at(APP, "notes");

/// The garbage collector runs, so a wrong owner reference would show.
#[test]
fn removed_and_deletion_in_either_order_leave_only_the_users_things() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    cluster.start_controller_manager()?;
    cluster.create_namespaces(&[APP])?;
    cluster.apply(&NOTES.empty())?;
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&serverless_platform())?;
    cluster.answer_webhooks(WEBHOOK_SERVICE);
    cluster.until("a model to be admitted", || cluster.apply(&model()).map(Some))?;
    let users_things_stay = || {
        let namespaces = [APP, MESH_NAMESPACE, KNATIVE.namespace].map(|name| NAMESPACE.named(name));
        [MODEL, MODEL_CRD, NOTES].into_iter().chain(namespaces).try_for_each(|id| {
            let object = cluster.get(id)?;
            assert!(!object.is_terminating() && object["metadata"]["ownerReferences"].is_null(), "{id} is going");
            anyhow::Ok(())
        })
    };

    // Knative alone goes.
    cluster.edit_kserve(json!({"serving": state("Removed"), "whenModelsExist": "Proceed"}))?;
    cluster.until_all_gone(&[KNATIVE, KNATIVE_MEMBER, INGRESS_GATEWAY])?;
    cluster.until_ready(THE_DSC)?;

    // KServe goes while its pod is down, so that its webhooks refuse everything.
    cluster.kubelet.degrade();
    cluster.until_awaiting(&[CONTROLLER.name])?;
    cluster.edit_kserve(state("Removed"))?;
    let dsc = cluster.until_ready(THE_DSC)?;
    assert_eq!(cluster.existing(&KSERVES_OWN)?, [""; 0], "Ready came before the removal was done");
    assert_eq!(dsc.reason("KserveReady"), "Removed");
    assert_eq!(dsc["status"]["installedComponents"]["kserve"], false);
    assert!(cluster.list(VALIDATING_WEBHOOKS)?.is_empty());
    users_things_stay()?;
    cluster.kubelet.release();

    let proceeding =
        [dsci(state("Managed")), kserve_dsc(json!({"serving": state("Managed"), "whenModelsExist": "Proceed"}))];
    cluster.deploy(&proceeding)?;
    cluster.remove(&[THE_DSC])?;
    assert_eq!(cluster.existing(&KSERVES_OWN)?, [""; 0]);
    cluster.remove(&[THE_DSCI])?;
    assert_eq!(cluster.existing(&MESHS_OWN)?, [""; 0]);
    users_things_stay()?;

    // The other order, with the second deletion made while the operator is down.
    cluster.deploy(&proceeding)?;
    cluster.remove(&[THE_DSCI])?;
    cluster.until_awaiting(&["DSCInitialization"])?;
    operator.kill();
    cluster.delete(THE_DSC)?;
    operator.restart()?;
    cluster.until_gone(THE_DSC)?;
    assert_eq!(cluster.existing(&[&KSERVES_OWN[..], &MESHS_OWN].concat())?, [""; 0]);
    users_things_stay()
}

/// No garbage collector runs, so the operator must do it all.
#[test]
fn it_finishes_when_a_prerequisites_crds_never_existed_or_are_gone() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    let _operator = cluster.operator().start()?;
    let remove_all = || {
        cluster.remove(&[THE_DSCI, THE_DSC])?;
        assert_eq!(cluster.existing(&[&KSERVES_OWN[..], &MESHS_OWN].concat())?, [""; 0]);
        anyhow::Ok(())
    };

    cluster.apply_all(&serverless_platform())?;
    cluster.until_awaiting(&["mesh", "serverless"])?;
    remove_all()?;

    cluster.install(PREREQUISITES)?;
    cluster.deploy(&serverless_platform())?;
    PREREQUISITES.iter().try_for_each(|package| cluster.uninstall(*package))?;
    cluster.until_awaiting(&["mesh", "serverless"])?;
    assert!(cluster.has(CONTROLLER)?, "KServe went with its prerequisites");
    remove_all()?;

    // A name that no request can carry is in the inventory all the same.
    cluster.install(PREREQUISITES)?;
    cluster.deploy(&serverless_platform())?;
    let certificate = json!({"type": "SelfSigned", "secretName": "istio-system/typo"});
    let typo = json!({"serving": {"ingressGateway": {"certificate": certificate}}});
    install_lax_crds(&cluster)?;
    cluster.until("the name to be stored", || cluster.edit_kserve(typo.clone()).map(|()| true))?;
    cluster.until_stalled(&["istio-system/typo"])?;
    remove_all()
}

#[test]
fn what_is_handed_over_to_the_user_stays() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let mut operator = cluster.operator().start()?;
    let provided = json!({"certificate": {"type": "Provided"}});

    // The DSC is deleted before the operator has heard of the handing over.
    let edits = [(json!({"ingressGateway": provided}), INGRESS_CERTIFICATE), (state("Unmanaged"), KNATIVE)];
    for (serving, handed_over) in edits {
        cluster.deploy(&serverless_platform())?;
        operator.kill();
        cluster.edit_kserve(json!({"serving": serving}))?;
        cluster.delete(THE_DSC)?;
        operator.restart()?;
        cluster.until_gone(THE_DSC)?;
        assert!(cluster.get(handed_over)?["metadata"]["ownerReferences"].is_null());
        cluster.remove(&[handed_over])?;
    }

    // One edit provides the certificate and removes what used it.
    cluster.deploy(&serverless_platform())?;
    cluster.edit_kserve(json!({"serving": {"managementState": "Removed", "ingressGateway": provided}}))?;
    cluster.until_gone(KNATIVE)?;
    cluster.until_ready(THE_DSC)?;
    assert!(cluster.get(INGRESS_CERTIFICATE)?["metadata"]["ownerReferences"].is_null());
    cluster.remove(&[THE_DSC, INGRESS_CERTIFICATE])?;

    // Knative goes along with the mesh that it was made on.
    cluster.deploy(&serverless_platform())?;
    cluster.edit_mesh(state("Unmanaged"))?;
    cluster.until_reason(THE_DSCI, "CapabilityServiceMesh", "Unmanaged")?;
    cluster.edit_kserve(json!({"serving": state("Removed")}))?;
    cluster.until_ready(THE_DSC)?;
    assert!(cluster.get(KNATIVE)?["metadata"]["ownerReferences"].is_null());
    Ok(())
}

#[test]
fn a_mesh_that_never_comes_does_not_stop_raw_kserve_from_pruning() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::Authorino])?;
    let dropped = CONFIG_MAP.at(APP, "dropped");
    let (older, newer) = (Tree::kserve(&[dropped.empty()])?, Tree::kserve(&[])?);
    let mut operator = cluster.operator().manifests(&older).start()?;
    cluster.deploy(&[dsci(state("Managed")), kserve_dsc(json!({"serving": state("Removed")}))])?;
    assert!(cluster.has(dropped)?);
    operator.kill();
    let _upgraded = cluster.operator().manifests(&newer).start()?;
    cluster.until_gone(dropped)
}
