//! The operator's view of the cluster is late or has gaps, or the cluster itself falters. It ends the same each time.

use sandbox::crds::{Crd, Scope};

use crate::support::*;

struct Scene<'a> {
    cluster: &'a Cluster,
    proxy: &'a Proxy,
    operator: &'a Operator,
}

/// Each begins with the platform Ready.
type Disturbance = fn(&Scene) -> Result<()>;

#[test]
fn each_ends_with_the_same_objects_and_then_silence() -> Result<()> {
    let (cluster, tree) = (Cluster::openshift(PREREQUISITES)?, Tree::kserve(&[])?);
    let proxy = cluster.proxy()?;
    let operator = cluster.operator().manifests(&tree).through(&proxy).start()?;
    cluster.apply_all(&serverless_platform())?;
    let undisturbed = Snapshot::when_ready(&cluster, &operator)?;

    let disturbances: [(&str, Disturbance); 7] = [
        ("stale object", a_stale_cache_overwrites_nothing),
        ("stale child", a_stale_cache_does_not_vouch_for_what_we_deleted),
        ("one stale watch of two", a_stale_cache_does_not_vouch_for_what_we_changed),
        ("dropped events", events_are_dropped),
        ("expired watches", watches_expire_during_an_install),
        ("CRDs", the_prerequisites_crds_are_deleted_and_installed_again),
        ("webhook", a_fail_closed_webhook_is_down),
    ];
    for (name, disturb) in disturbances {
        println!("{name}");
        disturb(&Scene { cluster: &cluster, proxy: &proxy, operator: &operator })?;
        Snapshot::when_ready(&cluster, &operator)?.assert_same(&undisturbed);
    }

    // A server that has just started denies some lists.
    the_api_server_restarts_during_an_upgrade(&cluster)?;
    undisturbed.until_restored(&cluster, &operator)
}

/// Waits until a write to the object is answered with `code`, after the first `earlier` writes.
fn until_answered(cluster: &Cluster, earlier: usize, id: Id, code: u64) -> Result<()> {
    let path = cluster.path(id)?;
    let is_it = |write: &Request| write.object_path() == path && write.code == code;
    cluster.until(&format!("a {code} for {id}"), || Ok(cluster.writes()?[earlier..].iter().any(is_it)))
}

fn a_stale_cache_overwrites_nothing(&Scene { cluster, proxy, .. }: &Scene) -> Result<()> {
    let managed = |value: Value| json!({"metadata": {"annotations": {"opendatahub.io/managed": value}}});
    let earlier = cluster.writes()?.len();
    proxy.hold_events("/configmaps");
    let claimed = cluster.merge(KSERVE_CONFIG, managed("false".into()))?;
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": "Headed"}))?;
    until_answered(cluster, earlier, KSERVE_CONFIG, 409)?;
    assert_eq!(cluster.get(KSERVE_CONFIG)?.version(), claimed.version());

    proxy.release_events();
    cluster.merge(KSERVE_CONFIG, managed(Value::Null))?;
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": null}))
}

fn a_stale_cache_does_not_vouch_for_what_we_deleted(&Scene { cluster, proxy, .. }: &Scene) -> Result<()> {
    proxy.hold_events("/kserves");
    cluster.edit_kserve(state("Removed"))?;
    let old = cluster.until_it(THE_KSERVE, "to be going", Object::is_terminating)?;
    cluster.edit_kserve(state("Managed"))?;
    assert!(!cluster.until_it(THE_DSC, "to be taken up", Object::is_current)?.is_ready());

    proxy.release_events();
    cluster.until_it(THE_KSERVE, "to be made anew", |new| new.uid() != old.uid()).map(drop)
}

