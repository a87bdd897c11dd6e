//! The DataScienceCluster: one resource for each enabled component, and the sum of their statuses.

use std::sync::Arc;

use dsc_operator_api::{
    ManagementState::{Managed, Unmanaged},
    dsc::{DataScienceCluster, DataScienceClusterDetails},
    dsci::DSCInitialization,
    status::PlatformRelease,
};
use dsc_operator_engine::{Controller, Descriptor, object::gvk, plan::Details, prelude::*};
use serde_json::{Value, json};

use super::{
    Components, Context, OdhRelease, Registered, Request, Services,
    children::{self, Child},
    decode_own,
    release::Releases,
    unsupported,
};
use crate::admission::{
    Rule,
    registration::{self, Access},
};

pub const COMPONENTS_READY: &str = "ComponentsReady";
const STATE_ANNOTATION: &str = "component.opendatahub.io/management-state";

pub struct DscController {
    pub components: Components,
    pub services: Services,
    pub context: Arc<Context>,
}

struct Facts {
    /// Why the components cannot start, if they cannot.
    uninitialized: Option<Condition>,
    children: Vec<Child>,
    releases: Releases,
    unsupported_settings: Vec<String>,
    unknown_images: Option<Condition>,
    /// Present while a component needs the operator's webhook, and that is on.
    admission: Option<(Vec<Rule>, Fact<Access>)>,
    release: PlatformRelease,
}

impl DscController {
    /// What the spec asks of the component, as far as the release that runs allows it.
    fn request(
        &self,
        view: &View,
        dsc: &DataScienceCluster,
        component: &dyn Registered<DataScienceCluster>,
        releases: &Releases,
        uninitialized: Option<&Condition>,
    ) -> Fact<Request<Value>> {
        let request = component.request(view, &self.context, dsc)?;
        let names = component.names();
        let inventory = super::status(dsc).inventory;
        // Its namesake of the other release goes first, as the two have objects in common.
        let is_still_there = |other: &Arc<dyn Registered<_>>| {
            let key = ObjectKey::from_gvk(&other.gvk(), None, other.resource_name());
            other.names().name == names.name
                && other.gvk() != component.gvk()
                && inventory.iter().any(|entry| !entry.pending && key == entry.into())
        };
        let why = match &request {
            Request::Removed | Request::Skipped(_) => return Ok(request),
            _ if self.components.iter().any(is_still_there) => {
                Condition::waiting(Reason::Removing, format!("{} of the other release is being removed", names.name))
            }
            _ if names.is_in(releases.running) => return Ok(request),
            _ if let Some(to) = releases.asked => {
                Condition::waiting(Reason::NotReady, format!("{} waits for release {to}", names.name))
            }
            _ => uninitialized
                .cloned()
                .unwrap_or_else(|| Condition::stalled(Reason::NotSupported, unsupported::component(&names))),
        };
        Ok(Request::Invalid(Managed, why))
    }
}

impl Controller for DscController {
    fn descriptor(&self) -> Descriptor {
        let finalizer = Some("datasciencecluster.opendatahub.io/finalizer");
        let descriptor = Descriptor::new(gvk::<DataScienceCluster>(), "datasciencecluster", finalizer);
        Descriptor { has_priority: true, mirrors_children: true, ..descriptor }
    }

    fn plan(&self, view: &View, resource: &DynamicObject) -> Result<Plan, Condition> {
        let dsc: DataScienceCluster = decode_own(resource)?;
        // The digest is read before the children are. So the parent never records a newer DSCI than the one that it
        // compared their statuses with.
        let dsci = super::initialization::in_force(view)?;
        let initialization_digest = dsci.as_ref().map(super::initialization_digest);
        let recorded = super::status(&dsc).details.platform.odh_release;
        let releases = match &dsci {
            Some(dsci) => Releases::observe(view, &self.context, &self.components, &super::decode(dsci)?)?,
            None => Releases::at(recorded.unwrap_or_default()),
        };
        let release = releases.running;
        // A DSCI that is being deleted still serves the components that hold its removal up, but the DSC is not Ready
        // without an active one.
        let uninitialized =
            super::active_spec::<DSCInitialization>(view)?.is_none().then(super::missing_initialization);
        let components = super::for_release(&self.components, release);
        // All are read before any may fail, so that their watches start together.
        let last_conditions = super::status(&dsc).conditions;
        let children = Vec::from_iter(components.iter().map(|each| {
            let request = self.request(view, &dsc, &**each, &releases, uninitialized.as_ref())?;
            Ok(Child::observe(view, request, release, &last_conditions, &**each))
        }));
        let children: Vec<_> = children.into_iter().collect::<Fact<_>>()?;
        let in_service = components.iter().zip(&children).filter(|(_, child)| child.is_in_service());
        let mut rules = Vec::from_iter(
            in_service.flat_map(|(component, child)| component.admission_rules(&child.in_force(), release)),
        );
        // Nothing is to be injected twice, nor missed while the component that serves a hook is still starting.
        rules.retain(|rule| {
            !children.iter().any(|child| child.definition.serves_hooks.contains(&&*rule.path) && child.is_ready())
        });
        let endpoint = self.context.settings.webhook.as_ref().filter(|_| !rules.is_empty());
        let facts = Facts {
            uninitialized,
            children,
            admission: endpoint.map(|endpoint| (rules, Access::observe(view, &self.context.issuer, endpoint))),
            unsupported_settings: unsupported::settings(&dsc, &components, release),
            releases,
            unknown_images: self.context.settings.unknown_images(
                super::all_definitions(&self.components).chain(self.services.iter().map(|it| it.names())),
            ),
            release: self.context.settings.release(),
        };
        let mut plan = plan(&dsc, &facts);
        plan.details
            .iter_mut()
            .for_each(|details| details.platform.odh_release = dsci.is_some().then_some(release).or(recorded));
        Ok(Plan { initialization_digest, ..plan.erase() })
    }

