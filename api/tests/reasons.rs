//! `status` gives a line of advice for a reason, and the manual says more of it.

use dsc_operator_api::Reason;
use strum::IntoEnumIterator;

#[test]
fn the_manual_has_every_reason_that_has_advice() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/troubleshooting.md")).unwrap();
    let advised = Reason::iter().filter(|reason| reason.advice().is_some());
    let missing: Vec<_> = advised.filter(|reason| !page.contains(&format!("`{reason}`"))).collect();
    assert_eq!(missing, []);
}

/// Without advice of its own, a cause would be answered with that for the wait beside it.
#[test]
fn every_reason_that_keeps_a_resource_from_ready_has_advice() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/troubleshooting.md")).unwrap();
    let (blocking, _) = page.split_once("## Warnings").unwrap();
    // These two only sum up a condition beside them.
    let causes =
        Reason::iter().filter(|reason| !matches!(reason, Reason::KnativeNotReady | Reason::ServiceMeshNotReady));
    let listed = causes.filter(|reason| blocking.contains(&format!("\n| `{reason}`")));
    assert_eq!(Vec::from_iter(listed.filter(|reason| reason.advice().is_none())), []);
}
