//! The resources that the DSC and the DSCI make, and whose statuses they sum up.

use std::sync::Arc;

use dsc_operator_api::{
    ManagementState::{self, Managed, Removed},
    status::{self, READY, STALLED, Status},
};
use dsc_operator_engine::{object::status_of, ownership::HELD, plan::Details, prelude::*};
use kube::api::{GroupVersionKind, ObjectMeta, TypeMeta};
use serde_json::{Value, json};

use super::{Definition, Hold, OdhRelease, Registered, Removal, Request, registered::FINALIZER};

/// What a parent knows of one component or service.
pub struct Child {
    pub definition: Definition,
    pub gvk: GroupVersionKind,
    pub name: &'static str,
    pub request: Request<Value>,
    pub live: Fact<Option<DynamicObject>>,
    pub holds: Holds,
    /// The digest of the spec of the DSCI that is in force.
    pub initialization_digest: Option<String>,
}

#[derive(Default)]
pub struct Holds {
    /// Why it stays although it is to be removed.
    held: Option<Condition>,
    /// The child is wanted now, but its removal would be put off if someone asked for it.
    would_be_held: bool,
    leftovers: Option<Condition>,
}

impl Child {
    /// `last_conditions` are those of the parent's status.
    pub fn observe<P>(
        view: &View,
        request: Request<Value>,
        release: OdhRelease,
        last_conditions: &[status::Condition],
        registered: &dyn Registered<P>,
    ) -> Self {
        let definition = registered.definition(release);
        let gvk = registered.gvk();
        let name = registered.resource_name();
        let live = registered.resource(view);
        let initialization_digest = super::active_initialization_digest(view).unwrap_or_default();
        let mut child = Self { request, definition, gvk, name, live, holds: Holds::default(), initialization_digest };
        child.hold_for(view, None, |removal| registered.holds(view, removal));

        let type_ = format!("{}Released", child.kind());
        let earlier = last_conditions.iter().find(|stored| stored.type_ == type_).map(Condition::from);
        let is_removed = matches!(child.request, Request::Removed) && child.holds.held.is_none();
        if is_removed && (child.found().is_some() || earlier.is_some()) {
            let warning = |hold: Hold| hold.why.with_type(&type_).with_severity(Severity::Warning);
            child.holds.leftovers =
                registered.holds(view, Removal::Begun).map_or(earlier, |mut found| found.pop().map(warning));
        }
        child
    }

    /// Looks among `holds` for one that names `service`. If the child is to be removed, such a hold puts that off, and
    /// so does a failure to read the holds. If the child is wanted, it is only noted that a removal would be put off.
    pub fn hold_for(&mut self, view: &View, service: Option<&str>, holds: impl Fn(Removal) -> Fact<Vec<Hold>>) {
        let reason =
            |removal| Ok(holds(removal)?.into_iter().find(|hold| hold.service == service).map(|hold| hold.why));
        let Some(live) = self.found().filter(|live| !live.is_terminating()) else { return };
        if matches!(self.request, Request::Removed) {
            let held = view.double_checked(|| reason(Removal::Due)).unwrap_or_else(|unknown| Some(unknown.into()));
            self.holds.held = held.or(self.holds.held.take());
        } else {
            let was_held = live.annotation(HELD).is_some();
            self.holds.would_be_held |=
                view.without_waiting(|| reason(Removal::Possible)).map_or(was_held, |why| why.is_some());
        }
    }

    pub fn state(&self) -> ManagementState {
        match self.request {
            Request::Enabled(state, _) | Request::Invalid(state, _) => state,
            Request::Held(..) | Request::Skipped(_) => Managed,
            Request::Removed => Removed,
        }
    }

    pub fn is_enabled(&self) -> bool {
        self.state() != Removed && !matches!(self.request, Request::Skipped(_))
    }

    /// It is enabled, or its removal is put off.
    pub fn is_in_service(&self) -> bool {
        self.is_enabled() || self.holds.held.is_some()
    }

    /// The spec that it is to run with, and its present status.
    pub fn in_force(&self) -> Value {
        let mut resource = self.found().map(|live| live.data.clone()).unwrap_or_default();
        if let Request::Enabled(_, spec) | Request::Held(spec, _) = &self.request {
            resource.set("/spec", spec.clone());
        }
        resource
    }

    /// The details of its status, while it is enabled.
    pub fn details(&self) -> Details {
        self.found().filter(|_| self.is_enabled()).map(|live| status_of(live).details).unwrap_or_default()
    }

    /// Its resource, and what the parent says of it.
    pub fn plan(&self, parent: &ObjectMeta) -> Plan {
        let mut plan = Plan::default();
        let Definition { title, exports, alias, .. } = self.definition;
        let readiness = match &self.request {
            Request::Enabled(_, spec) => {
                plan.add([self.resource(spec)]);
                self.readiness()
            }
            Request::Held(spec, why) => {
                plan.add([self.resource(spec)]);
                plan.conditions.push(why.clone().with_type(&format!("{}Ready", self.kind())));
                self.readiness()
            }
            Request::Invalid(_, why) => {
                plan.add(self.found().map(|live| self.resource(&live.data["spec"])));
                plan.keep.extend(self.live.is_err().then_some(Selection::Object(self.key())));
                why.clone()
            }
            Request::Removed if let Some(why) = &self.holds.held => {
                plan.keep.push(Selection::Object(self.key()));
                why.clone()
            }
            Request::Removed | Request::Skipped(_) => {
                plan.retired.push((self.gvk.clone(), self.key()));
                self.unfinished_removal().unwrap_or_else(|| self.gone_or_going(parent))
            }
        };
        let is_wanted = matches!(self.request, Request::Enabled(..) | Request::Held(..)) && !self.is_terminating();
        let status = self.current_status().filter(|_| is_wanted).unwrap_or_default();
        let exported = |type_: &&str| status.condition(type_).map_or(readiness.clone(), of_child).copy_as(type_);
        plan.conditions.extend(exports.iter().map(exported));
        plan.conditions.extend(alias.map(|(_, type_)| readiness.copy_as(type_)));
        match exports.first().filter(|_| !self.is_enabled() && self.definition.module.is_none()) {
            // Upstream has no condition of its own for a service that is Removed and has exports.
            Some(type_) => plan.conditions.push(readiness.with_type(type_)),
            None => plan.conditions.push(readiness.with_type(&format!("{}Ready", self.kind()))),
        }
        let warnings = status.conditions.iter().map(of_child).filter(|found| found.severity == Severity::Warning);
        plan.conditions
            .extend(warnings.map(|warning| Condition { message: format!("{title}: {}", warning.message), ..warning }));
        plan.conditions.extend(self.holds.leftovers.clone());
        plan
    }

