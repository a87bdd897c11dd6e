//! A release of KServe's own project, and the edits that make it as quick and as safe as the built-in one.

mod add_ons;
pub mod llm;
pub mod model_cache;
mod pins;
mod pods;

use dsc_operator_api::components::{KserveDetails, KserveSpec};
use dsc_operator_engine::{object::gvk, plan::YieldTo, prelude::*};
use dsc_operator_manifests::{Tree, Version};
use k8s_openapi::{
    api::{apps::v1::Deployment, core::v1::ConfigMap},
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};

pub use self::add_ons::AddOns;
use super::{controllers, version, version::VERSION};
use crate::{
    components::kserve::{
        config::Config,
        definitions::{COMMUNITY, LLM_TREES, MODEL_CACHE_TREES},
    },
    platform::{Context, Manifests, overrides},
};

const MODEL_CRD: &str = "inferenceservices.serving.kserve.io";
const CA_INJECTION: &str = "cert-manager.io/inject-ca-from";
/// Objects that only the metrics proxy needs, which we do not run, and a Secret that nothing reads.
const UNUSED: [&str; 5] = [
    "kserve-proxy-role",
    "kserve-proxy-rolebinding",
    "kserve-controller-manager-service",
    "kserve-controller-manager-metrics-service",
    "kserve-webhook-server-secret",
];

/// Only `Community` has the LLM controller. Another distribution would report Ready without it, so `llm` is refused
/// there.
pub fn refuse_llm(spec: &KserveSpec) -> Result<(), Condition> {
    if !AddOns::asked(spec).llm {
        return Ok(());
    }
    let message = "llm is Managed, which needs the distribution Community: set that, or set llm to Removed";
    Err(Condition::stalled(Reason::InvalidSpec, message))
}

/// Earlier releases accepted `modelCache` with any distribution, so it is only a warning.
pub fn ignored_cache(spec: &KserveSpec) -> Option<Condition> {
    let message = "kserve.modelCache has no effect, as it needs the distribution Community";
    AddOns::asked(spec).model_cache.then(|| overrides::warning(Reason::NotSupported, message.into()))
}

pub fn trees(AddOns { llm, model_cache }: AddOns) -> Vec<&'static Tree> {
    let parts = [Some(COMMUNITY.trees), llm.then_some(LLM_TREES), model_cache.then_some(MODEL_CACHE_TREES)];
    parts.into_iter().flatten().flatten().collect()
}

pub struct Release {
    pub version: Version,
    pub add_ons: AddOns,
    /// The CRDs in the cluster are those of a later release.
    pub has_newer_schemas: bool,
}

pub fn observe(
    view: &View,
    context: &Context,
    spec: &KserveSpec,
    recorded: &KserveDetails,
    controller: Option<&Deployment>,
    add_ons: AddOns,
) -> Result<Release, Condition> {
    let crds = view.list_dynamic(&gvk::<CustomResourceDefinition>(), Query::all().named(MODEL_CRD).metadata_only())?;
    let schemas = crds.iter().find_map(|crd| Version::parse(crd.annotation(VERSION)?));
    let present = controller.and_then(version::of).or(recorded.version.as_deref().and_then(Version::parse));
    let version = version::choose(spec.version.as_deref(), present, &context.manifests.versions(COMMUNITY.parent))?;
    Ok(Release { has_newer_schemas: schemas.is_some_and(|schemas| schemas > version), version, add_ons })
}

pub fn objects(
    spec: &KserveSpec,
    release: &Release,
    manifests: &Manifests,
    is_uid_assigned: bool,
) -> Result<(Vec<Desired>, Config), Condition> {
    let mut objects = manifests.objects(&[])?;
    drop_cert_manager(&mut objects)?;
    objects.retain(|desired| !UNUSED.contains(&desired.object.name_any().as_str()));
    for Desired { object, policy, .. } in &mut objects {
        if object.is::<ConfigMap>() {
            object.data.unset("/data/_example");
        } else if object.is::<CustomResourceDefinition>() {
            object.annotations_mut().insert(VERSION.into(), release.version.to_string());
            // After a downgrade the newer CRD stays, as an older schema would drop fields of stored models. A CRD with
            // a conversion webhook is downgraded, though, as the older controller converts only the fields that it
            // knows.
            if release.has_newer_schemas && object.data.at("/spec/conversion/webhook").is_null() {
                *policy = Policy::Shared(YieldTo::Marked(VERSION.into()));
            }
        }
    }
    pins::apply(&mut objects, &release.version, manifests);
    // The configuration names images too, so it is parsed only after they are pinned.
    let mut config = Config::find(&mut objects)?;
    pins::apply_to_explainers(&mut config, &release.version)?;
    pods::fit(&mut objects, is_uid_assigned);
    objects.extend(release.add_ons.controllers().map(|controller| pods::admit_api_server(controller, manifests)));
    llm::fit(&mut objects);
    if let Some(cache) = spec.v3.model_cache.as_ref().filter(|_| release.add_ons.model_cache) {
        model_cache::add(&mut objects, &mut config, &cache.spec, &manifests.namespace, is_uid_assigned)?;
    }
    Ok((objects, config))
}

/// Removes cert-manager's objects, as the operator issues the certificates. Fails on a certificate of an unknown
/// controller.
fn drop_cert_manager(objects: &mut Vec<Desired>) -> Result<(), Condition> {
    for Desired { object, .. } in objects.extract_if(.., |desired| desired.object.gvk().group == "cert-manager.io") {
        let secret = object.data.text("/spec/secretName");
        if !secret.is_empty() && controllers::ALL.iter().all(|known| known.secret != secret) {
            let message = format!("this release asks for the certificate {secret}, which the operator cannot issue");
            return Err(Condition::stalled(Reason::BadManifests, message));
        }
    }
    for annotations in objects.iter_mut().flat_map(|desired| &mut desired.object.metadata.annotations) {
        annotations.remove(CA_INJECTION);
    }
    Ok(())
}
