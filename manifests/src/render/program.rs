//! The two programs that render manifests.

use std::fmt::{self, Display};

use crate::tree::RenderKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    Kustomize,
    Helm,
}

impl Program {
    pub fn of(key: &RenderKey) -> Self {
        if key.chart.is_some() { Self::Helm } else { Self::Kustomize }
    }

    pub(super) fn package(self) -> &'static str {
        match self {
            Self::Kustomize => "kustomize 5",
            Self::Helm => "Helm 3 or 4",
        }
    }
}

impl Display for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Kustomize => "kustomize",
            Self::Helm => "helm",
        })
    }
}
