//! All that the operator has written, for comparing one moment or one run with another.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// Values by the path of their object.
pub struct Snapshot(BTreeMap<String, Value>);

impl Snapshot {
    /// Changes whenever an object is written to any effect.
    pub fn versions(cluster: &Cluster) -> Result<Self> {
        Self::take(cluster, |object| object.version().into())
    }

    /// The objects without what differs between two right runs: identifiers, times, keys and addresses.
    pub fn shapes(cluster: &Cluster) -> Result<Self> {
        Self::take(cluster, |mut object| {
            let owners: Vec<_> =
                object.items("/metadata/ownerReferences").iter().map(|it| it["kind"].clone()).collect();
            object["metadata"] = json!({"labels": object["metadata"]["labels"], "owners": owners});
            forget(&mut object, &["status", "clusterIP", "clusterIPs", "caBundle", "tls.crt", "tls.key", "ca.crt"]);
            object.0
        })
    }

    fn take(cluster: &Cluster, view: impl Fn(Object) -> Value) -> Result<Self> {
        let paths: BTreeSet<_> = cluster.writes()?.iter().map(Request::object_path).collect();
        let mut objects = BTreeMap::new();
        for path in paths {
            objects.extend(cluster.find_path(&path)?.map(|object| (path, view(object))));
        }
        anyhow::ensure!(!objects.is_empty(), "the operator has written nothing");
        Ok(Self(objects))
    }

    #[track_caller]
    pub fn assert_same(&self, other: &Self) {
        for path in self.0.keys().chain(other.0.keys()) {
            assert_eq!(self.0.get(path), other.0.get(path), "{path} differs");
        }
    }
}

/// Empties these fields at any depth, and keeps the fact that they were there.
fn forget(value: &mut Value, fields: &[&str]) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| forget(item, fields)),
        Value::Object(map) => {
            for (key, item) in map {
                if fields.contains(&key.as_str()) { *item = Value::Null } else { forget(item, fields) }
            }
        }
        _ => {}
    }
}
