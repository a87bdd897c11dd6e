//! Every single run, as it is saved. The tables and the chart are made from this alone.

use std::{env::consts, fs, path::Path, thread};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::admission::Creates;

#[derive(Serialize, Deserialize)]
pub struct Results {
    /// The machine, the build and the manifests.
    pub setting: String,
    pub series: Vec<Series>,
}

/// The runs of one case with one operator.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Series {
    pub case: String,
    pub namespaces: usize,
    pub operator: String,
    pub is_peer: bool,
    pub runs: Vec<Sample>,
    pub failures: Vec<String>,
}

/// One run. The counts and the peak are from the operator's start.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sample {
    pub seconds: f64,
    /// The peer was not Ready within the limit, so each figure is a lower bound.
    pub is_unfinished: bool,
    pub early_claim_seconds: Option<f64>,
    /// The wait that the case imposed.
    pub wait_seconds: Option<f64>,
    pub requests: usize,
    pub writes: usize,
    pub objects_made: usize,
    pub restart_writes: Option<usize>,
    /// Only Linux tells it.
    #[serde(rename = "peakMemoryMiB")]
    pub peak_memory_mib: Option<f64>,
    /// The processor time that each used while the clock ran. Only Linux tells it.
    pub operator_cpu_seconds: Option<f64>,
    pub server_cpu_seconds: Option<f64>,
    pub crds_alone_seconds: Option<f64>,
    pub cold_render_seconds: Option<f64>,
    /// From a change of the DSC to Ready, with nothing else going on and while the bundle spreads.
    pub idle_dsc_seconds: Option<f64>,
    pub busy_dsc_seconds: Option<f64>,
    pub create_milliseconds: Option<Creates>,
}

impl Results {
    pub fn new(manifests: Option<&Path>, series: Vec<Series>) -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let build = if cfg!(debug_assertions) { "debug" } else { "release" };
        let manifests =
            manifests.map_or("built in".into(), |it| it.file_name().unwrap_or(it.as_ref()).to_string_lossy());
        let setting = format!("{} {}, {cores} cores, {build} build, manifests {manifests}", consts::OS, consts::ARCH);
        Self { setting, series }
    }

    pub fn read(file: &Path) -> Result<Self> {
        let text = fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .with_context(|| format!("{} does not hold the benchmark's results", file.display()))
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        crate::save(file, &(serde_json::to_string_pretty(self)? + "\n"))
    }

    /// Pools the runs of the same case and operator.
    pub fn join(mut self, other: Self) -> Result<Self> {
        ensure!(self.setting == other.setting, "cannot join results from {} and from {}", self.setting, other.setting);
        for new in other.series {
            match self.series.iter_mut().find(|it| it.title() == new.title() && it.operator == new.operator) {
                Some(known) => {
                    known.runs.extend(new.runs);
                    known.failures.extend(new.failures);
                }
                None => self.series.push(new),
            }
        }
        Ok(self)
    }

    pub fn failures(&self) -> usize {
        self.series.iter().map(|series| series.failures.len()).sum()
    }
}

impl Series {
    pub fn title(&self) -> String {
        match self.namespaces {
            0 => self.case.clone(),
            count => format!("{}, {count} namespaces", self.case),
        }
    }

    pub fn figure(&self, of: impl Fn(&Sample) -> Option<f64>) -> Option<Figure> {
        let values: Vec<_> = self.runs.iter().filter_map(|run| Some((of(run)?, run.is_unfinished))).collect();
        let is_lower_bound = values.iter().any(|(_, is_unfinished)| *is_unfinished);
        Some(Figure { is_lower_bound, ..Figure::of(values.into_iter().map(|(value, _)| value).collect())? })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub median: f64,
    pub min: f64,
    pub max: f64,
    pub is_lower_bound: bool,
}

impl Figure {
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        values.sort_by(f64::total_cmp);
        let (min, max) = (*values.first()?, *values.last()?);
        let median = values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]);
        Some(Self { median, min, max, is_lower_bound: false })
    }

    /// The median alone.
    pub fn show(self, digits: usize) -> String {
        format!("{}{:.digits$}", if self.is_lower_bound { "over " } else { "" }, self.median)
    }

    pub fn show_range(self, digits: usize) -> String {
        let [median, min, max] =
            [self.show(digits), format!("{:.digits$}", self.min), format!("{:.digits$}", self.max)];
        if min == max { median } else { format!("{median} ({min}-{max})") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_the_middle_or_between_the_two_middles() {
        let shown = |values: &[f64]| Figure::of(values.into()).map(|it| it.show_range(0));
        assert_eq!(shown(&[]), None);
        assert_eq!(shown(&[9.0, 1.0, 2.0]).unwrap(), "2 (1-9)");
        assert_eq!(shown(&[9.0, 1.0, 2.0, 4.0]).unwrap(), "3 (1-9)");
    }

    #[test]
    fn saved_results_are_pooled_only_within_one_setting() {
        let results = |manifests: &str, case: &str| {
            let series = Series { case: case.into(), runs: vec![Sample::default()], ..Series::default() };
            Results::new(Some(manifests.as_ref()), vec![series])
        };
        let joined = results("a", "slow").join(results("a", "late")).unwrap().join(results("a", "slow")).unwrap();
        let counts: Vec<_> = joined.series.iter().map(|it| (&*it.case, it.runs.len())).collect();
        assert_eq!(counts, [("slow", 2), ("late", 1)]);
        assert!(joined.join(results("b", "slow")).is_err());
    }
}
