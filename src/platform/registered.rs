//! A component with its types erased, so that one list can hold them all, and the controller that runs it.

use std::{borrow::Borrow, sync::Arc};

use dsc_operator_api::{
    ManagementState::Managed,
    crds,
    dsc::DataScienceCluster,
    dsci::{DSCInitialization, DSCInitializationSpec},
    services,
};
use dsc_operator_engine::{
    Controller, Descriptor,
    object::gvk,
    ownership::{DIGEST, HELD},
    prelude::*,
};
use kube::{api::GroupVersionKind, core::object::HasSpec};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Context, Definition, Hold, Manifests, OdhRelease, Offline, OfflineInput, Remark, Removal, Request, decode,
    decode_own,
    images::{self, Reference},
    initialization,
    release::{self, Move},
};
use crate::admission::Rule;

/// The finalizer of every resource that a parent makes.
pub(super) const FINALIZER: &str = "platform.opendatahub.io/finalizer";

/// Annotation of a resource that a module's operator acts on.
pub const OF_MODULE: &str = "dsc-operator.opendatahub.io/module";

pub type Components = Vec<Arc<dyn Registered<DataScienceCluster>>>;
pub type Services = Vec<Arc<dyn Registered<DSCInitialization>>>;

/// See [`Component`] and [`Offline`].
pub trait Registered<Parent>: Send + Sync {
    fn definition(&self, release: OdhRelease) -> Definition;
    fn gvk(&self) -> GroupVersionKind;
    fn request(&self, view: &View, context: &Context, parent: &Parent) -> Fact<Request<Value>>;
    fn controller(self: Arc<Self>, context: Arc<Context>) -> Box<dyn Controller>;
    fn holds(&self, view: &View, removal: Removal) -> Fact<Vec<Hold>>;

    fn may_move(&self, step: &Move, live: &DynamicObject) -> Result<(), Condition>;
    fn prewarm(&self, view: &View);
    fn unsupported_settings(&self, parent: &Parent, release: OdhRelease) -> Vec<&'static str>;
    fn check(&self, parent: &Parent, dsci: Option<&DSCInitializationSpec>) -> Vec<Remark>;
    /// Each image that the parent needs for it, under its own name and under the one that it is pulled by.
    fn images(&self, offline: &OfflineInput, parent: &Parent) -> Result<Vec<(Reference, Reference)>, Condition>;
    /// `resource` has its spec and its status. A part that is missing or cannot be read counts as the default.
    fn admission_rules(&self, resource: &Value, release: OdhRelease) -> Vec<Rule>;

    /// Its definition, for the names that all releases share.
    fn names(&self) -> Definition {
        self.definition(OdhRelease::default())
    }

    /// Its resource. One that a module's operator acts on is not, though it may have the same kind and name.
    fn resource(&self, view: &View) -> Fact<Option<DynamicObject>> {
        let gvk = self.gvk();
        let found = view.find_dynamic(&gvk, Query::managed(&gvk), None, self.resource_name())?;
        Ok(found.filter(|live| live.annotation(OF_MODULE).is_none()))
    }

    /// The only name that its resource may have.
    fn resource_name(&self) -> &'static str {
        let GroupVersionKind { group, kind, .. } = self.gvk();
        let crd = crds::definitions().find(|crd| crd.group == group && crd.kind == kind);
        crd.and_then(|crd| crd.singleton).unwrap_or(self.names().name)
    }
}

pub fn register<C: Offline>(component: C) -> Arc<dyn Registered<C::Parent>> {
    Arc::new(Erased(component))
}

struct Erased<C>(C);

impl<C: Offline> Registered<C::Parent> for Erased<C> {
    fn definition(&self, release: OdhRelease) -> Definition {
        self.0.definition(release)
    }

    fn may_move(&self, step: &Move, live: &DynamicObject) -> Result<(), Condition> {
        self.0.may_move(step, live)
    }

    fn gvk(&self) -> GroupVersionKind {
        gvk::<C::Resource>()
    }

    fn request(&self, view: &View, context: &Context, parent: &C::Parent) -> Fact<Request<Value>> {
        Ok(match self.0.request(view, context, parent)? {
            Request::Enabled(state, spec) => Request::Enabled(state, json!(spec)),
            Request::Held(spec, why) => Request::Held(json!(spec), why),
            Request::Removed => Request::Removed,
            Request::Skipped(why) => Request::Skipped(why),
            Request::Invalid(state, why) => Request::Invalid(state, why),
        })
    }

    fn controller(self: Arc<Self>, context: Arc<Context>) -> Box<dyn Controller> {
        Box::new(ComponentController { component: self, context })
    }

    fn holds(&self, view: &View, removal: Removal) -> Fact<Vec<Hold>> {
        self.0.holds(view, removal)
    }

    fn prewarm(&self, view: &View) {
        self.0.prewarm(view);
    }

    fn unsupported_settings(&self, parent: &C::Parent, release: OdhRelease) -> Vec<&'static str> {
        self.0.unsupported_settings(parent, release)
    }

    fn check(&self, parent: &C::Parent, dsci: Option<&DSCInitializationSpec>) -> Vec<Remark> {
        self.0.check(parent, dsci)
    }

    fn images(&self, offline: &OfflineInput, parent: &C::Parent) -> Result<Vec<(Reference, Reference)>, Condition> {
        let is_in_release = self.names().is_in(offline.dsci.release.unwrap_or_default());
        let (Request::Enabled(Managed, spec), true) =
            (self.0.request(offline.view, offline.context, parent)?, is_in_release)
        else {
            return Ok(Vec::new());
        };
        let list = |mut objects: Vec<Desired>| {
            super::patches::apply(&mut objects, &offline.dsci.patches)?;
            Ok::<_, Condition>(Vec::from_iter(objects.iter().flat_map(|it| self.0.images(&it.object))))
        };
        let mut objects = self.0.offline_objects(offline, &spec)?;
        let originals = list(objects.clone())?;
        images::apply(&mut objects, &offline.dsci.images.clone().unwrap_or_default());
        Ok(originals.into_iter().zip(list(objects)?).collect())
    }

    fn admission_rules(&self, resource: &Value, release: OdhRelease) -> Vec<Rule> {
        let spec = C::Spec::deserialize(&resource["spec"]).unwrap_or_default();
        self.0.admission_rules(&spec, &C::Details::deserialize(&resource["status"]).unwrap_or_default(), release)
    }
}

