//! The DataScienceCluster: one resource for each enabled component, and the sum of their statuses.

use std::sync::Arc;

use dsc_operator_api::{
    ManagementState::{Managed, Unmanaged},
    dsc::{DataScienceCluster, DataScienceClusterDetails},
    dsci::DSCInitialization,
    status::PlatformRelease,
};
use dsc_operator_engine::{Controller, Descriptor, object::gvk, plan::Details, prelude::*};
use serde_json::json;

use super::{
    Components, Context,
    children::{self, Child},
    decode_own, unsupported,
};
use crate::admission::{
    Rule,
    registration::{self, Access},
};

pub const COMPONENTS_READY: &str = "ComponentsReady";
const STATE_ANNOTATION: &str = "component.opendatahub.io/management-state";

pub struct DscController {
    pub components: Components,
    pub context: Arc<Context>,
}

struct Facts {
    /// Why the components cannot start, if they cannot.
    uninitialized: Option<Condition>,
    children: Vec<Child>,
    unsupported_settings: Vec<String>,
    unknown_images: Option<Condition>,
    /// Present while a component needs the operator's webhook, and that is on.
    admission: Option<(Vec<Rule>, Fact<Access>)>,
    release: PlatformRelease,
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
        let initialization_digest = super::active_initialization_digest(view)?;
        // All are read before any may fail, so that their watches start together.
        let last_conditions = super::status(&dsc).conditions;
        let children =
            Vec::from_iter(self.components.iter().map(|each| {
                Ok(Child::observe(view, each.request(view, &self.context, &dsc)?, &last_conditions, &**each))
            }));
        // A DSCI that is being deleted still serves the components that hold its removal up, but the DSC is not Ready
        // without an active one.
        let uninitialized =
            super::active_spec::<DSCInitialization>(view)?.is_none().then(super::missing_initialization);
        let children: Vec<_> = children.into_iter().collect::<Fact<_>>()?;
        let in_service = self.components.iter().zip(&children).filter(|(_, child)| child.is_in_service());
        let rules =
            Vec::from_iter(in_service.flat_map(|(component, child)| component.admission_rules(&child.in_force())));
        let endpoint = self.context.settings.webhook.as_ref().filter(|_| !rules.is_empty());
        let facts = Facts {
            uninitialized,
            children,
            admission: endpoint.map(|endpoint| (rules, Access::observe(view, &self.context.issuer, endpoint))),
            unsupported_settings: unsupported::settings(&dsc, &self.components),
            unknown_images: self.context.settings.unknown_images(self.components.iter().map(|it| it.definition())),
            release: self.context.settings.release(),
        };
        Ok(Plan { initialization_digest, ..plan(&dsc, &facts).erase() })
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
    plan.conditions.extend(unsupported::conditions(dsc, &facts.unsupported_settings));
    plan.conditions.extend(facts.unknown_images.clone());
    let mut unready = unsupported::managed_components(dsc);
    for child in &facts.children {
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
    let summary = summary(plan.objects.len(), &unready);
    plan.ready_message = Some(summary.message.clone());
    plan.conditions.insert(facts.uninitialized.iter().len(), summary);
    if let Some((rules, access)) = &facts.admission {
        plan.merge(registration::plan(rules, access));
    }
    plan.with_details(details(dsc, facts))
}

fn summary(enabled: usize, unready: &[&str]) -> Condition {
    let summary = match (enabled, unready) {
        (0, []) => Condition::ok(COMPONENTS_READY, "no component is Managed").with_reason(Reason::NoManagedComponents),
        (_, []) => Condition::ok(COMPONENTS_READY, format!("{enabled}/{enabled} components ready")),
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
        details.installed_components.insert(child.definition.legacy_name.into(), child.is_enabled());
    }
    states
        .extend(unsupported::components(dsc).map(|(name, _, state)| (name.into(), json!({"managementState": state}))));
    // Each child's details are of the type that its entry has, so this is only a conversion.
    details.components = serde_json::from_value(states.into()).unwrap_or_default();
    details
}

#[cfg(test)]
mod tests;
