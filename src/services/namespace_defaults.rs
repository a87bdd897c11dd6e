//! What Kubernetes, OpenShift and Istio put into every namespace.

use dsc_operator_engine::object::ObjectKey;

/// The names, by kind.
const ALL: [(&str, &[&str]); 3] = [
    ("ConfigMap", &["kube-root-ca.crt", "openshift-service-ca.crt", "istio-ca-root-cert", "istio-ca-crl"]),
    ("RoleBinding", &["system:deployers", "system:image-builders", "system:image-pullers"]),
    ("ServiceAccount", &["default", "builder", "deployer"]),
];

pub fn contains(key: &ObjectKey) -> bool {
    ALL.iter().any(|(kind, names)| *kind == key.kind && names.contains(&&*key.name))
}
