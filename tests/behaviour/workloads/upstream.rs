use std::time::Duration;

use sandbox::reviews::{UpstreamFault, compare};

use super::*;

#[test]
#[ignore = "needs UPSTREAM_WEBHOOKS and ../shared/data"]
fn the_real_upstream_answers_the_same_but_for_its_listed_faults() -> Result<()> {
    let (binary, crds) = (program_in("UPSTREAM_WEBHOOKS")?, shared_data("crds/opendatahub-2.35")?);
    isolated(|| {
        let no_manifests = Tree::empty()?;
        let upstream = Upstream::new(&binary, &crds, no_manifests.as_ref())?;
        let comparison = compare(BINARY.as_ref(), &upstream, 15, 2000, Duration::ZERO)?;
        assert!(comparison.unlisted.is_empty(), "{}", comparison.unlisted.join("\n\n"));
        assert_eq!(Vec::from_iter(comparison.listed.into_keys()), UpstreamFault::ALL, "a listed fault never shows");
        assert!(comparison.denied > 200 && comparison.patched > 200, "the reviews ask for too little");
        Ok(())
    })
}
