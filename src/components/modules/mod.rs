//! The modules of release 3.5. For each the operator installs a second operator, writes the resource that this one acts on,
//! and repeats its status.

mod rows;

use dsc_operator_api::{
    ManagementState::Managed,
    components::{self, CommonSpec, ComponentSpecs, GROUP, ModuleDetails, ModuleSpec},
    dsc::DataScienceCluster,
    services::GATEWAY_NAME,
    status::READY,
};
use dsc_operator_engine::{object::external::Conditions, ownership, prelude::*};
use k8s_openapi::{
    api::{apps::v1::Deployment, core::v1::ConfigMap},
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use kube::api::{GroupVersionKind, TypeMeta};
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::rows::ALL;
use super::entrance::Entrance;
use crate::platform::{
    self, Component, Context, Definition, Manifests, OF_MODULE, OdhRelease, Offline, OfflineInput, Product, Request,
    Source, overrides,
};

/// What the components of release 3.5 are told that they run on.
pub const PLATFORM_VERSION: &str = "3.5.0";
const CONDITION: &str = "ModuleAvailable";
const POD: &str = "/spec/template/spec";

#[derive(Clone, Copy)]
pub struct Module {
    /// The first of its `images` is its operator's, and the others are handed on to that. Its `exports` are conditions of
    /// the resource.
    definition: Definition,
    resource_name: &'static str,
    /// `None` unless it is Managed.
    request: fn(&Input) -> Option<(Value, CommonSpec)>,
    /// For each of the `exports`, the block of the settings that switches that part on.
    parts: &'static [&'static str],
    variables: &'static [(&'static str, &'static str)],
    /// Nobody can reach it without the gateway.
    needs_gateway: bool,
    unsupported: fn(&ComponentSpecs) -> Vec<&'static str>,
}

/// What the spec of a module's resource is made from.
struct Input<'a> {
    all: &'a ComponentSpecs,
    entrance: Entrance,
    product: Product,
    is_3_5: bool,
}

