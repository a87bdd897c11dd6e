//! Compares the workload webhooks with upstream's, in their answers and in their time.

use std::{collections::BTreeSet, num::NonZeroUsize, path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use sandbox::{Upstream, reviews};

use crate::{bench::Milliseconds, built};

/// Long enough that upstream's own limit on its requests never makes it wait.
const PAUSE: Duration = Duration::from_millis(75);

#[derive(clap::Args)]
pub struct Options {
    /// The Open Data Hub operator 2.35, built with its webhooks
    #[arg(value_name = "PATH")]
    peer: PathBuf,
    /// A folder of its CRDs
    #[arg(long, value_name = "PATH", default_value = "../shared/data/crds/opendatahub-2.35")]
    peer_crds: PathBuf,
    /// Measure this binary in place of the one just built
    #[arg(long, value_name = "PATH")]
    operator: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value = "2000")]
    reviews: NonZeroUsize,
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let (no_manifests, count) = (tempfile::tempdir()?, options.reviews.get());
    let upstream = Upstream::new(&options.peer, &options.peer_crds, no_manifests.path())?;
    let operator = options.operator.clone().map_or_else(|| built("dsc-operator"), Ok)?;
    let comparison = reviews::compare(&operator, &upstream, options.seed, count, PAUSE)?;

    comparison.unlisted.iter().for_each(|difference| println!("{difference}\n"));
    println!("{count} reviews, of which {} are denied and {} patched", comparison.denied, comparison.patched);
    println!("{:>6} have the same answer", comparison.agreed);
    comparison.listed.iter().for_each(|(fault, count)| println!("{count:>6} show the listed fault {fault:?}"));
    println!("{:>6} differ otherwise\n", comparison.unlisted.len());

    println!("{:<30} {:>22} {:>22}", "ms, ours / upstream's", "median", "99th percentile");
    for prefix in BTreeSet::from_iter(comparison.times.iter().map(|(path, _)| *path)).into_iter().chain([""]) {
        let times = comparison.times.iter().filter(|(path, _)| path.starts_with(prefix));
        let [ours, theirs] = [0, 1]
            .map(|side| Milliseconds::of(times.clone().map(|(_, both)| both[side].as_secs_f64() * 1e3).collect()));
        let cell = |ours: f64, theirs: f64| format!("{ours:.2} / {theirs:.2} = {:.2}x", ours / theirs);
        let name = if prefix.is_empty() { "all" } else { prefix };
        println!("{name:<30} {:>22} {:>22}", cell(ours.median, theirs.median), cell(ours.p99, theirs.p99));
    }
    ensure!(comparison.unlisted.is_empty(), "the two differ in ways that are not listed");
    Ok(())
}
