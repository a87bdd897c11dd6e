use kube::api::GroupVersionKind;
use serde_json::json;

use super::*;
use crate::platform::{Definition, Request, snapshots::assert_plan};

fn planned(labelled_namespaces: Vec<String>) -> Result<Plan<PlatformDetails>, Condition> {
    let monitoring = json!({"managementState": "Managed", "namespace": "metrics"});
    let spec = json!({"applicationsNamespace": "apps", "monitoring": monitoring, "devFlags": {"logLevel": "loud"}});
    let service = |definition: Definition, kind, request| {
        let gvk = GroupVersionKind::gvk(dsc_operator_api::services::GROUP, "v1alpha1", kind);
        Child {
            definition,
            gvk,
            name: definition.name,
            request,
            live: Ok(None),
            holds: Default::default(),
            initialization_digest: None,
        }
    };
    let children = vec![
        service(Definition { exports: &["First", "Second"], ..Definition::new("off") }, "Off", Request::Removed),
        service(
            Definition { is_edited_by_user: true, ..Definition::new("on") },
            "On",
            Request::Enabled(Managed, json!({})),
        ),
    ];
    let facts = Facts {
        labelled_namespaces,
        releases: Releases::default(),
        children,
        warnings: Vec::new(),
        release: PlatformRelease::default(),
    };
    plan(&DSCInitialization::new("a", serde_json::from_value(spec).unwrap()), &facts)
}

#[test]
fn namespaces_the_network_policy_and_services() {
    assert_plan!(planned(vec!["apps".into()]).unwrap());
}

#[test]
fn another_labelled_namespace_is_named() {
    assert!(
        planned(vec!["other".into()])
            .is_err_and(|why| why.severity == Severity::Stalled && why.message.contains("other"))
    );
}