pub struct Facts {
    live: Option<DynamicObject>,
    entrance: Entrance,
    /// The variables that every module's operator gets.
    variables: [(&'static str, String); 3],
}

impl Module {
    fn gvk(&self) -> GroupVersionKind {
        GroupVersionKind::gvk(GROUP, "v1alpha1", self.definition.module.map_or("", |names| names.kind))
    }

    fn live(&self, view: &View) -> Fact<Option<DynamicObject>> {
        let gvk = self.gvk();
        view.find_dynamic(&gvk, Query::managed(&gvk), None, self.resource_name)
    }

    /// The module's operator, with pinned images in the place of the moving tags in its manifests.
    fn operator(
        &self,
        spec: &ModuleSpec,
        manifests: &Manifests,
        shared: &[(&str, String)],
    ) -> Result<Vec<Desired>, Condition> {
        let settings = json!(spec.settings);
        let url = settings.at("/gateway/domain").as_str().map(|host| format!("https://{host}")).unwrap_or_default();
        let gateway_name = settings["gatewayName"].as_str().unwrap_or(GATEWAY_NAME);
        let parameters =
            [("gateway-name", gateway_name), ("mlflow-url", &url), ("section-title", settings.text("/sectionTitle"))];
        let mut objects = manifests.objects(&parameters)?;
        let image = |name: &&str| Some((format!("RELATED_IMAGE_{name}_IMAGE"), manifests.pinned_image(name)?.clone()));
        let own = self.definition.images.first().and_then(image).map(|(_, image)| image);
        let given = shared.iter().map(|(name, value)| (*name, &**value)).chain(self.variables.iter().copied());
        let mut variables = Vec::from_iter(given.map(|(name, value)| (name.to_owned(), value.to_owned())));
        variables.extend(self.definition.images.iter().skip(1).filter_map(image));
        for Desired { object, .. } in objects.iter_mut().filter(|desired| desired.object.is::<Deployment>()) {
            let shipped = object.data.at(&format!("{POD}/containers/0/image")).clone();
            for list in ["containers", "initContainers"] {
                for container in object.data.items_mut(&format!("{POD}/{list}")) {
                    if let Some(own) = own.as_deref().filter(|_| container["image"] == shipped) {
                        container.set("/image", own);
                    }
                    for (name, value) in variables.iter().filter(|_| list == "containers") {
                        overrides::set_variable(container, json!({"name": name, "value": value}));
                    }
                }
            }
        }
        Ok(objects)
    }

    fn conditions(&self, settings: &Value, live: Option<&DynamicObject>) -> Vec<Condition> {
        let key = ObjectKey::from_gvk(&self.gvk(), None, self.resource_name);
        // A status that names no generation is taken at its word.
        let status = live.filter(|live| !live.is_terminating()).and_then(|live| {
            let status = Conditions::deserialize(&live.data["status"]).ok()?;
            (status.is_current(&live.metadata) || status.observed_generation.is_none_or(|seen| seen <= 0))
                .then_some(status)
        });
        let status = status.unwrap_or_default();
        let repeated = |type_: &str| match status.get(type_) {
            None => Condition::waiting(Reason::NotReady, format!("its operator has not reported on {key} yet")),
            Some(found) if found.status == "True" => Condition::ok(type_, format!("{key} is ready")),
            Some(found) => Condition::waiting(Reason::NotReady, format!("{key} is not ready ({})", found.cause)),
        };
        let degraded = status.holding("Degraded").map(|found| format!("{key} is degraded ({})", found.cause));
        let whole = degraded.map_or_else(|| repeated(READY), |why| Condition::waiting(Reason::NotReady, why));
        let part = |(type_, block): (&&str, &&str)| match settings[block]["managementState"] == Managed.to_string() {
            true => repeated(type_).with_type(type_),
            false => Condition::info(type_, Reason::Removed, format!("{block} is not Managed")),
        };
        [whole.with_type(CONDITION)]
            .into_iter()
            .chain(self.definition.exports.iter().zip(self.parts).map(part))
            .collect()
    }
}

impl Component for Module {
    type Parent = DataScienceCluster;
    type Resource = components::Module;
    type Spec = ModuleSpec;
    type Details = ModuleDetails;
    type Facts = Facts;

    fn definition(&self, _: OdhRelease) -> Definition {
        self.definition
    }

    fn request(&self, view: &View, context: &Context, dsc: &DataScienceCluster) -> Fact<Request<ModuleSpec>> {
        let input = Input {
            all: &dsc.spec.components,
            entrance: Entrance::observe(view)?,
            product: context.settings.product,
            is_3_5: platform::release::is_3_5(view)?,
        };
        let Some((given, common)) = (self.request)(&input) else { return Ok(Request::Removed) };
        // Merging leaves out what is null.
        let mut settings = json!({});
        json_patch::merge(&mut settings, &given);
        Ok(Request::Enabled(
            Managed,
            ModuleSpec { settings: settings.as_object().cloned().unwrap_or_default(), common },
        ))
    }

    fn observe(&self, view: &View, context: &Context, resource: &Self::Resource) -> Result<(Facts, Source), Condition> {
        let dsci = platform::initialization(view)?;
        let facts = Facts {
            live: self.live(view)?,
            entrance: Entrance::observe(view)?,
            variables: [
                ("APPLICATIONS_NAMESPACE", dsci.applications_namespace),
                ("MONITORING_NAMESPACE", dsci.monitoring.spec.namespace),
                ("ODH_MODULE_OPERATOR_PLATFORM_TYPE", context.settings.release().name),
            ],
        };
        Ok((facts, Source::new(&resource.spec.common)))
    }

    fn plan(&self, spec: &ModuleSpec, facts: &Facts, manifests: &Manifests) -> Result<Plan<ModuleDetails>, Condition> {
        let mut objects = self.operator(spec, manifests, &facts.variables)?;
        let gvk = self.gvk();
        let defines_kind = |it: &Desired| {
            it.object.is::<CustomResourceDefinition>()
                && it.object.data.text("/spec/names/kind") == gvk.kind
                && it.object.data.text("/spec/group") == GROUP
        };
        // The MLflow of release 3.5 is older than its module's kind, and works without it.
        let has_kind = objects.iter().any(defines_kind);
        // Release 2.35 has some of these kinds too, so their CRDs come with this operator.
        if dsc_operator_api::crds::definitions().any(|own| own.kind == gvk.kind) {
            objects.retain(|desired| !defines_kind(desired));
        }
        tell_version(&mut objects, &manifests.namespace, self.definition.name);
        let mut plan = manifests.deploy(objects, &spec.common);
        let settings = json!(spec.settings);
        if has_kind {
            let types = Some(TypeMeta { api_version: gvk.api_version(), kind: gvk.kind });
            let resource =
                DynamicObject { types, metadata: cluster_scoped(self.resource_name), data: json!({"spec": settings}) };
            plan.add_behind(manifests.required_kinds(), [resource.with_annotation(OF_MODULE, self.definition.name)]);
            plan.conditions.extend(self.conditions(&settings, facts.live.as_ref()));
        }
        plan.conditions.extend(self.needs_gateway.then(|| facts.entrance.condition()));
        let reported = facts.live.as_ref().and_then(|live| ModuleDetails::deserialize(&live.data["status"]).ok());
        Ok(plan.with_details(
            reported.unwrap_or_else(|| ModuleDetails { common: manifests.releases(), ..ModuleDetails::default() }),
        ))
    }

    /// The module's operator takes away what it deployed, so it stays until its resource has gone.
    fn finalize(&self, view: &View, resource: &Self::Resource) -> Fact<Plan> {
        let mut plan = Plan::default();
        if let Some(live) =
            self.live(view)?.filter(|live| live.is_owned_by(&resource.metadata) && !ownership::is_opted_out(live))
        {
            plan.keep_all(Condition::waiting(
                Reason::Removing,
                format!("its operator has yet to let {} go", live.key()),
            ));
            plan.patches.extend((!live.is_terminating()).then(|| Patch::deletion(&live)));
        }
        Ok(plan)
    }
}

impl Offline for Module {
    fn unsupported_settings(&self, dsc: &DataScienceCluster, _: OdhRelease) -> Vec<&'static str> {
        (self.unsupported)(&dsc.spec.components)
    }

    fn offline_objects(&self, input: &OfflineInput, spec: &ModuleSpec) -> Result<Vec<Desired>, Condition> {
        self.operator(spec, &input.manifests(self.definition, Source::default())?, &[])
    }
}

/// A module's operator reads the platform's version from a ConfigMap, which some manifests have already.
fn tell_version(objects: &mut Vec<Desired>, namespace: &str, module: &str) {
    let new = Desired::from(ConfigMap {
        metadata: namespaced(namespace, &format!("odh-{module}-config")),
        ..ConfigMap::default()
    });
    let shipped = objects.extract_if(.., |desired| desired.object.key() == new.object.key()).last();
    let mut config = shipped.unwrap_or(new);
    config.object.data.set("/data/platformVersion", PLATFORM_VERSION);
    objects.push(config);
}
