//! Which KServe is deployed: the built-in one, that of the manifests folder, or a download.

use dsc_operator_api::components::{KserveDetails, ManifestsSource, PlainSpec};
use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::dev_flags;

use super::{
    builtin,
    definitions::{KSERVE, MODEL_CONTROLLER},
};
use crate::platform::{Context, Source, capabilities};

#[derive(Clone, Copy)]
pub struct Choice {
    pub in_use: ManifestsSource,
    /// What is used without `devFlags`.
    pub shipped: ManifestsSource,
    /// It is Open Data Hub's build, whose model controller makes each model's Route and AuthConfig.
    pub has_model_controller: bool,
}

impl Choice {
    /// What is shipped is chosen once and `recorded`, so that a passing change of the cluster never swaps one KServe
    /// for the other. Open Data Hub's build cannot start without OpenShift's Routes and service CA.
    pub fn observe(view: &View, context: &Context, spec: &PlainSpec, recorded: &KserveDetails) -> Fact<Self> {
        let mut recorded = [recorded.shipped_manifests_source, recorded.manifests_source].into_iter().flatten();
        let may_run_folder =
            || Ok::<_, Failure>(capabilities::has_routes(view)? && capabilities::has_service_ca(view)?);
        let shipped = match recorded.find(|source| *source != ManifestsSource::Download) {
            Some(recorded) => recorded,
            None if context.manifests.ships(KSERVE.name) && may_run_folder()? => ManifestsSource::Folder,
            None => ManifestsSource::BuiltIn,
        };
        Ok(Self::new(shipped, spec))
    }

    pub fn new(shipped: ManifestsSource, spec: &PlainSpec) -> Self {
        let downloads = |trees| dev_flags::used(trees, &Source::new(&KSERVE, spec).archives).next().is_some();
        Self {
            in_use: if downloads(KSERVE.trees) { ManifestsSource::Download } else { shipped },
            shipped,
            has_model_controller: shipped != ManifestsSource::BuiltIn
                || downloads(KSERVE.trees) && downloads(MODEL_CONTROLLER.trees),
        }
    }

    pub fn is_built_in(self) -> bool {
        self.in_use == ManifestsSource::BuiltIn
    }

    pub fn manifests(self, spec: &PlainSpec) -> Source {
        let source = Source { shared_with: MODEL_CONTROLLER.trees, ..Source::new(&KSERVE, spec) };
        if self.is_built_in() { Source { trees: &[], embedded: Some(builtin::manifests()), ..source } } else { source }
    }
}