    /// The kind that its conditions are named after.
    fn kind(&self) -> &str {
        self.definition.module.map_or(&self.gvk.kind, |module| module.kind)
    }

    pub fn is_ready(&self) -> bool {
        self.is_enabled() && !self.readiness().blocks_ready()
    }

    /// It is neither wanted nor there.
    pub fn is_absent(&self) -> bool {
        self.request == Request::Removed && self.live == Ok(None)
    }

    fn key(&self) -> ObjectKey {
        ObjectKey::from_gvk(&self.gvk, None, self.name)
    }

    fn found(&self) -> Option<&DynamicObject> {
        self.live.as_ref().ok()?.as_ref()
    }

    fn resource(&self, spec: &Value) -> Desired {
        let types = Some(TypeMeta { api_version: self.gvk.api_version(), kind: self.gvk.kind.clone() });
        let mut resource = DynamicObject { types, metadata: cluster_scoped(self.name), data: json!({"spec": spec}) };
        if self.definition.is_edited_by_user {
            return Desired::with_policy(Policy::CreateAndOrphan, resource);
        }
        // The parent applies the finalizer along with the spec. That saves the child a write. And if a user goes back
        // to upstream, its apply under the same field manager removes the finalizer.
        resource.finalizers_mut().push(FINALIZER.into());
        resource.annotations_mut().extend(self.holds.would_be_held.then(|| (HELD.into(), "true".into())));
        resource.into()
    }

    fn is_terminating(&self) -> bool {
        self.found().is_some_and(MetaExt::is_terminating)
    }

    /// Why the child's removal is not over, once the child's own status says so.
    pub fn unfinished_removal(&self) -> Option<Condition> {
        self.current_status().filter(|_| self.is_terminating()).map(|_| self.readiness())
    }

    /// The child's status, if it was written for the current generation. A deletion also starts a new generation.
    fn current_status(&self) -> Option<Status<Details>> {
        let live = self.found()?;
        Some(status_of(live)).filter(|status| status.is_current(&live.metadata))
    }

    /// Whether the child's status was written for another spec of the DSCI. A status written by the first release has
    /// no digest and does not count as behind. It gets one in the child's next reconcile.
    fn is_behind_initialization(&self, status: &Status<Details>) -> bool {
        let both = status.initialization_digest.as_ref().zip(self.initialization_digest.as_ref());
        !self.is_terminating() && both.is_some_and(|(seen, present)| seen != present)
    }

    /// The child's `Ready` condition. If it is not Ready, the message begins with the child's title.
    fn readiness(&self) -> Condition {
        let status = self.current_status().unwrap_or_default();
        let mut readiness = match (&self.live, status.condition(READY)) {
            (Err(failure), _) => failure.into(),
            (_, Some(_)) if self.is_behind_initialization(&status) => {
                Condition::waiting(Reason::Applying, "the DSCInitialization's new spec has not been taken up yet")
            }
            (_, Some(ready)) if status.is_true(STALLED) => Condition::from(ready).with_severity(Severity::Stalled),
            (_, Some(ready)) => ready.into(),
            (_, None) => Condition::waiting(Reason::Applying, "its spec has not been taken up yet"),
        };
        if readiness.blocks_ready() {
            readiness.message = format!("{}: {}", self.definition.title, readiness.message);
        }
        Condition { is_from_child: true, ..readiness }
    }

    /// A child that is switched off is Removed only when it has gone.
    fn gone_or_going(&self, parent: &ObjectMeta) -> Condition {
        let title = self.definition.title;
        match self.request {
            _ if self.is_terminating() || self.found().is_some_and(|live| live.is_owned_by(parent)) => Condition {
                is_from_child: true,
                ..Condition::waiting(Reason::Removing, format!("{title} is being removed"))
            },
            Request::Skipped(why) => Condition::info(READY, Reason::Skipped, format!("{title} is skipped: {why}")),
            _ => Condition::info(READY, Reason::Removed, format!("{title} is not Managed")),
        }
    }
}

/// The plan of a parent that is being deleted: it keeps the children that are held, and says what holds the others up.
pub fn finalize<P>(view: &View, parent: &DynamicObject, all: &[Arc<dyn Registered<P>>]) -> Plan {
    let mut plan = Plan::default();
    let last_conditions = status_of::<Details>(parent).conditions;
    for registered in all {
        let child = Child::observe(view, Request::Removed, OdhRelease::default(), &last_conditions, &**registered);
        plan.keep.extend(child.holds.held.is_some().then_some(Selection::Object(child.key())));
        let all = [child.unfinished_removal(), child.holds.held, child.holds.leftovers];
        plan.conditions.extend(all.into_iter().flatten());
    }
    plan
}

fn of_child(stored: &status::Condition) -> Condition {
    Condition { is_from_child: true, ..stored.into() }
}
