//! One tenant cannot take Ready from the platform.

use super::{acts::*, policy::*};
use crate::support::*;

#[test]
fn a_refused_local_queue_is_a_warning_and_holds_up_no_other() -> Result<()> {
    let (cluster, tree) = (Cluster::kubernetes()?, Tree::empty()?);
    tree.add("kueue/rhoai", "", &[])?;
    cluster.install_crds(&crds::of(&[crds::KUEUE])?)?;
    let mut policy = Policy::install(&cluster)?;
    policy.deny(Verb::Create, "localqueues.strict", "this team has no queues")?;
    for team in ["strict", "tolerant"] {
        cluster.apply(&NAMESPACE.named(team).with(json!({"metadata": {"labels": {"kueue-managed": "true"}}})))?;
    }
    let queue = |team| Kind::new(DEFAULT_QUEUE.kind.api_version, "LocalQueue").at(team, "default");
    let mut operator = cluster.operator().manifests(&tree).start()?;

    cluster.deploy(&[dsci(state("Removed")), dsc(managed(&["kueue"]))])?;
    let warned = until_it_says(&cluster, THE_DSC, "this team has no queues")?;
    assert!(warned.is_ready());
    assert_eq!(warned.condition("LocalQueuesAvailable")["severity"], "Warning");
    cluster.until_there(queue("tolerant"))?;

    policy.lift()?;
    operator.restart()?;
    cluster.until_there(queue("strict"))?;
    cluster.until_it(THE_DSC, "to warn no more", |dsc| dsc.is_ready() && !messages(dsc).contains("no queues")).map(drop)
}
