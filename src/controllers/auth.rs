use super::{Context, Controller};
use crate::{
    apply::Resource,
    kinds::{AUTH, AUTHENTICATION, USER_GROUP},
    object::Object,
    observe::{Fact, View, platform},
    plan::{Finding, Plan, auth},
};

pub struct Auth;

impl Controller for Auth {
    /// It holds the user's edits, so it outlives the DSCI. A finalizer would then block the deletion of its CRD.
    fn resource(&self) -> Resource {
        Resource { finalizer: "", ..Resource::child(AUTH, "auth") }
    }

    fn plan(&self, view: &View, context: &Context, object: &Object) -> Result<Plan, Finding> {
        let facts = auth::Facts {
            applications_namespace: platform::initialization(view)?.applications_namespace,
            keeps_groups: keeps_groups(view),
        };
        Ok(auth::plan(&platform::spec_of(object)?, &facts, &context.settings.release))
    }
}

fn keeps_groups(view: &View) -> Fact<bool> {
    let is_integrated = |it: Object| ["", "IntegratedOAuth"].contains(&it.text("/spec/type"));
    Ok(view.get(&AUTHENTICATION, "", "cluster")?.is_some_and(is_integrated) && view.serves(&USER_GROUP)?)
}
