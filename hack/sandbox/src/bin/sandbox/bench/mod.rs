//! The benchmark: every case, for every operator, several times, each time on a new cluster.

mod admission;
mod cases;
mod report;
mod subject;

use std::{
    fs::{self, File},
    num::NonZeroU32,
    path::PathBuf,
};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use sandbox::COMPONENTS;

use self::{
    cases::{ALL_COMPONENTS, CASES},
    report::{Report, Series},
    subject::Subject,
};
use crate::{built, manifests_folder};

#[derive(clap::Args)]
pub struct Options {
    /// How often to run each case
    #[arg(long, value_name = "N", default_value = "5")]
    runs: NonZeroU32,
    /// Run only this case. Repeatable
    #[arg(long = "case", value_name = "NAME", value_parser = case_names())]
    cases: Vec<String>,
    /// A folder of component manifests, laid out as for DEFAULT_MANIFESTS_PATH, in place of the built-in KServe
    #[arg(long, value_name = "PATH", value_parser = manifests_folder)]
    manifests: Option<PathBuf>,
    /// Measure this binary in place of the one just built. Repeat it to compare several
    #[arg(long = "operator", value_name = "PATH")]
    operators: Vec<PathBuf>,
    /// Where to write the results [default: bench.json beside the built operator]
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

fn case_names() -> PossibleValuesParser {
    PossibleValuesParser::new(CASES.iter().map(|case| PossibleValue::new(case.name).help(case.measures)))
}

pub fn run(options: &Options) -> Result<()> {
    let is_named = |case: &str| options.cases.iter().any(|it| it == case);
    let lacking = COMPONENTS.iter().find(|key| !options.manifests.as_ref().is_some_and(|it| it.join(key).is_dir()));
    if let Some(key) = lacking.filter(|_| is_named(ALL_COMPONENTS)) {
        bail!(
            "the case {ALL_COMPONENTS} needs --manifests PATH with a folder for each component, and there is none for {key}"
        );
    }
    let binaries = if options.operators.is_empty() { vec![built("dsc-operator")?] } else { options.operators.clone() };
    let subjects = binaries.into_iter().map(|binary| Subject::new(binary, options.manifests.clone()));
    let subjects = subjects.collect::<Result<Vec<_>>>()?;
    let json = options.json.clone().map_or_else(|| built("bench.json"), Ok)?;
    let unwritable = || format!("cannot write {}", json.display());
    // Find out now, not after minutes of runs.
    File::options().create(true).append(true).open(&json).with_context(unwritable)?;

    let chosen = CASES.iter().filter(|case| match options.cases.is_empty() {
        true => case.name != ALL_COMPONENTS || lacking.is_none(),
        false => is_named(case.name),
    });
    let mut all: Vec<_> = chosen.flat_map(|case| subjects.iter().map(|subject| Series::new(case, subject))).collect();
    // Round by round, so that a slow spell of the machine falls on all of them alike.
    for round in 1..=options.runs.get() {
        for series in &mut all {
            eprint!("run {round}/{} of {}: ", options.runs, series.case.name);
            let outcome = series.case.run(series.subject);
            match &outcome {
                Ok(sample) => eprintln!("{:.3} s", sample.seconds),
                Err(error) => eprintln!("failed: {error:#}"),
            }
            series.record(outcome);
        }
    }

    let report = Report::new(options.manifests.as_deref(), &all);
    println!("\n{report}");
    fs::write(&json, serde_json::to_string_pretty(&report)? + "\n").with_context(unwritable)?;
    println!("Wrote {}", json.display());
    ensure!(report.failures() == 0, "{} of the runs did not reach Ready", report.failures());
    Ok(())
}
