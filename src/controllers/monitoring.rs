use super::{Context, Controller};
use crate::{
    apply::Resource,
    kinds::MONITORING,
    object::Object,
    observe::{self, View, platform},
    plan::{Finding, Plan, monitoring},
};

pub struct Monitoring;

impl Controller for Monitoring {
    fn resource(&self) -> Resource {
        Resource::child(MONITORING, "monitoring")
    }

    fn plan(&self, view: &View, _: &Context, object: &Object) -> Result<Plan, Finding> {
        let applications = platform::initialization(view)?.applications_namespace;
        let spec = monitoring::in_effect(platform::spec_of(object)?, &applications);
        monitoring::plan(&spec, &observe::monitoring::observe(view, &spec)?)
    }
}