/// The KnativeServing is watched by its label for repairs, and by its name for the verdict. Only the second is held.
fn a_stale_cache_does_not_vouch_for_what_we_changed(&Scene { cluster, proxy, operator }: &Scene) -> Result<()> {
    let planned = cluster.get(KNATIVE)?;
    cluster.knative.stop();
    proxy.hold_events(&format!("/namespaces/{}/knativeservings", KNATIVE.namespace));
    cluster.set(KNATIVE, "/spec/ingress/istio/enabled", false.into())?;
    cluster.until_field(KNATIVE, "/spec", planned["spec"].clone())?;
    cluster.settle(operator)?;
    assert!(!cluster.get(THE_KSERVE)?.is_ready());

    proxy.release_events();
    cluster.knative.release();
    Ok(())
}

fn events_are_dropped(&Scene { cluster, proxy, .. }: &Scene) -> Result<()> {
    let (lost, edited) = ([CONTROLLER, KNATIVE, MESH_REFS], cluster.get(INGRESS_GATEWAY)?);
    proxy.hold_events("/");
    cluster.remove(&lost)?;
    cluster.set(INGRESS_GATEWAY, "/spec/servers", json!([]))?;
    // Another object of the same name, which only its UID gives away.
    cluster.merge(THE_DSCI, json!({"metadata": {"finalizers": null}}))?;
    cluster.remove(&[THE_DSCI])?;
    let successor = cluster.apply(&dsci(state("Managed")))?;

    proxy.expire_watches();
    proxy.release_events();
    lost.into_iter().try_for_each(|id| cluster.until_there(id).map(drop))?;
    cluster.until_field(THE_MESH, "/metadata/ownerReferences/0/uid", successor.uid().into())?;
    cluster.until_field(INGRESS_GATEWAY, "/spec", edited["spec"].clone()).map(drop)
}

/// Each prerequisite turns ready unseen.
fn watches_expire_during_an_install(&Scene { cluster, proxy, .. }: &Scene) -> Result<()> {
    cluster.remove_platform()?;
    let steps = [(&cluster.mesh, SMCP), (&cluster.knative, KNATIVE), (&cluster.kubelet, CONTROLLER)];
    steps.iter().for_each(|(stand_in, _)| stand_in.stop());
    cluster.apply_all(&serverless_platform())?;
    for (stand_in, id) in steps {
        cluster.until_there(id)?;
        proxy.hold_events("/");
        stand_in.release();
        cluster.until_it(id, "to have a status", Object::is_current)?;
        proxy.expire_watches();
        proxy.release_events();
    }
    Ok(())
}

fn the_prerequisites_crds_are_deleted_and_installed_again(&Scene { cluster, .. }: &Scene) -> Result<()> {
    let running = cluster.get(CONTROLLER)?;
    PREREQUISITES.iter().try_for_each(|package| cluster.uninstall(*package))?;
    cluster.until_awaiting(&["mesh", "serverless"])?;
    cluster.install(PREREQUISITES)?;
    cluster.until_ready(KNATIVE)?;
    assert_eq!(cluster.get(CONTROLLER)?.uid(), running.uid());
    Ok(())
}

/// As when Maistra's operator is down: its objects can neither go nor come.
fn a_fail_closed_webhook_is_down(&Scene { cluster, operator, .. }: &Scene) -> Result<()> {
    let webhook = fail_closed_webhook("maistra", "maistra.io", &["servicemeshmembers"]);
    let break_it = || {
        cluster.apply(&webhook)?;
        let members = format!("/apis/maistra.io/v1/namespaces/{APP}/servicemeshmembers?dryRun=All");
        cluster
            .until("the webhook to be in force", || Ok(cluster.post(&members, &MEMBER.at(APP, "a").empty()).is_err()))
    };
    break_it()?;
    cluster.edit_kserve(json!({"serving": state("Removed")}))?;
    cluster.until_awaiting(&["maistra.example.org"])?;
    cluster.until_all_gone(&[KNATIVE, INGRESS_GATEWAY])?;
    assert!(lists(&cluster.get(THE_KSERVE)?, KNATIVE_MEMBER), "it forgot what it could not delete");
    cluster.delete(webhook.id())?;
    cluster.until_ready(THE_DSC)?;
    cluster.settle(operator)?;
    assert!(!cluster.has(KNATIVE_MEMBER)?);

    break_it()?;
    cluster.edit_kserve(json!({"serving": state("Managed")}))?;
    cluster.until_awaiting(&["maistra.example.org"])?;
    cluster.until_there(INGRESS_GATEWAY)?;
    assert!(!cluster.has(KNATIVE)?, "Knative started outside the mesh");
    cluster.delete(webhook.id())
}

