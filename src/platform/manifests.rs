//! A component's manifests as its plan gets them, and the steps that deploy any component's.

use std::{collections::BTreeMap, sync::Arc};

use dsc_operator_api::{
    components::CommonSpec, dsci::DSCInitializationSpec, images::Images, placement::Placement, status::Releases,
};
use dsc_operator_engine::{
    apply::Wave,
    object::{Kind, parse_gvk},
    prelude::*,
};
use dsc_operator_manifests::{Rendered, Trees, component_labels, dev_flags, download::lock::Tags, place};
use k8s_openapi::api::core::v1::{Secret, Service};
use kube::api::ApiResource;

use super::{Context, Definition, OdhRelease, Source, capabilities, cluster_domain, overrides, service_ca};

pub struct Manifests {
    /// The applications namespace.
    pub namespace: String,
    /// The mirrors and pull secrets, which the finished plan is given.
    pub images: Images,
    pub placement: Placement,
    pub cluster_domain: String,
    pub release: OdhRelease,
    definition: Definition,
    /// An error counts only when the objects are asked for, as the plan may have a better reason to halt.
    trees: Result<Vec<Arc<Rendered>>, Condition>,
    /// The images that the environment sets, by parameter.
    pub related_images: BTreeMap<String, String>,
    /// What the lock file pins.
    pub tags: Tags,
    has_service_ca: bool,
    /// What stands in for that CA: each Secret, with the Service that asks for it.
    certificates: Vec<(String, Secret)>,
    missing_kinds: Vec<ApiResource>,
    pub(super) warnings: Vec<Condition>,
}

impl Manifests {
    pub fn load(
        view: &View,
        context: &Context,
        definition: Definition,
        dsci: &DSCInitializationSpec,
        Source { trees, archives, shared_with, release, embedded }: Source,
    ) -> Result<Self, Condition> {
        let trees = trees.unwrap_or(definition.trees);
        let mut warnings = dev_flags::unused(definition.name, trees.iter().chain(shared_with), &archives);
        let store = &context.manifests;
        // All are read before any may fail, so that their renders run together.
        let released = Vec::from_iter(
            release.iter().flat_map(|(folder, trees)| trees.iter().map(|tree| store.shipped(view, folder, tree))),
        );
        let trees: Result<Vec<_>, _> =
            store.trees(view, definition.folder, trees, &archives).and_then(|trees: Trees| {
                warnings.extend(trees.warnings);
                trees.rendered.into_iter().chain(embedded).map(Ok).chain(released).collect()
            });
        let given = |(key, name): (&str, String)| Some((key.into(), context.settings.images.get(&name)?.clone()));
        let mut missing_kinds = Vec::new();
        for api in definition.requires.iter().map(|required| required(&())) {
            let served = view.api_resource(&parse_gvk(&api.api_version, &api.kind))?;
            missing_kinds.extend(served.is_none().then_some(api));
        }
        let has_service_ca = capabilities::has_service_ca(view)?;
        let namespace = &dsci.applications_namespace;
        let mut certificates = Vec::new();
        if definition.is_portable && !has_service_ca {
            let mut services = Vec::from_iter(trees.iter().flatten().flat_map(|tree| tree.metadata_of("Service")));
            for name in definition.operand_services {
                services.extend(view.get::<Service>(Some(namespace), name)?.map(|live| live.metadata));
            }
            for (service, name) in services.iter().filter_map(|it| it.name.as_ref().zip(service_ca::asked_by(it))) {
                certificates
                    .push((service.clone(), service_ca::issue(view, &context.issuer, [namespace, service, name], "")?));
            }
        }
        Ok(Self {
            namespace: namespace.clone(),
            release: dsci.release.unwrap_or_default(),
            certificates,
            images: dsci.images.clone().unwrap_or_default(),
            placement: dsci.placement.clone().unwrap_or_default(),
            cluster_domain: cluster_domain::of(dsci),
            related_images: definition.image_variables().filter_map(given).collect(),
            tags: store.tags.clone(),
            has_service_ca,
            definition,
            trees,
            missing_kinds,
            warnings,
        })
    }

    pub(super) fn assuming_service_ca(self) -> Self {
        Self { has_service_ca: true, ..self }
    }

