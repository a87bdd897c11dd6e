use dsc_operator_api::components::{KserveSpec, ManifestsSource, Serving};
use serde::Deserialize;
use serde_json::json;

use super::{Context, Controller};
use crate::{
    apply::Resource,
    catalog::KSERVE,
    kinds::{DSC, ROUTE},
    manifests::builtin_kserve,
    object::Object,
    observe::{self, Fact, Query, View, platform},
    plan::{Finding, Plan, components::overrides, dev_flags, kserve},
    webhook::registration,
};

pub struct Kserve;

impl Controller for Kserve {
    fn resource(&self) -> Resource {
        KSERVE.resource()
    }

    fn plan(&self, view: &View, context: &Context, object: &Object) -> Result<Plan, Finding> {
        let mut spec: KserveSpec = platform::spec_of(object)?;
        platform::fill_blank(&mut spec.serving.name, Serving::default().name);
        let (shipped, archives) = (shipped_source(view, context, object)?, dev_flags::archives(object.at("/spec")));
        let source = if dev_flags::replaces(&KSERVE, &archives) { ManifestsSource::Download } else { shipped };
        let is_built_in = source == ManifestsSource::BuiltIn;
        // All are read before any may fail, so that their watches start together.
        let foreign = observe::kserve::refuse_foreign_installation(view);
        let facts =
            observe::kserve::observe(view, &context.issuer, &spec, platform::initialization(view)?, is_built_in);
        let webhook_namespace = context.settings.webhook_namespace.as_ref();
        let certificate =
            webhook_namespace.map(|namespace| registration::certificate(view, &context.issuer, namespace));
        foreign?;
        let trees = if is_built_in {
            context.library.no_trees(&KSERVE, &archives)
        } else {
            context.library.trees(view, &KSERVE, &archives)?
        };
        let tree = trees.rendered.first().map_or(builtin_kserve(), |tree| tree);
        let mut plan = kserve::plan(&spec, &facts?, tree, &KSERVE.images(&context.settings))?;
        plan.released.extend(kserve::handed_over(object, &spec.serving));
        if let Some(certificate) = certificate {
            registration::plan(&mut plan, certificate);
        }
        let wanted = &spec.common.deployments;
        overrides::apply(&mut plan, wanted);
        overrides::report_unknown(&mut plan, wanted, observe::components::model_controller_deployments(view, wanted));
        plan.detail("manifestsSource", json!(source));
        plan.detail("shippedManifestsSource", json!((source != shipped).then_some(shipped)));
        plan.findings.extend(trees.warnings);
        Ok(plan)
    }

    /// The removal may begin before a handing over is carried out, or has even come down from the DSC.
    fn farewell(&self, view: &View, _: &Context, object: &Object) -> Plan {
        let parents = match view.list(&Query::platform(&DSC)) {
            Ok(all) => all.into_iter().filter(|dsc| object.is_owned_by(dsc)).collect::<Vec<_>>(),
            Err(failure) => return Plan::halted(failure.into()),
        };
        let blocks = parents.iter().map(|dsc| dsc.at("/spec/components/kserve")).chain([object.at("/spec")]);
        let specs = blocks.filter_map(|block| Serving::deserialize(&block["serving"]).ok());
        Plan { released: specs.flat_map(|serving| kserve::handed_over(object, &serving)).collect(), ..Plan::default() }
    }
}

/// Where the manifests come from without `devFlags`. Chosen once, so that a passing change of the cluster never swaps
/// one KServe for the other. Open Data Hub's build cannot start without OpenShift's Route API.
pub fn shipped_source(view: &View, context: &Context, kserve: &Object) -> Fact<ManifestsSource> {
    let recorded = ["/status/shippedManifestsSource", "/status/manifestsSource"]
        .into_iter()
        .filter_map(|field| ManifestsSource::deserialize(kserve.at(field)).ok())
        .find(|source| *source != ManifestsSource::Download);
    Ok(match recorded {
        Some(recorded) => recorded,
        None if context.library.ships(&KSERVE) && view.serves(&ROUTE)? => ManifestsSource::Folder,
        None => ManifestsSource::BuiltIn,
    })
}
