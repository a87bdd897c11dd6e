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
            let of_each = |list, field| object.items(list).iter().map(|it| it[field].clone()).collect::<Value>();
            let conditions = object.items("/status/conditions").iter().map(|it| json!([it["type"], it["status"]]));
            let mut conditions = Vec::from_iter(conditions);
            // Those of a CRD come from several controllers of the API server, in any order.
            if object.id().kind == CRD {
                conditions.sort_by_key(Value::to_string);
            }
            let mut annotations = object["metadata"]["annotations"].as_object().cloned().unwrap_or_default();
            annotations.retain(|key, _| ![".uid", "/digest", "/nudge"].iter().any(|end| key.ends_with(end)));
            let summary = json!({
                "labels": object["metadata"]["labels"],
                "annotations": annotations,
                "finalizers": object["metadata"]["finalizers"],
                "owners": of_each("/metadata/ownerReferences", "kind"),
                "conditions": conditions,
                "inventory": object["status"]["inventory"],
            });
            object["metadata"] = summary;
            forget(&mut object, &["status", "clusterIP", "clusterIPs", "nodePort"]);
            forget(&mut object, &["caBundle", "tls.crt", "tls.key", "ca.crt"]);
            object.0
        })
    }

    /// The shapes once the DSC and the DSCI are Ready and the operator is silent.
    pub fn when_ready(cluster: &Cluster, operator: &Operator) -> Result<Self> {
        [THE_DSCI, THE_DSC].into_iter().try_for_each(|id| cluster.until_ready(id).map(drop))?;
        cluster.settle(operator)?;
        Self::shapes(cluster)
    }

    /// Waits until the shapes are these again. After failed lists, the warning about one can outlast Ready.
    pub fn until_restored(&self, cluster: &Cluster, operator: &Operator) -> Result<()> {
        cluster.until("the same objects", || Self::when_ready(cluster, operator)?.compare(self).map(|()| true))
    }

    /// The paths of the objects that should go with the DSC and the DSCI.
    pub fn owned(&self) -> Vec<&str> {
        self.0.iter().filter(|(_, shape)| is_owned(shape)).map(|(path, _)| path.as_str()).collect()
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
        if let Err(difference) = self.compare(other) {
            panic!("{difference}");
        }
    }

    /// The error shows the first difference.
    fn compare(&self, other: &Self) -> Result<()> {
        for path in self.0.keys().chain(other.0.keys()) {
            let (left, right) = (self.0.get(path), other.0.get(path));
            anyhow::ensure!(left == right, "{path} differs\n  left: {left:?}\n right: {right:?}");
        }
        Ok(())
    }

    /// Without what shows the past: namespaces, which keep their labels, and what only a garbage collector would take.
    pub fn without_what_stays(mut self) -> Self {
        let is_namespace = |shape: &Value| shape["kind"] == NAMESPACE.name;
        self.0.retain(|_, shape| !is_namespace(shape) && shape["metadata"]["owners"][0] != AUTHORINO.name);
        self
    }
}

/// The Auth resource outlasts the DSCI on purpose, and Authorino's Deployment is its own operator's.
fn is_owned(shape: &Value) -> bool {
    shape["metadata"]["owners"].as_array().into_iter().flatten().any(|it| it != "Auth" && it != AUTHORINO.name)
}

/// Empties these fields at any depth, and keeps the fact that they were there.
pub fn forget(value: &mut Value, fields: &[&str]) {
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
