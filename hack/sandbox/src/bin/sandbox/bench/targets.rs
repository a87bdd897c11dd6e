//! What the figures are held against, and what they must reach.

use super::{
    admission::Milliseconds,
    results::{Figure, Results, Sample, Series},
};

pub const UPSTREAM: &str = "upstream";
const FIFTH: Target = Target::Ratio(0.2);
const MEMORY_CEILING: Target = Target::AtMost(64.0);

#[derive(Clone, Copy)]
pub struct Unit {
    suffix: &'static str,
    digits: usize,
}

const SECONDS: Unit = Unit { suffix: " s", digits: 2 };
const MILLISECONDS: Unit = Unit { suffix: " ms", digits: 2 };
const MIB: Unit = Unit { suffix: " MiB", digits: 1 };
const COUNT: Unit = Unit { suffix: "", digits: 0 };

impl Unit {
    pub fn show(self, figure: Figure) -> String {
        figure.show(self.digits) + self.suffix
    }
}

#[derive(Clone, Copy)]
enum Target {
    /// Ours divided by the other figure is at most this.
    Ratio(f64),
    Fewer,
    /// Ours is at most this much above the other figure.
    Margin(f64),
    AtMost(f64),
    None,
}

pub struct Comparison {
    pub measure: String,
    pub unit: Unit,
    pub ours: Figure,
    /// What it is held against, and that figure.
    pub against: Option<(String, Figure)>,
    target: Target,
}

impl Comparison {
    /// The measure, ours, the other figure, their ratio, the target, and whether it is met.
    pub fn row(&self) -> [String; 6] {
        let (ours, other) = (self.ours.median, self.against.as_ref().map(|(_, figure)| *figure));
        let is_bound = other.is_some_and(|it| it.is_lower_bound);
        let (other, suffix) = (other.map(|it| it.median), self.unit.suffix);
        let (target, is_met) = match self.target {
            Target::Ratio(most) => (format!("at most {most}x"), other.map(|other| ours <= most * other)),
            Target::Fewer => ("under 1x".into(), other.map(|other| ours < other)),
            Target::Margin(most) => (format!("at most {most}{suffix} more"), other.map(|other| ours <= other + most)),
            Target::AtMost(most) => (format!("at most {most}{suffix}"), Some(ours <= most)),
            Target::None => ("-".into(), None),
        };
        let met = match is_met {
            Some(true) => "yes",
            Some(false) if is_bound => "not shown",
            Some(false) => "no",
            None => "-",
        };
        let ratio = other.filter(|other| *other > 0.0).map(|other| ours / other);
        [
            self.measure.clone(),
            self.unit.show(self.ours),
            self.against.as_ref().map_or("-".into(), |(what, figure)| format!("{what}: {}", self.unit.show(*figure))),
            ratio.map_or("-".into(), |ratio| format!("{}{ratio:.3}x", if is_bound { "under " } else { "" })),
            target,
            met.into(),
        ]
    }
}

type Reading = fn(&Sample) -> Option<f64>;

const TIME: Reading = |run| Some(run.seconds);
const WAIT: Reading = |run| run.wait_seconds;
const WRITES: Reading = |run| Some(run.writes as f64);
const MEMORY: Reading = |run| run.peak_memory_mib;

/// Every comparison that the results have figures for. Of several builds of ours, the first is judged.
pub fn comparisons(results: &Results) -> Vec<Comparison> {
    let mut table = Table { results, rows: Vec::new() };
    let added: Reading = |run| Some(run.seconds - run.wait_seconds?);
    table.beside_peer("Time added to slow prerequisites", "slow", added, SECONDS, Target::AtMost(0.2));
    table.within(
        "Apply to Ready, slow prerequisites",
        "slow",
        TIME,
        ("their own time", WAIT),
        SECONDS,
        Target::Ratio(1.05),
    );
    let outage = table.ours("late").find_map(|it| it.figure(WAIT)).map_or(0.0, |it| it.median);
    table.beside_peer(&format!("Ready after prerequisites {outage} s late"), "late", TIME, SECONDS, FIFTH);
    table.beside_peer("Apply to Ready, all 14 components", "all", TIME, SECONDS, Target::Ratio(0.5));
    let floor: Reading = |run| run.crds_alone_seconds;
    table.within("Apply to Ready, all 14 components", "all", TIME, ("their CRDs alone", floor), SECONDS, Target::None);
    for (case, what) in [("slow", "KServe"), ("all", "all components")] {
        let (made, restart): (Reading, Reading) =
            (|run| Some(run.objects_made as f64), |run| Some(run.restart_writes? as f64));
        table.beside_peer(&format!("Writes to install {what}"), case, WRITES, COUNT, Target::Fewer);
        table.within(
            &format!("Writes for each object, {what}"),
            case,
            WRITES,
            ("objects made", made),
            COUNT,
            Target::Ratio(1.5),
        );
        table.beside_peer(&format!("Writes on a restart, {what}"), case, restart, COUNT, Target::AtMost(0.0));
        table.beside_peer(&format!("Peak memory, {what}"), case, MEMORY, MIB, Target::Ratio(0.1));
    }
    let render: Reading = |run| run.cold_render_seconds;
    table.within(
        "Start to /readyz, warm cache",
        "start",
        TIME,
        ("a cold render of KServe", render),
        SECONDS,
        Target::Ratio(0.25),
    );
    table.admission();
    table.large_clusters();
    table.rows
}

struct Table<'a> {
    results: &'a Results,
    rows: Vec<Comparison>,
}

impl<'a> Table<'a> {
    fn ours(&self, case: &'a str) -> impl Iterator<Item = &'a Series> + use<'a> {
        let all = &self.results.series;
        let first = all.iter().find(|it| !it.is_peer).map(|it| &it.operator);
        all.iter().filter(move |it| it.case == case && Some(&it.operator) == first)
    }