struct ComponentController<C> {
    component: Arc<Erased<C>>,
    context: Arc<Context>,
}

impl<C: Offline> ComponentController<C> {
    fn is_wanted(&self, view: &View) -> Fact<bool> {
        let Some(parent) = super::active_spec::<C::Parent>(view)? else { return Ok(false) };
        Ok(!matches!(self.component.0.request(view, &self.context, &parent)?, Request::Removed | Request::Skipped(_)))
    }

    fn whole_plan(&self, view: &View, resource: &DynamicObject) -> Result<Plan, Condition> {
        let component = &self.component.0;
        let resource = decode_own::<C::Resource>(resource)?;
        let spec = resource.spec().borrow();
        let names = self.component.names();
        // It outlives its parent and its release, but what it runs must not.
        if names.is_edited_by_user
            && names.only_in.is_some()
            && (super::dsci_in_force(view)?.is_none() || release::in_force(view)? != names.only_in)
        {
            return Ok(Plan { ready_message: Some("it is not in use".into()), ..Plan::default() });
        }
        let dsci = initialization(view)?;
        let release = dsci.release.unwrap_or_default();
        let (facts, source) = component.observe(view, &self.context, &resource)?;
        let manifests = Manifests::load(view, &self.context, component.definition(release), &dsci, source)?;
        let mut plan = component.plan(spec, &facts, &manifests)?.erase();

        if release == OdhRelease::V3_5 {
            super::selectors::keep_all(view, &mut plan.objects)?;
        }
        images::apply(&mut plan.objects, &manifests.images);
        super::placement::apply(&mut plan.objects, &manifests.placement);
        super::cluster_domain::apply(&mut plan.objects, &manifests.cluster_domain);
        plan.conditions.extend(manifests.warnings);
        Ok(plan)
    }
}

impl<C: Offline> Controller for ComponentController<C> {
    fn descriptor(&self) -> Descriptor {
        let definition = self.component.names();
        let gvk = self.component.gvk();
        // A finalizer on a resource that outlives the operator would block the deletion of its CRD.
        let finalizer = (!definition.is_edited_by_user).then_some(FINALIZER);
        let prerequisites = definition.prerequisites;
        let has_priority = gvk.group == services::GROUP;
        Descriptor {
            prerequisites,
            has_priority,
            is_indivisible: true,
            needs_ordered_removal: definition.needs_ordered_removal,
            ..Descriptor::new(gvk, definition.module.map_or(definition.name, |it| it.controller), finalizer)
        }
    }

    fn resources(&self, view: &View) -> Fact<Vec<DynamicObject>> {
        let (gvk, names) = (self.component.gvk(), self.component.names());
        let mut all = view.list_dynamic(&gvk, Query::managed(&gvk))?;
        all.retain(|live| live.name_any() == self.component.resource_name() && live.annotation(OF_MODULE).is_none());
        // Upstream 3.5 has left this one to a module's operator.
        if names.only_in == Some(OdhRelease::V2_35)
            && all.iter().any(|live| live.annotation(DIGEST).is_none())
            && release::is_3_5(view)?
        {
            all.clear();
        }
        Ok(all)
    }

    fn plan(&self, view: &View, resource: &DynamicObject) -> Result<Plan, Condition> {
        // Read first, so that the plan rests on this spec or on a newer one.
        let initialization_digest = super::active_initialization_digest(view)?;
        let plan = self.whole_plan(view, resource).unwrap_or_else(Plan::halted);
        Ok(Plan { initialization_digest, ..plan })
    }

    fn finalize(&self, view: &View, resource: &DynamicObject) -> Result<Plan, Condition> {
        // Someone deleted the resource directly while it is in use, and its parent is about to make it again. Its
        // objects are orphaned, so that they keep running until the new resource adopts them.
        if resource.annotation(HELD).is_some() && self.is_wanted(view)? {
            return Ok(Plan { orphan: vec![Selection::All], ..Plan::default() });
        }
        // A spec that cannot be read must not keep its resource from going.
        let Ok(resource) = decode(resource) else { return Ok(Plan::default()) };
        Ok(self.component.0.finalize(view, &resource)?)
    }
}

/// Those of this release, and those of the other that have no namesake in it.
pub fn for_release<P>(all: &[Arc<dyn Registered<P>>], release: OdhRelease) -> Vec<Arc<dyn Registered<P>>> {
    let has_one_named = |name| all.iter().any(|it| it.names().name == name && it.names().is_in(release));
    all.iter().filter(|it| it.names().is_in(release) || !has_one_named(it.names().name)).cloned().collect()
}

/// The definition of each in every release that has it.
pub fn all_definitions<P>(all: &[Arc<dyn Registered<P>>]) -> impl Iterator<Item = Definition> {
    let of = |release| all.iter().map(move |it| it.definition(release)).filter(move |it| it.is_in(release));
    [OdhRelease::V2_35, OdhRelease::V3_5].into_iter().flat_map(of)
}
