use dsc_operator_api::components::ManifestsSource;

use super::{Context, Controller, kserve};
use crate::{
    apply::Resource,
    catalog::{COMPONENTS, Component, KSERVE, MODEL_CONTROLLER},
    kinds::DSC,
    object::Object,
    observe::{Fact, View, platform},
    plan::{Finding, Plan, dsc},
};

pub struct Dsc;

impl Controller for Dsc {
    fn resource(&self) -> Resource {
        let key = "datasciencecluster";
        Resource { kind: DSC, key, manager: key, finalizer: "datasciencecluster.opendatahub.io/finalizer" }
    }

    fn plan(&self, view: &View, context: &Context, object: &Object) -> Result<Plan, Finding> {
        let live = |it: &Component| view.own(&it.resource().kind, "", &it.name());
        let facts = dsc::Facts {
            initialization: platform::initialization(view).map(drop),
            model_controller_is_skipped: why_skip_model_controller(view, context, object)?,
            components: COMPONENTS.iter().map(|&component| (component, live(component))).collect(),
        };
        Ok(dsc::plan(object, &facts, &context.settings.release))
    }
}

/// It belongs to Open Data Hub's build of KServe. Beside another, its webhook would refuse every model.
fn why_skip_model_controller(view: &View, context: &Context, dsc: &Object) -> Fact<Option<&'static str>> {
    let live = view.own(&KSERVE.resource().kind, "", &KSERVE.name())?.unwrap_or_default();
    let has_kserve = dsc.at("/spec/components/kserve/managementState") == "Managed";
    Ok(if has_kserve && kserve::source(view, context, &live)? == ManifestsSource::BuiltIn {
        Some("the built-in KServe does not use it")
    } else if !context.library.ships(&MODEL_CONTROLLER) {
        Some("DEFAULT_MANIFESTS_PATH has no folder for it")
    } else {
        None
    })
}
