//! The API server's own list of its kinds.

use std::collections::HashMap;

use http::HeaderValue;
use kube::core::discovery::v2::APIGroupDiscoveryList;

use super::Fact;
use crate::{
    cluster::{Cluster, Endpoint},
    object::Kind,
    retry::{Class, Failure},
};

/// Each kind's versions, the preferred one first, by its [`key`].
pub type Kinds = HashMap<String, Vec<Endpoint>>;

pub fn key(kind: &Kind) -> String {
    format!("{}.{}", kind.name, kind.group())
}

/// The list is long and is asked for often while CRDs arrive, so it is sent again only if it has changed.
#[derive(Default)]
pub struct Listing {
    /// The core group never changes.
    core: Kinds,
    groups: Kinds,
    tag: Option<HeaderValue>,
}

impl Listing {
    pub async fn read(&mut self, cluster: &Cluster) -> Fact<Kinds> {
        if self.core.is_empty() {
            self.core = cluster.discover("/api", None).await?.map(|(list, _)| kinds_in(list)).unwrap_or_default();
        }
        if self.core.is_empty() {
            return Err(Failure::new(
                Class::Impossible,
                "the server has no aggregated discovery: it needs Kubernetes 1.30",
            ));
        }
        if let Some((list, tag)) = cluster.discover("/apis", self.tag.as_ref()).await? {
            (self.groups, self.tag) = (kinds_in(list), tag);
        }
        Ok(self.core.clone().into_iter().chain(self.groups.clone()).collect())
    }
}

fn kinds_in(groups: APIGroupDiscoveryList) -> Kinds {
    let mut kinds = Kinds::new();
    for group in groups.items {
        let prefix = group.metadata.and_then(|meta| meta.name).map(|name| name + "/").unwrap_or_default();
        for version in group.versions {
            let api_version = format!("{prefix}{}", version.version.unwrap_or_default());
            // Only what can be watched is of use. It also leaves out views such as `processedtemplates`.
            for resource in version.resources.into_iter().filter(|resource| resource.verbs.iter().any(|v| v == "watch"))
            {
                let (Some(plural), Some(name)) = (resource.resource, resource.response_kind.and_then(|gvk| gvk.kind))
                else {
                    continue;
                };
                let kind = Kind { api_version: api_version.clone().into(), name: name.into() };
                let namespaced = resource.scope.as_deref() == Some("Namespaced");
                kinds.entry(key(&kind)).or_default().push(Endpoint { kind, plural, namespaced });
            }
        }
    }
    kinds
}
