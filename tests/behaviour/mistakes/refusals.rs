//! Every refusal is tried again, as a policy or a quota can change unseen.

use super::{acts::*, policy::*};
use crate::support::*;

/// Nothing that the operator watches changes when they go, and a wait gives up long before the next resync.
#[test]
fn it_goes_on_by_itself_when_a_policy_and_a_quota_are_lifted() -> Result<()> {
    let (cluster, tree) = (Cluster::kubernetes()?, Tree::empty()?);
    tree.add("ray/openshift", "", &[])?;
    let mut policy = Policy::install(&cluster)?;
    let _operator = cluster.operator().manifests(&tree).start()?;
    cluster.deploy(&raw_platform())?;

    // No controller counts for the quota here, so it is told that it is full.
    let one = json!({"count/deployments.apps": "1"});
    let quota = cluster.apply(&Kind::new("v1", "ResourceQuota").at(APP, "small").with_spec(json!({"hard": one})))?;
    cluster.set_status(&quota, json!({"hard": one, "used": one}))?;
    let dry_run = format!("/apis/apps/v1/namespaces/{APP}/deployments?dryRun=All");
    cluster.until("the quota to act", || Ok(cluster.post(&dry_run, &workload(APP, "probe")).is_err()))?;
    policy.deny(Verb::Update, "deployments", "not before Monday")?;

    cluster.edit_components(json!({"ray": state("Managed"), "kserve": in_pool(CONTROLLER, "large")}))?;
    cluster.until_reason(THE_DSC, "RayReady", "QuotaExceeded")?;
    cluster.until_reason(THE_DSC, "KserveReady", "Refused")?;
    cluster.until_stalled(&["exceeded quota: small", "not before Monday"])?;

    policy.lift()?;
    cluster.delete(quota.id())?;
    cluster.until_ready(THE_DSC)?;
    assert_eq!(cluster.get(CONTROLLER)?.at(POOL), "large");
    assert!(cluster.has(RAY_POD)?);
    Ok(())
}