    /// A row needs our figure, and the other one too unless its target is a plain limit.
    fn add(
        &mut self,
        measure: &str,
        ours: Option<Figure>,
        against: (&str, Option<Figure>),
        unit: Unit,
        target: Target,
    ) {
        let against = against.1.map(|figure| (against.0.into(), figure));
        let ours = ours.filter(|_| against.is_some() || matches!(target, Target::AtMost(_)));
        self.rows.extend(ours.map(|ours| Comparison { measure: measure.into(), unit, ours, against, target }));
    }

    fn beside_peer(&mut self, measure: &str, case: &'a str, of: Reading, unit: Unit, target: Target) {
        let peer = self.results.series.iter().find(|it| it.is_peer && it.case == case).and_then(|it| it.figure(of));
        self.add(measure, self.ours(case).find_map(|it| it.figure(of)), (UPSTREAM, peer), unit, target);
    }

    /// Two figures of the same runs.
    fn within(
        &mut self,
        measure: &str,
        case: &'a str,
        of: Reading,
        other: (&str, Reading),
        unit: Unit,
        target: Target,
    ) {
        if let Some(ours) = self.ours(case).next() {
            self.add(measure, ours.figure(of), (other.0, ours.figure(other.1)), unit, target);
        }
    }

    fn admission(&mut self) {
        let Some(series) = self.ours("admission").next() else { return };
        let mut add = |name: &str, of: fn(Milliseconds) -> f64| {
            let with = series.figure(|run| Some(of(run.create_milliseconds?.with)));
            let without = series.figure(|run| Some(of(run.create_milliseconds?.without)));
            self.add(
                &format!("A model's create, {name}"),
                with,
                ("without our webhook", without),
                MILLISECONDS,
                Target::Ratio(1.25),
            );
        };
        add("median", |times| times.median);
        add("99th percentile", |times| times.p99);
        let cpu = series.figure(|run| run.create_milliseconds?.operator_cpu);
        let added = series.figure(|run| run.create_milliseconds.map(|it| it.with.median - it.without.median));
        self.add("Our CPU for a model's create", cpu, ("the time added", added), MILLISECONDS, Target::None);
    }

    fn large_clusters(&mut self) {
        let empty = self.ours("busy").find(|it| it.namespaces == 0).and_then(|it| it.figure(MEMORY));
        for busy in self.ours("busy").filter(|it| it.namespaces > 0) {
            let (measure, peak) = (format!("Peak memory, {} busy namespaces", busy.namespaces), busy.figure(MEMORY));
            self.add(&measure, peak, ("an empty cluster", empty), MIB, Target::Margin(16.0));
            self.add(&format!("{measure}, in all"), peak, ("", None), MIB, MEMORY_CEILING);
        }
        let smallest = self.ours("bundle").filter(|it| it.namespaces > 0).min_by_key(|it| it.namespaces);
        for series in self.ours("bundle") {
            let count = series.namespaces;
            if let Some(small) = smallest.filter(|it| it.namespaces < count) {
                // Twelve times the time for ten times the namespaces.
                let target = Target::Ratio((count * 12) as f64 / (small.namespaces * 10) as f64);
                let against = (&*format!("to {}", small.namespaces), small.figure(TIME));
                self.add(&format!("A new bundle to {count} namespaces"), series.figure(TIME), against, SECONDS, target);
            }
            let measure = format!("Peak memory, a bundle in {count} namespaces");
            self.add(&measure, series.figure(MEMORY), ("", None), MIB, MEMORY_CEILING);
            let (busy, idle) = (series.figure(|run| run.busy_dsc_seconds), series.figure(|run| run.idle_dsc_seconds));
            let measure = format!("A DSC change during a spread to {count}");
            self.add(&measure, busy, ("with no spread", idle), SECONDS, Target::None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn late(is_peer: bool, seconds: f64, is_unfinished: bool) -> Series {
        let run = Sample { seconds, is_unfinished, wait_seconds: Some(60.0), ..Sample::default() };
        Series { case: "late".into(), operator: is_peer.to_string(), is_peer, runs: vec![run], ..Series::default() }
    }

    fn rows(series: Vec<Series>) -> Vec<String> {
        comparisons(&Results::new(None, series)).iter().map(|it| it.row()[1..].join(" | ")).collect()
    }

    #[test]
    fn a_peer_that_never_finishes_gives_a_bound_that_can_meet_a_target_but_not_miss_it() {
        let beside = |ours, peer, is_unfinished| rows(vec![late(false, ours, false), late(true, peer, is_unfinished)]);
        assert_eq!(beside(2.0, 20.0, false), ["2.00 s | upstream: 20.00 s | 0.100x | at most 0.2x | yes"]);
        assert_eq!(beside(5.0, 20.0, false), ["5.00 s | upstream: 20.00 s | 0.250x | at most 0.2x | no"]);
        assert_eq!(beside(2.0, 20.0, true), ["2.00 s | upstream: over 20.00 s | under 0.100x | at most 0.2x | yes"]);
        assert!(beside(5.0, 20.0, true)[0].ends_with("under 0.250x | at most 0.2x | not shown"));
        assert_eq!(rows(vec![late(false, 2.0, false)]), [""; 0]);
    }

    #[test]
    fn ten_times_the_namespaces_may_take_twelve_times_as_long() {
        let bundle = |namespaces, seconds| Series { case: "bundle".into(), namespaces, ..late(false, seconds, false) };
        let rows = rows(vec![bundle(1000, 2.0), bundle(10_000, 25.0)]);
        assert_eq!(rows, ["25.00 s | to 1000: 2.00 s | 12.500x | at most 12x | no"]);
    }
}