    /// For tests: the manifests in `tree`, in the namespace `apps`, with no image replaced.
    #[cfg(test)]
    pub fn of(definition: Definition, tree: Arc<Rendered>) -> Self {
        Self {
            namespace: "apps".into(),
            release: definition.only_in.unwrap_or_default(),
            certificates: Vec::new(),
            images: Images::default(),
            placement: Placement::default(),
            cluster_domain: cluster_domain::USUAL.into(),
            definition,
            trees: Ok(vec![tree]),
            related_images: BTreeMap::new(),
            tags: dsc_operator_manifests::download::lock::tags(super::LOCK).unwrap(),
            has_service_ca: true,
            missing_kinds: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The objects, with these values for their parameters, placed in the applications namespace.
    pub fn objects(&self, parameters: &[(&str, &str)]) -> Result<Vec<Desired>, Condition> {
        let mut values = self.related_images.clone();
        values.insert("namespace".into(), self.namespace.clone());
        values.extend(parameters.iter().map(|&(key, value)| (key.into(), value.into())));
        let mut objects = self.trees.clone()?.iter().flat_map(|tree| tree.objects(&values)).collect();
        let Definition { legacy_name, labels_selectors, is_portable, .. } = self.definition;
        let labels = component_labels(legacy_name);
        place(&mut objects, &self.namespace, &labels[..if labels_selectors { 2 } else { 1 }], labels_selectors);

        let is_stuck = |desired: &&Desired| {
            !self.has_service_ca && !is_portable && service_ca::asked_by(&desired.object.metadata).is_some()
        };
        if let Some(service) = objects.iter().find(is_stuck) {
            let message = format!("{} needs OpenShift's service CA, which this cluster lacks", service.object.key());
            return Err(Condition::stalled(Reason::MissingServiceCA, message));
        }
        for (service, secret) in &self.certificates {
            service_ca::trust(&mut objects, service, secret);

            objects.push(secret.clone().into());
        }
        Ok(objects)
    }

    /// The image of the variable `RELATED_IMAGE_name_IMAGE`, or else the one that the lock file has for that variable.
    pub fn pinned_image(&self, name: &str) -> Option<&String> {
        self.related_images.get(name).or(self.tags.get(&format!("RELATED_IMAGE_{name}_IMAGE")))
    }

    /// The names of its objects of one kind, without the cost of parsing them all.
    pub fn names_of<K: Kind>(&self) -> Result<Vec<String>, Condition> {
        Ok(self
            .trees
            .clone()?
            .iter()
            .flat_map(|tree| tree.metadata_of(&K::kind(&())))
            .filter_map(|metadata| metadata.name)
            .collect())
    }

    /// The plan for `objects`, with the Deployments as `spec` overrides them, and with the releases as its details.
    pub fn deploy(&self, objects: Vec<Desired>, spec: &CommonSpec) -> Plan<Releases> {
        let mut plan = self.deploy_behind(self.required_kinds(), objects);
        overrides::apply(&mut plan, &spec.deployments);
        overrides::report_unknown(&mut plan, &spec.deployments, &[]);
        plan
    }

    /// What is inert goes out at once. What runs, or refuses requests while it does not, waits behind `gate`.
    pub fn deploy_behind(&self, gate: Gate, objects: Vec<Desired>) -> Plan<Releases> {
        let missing = |ApiResource { kind, plural, group, .. }: &ApiResource| {
            let hint = if group.ends_with(".openshift.io") { ": it runs only on OpenShift" } else { "" };
            let message =
                format!("it needs the kind {kind} ({plural}.{group}), which the cluster does not serve{hint}");
            Condition::waiting(Reason::MissingKind, message)
        };
        let conditions = self.missing_kinds.iter().map(missing).collect();
        let mut plan = Plan { conditions, details: Some(self.releases()), ..Plan::default() };
        let (running, inert): (Vec<_>, Vec<_>) =
            objects.into_iter().partition(|desired| Wave::of(&desired.object.key()).runs());
        plan.add(inert);
        plan.add_behind(gate, running);
        plan
    }

    /// Open when the cluster serves the kinds that the component's controller cannot start without.
    pub fn required_kinds(&self) -> Gate {
        let gate = Gate::new("required kinds served", self.missing_kinds.is_empty());
        if self.definition.requires.is_empty() { Gate::NONE } else { gate }
    }

    /// The releases that the trees name, each once: two trees of one folder name the same ones.
    pub fn releases(&self) -> Releases {
        let mut all = Releases::default();
        for release in self.trees.iter().flatten().flat_map(|tree| tree.releases()) {
            if !all.releases.iter().any(|known| known.name == release.name) {
                all.releases.push(release.clone());
            }
        }
        all
    }
}
