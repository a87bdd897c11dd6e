use dsc_operator_api::components::{KserveSpec, ManifestsSource, Serving};
use serde::Deserialize;
use serde_json::json;

use super::{Context, Controller};
use crate::{
    apply::Resource,
    catalog::KSERVE,
    kinds::ROUTE,
    manifests::builtin_kserve,
    object::Object,
    observe::{self, Fact, View, platform},
    plan::{Finding, Plan, kserve},
};

pub struct Kserve;

impl Controller for Kserve {
    fn resource(&self) -> Resource {
        KSERVE.resource()
    }

    fn plan(&self, view: &View, context: &Context, object: &Object) -> Result<Plan, Finding> {
        let mut spec: KserveSpec = platform::spec_of(object)?;
        platform::fill_blank(&mut spec.serving.name, Serving::default().name);
        let source = source(view, context, object)?;
        let is_built_in = source == ManifestsSource::BuiltIn;
        // Both are read before either may fail, so that their watches start together.
        let foreign = observe::kserve::refuse_foreign_installation(view);
        let facts =
            observe::kserve::observe(view, &context.issuer, &spec, platform::initialization(view)?, is_built_in);
        foreign?;
        let trees = if is_built_in { Vec::new() } else { context.library.shipped(view, &KSERVE)? };
        let tree = trees.first().map_or(builtin_kserve(), |tree| tree);
        let mut plan = kserve::plan(&spec, &facts?, tree, &KSERVE.images(&context.settings))?;
        plan.detail("manifestsSource", json!(source));
        Ok(plan)
    }
}

/// Chosen once, so that a passing change of the cluster never swaps one KServe for the other. Open Data Hub's build
/// cannot start without OpenShift's Route API.
pub fn source(view: &View, context: &Context, kserve: &Object) -> Fact<ManifestsSource> {
    Ok(match ManifestsSource::deserialize(kserve.at("/status/manifestsSource")) {
        Ok(recorded) => recorded,
        Err(_) if context.library.ships(&KSERVE) && view.serves(&ROUTE)? => ManifestsSource::Folder,
        Err(_) => ManifestsSource::BuiltIn,
    })
}
