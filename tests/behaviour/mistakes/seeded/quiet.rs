//! Waiting until the operator has done what it can. Unlike `Cluster::settle`, this lets it go on being refused.

use std::collections::HashSet;

use anyhow::ensure;

use super::survey::{RESOURCES, Survey, family_of};
use crate::support::*;

#[derive(Default)]
pub struct Quiet {
    requests_read: usize,
    /// The names of the objects for which a policy has refused a write in this sequence.
    pub refused: HashSet<String>,
}

impl Quiet {
    /// Returns when each resource has a current status, and a pass over the slowest two has changed nothing.
    pub fn wait(&mut self, cluster: &Cluster, operator: &Operator, survey: &Survey) -> Result<()> {
        // The passes over one that is being deleted are not counted.
        let active = |id| survey.find(id).filter(|resource| !resource.is_terminating());
        cluster.until("the operator to change nothing more", || {
            // A pass is worth asking for only when the operator seems to have finished.
            self.ensure_no_change(cluster)?;
            for id in RESOURCES.into_iter().filter(|id| survey.find(*id).is_some_and(|it| !it.is_current())) {
                // One whose finalizer cannot be written gets no status.
                ensure!(self.refused.contains(id.name), "{id} is behind its spec");
            }
            let before = operator.metrics()?;
            let nudged: Vec<_> = [THE_MESH, THE_KSERVE].into_iter().filter_map(active).collect();
            for resource in &nudged {
                let nudge = json!({"metadata": {"annotations": {"example.org/nudge": resource.version()}}});
                cluster.merge(resource.id(), nudge)?;
            }
            for id in [THE_MESH, THE_KSERVE].into_iter().filter(|id| nudged.iter().any(|it| it.id() == *id)) {
                let is_over = || Ok(active(id).is_none() || passes(&operator.metrics()?, id) > passes(&before, id));
                until(&format!("a pass over {id}"), is_over)?;
            }
            self.ensure_no_change(cluster).map(|()| true)
        })
    }

    fn ensure_no_change(&mut self, cluster: &Cluster) -> Result<()> {
        let requests = cluster.requests_since(self.requests_read)?;
        self.requests_read += requests.len();
        self.refused.extend(requests.iter().filter(|it| matches!(it.code, 403 | 422)).map(|it| it.name.clone()));
        let is_change = |request: &&Request| request.is_write() && request.code < 300;
        requests.iter().find(is_change).map_or(Ok(()), |write| Err(anyhow::anyhow!("it still sends {write}")))
    }
}

fn passes(metrics: &str, resource: Id) -> u64 {
    let series = format!("dsc_reconcile_total{{component=\"{}\"", family_of(resource));
    metrics.lines().filter_map(|line| line.strip_prefix(&series)?.rsplit(' ').next()?.parse::<u64>().ok()).sum()
}
