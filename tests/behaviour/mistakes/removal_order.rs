//! Removal runs the install backwards: an object goes before the controller and the webhook that it needs.

use sandbox::crds::{Crd, Scope};

use super::acts::*;
use crate::support::*;

const PRESETS: Crd = Crd("serving.kserve.io", "LLMInferenceServiceConfig", &["v1alpha1"], Scope::Namespaced);
const PRESET: Id = Kind::new("serving.kserve.io/v1alpha1", PRESETS.1).at(APP, "preset");

#[test]
fn an_object_that_a_finalizer_holds_goes_before_its_controller_however_kserve_is_removed() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    cluster.install_crds(&[PRESETS.object()])?;
    cluster.start_controller_manager()?;
    let service = WEBHOOK_SERVICE.with_spec(json!({"ports": [{"port": 443}]}));
    let tree = Tree::kserve(&[PRESETS.object(), PRESET.with_spec(json!({})), service, MODEL_WEBHOOKS.empty()])?;
    let _operator = cluster.operator().manifests(&tree).start()?;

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
        cluster.merge(PRESET, json!({"metadata": {"finalizers": ["example.org/needs-the-controller"]}}))?;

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
