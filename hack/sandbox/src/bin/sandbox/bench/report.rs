//! The results, as a Markdown table and as JSON.

use std::{env::consts, fmt, path::Path, thread};

use anyhow::Result;
use serde::Serialize;

use super::{
    admission::{Creates, Milliseconds},
    cases::{Case, Sample},
    subject::Subject,
};

/// The runs of one case with one operator.
pub struct Series<'a> {
    pub case: &'a Case,
    pub subject: &'a Subject,
    samples: Vec<Sample>,
    failures: Vec<String>,
}

impl<'a> Series<'a> {
    pub fn new(case: &'a Case, subject: &'a Subject) -> Self {
        Self { case, subject, samples: Vec::new(), failures: Vec::new() }
    }

    pub fn record(&mut self, outcome: Result<Sample>) {
        match outcome {
            Ok(sample) => self.samples.push(sample),
            Err(error) => self.failures.push(format!("{error:#}")),
        }
    }

    fn summary(&self) -> Summary<'_> {
        let spread = |figure: fn(&Sample) -> Option<f64>| Spread::of(self.samples.iter().filter_map(figure).collect());
        let seconds = spread(|sample| Some(sample.seconds));
        Summary {
            case: self.case.name,
            measures: self.case.measures,
            operator: self.subject.binary.display().to_string(),
            seconds,
            ratio_to_wait: seconds.zip(self.case.reference).map(|(time, wait)| time.median / wait.as_secs_f64()),
            requests: spread(|sample| Some(sample.requests as f64)),
            writes: spread(|sample| Some(sample.writes as f64)),
            peak_memory_mib: spread(|sample| sample.peak_memory_mib),
            runs: &self.samples,
            failures: &self.failures,
        }
    }
}

#[derive(Serialize)]
pub struct Report<'a> {
    machine: String,
    manifests: String,
    results: Vec<Summary<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary<'a> {
    case: &'a str,
    measures: &'a str,
    operator: String,
    seconds: Option<Spread>,
    ratio_to_wait: Option<f64>,
    requests: Option<Spread>,
    writes: Option<Spread>,
    #[serde(rename = "peakMemoryMiB")]
    peak_memory_mib: Option<Spread>,
    runs: &'a [Sample],
    failures: &'a [String],
}

impl<'a> Report<'a> {
    pub fn new(manifests: Option<&Path>, all: &'a [Series]) -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Self {
            machine: format!("{} {}, {cores} cores", consts::OS, consts::ARCH),
            manifests: manifests.map_or("built in".into(), |folder| folder.display().to_string()),
            results: all.iter().map(Series::summary).collect(),
        }
    }

    pub fn failures(&self) -> usize {
        self.results.iter().map(|summary| summary.failures.len()).sum()
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Median (lowest-highest). Machine: {}. Manifests: {}.", self.machine, self.manifests)?;
        let first_case = self.results.iter().take_while(|summary| summary.case == self.results[0].case);
        for operator in first_case.map(|summary| &summary.operator) {
            let heading = ["Case", "Measures", "Runs", "Seconds", "To the wait", "Requests", "Writes", "Peak MiB"];
            let rows = self.results.iter().filter(|summary| summary.operator == *operator).map(Summary::row);
            writeln!(f, "\n{operator}\n")?;
            write_table(f, &[heading.map(String::from)].into_iter().chain(rows).collect::<Vec<_>>())?;
            let summaries = self.results.iter().filter(|summary| summary.operator == *operator);
            let creates: Vec<_> = summaries.flat_map(|summary| summary.runs).filter_map(|run| run.creates).collect();
            if !creates.is_empty() {
                writeln!(f)?;
                write_table(f, &create_rows(&creates))?;
            }
        }
        Ok(())
    }
}

impl Summary<'_> {
    fn row(&self) -> [String; 8] {
        let cell = |spread: Option<Spread>, digits| spread.map_or("-".into(), |spread| spread.show(digits));
        [
            self.case.into(),
            self.measures.into(),
            format!("{}/{}", self.runs.len(), self.runs.len() + self.failures.len()),
            cell(self.seconds, 3),
            self.ratio_to_wait.map_or("-".into(), |ratio| format!("{ratio:.3}x")),
            cell(self.requests, 0),
            cell(self.writes, 0),
            cell(self.peak_memory_mib, 1),
        ]
    }
}

fn create_rows(runs: &[Creates]) -> [[String; 4]; 3] {
    let row = |name: &str, figure: fn(Milliseconds) -> f64| {
        let cell = |of: &dyn Fn(&Creates) -> f64| {
            Spread::of(runs.iter().map(of).collect()).map_or("-".into(), |it| it.show(2))
        };
        let (with, without) = (|run: &Creates| figure(run.with), |run: &Creates| figure(run.without));
        [name.into(), cell(&with), cell(&without), cell(&|run| with(run) / without(run))]
    };
    [
        ["A model's create", "With our webhook, ms", "Without, ms", "Ratio"].map(String::from),
        row("median", |times| times.median),
        row("99th percentile", |times| times.p99),
    ]
}

/// The first row is the heading.
fn write_table<const N: usize>(f: &mut fmt::Formatter<'_>, rows: &[[String; N]]) -> fmt::Result {
    let widths: [usize; N] = std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let rule = widths.map(|width| "-".repeat(width));
    for row in rows.iter().take(1).chain([&rule]).chain(rows.iter().skip(1)) {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(f, "| {} |", cells.join(" | "))?;
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Spread {
    median: f64,
    min: f64,
    max: f64,
}

impl Spread {
    fn of(mut values: Vec<f64>) -> Option<Self> {
        values.sort_by(f64::total_cmp);
        let (min, max) = (*values.first()?, *values.last()?);
        Some(Self { median: values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]), min, max })
    }

    fn show(self, digits: usize) -> String {
        let [median, min, max] = [self.median, self.min, self.max].map(|value| format!("{value:.digits$}"));
        if min == max { median } else { format!("{median} ({min}-{max})") }
    }
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;
    use serde_json::json;

    use super::*;
    use crate::bench::cases::CASES;

    #[test]
    fn the_median_is_the_middle_or_between_the_two_middles() {
        assert_eq!(Spread::of(vec![]), None);
        assert_eq!(Spread::of(vec![9.0, 1.0, 2.0]), Some(Spread { median: 2.0, min: 1.0, max: 9.0 }));
        assert_eq!(Spread::of(vec![9.0, 1.0, 2.0, 4.0]), Some(Spread { median: 3.0, min: 1.0, max: 9.0 }));
    }

    #[test]
    fn a_failed_run_is_shown_and_kept_out_of_the_figures() {
        let subject = Subject::new(std::env::current_exe().unwrap(), None).unwrap();
        let mut series = Series::new(CASES.iter().find(|case| case.name == "slow").unwrap(), &subject);
        for seconds in [10.0, 11.0] {
            series.record(Ok(Sample { seconds, requests: 80, writes: 50, peak_memory_mib: None, creates: None }));
        }
        series.record(Err(anyhow!("never Ready")));

        let all = [series];
        let report = Report::new(None, &all);
        assert_eq!(report.failures(), 1);
        assert_eq!(report.results[0].row()[2..], ["2/3", "10.500 (10.000-11.000)", "1.050x", "80", "50", "-"]);
        assert_eq!(json!(report)["results"][0]["failures"], json!(["never Ready"]));
    }
}
