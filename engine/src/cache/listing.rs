//! The API server's own list of its kinds.

use std::collections::HashMap;

use http::HeaderValue;
use kube::{
    api::{ApiResource, GroupVersionKind},
    core::discovery::{Scope, v2::APIGroupDiscoveryList},
};

use crate::{Class, Client, Fact, Failure};

/// Each kind's versions, the preferred one first, by its [`group_kind`].
pub type Kinds = HashMap<String, Vec<(ApiResource, Scope)>>;

pub fn group_kind(gvk: &GroupVersionKind) -> String {
    format!("{}.{}", gvk.kind, gvk.group)
}

/// The list is long and is asked for often while CRDs arrive, so it is sent again only if it has changed.
#[derive(Default)]
pub struct Listing {
    /// The core group never changes.
    core: Kinds,
    groups: Kinds,
    etag: Option<HeaderValue>,
}

impl Listing {
    pub async fn read(&mut self, client: &Client) -> Fact<Kinds> {
        if self.core.is_empty() {
            self.core = client.discover("/api", None).await?.map(|(list, _)| kinds_in(list)).unwrap_or_default();
        }
        if self.core.is_empty() {
            return Err(Failure::new(
                Class::Terminal,
                "the server has no aggregated discovery: it needs Kubernetes 1.30",
            ));
        }
        if let Some((list, etag)) = client.discover("/apis", self.etag.as_ref()).await? {
            (self.groups, self.etag) = (kinds_in(list), etag);
        }
        Ok(self.core.clone().into_iter().chain(self.groups.clone()).collect())
    }
}

fn kinds_in(groups: APIGroupDiscoveryList) -> Kinds {
    let mut kinds = Kinds::new();
    for group in groups.items {
        let name = group.metadata.and_then(|meta| meta.name).unwrap_or_default();
        for version in group.versions {
            // Only what can be watched is of use. It also leaves out views such as `processedtemplates`.
            for resource in version.resources.into_iter().filter(|found| found.verbs.contains(&"watch".into())) {
                let kind = resource.response_kind.and_then(|gvk| gvk.kind);
                let (Some(plural), Some(kind)) = (resource.resource, kind) else { continue };
                let gvk = GroupVersionKind::gvk(&name, version.version.as_deref().unwrap_or_default(), &kind);
                let scope =
                    if resource.scope.as_deref() == Some("Namespaced") { Scope::Namespaced } else { Scope::Cluster };
                kinds
                    .entry(group_kind(&gvk))
                    .or_default()
                    .push((ApiResource::from_gvk_with_plural(&gvk, &plural), scope));
            }
        }
    }
    kinds
}
