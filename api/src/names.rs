//! The rules for the names and domains in the DSCInitialization and the DataScienceCluster.
//!
//! A resource may have been stored before its rule existed, and must stay writable. The API server passes a value that
//! has not changed, but before Kubernetes 1.33 it still holds a write of the status to every CEL rule. So these are
//! patterns, and the one rule in CEL compares with the stored value itself.
//!
//! The resources that the operator writes from the two have none of these rules, so that they take what is stored.

use serde_json::{Value, json};

use crate::{images, quantity, schema::NAMESPACE};

/// A form of text.
struct Form {
    pattern: &'static str,
    max_length: u32,
    words: &'static str,
}

const OBJECT_WORDS: &str = "a valid name: lower-case letters, digits, '-' and '.', with a letter or digit at each end \
    and on both sides of a dot";

const OBJECT: Form = Form { pattern: crate::components::DNS_NAME, max_length: 253, words: OBJECT_WORDS };
const OBJECT_OR_EMPTY: Form = Form { pattern: crate::components::DNS_NAME_OR_EMPTY, ..OBJECT };
const CONTAINER: Form = Form {
    pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$",
    max_length: 63,
    words: "a container's name: lower-case letters, digits and '-', with a letter or digit at each end",
};
const HOST_OR_EMPTY: Form = Form {
    pattern: r"^((\*|[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)(\.[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*)?$",
    max_length: 253,
    words: "a host in lower case, such as models.example.com or *.example.com, with at most 63 characters between dots",
};
const QUANTITY_OR_EMPTY: Form =
    Form { pattern: quantity::EXACT_OR_EMPTY, max_length: 64, words: "a quantity, such as 500M or 10Gi" };

/// What a pattern of the CRDs asks for, in words that follow "must be".
pub fn in_words(pattern: &str) -> Option<&'static str> {
    let namespace = "a namespace's name: lower-case letters, digits and '-', with a letter or digit at each end";
    let forms = [OBJECT, OBJECT_OR_EMPTY, CONTAINER, HOST_OR_EMPTY, QUANTITY_OR_EMPTY];
    let others = [
        (NAMESPACE, namespace),
        (
            images::REPOSITORY,
            "a registry with an optional path, such as docker.io/kserve: no scheme, tag or last slash",
        ),
        (images::IMAGE, "an image, such as registry.example.org/models/server:2"),
    ];
    let mut all = forms.iter().map(|form| (form.pattern, form.words)).chain(others);
    all.find(|(known, _)| *known == pattern).map(|(_, words)| words)
}

pub(crate) fn restrict_dsci(spec: &mut Value) {
    for (path, form) in [
        ("serviceMesh.controlPlane.name", OBJECT_OR_EMPTY),
        ("monitoring.traces.storage.secret", OBJECT_OR_EMPTY),
        ("monitoring.traces.storage.size", QUANTITY_OR_EMPTY),
        ("monitoring.traces.tls.certificateSecret", OBJECT_OR_EMPTY),
        ("monitoring.traces.tls.caConfigMap", OBJECT_OR_EMPTY),
    ] {
        form.restrict(field(spec, path));
    }
}

pub(crate) fn restrict_dsc(spec: &mut Value) {
    let components = field(spec, "components");
    for (path, form) in [
        ("kserve.serving.name", OBJECT_OR_EMPTY),
        ("kserve.serving.ingressGateway.domain", HOST_OR_EMPTY),
        ("kserve.serving.ingressGateway.certificate.secretName", OBJECT_OR_EMPTY),
        ("kserve.modelCache.nodeNames.[]", OBJECT),
        ("kueue.defaultClusterQueueName", OBJECT_OR_EMPTY),
        ("kueue.defaultLocalQueueName", OBJECT_OR_EMPTY),
        ("mlflowoperator.gatewayName", OBJECT_OR_EMPTY),
    ] {
        form.restrict(field(components, path));
    }
    for path in ["kserve.serving.ingressGateway.service", "kserve.ingress.domain", "mlflowoperator.gateway.domain"] {
        limit_labels(field(components, path));
    }
    let blocks = components["properties"].as_object_mut().into_iter().flat_map(|blocks| blocks.values_mut());
    for deployment in blocks.filter_map(|block| block.pointer_mut("/properties/deployments/items")) {
        OBJECT.restrict(field(deployment, "name"));
        CONTAINER.restrict(field(deployment, "container"));
    }
}

impl Form {
    fn restrict(&self, schema: &mut Value) {
        schema["pattern"] = self.pattern.into();
        schema["maxLength"] = self.max_length.into();
    }
}

/// Limits each DNS label to 63 characters, for a field whose pattern in the first release had no such limit. A stored
/// value that is longer still passes, as long as it does not change.
fn limit_labels(schema: &mut Value) {
    schema["x-kubernetes-validations"] = json!([{
        "rule": "!self.matches('[^./]{64}') || oldSelf == optional.of(self)",
        "optionalOldSelf": true,
        "message": "each part may have at most 63 characters",
    }]);
}

/// `[]` stands for the items of a list.
fn field<'a>(schema: &'a mut Value, path: &str) -> &'a mut Value {
    let step = |name| if name == "[]" { "/items".into() } else { format!("/properties/{name}") };
    let pointer: String = path.split('.').map(step).collect();
    schema.pointer_mut(&pointer).expect("the paths are fixed at build time, and a test builds every CRD")
}