    fn finalize(&self, view: &View, resource: &DynamicObject) -> Result<Plan, Condition> {
        let mut plan = children::finalize(view, resource, &self.components);
        // A component whose removal is put off still takes new workloads, so the webhook must stay registered.
        if !plan.keep.is_empty() {
            plan.keep.extend(registration::planned_kinds());
        }
        Ok(plan)
    }
}

fn plan(dsc: &DataScienceCluster, facts: &Facts) -> Plan<DataScienceClusterDetails> {
    let mut plan: Plan = Plan::default();
    plan.conditions.extend(facts.uninitialized.clone());
    plan.conditions.extend(facts.releases.conditions());
    plan.conditions.extend(unsupported::warning(&facts.unsupported_settings, facts.releases.running));
    plan.conditions.extend(facts.unknown_images.clone());
    let mut unready = Vec::new();
    // Ready takes the first reason, and a missing `release` may be the cause of the others.
    let (known, foreign): (Vec<_>, Vec<_>) =
        facts.children.iter().partition(|child| child.definition.is_in(facts.releases.running));
    for child in foreign.into_iter().filter(|child| !child.is_absent()).chain(known) {
        let mut part = child.plan(&dsc.metadata);
        // A component that an invalid spec leaves in place is still Managed.
        let state = if child.state() == Unmanaged { Unmanaged } else { Managed };
        for desired in &mut part.objects {
            desired.gate = Gate::new("DSCInitialization exists", facts.uninitialized.is_none());
            desired.object.annotations_mut().insert(STATE_ANNOTATION.into(), state.to_string());
        }
        unready.extend(part.conditions.iter().any(Condition::blocks_ready).then_some(child.definition.name));
        plan.merge(part);
    }
    let summary = summary("component", plan.objects.len(), &unready);
    plan.ready_message = Some(summary.message.clone());
    plan.conditions.insert(facts.uninitialized.iter().len(), summary);
    if facts.releases.running == OdhRelease::V3_5 {
        let modules = facts.children.iter().filter(|child| child.definition.module.is_some() && child.is_enabled());
        let names = Vec::from_iter(modules.map(|child| child.definition.name));
        unready.retain(|name| names.contains(name));
        plan.conditions.push(self::summary("module", names.len(), &unready).copy_as("ModulesReady"));
    }
    if let Some((rules, access)) = &facts.admission {
        plan.merge(registration::plan(rules, access));
    }
    plan.with_details(details(dsc, facts))
}

fn summary(noun: &str, enabled: usize, unready: &[&str]) -> Condition {
    let summary = match (enabled, unready) {
        (0, []) => {
            Condition::ok(COMPONENTS_READY, format!("no {noun} is Managed")).with_reason(Reason::NoManagedComponents)
        }
        (_, []) => Condition::ok(COMPONENTS_READY, format!("{enabled}/{enabled} {noun}s ready")),
        _ => Condition::waiting(Reason::NotReady, format!("not ready: {}", unready.join(", "))),
    };
    Condition { is_from_child: true, ..summary.with_type(COMPONENTS_READY) }
}

fn details(dsc: &DataScienceCluster, facts: &Facts) -> DataScienceClusterDetails {
    let mut details = super::status(dsc).details;
    details.platform.release = Some(facts.release.clone());
    details.installed_components.clear();
    let mut states = Details::new();
    for child in facts.children.iter().filter(|child| child.definition.has_block) {
        let mut state = child.details();
        state.insert("managementState".into(), json!(child.state()));
        states.extend(child.definition.alias.map(|(name, _)| (name.into(), json!(state))));
        states.insert(child.definition.name.into(), state.into());
        if child.definition.is_in(facts.releases.running) {
            details.installed_components.insert(child.definition.legacy_name.into(), child.is_enabled());
        }
    }

    // Each child's details are of the type that its entry has, so this is only a conversion.
    details.components = serde_json::from_value(states.into()).unwrap_or_default();
    details
}

#[cfg(test)]
mod tests;
