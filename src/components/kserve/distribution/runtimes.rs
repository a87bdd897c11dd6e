//! The ClusterServingRuntimes: the spec's changes to them, and those that models need.

use dsc_operator_api::{
    ManagementState::Removed,
    components::{KserveSpec, RuntimeOverride},
    status::InventoryEntry,
};
use dsc_operator_engine::prelude::*;

use crate::{
    components::kserve::kinds::ClusterServingRuntime,
    platform::{images, overrides},
};

/// Returns a warning for each name that is neither among the objects nor in the `inventory`.
pub fn apply(objects: &mut Vec<Desired>, wanted: &[RuntimeOverride], inventory: &[InventoryEntry]) -> Vec<Condition> {
    let known = names(objects);
    objects.retain_mut(|Desired { object, .. }| {
        let is_named = |it: &&RuntimeOverride| object.is::<ClusterServingRuntime>() && it.name == object.name_any();
        let Some(settings) = wanted.iter().find(is_named) else { return true };
        if let Some(image) = &settings.image {
            images::for_each_pod(&mut object.data, &mut |pod| pod.items_mut("/containers")[0].set("/image", &**image));
        }
        settings.management_state != Some(Removed)
    });
    let is_known = |name: &String| known.contains(name) || recorded(inventory).any(|key| key.name == *name);
    let warning = |RuntimeOverride { name, .. }: &RuntimeOverride| {
        let message = format!("runtimes names {name:?}, which is not among this KServe's: {}", known.join(", "));
        overrides::warning(Reason::UnknownRuntime, message)
    };
    wanted.iter().filter(|settings| !is_known(&settings.name)).map(warning).collect()
}

fn names(objects: &[Desired]) -> Vec<String> {
    let keys = objects.iter().map(|desired| desired.object.key());
    keys.filter(ObjectKey::is::<ClusterServingRuntime>).map(|key| key.name).collect()
}

fn recorded(inventory: &[InventoryEntry]) -> impl Iterator<Item = ObjectKey> {
    inventory.iter().map(ObjectKey::from).filter(ObjectKey::is::<ClusterServingRuntime>)
}

/// Whether the model runs on this runtime. A model that names no runtime yet may get any that auto-selects its format.
pub fn serves(runtime: &DynamicObject, model: &DynamicObject) -> bool {
    let named = ["/spec/predictor/model/runtime", "/status/clusterServingRuntimeName", "/status/servingRuntimeName"];
    match named.iter().map(|pointer| model.data.text(pointer)).find(|name| !name.is_empty()) {
        Some(name) => name == runtime.name_any(),
        None => runtime.data.items("/spec/supportedModelFormats").iter().any(|format| {
            format["autoSelect"] == true
                && format.text("/name") == model.data.text("/spec/predictor/model/modelFormat/name")
        }),
    }
}

pub fn is_removed(spec: &KserveSpec, name: &str) -> bool {
    spec.runtimes.iter().any(|it| it.name == name && it.management_state == Some(Removed))
}
