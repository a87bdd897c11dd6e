//! The benchmark: every case, for every operator, several times, each time on a new cluster.

mod admission;
mod cases;
mod chart;
mod floor;
mod judge;
mod large;
mod parallel;
mod report;
mod results;
mod subject;
mod targets;
mod traffic;

use std::{
    num::{NonZeroU16, NonZeroU32},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use sandbox::{COMPONENTS, Upstream};

pub use self::admission::Milliseconds;
use self::{
    cases::{CASES, Case, Class},
    results::{Results, Series},
    subject::Subject,
};
use crate::{built, ensure_writable, manifests_folder, save};

#[derive(clap::Args)]
pub struct Options {
    /// How often to run each case [default: 5, and 1 with --peer]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU32>,
    /// Run only this case. Repeatable. `busy` and `bundle` run only when they are named
    #[arg(long = "case", value_name = "NAME", value_parser = case_names(), value_delimiter = ',')]
    cases: Vec<String>,
    /// A folder of component manifests, laid out as for DEFAULT_MANIFESTS_PATH, in place of the built-in KServe
    #[arg(long, value_name = "PATH", value_parser = manifests_folder)]
    manifests: Option<PathBuf>,
    /// Measure this binary in place of the one just built. Repeat it to compare several
    #[arg(long = "operator", value_name = "PATH")]
    operators: Vec<PathBuf>,
    /// The Open Data Hub operator 2.35, built with the tag `nowebhook`, to run `slow`, `late` and `all` too
    #[arg(long, value_name = "PATH", requires = "manifests")]
    peer: Option<PathBuf>,
    /// A folder of the peer's CRDs [default: ../../crds/opendatahub-2.35 from --manifests]
    #[arg(long, value_name = "PATH", requires = "peer")]
    peer_crds: Option<PathBuf>,
    /// The longest wait for Ready, or for the bundle. A peer that needs longer is reported as over it
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    limit: NonZeroU32,
    /// How late the prerequisites' operators arrive in `late`
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    late: u32,
    /// The sizes of the cluster in `bundle`. `busy` takes the first
    #[arg(long, value_name = "N,N", value_delimiter = ',', default_value = "1000,10000")]
    namespaces: Vec<NonZeroU16>,
    /// Where to write the results, after each run [default: bench.json beside the built operator]
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Run nothing, and report these saved results. Repeat it to join several
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "cases", "manifests", "operators", "json"])]
    from: Vec<PathBuf>,
    /// Draw the comparisons into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

fn case_names() -> PossibleValuesParser {
    PossibleValuesParser::new(CASES.iter().map(|case| PossibleValue::new(case.name).help(case.measures)))
}

pub fn run(options: &Options) -> Result<()> {
    sandbox::use_no_real_schemas();
    options.chart.as_deref().map(ensure_writable).transpose()?;
    let results = match options.from.split_first() {
        Some((first, rest)) => rest.iter().try_fold(Results::read(first)?, |all, it| all.join(Results::read(it)?))?,
        None => measure(options)?,
    };
    print!("{results}");
    if let Some(file) = &options.chart {
        save(file, &chart::draw(&results)?)?;
    }
    ensure!(results.failures() == 0, "{} of the runs failed", results.failures());
    Ok(())
}

fn measure(options: &Options) -> Result<Results> {
    let json = options.json.clone().map_or_else(|| built("bench.json"), Ok)?;
    ensure_writable(&json)?;
    let (cases, subjects) = (options.cases()?, options.subjects()?);
    let (mut turns, mut series) = (Vec::new(), Vec::new());
    for case in cases {
        let is_compared = matches!(case.class, Class::Compared | Class::Complete);
        for namespaces in options.sizes(case) {
            for subject in subjects.iter().filter(|subject| is_compared || !subject.is_peer()) {
                turns.push((case, subject));
                let (case, operator, is_peer) = (case.name.into(), subject.name.clone(), subject.is_peer());
                series.push(Series { case, namespaces, operator, is_peer, ..Series::default() });
            }
        }
    }

    let mut results = Results::new(options.manifests.as_deref(), series);
    let rounds = options.runs.map_or(if options.peer.is_some() { 1 } else { 5 }, u32::from);
    // Round by round, so that a slow spell of the machine falls on all of them alike.
    for round in 1..=rounds {
        for (index, (case, subject)) in turns.iter().enumerate() {
            let series = &mut results.series[index];
            eprint!("run {round}/{rounds} of {} with {}: ", series.title(), subject.name);
            match case.run(subject, options, series.namespaces) {
                Ok(sample) => {
                    eprintln!("{}{:.3} s", if sample.is_unfinished { "over " } else { "" }, sample.seconds);
                    series.runs.push(sample);
                }
                Err(error) => {
                    eprintln!("failed: {error:#}");
                    series.failures.push(format!("{error:#}"));
                }
            }
            results.write(&json)?;
        }
    }
    eprintln!("Wrote {}\n", json.display());
    Ok(results)
}

impl Options {
    fn limit(&self) -> Duration {
        Duration::from_secs(self.limit.get().into())
    }

    fn cases(&self) -> Result<Vec<&'static Case>> {
        let lacking = COMPONENTS.iter().find(|key| !self.manifests.as_ref().is_some_and(|it| it.join(key).is_dir()));
        let is_chosen = |case: &&Case| match case.class {
            _ if !self.cases.is_empty() => self.cases.iter().any(|name| name == case.name),
            Class::Alone | Class::Compared => true,
            Class::Complete => lacking.is_none(),
            Class::Busy | Class::Wide => false,
        };
        let chosen: Vec<_> = CASES.iter().filter(is_chosen).collect();
        if let Some((case, key)) = chosen.iter().find(|case| case.class == Class::Complete).zip(lacking) {
            bail!("the case {} needs --manifests PATH with a folder for each component, and {key} has none", case.name);
        }
        Ok(chosen)
    }

    fn sizes(&self, case: &Case) -> Vec<usize> {
        let asked = self.namespaces.iter().map(|count| count.get().into());
        match case.class {
            Class::Busy => [0].into_iter().chain(asked.take(1)).collect(),
            Class::Wide => asked.collect(),
            _ => vec![0],
        }
    }

    /// Ours come first.
    fn subjects(&self) -> Result<Vec<Subject>> {
        let manifests = self.manifests.as_deref();
        let peer = self.peer.as_ref().zip(manifests).map(|(binary, manifests)| {
            let crds = self.peer_crds.clone().unwrap_or_else(|| manifests.join("../../crds/opendatahub-2.35"));
            crds.read_dir().with_context(|| format!("cannot read {}; name it with --peer-crds", crds.display()))?;
            Upstream::new(binary, &crds, manifests).map(Subject::peer)
        });
        let peer = peer.transpose()?;
        let mut builds: Vec<_> = self.operators.iter().map(|it| (it.display().to_string(), it.clone())).collect();
        if builds.is_empty() {
            builds.push(("dsc-operator".into(), built("dsc-operator")?));
        }
        builds.into_iter().map(|(name, binary)| Subject::ours(name, binary, manifests)).chain(peer.map(Ok)).collect()
    }
}
