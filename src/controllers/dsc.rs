use dsc_operator_api::components::ManifestsSource;

use super::{Context, Controller, kserve};
use crate::{
    apply::Resource,
    catalog::{COMPONENTS, Component, KSERVE, MODEL_CONTROLLER},
    kinds::DSC,
    object::Object,
    observe::{Fact, View, platform},
    plan::{Finding, Plan, dev_flags, dsc},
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
    let [block, mesh] = ["/spec/components/kserve", "/spec/components/modelmeshserving"].map(|it| dsc.at(it));
    let is_downloaded = dev_flags::of_model_controller(block, mesh).is_some();
    let has_kserve = block["managementState"] == "Managed";
    Ok(if is_downloaded && dev_flags::replaces(&KSERVE, &dev_flags::archives(block)) {
        None
    } else if has_kserve && kserve::shipped_source(view, context, &live)? == ManifestsSource::BuiltIn {
        Some("the built-in KServe does not use it")
    } else if !is_downloaded && !context.library.ships(&MODEL_CONTROLLER) {
        Some("DEFAULT_MANIFESTS_PATH has no folder for it")
    } else {
        None
    })
}
