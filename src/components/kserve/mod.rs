//! KServe. Objects that run nothing, such as CRDs and roles, are applied at once. Its controller and webhooks start
//! when Knative is far enough, or is not wanted.
//!
//! ModelMesh and the model controller are here too, as the three share CRDs, overrides and `devFlags`.

pub mod auth;
mod census;
mod config;
mod definitions;
pub mod distribution;
mod facts;
pub mod guard;
mod kinds;
pub mod lifecycle;
mod model_controller;
mod model_mesh;
pub mod models;
pub mod network;
pub mod offline;
mod plan;
mod quick_start;
pub mod restarts;
mod storage_config;
#[cfg(test)]
mod tests;
pub mod upkeep;

use std::sync::Arc;

use dsc_operator_api::{
    components::{self, Distribution, KserveDetails, KserveSpec, OauthProxy},
    dsc::DataScienceCluster,
    dsci::DSCInitializationSpec,
};
use dsc_operator_engine::prelude::*;

use self::{
    auth::authorization,
    distribution::{choice::Choice, community, controllers::MODELS, open_data_hub},
    facts::Facts,
    lifecycle::{edits, holds, removal},
    network::{admission, visibility},
    offline::{check, images},
};
pub use self::{
    distribution::{builtin::sklearn_image, needs},
    kinds::{Gateway, HTTPRoute, InferenceService, LLMInferenceService},
    lifecycle::foreign::Running,
    model_controller::ModelController,
    model_mesh::ModelMesh,
    offline::schemas::model_schema,
};
use crate::{
    admission::{Hook, Rule},
    platform::{
        Component, Context, Definition, Hold, Manifests, OdhRelease, Offline, OfflineInput, Remark, Removal, Request,
        Source,
        images::Reference,
        release::Move,
        status,
        unsupported::{asked_for, is_managed},
    },
    workloads,
};

pub fn admission_hooks() -> impl Iterator<Item = Arc<dyn Hook>> {
    let own: [Arc<dyn Hook>; 3] = [
        Arc::new(visibility::PrivateModels),
        Arc::new(quick_start::QuickStart),
        Arc::new(guard::hook::Guards::default()),
    ];
    admission::hooks().into_iter().chain(own)
}

pub struct Kserve;

impl Component for Kserve {
    type Parent = DataScienceCluster;
    type Resource = components::Kserve;
    type Spec = KserveSpec;
    type Details = KserveDetails;
    type Facts = Facts;

    fn definition(&self, release: OdhRelease) -> Definition {
        definitions::kserve(release)
    }

    fn request(&self, view: &View, context: &Context, dsc: &DataScienceCluster) -> Fact<Request<KserveSpec>> {
        edits::request(view, context, dsc)
    }

    fn observe(&self, view: &View, context: &Context, resource: &Self::Resource) -> Result<(Facts, Source), Condition> {
        facts::observe(view, context, resource)
    }

    fn plan(&self, spec: &KserveSpec, facts: &Facts, manifests: &Manifests) -> Result<Plan<KserveDetails>, Condition> {
        plan::plan(spec, facts, manifests)
    }

