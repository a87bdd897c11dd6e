use kube::CustomResource;
use schemars::{JsonSchema, Schema, transform::Transform};
use serde::{Deserialize, Serialize};

use super::GROUP;
use crate::{definition::Definition, schema::rule, status::Status};

pub const AUTH: Definition = Definition {
    singleton: Some("auth"),
    ..Definition::new::<Auth>(
        GROUP,
        "Auth",
        "auths",
        "Names the groups that may run and use the platform. The operator creates it, and it is then yours to edit.",
    )
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "services.platform.opendatahub.io", version = "v1alpha1", kind = "Auth")]
#[kube(plural = "auths", status = "Status", derive = "PartialEq", schema = "disabled")]
#[serde(rename_all = "camelCase")]
pub struct AuthSpec {
    /// The groups whose members administer the platform.
    #[schemars(transform = rule("size(self) > 0", "adminGroups needs at least one group"))]
    #[schemars(transform = rule(
        "!('system:authenticated' in self)",
        "system:authenticated would make everyone an admin",
    ))]
    #[schemars(transform = named_groups)]
    pub admin_groups: Vec<String>,
    /// The groups whose members may use the platform. `system:authenticated` is everyone who can log in.
    #[schemars(transform = named_groups)]
    pub allowed_groups: Vec<String>,
}

fn named_groups(schema: &mut Schema) {
    rule("!('' in self)", "a group's name cannot be empty").transform(schema);
}
