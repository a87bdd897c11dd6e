//! The images that KServe causes to run, told without a cluster.

use dsc_operator_api::{
    ManagementState::Managed,
    components::{Distribution, KserveSpec},
};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::{Container, Pod, PodSpec};
use serde_json::Value;

use crate::{
    components::kserve::{
        config,
        config::{Config, Field},
        definitions,
        distribution::{choice::Choice, community, community::AddOns, runtimes},
        kinds::ClusterServingRuntime,
        network,
    },
    platform::{OfflineInput, images, images::Reference, overrides},
};

pub fn objects(offline: &OfflineInput, spec: &KserveSpec) -> Result<Vec<Desired>, Condition> {
    let OfflineInput { view, context, .. } = *offline;
    let nothing = Default::default();
    let choice = Choice::new(Choice::observe(view, context, spec, &nothing)?.distribution, &Default::default());
    let release = choice.is(Distribution::Community);
    let release =
        release.then(|| community::observe(view, context, spec, &nothing, None, AddOns::asked(spec))).transpose()?;
    let source = choice.manifests(&Default::default(), release.as_ref());
    let manifests = offline.manifests(definitions::kserve(offline.dsci.release.unwrap_or_default()), source)?;
    let (mut objects, config) = match &release {
        Some(release) => community::objects(spec, release, &manifests, false)?,
        None => {
            let mut objects = manifests.objects(&[])?;
            let config = Config::find(&mut objects)?;
            (objects, config)
        }
    };
    runtimes::apply(&mut objects, &spec.runtimes, &[]);
    config::configure_offline(&mut objects, config, spec)?;
    let mut plan: Plan = Plan { objects, ..Plan::default() };
    overrides::apply(&mut plan, &spec.common.deployments);
    if spec.serving.management_state == Managed && choice.is_plain() {
        plan.add([network::mirror::offline(&spec.serving, &manifests)]);
    }
    let guard = Container { image: Some(offline.operator_image.into()), ..Container::default() };
    plan.add([Pod { spec: Some(PodSpec { containers: vec![guard], ..PodSpec::default() }), ..Pod::default() }]);
    Ok(plan.objects)
}

/// The images that the object names, and those that KServe derives from them.
pub fn of(object: &DynamicObject) -> Vec<Reference> {
    let mut all = images::list(object);
    if object.is::<ClusterServingRuntime>() {
        all.extend(variant(object));
    }
    for explainer in Config::parse(&object.data).explainers.values().filter_map(Field::get) {
        let image = explainer.image.as_str().and_then(Reference::parse);
        let tag = explainer.default_image_version.as_str().unwrap_or_default();
        all.iter_mut().filter(|found| Some(&**found) == image.as_ref()).for_each(|found| found.tag = Some(tag.into()));
    }
    all
}

/// The image that KServe uses in place of the runtime's: the `-gpu` tag for a model with a GPU, or vLLM's `-cpu` image
/// for a model without one.
fn variant(runtime: &DynamicObject) -> Option<Reference> {
    let image = runtime.data.pointer("/spec/containers/0/image").and_then(Value::as_str).and_then(Reference::parse)?;
    let tag = image.tag.clone().filter(|tag| image.digest.is_none() && !tag.ends_with("-gpu"))?;
    match runtime.name_any().as_str() {
        "kserve-tensorflow-serving" | "kserve-torchserve" | "kserve-huggingfaceserver" => {
            Some(image.with_tag(format!("{tag}-gpu")))
        }
        "kserve-vllmserver" => Some(Reference { repository: format!("{}-cpu", image.repository), ..image }),
        _ => None,
    }
}
