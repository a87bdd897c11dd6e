use dsc_operator_api::{
    ManagementState::Managed,
    components::{ModelControllerSpec, PlainSpec},
};

use super::{Context, Controller};
use crate::{
    apply::Resource,
    catalog::{Component, MODEL_CONTROLLER, MODEL_MESH},
    download::Source,
    kinds::CLUSTER_VERSION,
    object::Object,
    observe::{
        self, View, components as facts,
        platform::{self, spec_of},
    },
    plan::{
        Finding, Plan,
        components::{self, Facts, Particulars, dashboard, kueue, model_serving, overrides, pipelines, simple},
        dev_flags,
    },
};

/// Every component but KServe.
pub struct Standard(pub &'static Component);

impl Controller for Standard {
    fn resource(&self) -> Resource {
        self.0.resource()
    }

    fn plan(&self, view: &View, context: &Context, object: &Object) -> Result<Plan, Finding> {
        let namespace = platform::initialization(view)?.applications_namespace;
        let mut particulars = self.particulars(view, context, object, &namespace)?;
        let archives = if self.0.key == MODEL_CONTROLLER.key {
            let entry = dev_flags::of_model_controller(object.at("/spec/kserve"), object.at("/spec/modelMeshServing"));
            let source = entry.as_ref().and_then(|it| Source::new(&it.uri, &it.context_dir).ok());
            particulars.plan.detail("URI", source.map(|source| source.to_string()));
            Vec::from_iter(entry)
        } else {
            dev_flags::archives(object.at("/spec"))
        };
        let trees = if particulars.has_no_manifests {
            context.library.no_trees(self.0, &archives)
        } else {
            context.library.trees(view, self.0, &archives)?
        };
        particulars.plan.findings.extend(trees.warnings);
        let mut missing_kinds = Vec::new();
        for kind in self.0.requires {
            missing_kinds.extend((!view.serves(kind)?).then_some(kind));
        }
        // The service CA has no API of its own to look for.
        let facts = Facts { namespace, has_service_ca: view.serves(&CLUSTER_VERSION)?, missing_kinds };
        let trees: Vec<_> = trees.rendered.iter().map(AsRef::as_ref).collect();
        let mut plan = components::plan(self.0, particulars, &trees, &facts, &context.settings)?;
        self.override_deployments(&mut plan, view, object)?;
        Ok(plan)
    }
}

impl Standard {
    fn override_deployments(&self, plan: &mut Plan, view: &View, object: &Object) -> Result<(), Finding> {
        if self.0.key == MODEL_CONTROLLER.key {
            let ModelControllerSpec { kserve, model_mesh_serving: mesh, .. } = spec_of(object)?;
            let followed =
                [(mesh.management_state, &mesh.settings), (kserve.management_state, &kserve.settings.common)];
            let managed = followed.iter().filter(|(state, _)| *state == Some(Managed));
            overrides::apply(plan, managed.flat_map(|(_, spec)| &spec.deployments));
            return Ok(());
        }
        let PlainSpec { deployments: wanted, .. } = spec_of(object)?;
        let elsewhere = (self.0.key == MODEL_MESH.key).then(|| facts::model_controller_deployments(view, &wanted));
        overrides::apply(plan, &wanted);
        overrides::report_unknown(plan, &wanted, elsewhere.unwrap_or_default());
        Ok(())
    }

    fn particulars(
        &self,
        view: &View,
        context: &Context,
        object: &Object,
        namespace: &str,
    ) -> Result<Particulars, Finding> {
        Ok(match self.0.key {
            "dashboard" => dashboard::particulars(namespace, &facts::dashboard(view, namespace)?)?,
            "datasciencepipelines" => {
                pipelines::particulars(&spec_of(object)?, &facts::pipelines(view)?, &context.settings.release)?
            }
            "kueue" => kueue::particulars(&spec_of(object)?, &facts::kueue(view, namespace)?)?,
            "modelcontroller" => {
                observe::kserve::refuse_foreign_installation(view)?;
                model_serving::controller(&spec_of(object)?)
            }
            "modelmeshserving" => model_serving::mesh(facts::kserve_brings_crds(view)?),
            "modelregistry" => simple::model_registry(&spec_of(object)?),
            "trustyai" => simple::trusty_ai(&spec_of(object)?, namespace),
            "workbenches" => simple::workbenches(&spec_of(object)?, namespace),
            _ => Particulars::default(),
        })
    }
}