fn the_api_server_restarts_during_an_upgrade(cluster: &Cluster) -> Result<()> {
    let (running, earlier) = (cluster.get(CONTROLLER)?, cluster.writes()?.len());
    cluster.kubelet.hold();
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": "Headed"}))?;
    cluster.until_it(CONTROLLER, "to roll", |it| it.generation() > running.generation())?;
    cluster.restart_api_server()?;
    cluster.kubelet.release();
    cluster.until_ready(THE_DSC)?;
    assert!(cluster.writes()?[earlier..].iter().all(|write| write.verb != "delete"), "it took a kind to be gone");
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": null}))
}

#[test]
fn what_a_user_does_between_a_read_and_a_write_is_respected() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Authorino])?;
    let proxy = cluster.proxy()?;
    let _operator = cluster.operator().through(&proxy).start()?;
    cluster.create_namespaces(&[MESH_NAMESPACE])?;
    cluster.apply(&SMCP.with_spec(json!({})))?;

    // A namespace that we took for our own would be deleted on uninstalling.
    let (api, mut racer) = (Api::clone(&cluster), Some(NAMESPACE.named(APP).empty()));
    proxy.fail(move |call| {
        let is_its_creation = call.is_write() && call.path == format!("/api/v1/namespaces/{APP}");
        racer.take_if(|_| is_its_creation).map(|namespace| api.apply(&namespace));
        None
    });
    cluster.apply(&dsci(state("Managed")))?;
    cluster.until_reason(THE_DSCI, "CapabilityServiceMeshAuthorization", "Ready")?;
    assert_eq!(cluster.get(NAMESPACE.named(APP))?.label("opendatahub.io/generated-namespace"), None);

    // Their control plane refuses us for a while, and still does not keep the name of an Authorino that has gone.
    let providers = || anyhow::Ok(cluster.get(SMCP)?.items("/spec/techPreview/meshConfig/extensionProviders").len());
    assert_eq!(providers()?, 1);
    proxy.fail(|call| (call.is_write() && call.path.ends_with(SMCP.name)).then_some(Fault::Status(409)));
    cluster.delete(THE_DSCI)?;
    cluster.until("several tries", || Ok(proxy.faults() >= 5))?;
    proxy.heal();
    cluster.until_gone(THE_DSCI)?;
    assert_eq!(providers()?, 0);
    Ok(())
}

/// Discovery then tells that a CRD is established while the cache still has the version from before.
#[test]
fn a_late_watch_costs_a_large_crd_no_second_try() -> Result<()> {
    let mut crd = Crd("example.org", "Widget", &["v1"], Scope::Namespaced).object();
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = "long ".repeat(10_000).into();
    let (cluster, tree) = (Cluster::openshift(&[])?, Tree::kserve(&[crd.clone()])?);
    let proxy = cluster.proxy()?;
    let _operator = cluster.operator().manifests(&tree).through(&proxy).start()?;
    proxy.hold_events("/customresourcedefinitions");
    cluster.deploy(&raw_platform())?;

    let answers = cluster.until("the CRD's schemas", || {
        let answers = Vec::from_iter(cluster.writes()?.iter().filter(|it| it.name == crd.name()).map(|it| it.code));
        Ok(Some(answers).filter(|answers| answers.contains(&200)))
    })?;
    assert_eq!(answers, [201, 200]);
    Ok(())
}
