use super::{Context, Controller};
use crate::{
    apply::Resource,
    catalog::{COMPONENTS, Component},
    kinds::DSC,
    object::Object,
    observe::{View, platform},
    plan::{Finding, Plan, dsc},
};

pub struct Dsc;

impl Controller for Dsc {
    fn resource(&self) -> Resource {
        let key = "datasciencecluster";
        Resource { kind: DSC, key, manager: key, finalizer: "datasciencecluster.opendatahub.io/finalizer" }
    }

    fn plan(&self, view: &View, context: &Context, object: &Object) -> Result<Plan, Finding> {
        let live = |it: &Component| view.own(&it.resource().kind, "", &format!("default-{}", it.key));
        let facts = dsc::Facts {
            initialization: platform::initialization(view).map(drop),
            components: COMPONENTS.iter().map(|&component| (component, live(component))).collect(),
        };
        Ok(dsc::plan(object, &facts, &context.settings.release))
    }
}
