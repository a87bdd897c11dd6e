//! A parent says what its child says.

use super::{acts::*, policy::*};
use crate::support::*;

#[test]
fn the_dsc_and_the_dsci_name_the_policy_that_holds_up_a_removal() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh])?;
    let mut policy = Policy::install(&cluster)?;
    let mut operator = cluster.operator().start()?;
    cluster.deploy(&[dsci(state("Managed")), kserve_dsc(json!({"serving": state("Removed")}))])?;
    cluster.until_ready(THE_DSCI)?;
    policy.deny(Verb::Delete, "secrets", "kept for the audit")?;
    policy.deny(Verb::Delete, "servicemeshcontrolplanes", "forbidden without a ticket")?;

    cluster.edit_kserve(state("Removed"))?;
    cluster.edit_mesh(state("Removed"))?;
    for is_deleted in [false, true] {
        for (parent, words) in [(THE_DSC, "kept for the audit"), (THE_DSCI, "without a ticket")] {
            if is_deleted {
                cluster.delete(parent)?;
            }
            let live = until_it_says(&cluster, parent, words)?;
            assert!(!live.is_true("Ready") && live.message("Ready").contains(words), "{}", messages(&live));
        }
    }

    policy.lift()?;
    operator.restart()?;
    cluster.until_all_gone(&[THE_DSC, THE_DSCI, WEBHOOK_CERTIFICATE, SMCP])
}
