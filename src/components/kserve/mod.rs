//! KServe. What is inert goes out at once; its controller and webhooks start when Knative is ready, or is not wanted.
//!
//! ModelMesh and the model controller are here too, as the three share CRDs, overrides and `devFlags`.

mod admission;
pub mod authentication;
mod authorization;
mod builtin;
mod check;
mod config;
mod definitions;
mod facts;
mod foreign;
mod kinds;
mod model_controller;
mod model_mesh;
pub mod models;
mod network;
mod plan;
mod removal;
mod rollout;
mod schemas;
mod source;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dsc_operator_api::{
    components::{self, KserveDetails, KserveSettings, OauthProxy},
    dsc::DataScienceCluster,
    dsci::DsciSpec,
};
use dsc_operator_engine::prelude::*;

use self::facts::Facts;
pub use self::{
    builtin::sklearn_image,
    kinds::{Gateway, HTTPRoute, InferenceService, LLMInferenceService},
    model_controller::ModelController,
    model_mesh::ModelMesh,
    schemas::model_schema,
};
use crate::{
    admission::{Hook, registration},
    platform::{
        Component, Context, Definition, Hold, Manifests, Remark, Request, Source, status,
        unsupported::{asked_for, is_managed},
    },
};

pub struct Kserve;

impl Component for Kserve {
    type Parent = DataScienceCluster;
    type Resource = components::Kserve;
    type Spec = KserveSettings;
    type Details = KserveDetails;
    type Facts = Facts;

    fn definition(&self) -> Definition {
        definitions::KSERVE
    }

    fn request(&self, _: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<KserveSettings>> {
        Ok(Request::of(&dsc.spec.components.kserve))
    }

    fn observe(&self, view: &View, context: &Context, resource: &Self::Resource) -> Result<(Facts, Source), Condition> {
        let facts = facts::observe(view, context, resource)?;
        let source = facts.source.manifests(&resource.spec.common);
        Ok((facts, source))
    }

    fn plan(
        &self,
        spec: &KserveSettings,
        facts: &Facts,
        manifests: &Manifests,
    ) -> Result<Plan<KserveDetails>, Condition> {
        plan::plan(spec, facts, manifests)
    }

    fn upkeep(&self, view: &View, context: &Context) -> Plan {
        let namespace = context.settings.webhook_namespace.as_ref().filter(|_| registration::namespace(view).is_some());
        let certificate = namespace.map(|namespace| registration::certificate(view, &context.issuer, namespace));
        certificate.map(|certificate| registration::plan(&admission::hooks(), &certificate)).unwrap_or_default()
    }

    /// The removal may begin before something has been handed to the user, or before the spec that asks for that has
    /// even come down from the DSC.
    fn finalize(&self, view: &View, resource: &Self::Resource) -> Fact<Plan> {
        let parents =
            view.list_managed::<DataScienceCluster>()?.into_iter().filter(|dsc| resource.is_owned_by(&dsc.metadata));
        let specs = parents.filter_map(|dsc| Some(dsc.spec.components.kserve?.spec)).chain([resource.spec.0.clone()]);
        let orphan = specs.flat_map(|spec| network::handed_over(&spec.serving, &status(resource).inventory)).collect();
        Ok(Plan {
            orphan,
            ..removal::release(view, &resource.metadata, config::CONTROLLER, "inferenceservice.finalizers")?
        })
    }

    fn hold(&self, view: &View) -> Fact<Option<Hold>> {
        removal::hold(view)
    }

    fn leftovers(&self, view: &View) -> Fact<Option<(Reason, String)>> {
        removal::leftovers(view)
    }

    fn prewarm(&self, view: &View) {
        facts::prewarm(view);
    }

    fn unsupported_settings(&self, dsc: &DataScienceCluster) -> Vec<&'static str> {
        let KserveSettings { nim, v3, .. } = dsc.spec.components.kserve.clone().unwrap_or_default().spec;
        asked_for([
            ("enableLLMInferenceServiceConsoleDashboards", v3.enable_llm_console_dashboards.is_some()),
            ("enableLLMInferenceServiceTLS", v3.enable_llm_tls.is_some()),
            ("modelCache", is_managed(&v3.model_cache)),
            ("modelsAsService", is_managed(&v3.models_as_service)),
            ("nim.airGapped", nim.air_gapped == Some(true)),
            ("oauthProxy", v3.oauth_proxy.is_some_and(|proxy| proxy != OauthProxy::default())),
            ("wva", is_managed(&v3.wva)),
        ])
    }

    fn check(&self, dsc: &DataScienceCluster, dsci: Option<&DsciSpec>) -> Vec<Remark> {
        let managed = dsc.spec.components.kserve.as_ref().filter(|block| block.is_managed());
        managed.map(|block| check::remarks(&block.spec, dsci)).unwrap_or_default()
    }

    fn admission_hooks(&self) -> Vec<Arc<dyn Hook>> {
        admission::hooks()
    }
}
