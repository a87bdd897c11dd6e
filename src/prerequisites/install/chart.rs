//! Installing an operator from its Helm chart.

use std::collections::BTreeMap;

use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::Rendered;
use k8s_openapi::{
    api::{
        apps::v1::Deployment,
        core::v1::Secret,
        rbac::v1::{ClusterRole, ClusterRoleBinding},
    },
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use serde_json::{Value, json};

use super::presence::User;
use crate::{
    platform::{
        images::{self, Reference},
        overrides, rbac,
    },
    prerequisites::table::{CLUSTER_WIDE, KNATIVE, Row},
};

/// The minor releases before its own that Knative's operator can still run.
const EARLIER_RELEASES: u32 = 3;

pub fn version(chart: &Rendered) -> Option<String> {
    chart.releases().first()?.version.clone()
}

pub fn objects(row: &Row, chart: &Rendered) -> Vec<Desired> {
    let mut objects = chart.objects(&BTreeMap::new());
    for Desired { object, takes_over, .. } in &mut objects {
        // The label would say that Helm manages the object, but Helm only rendered it.
        object.labels_mut().remove("app.kubernetes.io/managed-by");
        if object.is::<CustomResourceDefinition>() {
            // A CRD that an earlier install left behind may lack this operator's fields and versions, so it is taken
            // over.
            *takes_over = row.used_by.iter().any(|erase| erase(&()).group == object.data.text("/spec/group"));
        } else if object.is::<ClusterRole>() || object.is::<ClusterRoleBinding>() {
            object.labels_mut().insert(CLUSTER_WIDE.into(), row.name.into());
        } else {
            object.metadata.namespace.get_or_insert(row.name.into());
        }
        // An empty value is a place that the chart's controller fills, as with a certificate. Applied, it would wipe that.
        if object.is::<Secret>()
            && let Some(Value::Object(values)) = object.data.get_mut("data")
        {
            values.retain(|_, value| value != "");
        }
        if object.is::<Deployment>() {
            object.data.items_mut("/spec/template/spec/containers").iter_mut().for_each(|container| {
                container.set("/terminationMessagePolicy", "FallbackToLogsOnError");
                // By default Knative's operator makes 10 requests a second, and each look at Knative takes over 100.
                for name in ["KUBE_API_QPS", "KUBE_API_BURST"].into_iter().filter(|_| row.name == KNATIVE.name) {
                    overrides::set_variable(container, json!({"name": name, "value": "200"}));
                }
                if container.unset("/readinessProbe/initialDelaySeconds").is_some() {
                    container.set("/readinessProbe/periodSeconds", 1);
                }
            });
        }
    }
    for mut right in rbac::for_new_owners(row.name, rbac::accounts_of(&objects).collect()) {
        right.object.labels_mut().insert(CLUSTER_WIDE.into(), row.name.into());
        objects.push(right);
    }
    objects.push(Desired::namespace(row.name, &[]));
    objects
}

/// The images to mirror for one object. An operator may list the images of many versions, but runs only those with its
/// own tag.
pub fn images(object: &DynamicObject) -> Vec<Reference> {
    let own = Reference::parse(object.data.text("/spec/template/spec/containers/0/image"));
    images::list(object).into_iter().filter(|image| own.as_ref().is_none_or(|own| own.tag == image.tag)).collect()
}

/// Why the operator must not go to the version `pinned`, if that would skip a minor version of what it runs.
pub fn skipped_version(row: &Row, pinned: &str, users: &[User]) -> Option<String> {
    let (major, minor) = minor_of(pinned)?;
    users.iter().find_map(|User { key, version, is_pinned, .. }| {
        let running = version.as_deref()?;
        let (its_major, its_minor) = minor_of(running)?;
        if *is_pinned {
            let is_carried =
                its_major == major && (minor.saturating_sub(EARLIER_RELEASES)..=minor).contains(&its_minor);
            return (!is_carried).then(|| {
                format!(
                    "{} {pinned} does not carry {running}, at which {key} is pinned: move its version, which for \
                     ours is serving.knative.version, by one minor version at a time",
                    row.package.title
                )
            });
        }
        let (way, next) = match (its_major, its_minor) < (major, minor) {
            true => ("ahead", its_minor.saturating_add(1)),
            false => ("behind", its_minor.saturating_sub(1)),
        };
        (its_major != major || its_minor.abs_diff(minor) > 1).then(|| {
            format!(
                "{} is pinned at {pinned}, which is too far {way}: {key} runs {running}, and can move only one minor \
                 version at a time. Take it to {its_major}.{next} first, with a release or a lock file that pins that",
                row.package.title
            )
        })
    })
}

fn minor_of(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.trim_start_matches('v').split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_controller_fills_in_its_secret_is_left_to_it() {
        let secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {tls.crt: '', given: YQ==}}";
        let objects = objects(&KNATIVE, &Rendered::embedded(secret, "", "").unwrap());
        assert_eq!(objects[0].object.data["data"], json!({"given": "YQ=="}));
    }
}
