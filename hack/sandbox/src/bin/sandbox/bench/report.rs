//! The results as Markdown.

use std::fmt;

use super::{
    results::{Results, Sample, Series},
    targets::{self, Comparison},
};

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Median (lowest-highest). {}.\n", self.setting)?;
        let heading = [
            "Case",
            "Operator",
            "Runs",
            "Seconds",
            "CPU s",
            "API server CPU s",
            "Requests",
            "Writes",
            "Objects made",
            "Peak MiB",
        ];
        write_table(f, heading, self.series.iter().map(row).collect())?;

        let comparisons = targets::comparisons(self);
        if !comparisons.is_empty() {
            writeln!(f)?;
            let heading = ["Measure", "Ours", "Against", "Ratio", "Target", "Met"];
            write_table(f, heading, comparisons.iter().map(Comparison::row).collect())?;
        }
        self.series.iter().filter_map(early_claim).try_for_each(|note| writeln!(f, "\n{note}"))
    }
}

fn row(series: &Series) -> [String; 10] {
    let cell =
        |of: fn(&Sample) -> Option<f64>, digits| series.figure(of).map_or("-".into(), |it| it.show_range(digits));
    [
        series.title(),
        series.operator.clone(),
        format!("{}/{}", series.runs.len(), series.runs.len() + series.failures.len()),
        cell(|run| Some(run.seconds), 3),
        cell(|run| run.operator_cpu_seconds, 1),
        cell(|run| run.server_cpu_seconds, 1),
        cell(|run| Some(run.requests as f64), 0),
        cell(|run| Some(run.writes as f64), 0),
        cell(|run| Some(run.objects_made as f64), 0),
        cell(|run| run.peak_memory_mib, 1),
    ]
}

fn early_claim(series: &Series) -> Option<String> {
    let lead = series.figure(|run| Some(run.seconds - run.early_claim_seconds?))?;
    let early = series.runs.iter().filter(|run| run.early_claim_seconds.is_some()).count();
    let (title, operator, lead, all) = (series.title(), &series.operator, lead.show(2), series.runs.len());
    Some(format!("In `{title}`, {operator} said Ready {lead} s before it was true, in {early} of {all} runs."))
}

fn write_table<const N: usize>(f: &mut fmt::Formatter<'_>, heading: [&str; N], rows: Vec<[String; N]>) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).fold(heading[column].len(), usize::max);
    let widths: [usize; N] = std::array::from_fn(width);
    for row in [heading.map(String::from), widths.map(|width| "-".repeat(width))].into_iter().chain(rows) {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(f, "| {} |", cells.join(" | "))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(runs: &[Sample]) -> Series {
        Series { case: "slow".into(), operator: "upstream".into(), runs: runs.into(), ..Series::default() }
    }

    #[test]
    fn a_failed_run_is_shown_and_kept_out_of_the_figures() {
        let runs = [10.0, 11.0].map(|seconds| Sample { seconds, requests: 80, writes: 50, ..Sample::default() });
        let series = Series { failures: vec!["never Ready".into()], ..series(&runs) };
        assert_eq!(row(&series)[2..], ["2/3", "10.500 (10.000-11.000)", "-", "-", "80", "50", "0", "-"]);
        assert_eq!(early_claim(&series), None);
    }

    #[test]
    fn an_early_claim_is_noted() {
        let early = Sample { seconds: 12.0, early_claim_seconds: Some(9.5), ..Sample::default() };
        let note = early_claim(&series(&[early, Sample::default()])).unwrap();
        assert_eq!(note, "In `slow`, upstream said Ready 2.50 s before it was true, in 1 of 2 runs.");
    }
}