    /// One edit can both hand Knative or a certificate to the user and remove KServe. The removal may then begin before
    /// KServe's resource has the new spec, so the DataScienceCluster's spec is read too.
    fn finalize(&self, view: &View, resource: &Self::Resource) -> Fact<Plan> {
        let parents =
            view.list_managed::<DataScienceCluster>()?.into_iter().filter(|dsc| resource.is_owned_by(&dsc.metadata));
        let specs = parents.filter_map(|dsc| Some(dsc.spec.components.kserve?.spec)).chain([resource.spec.0.clone()]);
        let inventory = status(resource).inventory;
        let mut orphan = Vec::from_iter(specs.flat_map(|spec| network::handed_over(&spec.serving, &inventory)));
        let is_knative_handed_over = orphan.contains(&network::OBJECTS);
        // The models' pods outlive KServe, and so must what checks their callers.
        let has_policies =
            inventory.iter().any(|entry| ObjectKey::from(entry).is::<authorization::AuthorizationPolicy>());
        if has_policies && !view.double_checked(|| holds::under_policies(view))?.is_empty() {
            orphan.push(authorization::OBJECTS);
        }
        if !view.double_checked(|| guard::policies::guarded_deployments(view))?.is_empty() {
            orphan.push(guard::policies::OF_ADMISSION);
        }
        let mut plan =
            removal::release::<InferenceService>(view, &resource.metadata, MODELS.name, "inferenceservice.finalizers")?;
        plan.merge(removal::release::<kinds::InferenceGraph>(
            view,
            &resource.metadata,
            MODELS.name,
            "inferencegraph.finalizers",
        )?);
        plan.merge(community::llm::release(view, resource)?);
        plan.merge(network::finalizers::release(view, Some(&resource.metadata).filter(|_| !is_knative_handed_over))?);
        Ok(Plan { orphan, ..plan })
    }

    fn holds(&self, view: &View, removal: Removal) -> Fact<Vec<Hold>> {
        if removal == Removal::Begun { holds::leftovers(view) } else { holds::of_removal(view, removal) }
    }

    /// Only Open Data Hub's build changes with the release.
    fn may_move(&self, step: &Move, live: &DynamicObject) -> Result<(), Condition> {
        let kserve: Self::Resource = live.parse()?;
        if Choice::recorded(&kserve.spec.common, &status(&kserve).details).distribution != Distribution::OpenDataHub {
            return Ok(());
        }
        if step.to == OdhRelease::V3_5 {
            open_data_hub::may_move(step.view, &kserve)?;
        }
        step.fits(self.definition(step.to))
    }

    fn prewarm(&self, view: &View) {
        facts::prewarm(view);
    }

    fn admission_rules(&self, spec: &KserveSpec, details: &KserveDetails, _: OdhRelease) -> Vec<Rule> {
        [
            admission::rules(&spec.serving, details),
            workloads::rules_for_models(),
            vec![visibility::rule(), quick_start::rule()],
            guard::hook::rules(spec, details),
        ]
        .concat()
    }
}

impl Offline for Kserve {
    fn unsupported_settings(&self, dsc: &DataScienceCluster, release: OdhRelease) -> Vec<&'static str> {
        let KserveSpec { nim, v3, distribution, .. } = dsc.spec.components.kserve.clone().unwrap_or_default().spec;
        let is_2_35 = release == OdhRelease::V2_35;
        let is_another = is_2_35 || distribution.is_some_and(|it| it != Distribution::OpenDataHub);
        asked_for([
            ("enableLLMInferenceServiceConsoleDashboards", v3.enable_llm_console_dashboards == Some(true)),
            ("enableLLMInferenceServiceTLS", is_another && v3.enable_llm_tls.is_some()),
            ("modelsAsService", is_2_35 && is_managed(&v3.models_as_service)),
            ("nim.airGapped", nim.air_gapped == Some(true)),
            ("oauthProxy", is_another && v3.oauth_proxy.is_some_and(|proxy| proxy != OauthProxy::default())),
            ("wva", is_another && is_managed(&v3.wva)),
        ])
    }

    fn check(&self, dsc: &DataScienceCluster, dsci: Option<&DSCInitializationSpec>) -> Vec<Remark> {
        let managed = dsc.spec.components.kserve.as_ref().filter(|block| block.is_managed());
        managed.map(|block| check::remarks(&block.spec, dsci)).unwrap_or_default()
    }

    fn offline_objects(&self, offline: &OfflineInput, spec: &KserveSpec) -> Result<Vec<Desired>, Condition> {
        images::objects(offline, spec)
    }

    fn images(&self, object: &DynamicObject) -> Vec<Reference> {
        images::of(object)
    }
}
