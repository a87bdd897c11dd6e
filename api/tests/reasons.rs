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
