//! Patches each controller's finished plan, and finds the patches that hit none of them.

use std::{collections::BTreeMap, sync::Arc};

use dsc_operator_api::{dsc::DataScienceCluster, dsci::DSCInitialization, patches::ObjectPatch, status::Status};
use dsc_operator_engine::{
    Controller, Descriptor,
    cache::Observable,
    object::{gvk, status_of},
    ownership::is_platform_group,
    plan::Details,
    prelude::*,
};
use parking_lot::Mutex;

use super::objects;
use crate::platform::active_spec;

const CONDITION: &str = "PatchesApplied";
const MAX_NAMED: usize = 10;

/// What the latest plan of each kind of ours holds. No status would tell, as an inventory omits shared objects.
#[derive(Default)]
struct Planned {
    by_kind: Mutex<BTreeMap<String, Objects>>,
    changed: Observable<()>,
}

#[derive(Clone, Default, PartialEq)]
struct Objects {
    keys: Vec<ObjectKey>,
    /// False while the plan waits for something, and may yet gain objects.
    is_complete: bool,
}

struct Patched {
    controller: Box<dyn Controller>,
    planned: Arc<Planned>,
}

pub fn apply_to_plans_of(controllers: Vec<Box<dyn Controller>>) -> Vec<Box<dyn Controller>> {
    let planned = Arc::<Planned>::default();
    controllers.into_iter().map(|controller| Box::new(Patched { controller, planned: planned.clone() }) as _).collect()
}

impl Controller for Patched {
    fn descriptor(&self) -> Descriptor {
        self.controller.descriptor()
    }

    fn resources(&self, view: &View) -> Fact<Vec<DynamicObject>> {
        self.controller.resources(view)
    }

    fn plan(&self, view: &View, resource: &DynamicObject) -> Result<Plan, Condition> {
        let mut plan = self.controller.plan(view, resource)?;
        self.planned.record(resource, &plan);
        let patches = objects::read(view)?;
        if let Err(fault) = objects::apply(&mut plan.objects, &patches) {
            return Ok(Plan { initialization_digest: plan.initialization_digest, ..Plan::halted(fault) });
        }
        if resource.is::<DSCInitialization>() && !patches.is_empty() {
            plan.conditions.extend(unused(&patches, &self.planned.all(view), resource));
        }
        Ok(plan)
    }

    fn finalize(&self, view: &View, resource: &DynamicObject) -> Result<Plan, Condition> {
        self.controller.finalize(view, resource)
    }

    fn complete_status(&self, status: &mut Status<Details>) {
        self.controller.complete_status(status);
    }
}

impl Planned {
    fn record(&self, resource: &DynamicObject, plan: &Plan) {
        let keys = plan.objects.iter().map(|desired| desired.object.key()).collect();
        let objects = Objects { keys, is_complete: !plan.keep.contains(&Selection::All) };
        if self.by_kind.lock().insert(resource.gvk().kind, objects.clone()) != Some(objects) {
            self.changed.set(());
        }
    }

    /// The objects of the DSCI and the DSC, and of the components and services that these two ask for.
    fn all(&self, view: &View) -> Objects {
        self.changed.read(view);
        let has_dsc = !matches!(active_spec::<DataScienceCluster>(view), Ok(None));
        let by_kind = self.by_kind.lock();
        let mut all = Objects { keys: Vec::new(), is_complete: true };
        let mut add = |kind: &str| {
            let objects = by_kind.get(kind).cloned().unwrap_or_default();
            all.is_complete &= objects.is_complete;
            all.keys.extend(objects.keys.clone());
            objects.keys
        };
        let mut of_parents = add(&gvk::<DSCInitialization>().kind);
        if has_dsc {
            of_parents.extend(add(&gvk::<DataScienceCluster>().kind));
        }
        for child in of_parents.iter().filter(|key| is_platform_group(&key.group)) {
            add(&child.kind);
        }
        all
    }
}

/// Warns of the patches whose target is in no plan. While some plan is unknown, as after a restart, only the targets
/// that the status already names are repeated.
fn unused(patches: &[ObjectPatch], planned: &Objects, dsci: &DynamicObject) -> Option<Condition> {
    let status = status_of::<Details>(dsci);
    let last_message = status.condition(CONDITION).map_or("", |earlier| &earlier.message);
    let hits_nothing = |patch: &&ObjectPatch| !planned.keys.iter().any(|key| objects::hits(&patch.target, key));
    let mut names =
        Vec::from_iter(patches.iter().filter(hits_nothing).map(|patch| format!("{:?}", patch.target.to_string())));
    names.retain(|name| planned.is_complete || last_message.contains(name));
    if names.len() > MAX_NAMED {
        let more = names.split_off(MAX_NAMED).len();
        names.push(format!("and {more} more"));
    }
    let message = format!("patches has targets that the operator does not install: {}", names.join(", "));
    (!names.is_empty()).then(|| Condition::warning(CONDITION, Reason::UnusedEntry, message))
}
