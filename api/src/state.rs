use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Who looks after a part of the platform: the operator (`Managed`), the admin (`Unmanaged`) or nobody (`Removed`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ManagementState {
    Managed,
    Unmanaged,
    #[default]
    Removed,
}

impl fmt::Display for ManagementState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}
