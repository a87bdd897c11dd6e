//! The objects of a read, as the cache's own text.

use std::sync::Arc;

use kube::api::DynamicObject;

/// A parsed object takes ten times the memory of its text. So a reader of very many parses one at a time, and keeps few.
#[derive(Clone, Debug, Default)]
pub struct Snapshot(pub(super) Vec<Arc<str>>);

impl Snapshot {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Parses them anew.
    pub fn objects(&self) -> impl Iterator<Item = DynamicObject> {
        self.0.iter().filter_map(|json| serde_json::from_str(json).ok())
    }
}

impl FromIterator<Snapshot> for Snapshot {
    fn from_iter<I: IntoIterator<Item = Snapshot>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}
