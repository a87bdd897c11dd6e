//! Removal runs the install backwards: an object goes before the controller and the webhook that it needs.

use sandbox::crds::{Crd, Scope};

use super::acts::*;
use crate::support::*;

const PRESETS: Crd = Crd("serving.kserve.io", "LLMInferenceServiceConfig", &["v1alpha1"], Scope::Namespaced);
const PRESET: Id = Kind::new("serving.kserve.io/v1alpha1", PRESETS.1).at(APP, "preset");

fn cluster_with_presets() -> Result<(Cluster, Tree)> {
    let cluster = Cluster::openshift(&[])?;
    // As an earlier install left it, so that the garbage collector knows the kind from its start.
    let mut crd = PRESETS.object();
    crd["metadata"]["labels"] = json!({PART_OF: "kserve"});
    cluster.install_crds(&[crd])?;
    cluster.start_controller_manager()?;
    let service = WEBHOOK_SERVICE.with_spec(json!({"ports": [{"port": 443}]}));
    let tree = Tree::kserve(&[PRESETS.object(), PRESET.with_spec(json!({})), service, MODEL_WEBHOOKS.empty()])?;
    Ok((cluster, tree))
}

fn hold_preset(cluster: &Cluster, operator: &Operator) -> Result<()> {
    cluster.merge(PRESET, json!({"metadata": {"finalizers": ["example.org/needs-the-controller"]}}))?;
    cluster.settle(operator)
}

#[test]
fn an_object_that_a_finalizer_holds_goes_before_its_controller_however_kserve_is_removed() -> Result<()> {
    let (cluster, tree) = cluster_with_presets()?;
    let operator = cluster.operator().manifests(&tree).start()?;

    let ways: [(&str, &dyn Fn() -> Result<()>); 4] = [
        ("Removed", &|| cluster.edit_kserve(state("Removed"))),
        ("background", &|| cluster.delete_with(THE_DSC, Cascade::Background)),
        ("foreground", &|| cluster.delete_with(THE_DSC, Cascade::Foreground)),
        ("uninstall", &|| uninstall(&cluster)),
    ];
    for (way, remove) in ways {
        println!("{way}");
        cluster.deploy(&raw_platform())?;
        let needed =
            get_all(&cluster, &[CONTROLLER, KSERVE_CONFIG, WEBHOOK_SERVICE, MODEL_WEBHOOKS, NAMESPACE.named(APP)])?;
        hold_preset(&cluster, &operator)?;

        remove()?;
        cluster.until_it(PRESET, "to be deleted", Object::is_terminating)?;
        until_it_says(&cluster, THE_KSERVE, &PRESET.to_string())?;
        assert_kept(&cluster, &needed)?;

        cluster.merge(PRESET, json!({"metadata": {"finalizers": null}}))?;
        cluster.until_all_gone(&[THE_KSERVE, CONTROLLER, KSERVE_CONFIG, WEBHOOK_SERVICE, MODEL_WEBHOOKS])?;
        if way != "Removed" {
            cluster.until_gone(THE_DSC)?;
        }
    }
    cluster.until_gone(NAMESPACE.named(APP))
}

/// The garbage collector has done its part by the time that the operator looks, and has left no finalizer to tell by.
#[test]
fn an_orphaning_is_told_from_a_foreground_deletion_after_the_fact() -> Result<()> {
    let (cluster, tree) = cluster_with_presets()?;
    tree.add("ray/openshift", "", &[])?;
    let mut operator = cluster.operator().manifests(&tree).start()?;
    let delete_unseen = |operator: &mut Operator, cascade| {
        operator.kill();
        cluster.delete_with(THE_DSC, cascade)?;
        cluster.until_it(THE_DSC, "to wait only for us", |dsc| dsc.items("/metadata/finalizers").len() == 1)?;
        operator.restart()
    };
    cluster.deploy(&raw_platform())?;
    cluster.edit_components(managed(&["ray"]))?;
    cluster.until_ready(THE_DSC)?;
    hold_preset(&cluster, &operator)?;
    let (kserve, ray) = (get_all(&cluster, &[CONTROLLER, WEBHOOK_SERVICE])?, get_all(&cluster, &[THE_RAY, RAY_POD])?);

    delete_unseen(&mut operator, Cascade::Orphan)?;
    cluster.until_gone(THE_DSC)?;
    assert_kept(&cluster, &[kserve.clone(), ray].concat())?;
    assert!(!cluster.get(THE_KSERVE)?.is_terminating());

    cluster.deploy(&raw_platform())?;
    cluster.settle(&operator)?;
    delete_unseen(&mut operator, Cascade::Foreground)?;
    until_it_says(&cluster, THE_KSERVE, &PRESET.to_string())?;
    assert_kept(&cluster, &kserve)?;
    cluster.merge(PRESET, json!({"metadata": {"finalizers": null}}))?;
    cluster.until_all_gone(&[THE_DSC, THE_KSERVE, CONTROLLER, THE_RAY])?;
    assert!(!cluster.list(CLUSTER_ROLE)?.iter().any(|role| role.label(PART_OF) == Some("datasciencecluster")));
    Ok(())
}
