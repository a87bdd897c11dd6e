//! Where the time went: a bar for each wait of each component and service.

use std::collections::BTreeMap;

use clap::builder::styling::AnsiColor;
use jiff::Timestamp;

use super::{text::Look, time};
use crate::{
    kinds::{DSC, DSCI},
    object::Object,
    plan::{
        PROVISIONING,
        mesh::{AUTHORIZATION, CAPABILITY},
    },
    status::{DEPLOYMENTS, READY},
};

const WIDTH: f64 = 40.0;
/// The conditions that stand for a step, in their usual order.
const STEPS: [(&str, &str); 6] = [
    (CAPABILITY, "control plane"),
    (AUTHORIZATION, "Authorino"),
    ("MeshAvailable", "mesh"),
    ("KnativeAvailable", "Knative"),
    (PROVISIONING, "apply"),
    (DEPLOYMENTS, "rollout"),
];

/// By kind.
#[derive(Default)]
pub struct Timeline(BTreeMap<String, Wait>);

struct Wait {
    start: Timestamp,
    /// When each step ended, if it has.
    steps: BTreeMap<usize, Option<Timestamp>>,
}

impl Timeline {
    /// A condition's own time has whole seconds only, so it is used just for what happened before the first look.
    pub fn note(&mut self, objects: &[Object], now: Timestamp) {
        let first_look = self.0.is_empty();
        let all_done = objects.iter().all(|it| it.is_true(READY));
        for object in objects.iter().filter(|it| !it.is(&DSC) && !it.is(&DSCI) && it.status_is_current()) {
            let changed =
                |name| time(&object.condition(name)["lastTransitionTime"]).filter(|_| first_look).unwrap_or(now);
            let start = match object.is_true(READY) {
                false => changed(READY),
                true if all_done && first_look => time(object.at("/metadata/creationTimestamp")).unwrap_or(now),
                true if self.0.contains_key(object.text("/kind")) => now,
                true => continue,
            };
            let wait = self.0.entry(object.text("/kind").into()).or_insert(Wait { start, steps: BTreeMap::new() });
            for (index, (name, _)) in STEPS.iter().enumerate() {
                let condition = object.condition(name);
                if condition["status"] == "True" {
                    wait.steps.entry(index).or_default().get_or_insert(changed(name));
                } else if condition.is_object() && condition["severity"].is_null() {
                    wait.steps.insert(index, None);
                }
            }
        }
    }

    /// The steps of one resource overlap, so each bar starts where the one before it ended.
    fn bars(&self, now: Timestamp) -> Vec<(String, Timestamp, Timestamp, bool)> {
        let mut bars = Vec::new();
        for (kind, wait) in &self.0 {
            let mut steps: Vec<_> =
                wait.steps.iter().map(|(&index, end)| (end.unwrap_or(now), index, end.is_some())).collect();
            steps.sort();
            let mut start = wait.start;
            for (end, index, is_done) in steps {
                if end > start {
                    bars.push((format!("{kind}: {}", STEPS[index].1), start, end, is_done));
                    start = end;
                }
            }
        }
        bars
    }

    pub fn text(&self, now: Timestamp, look: Look) -> String {
        let bars = self.bars(now);
        let (Some(start), Some(end)) = (bars.iter().map(|bar| bar.1).min(), bars.iter().map(|bar| bar.2).max()) else {
            return "Timeline: nothing took a measurable time.\n".into();
        };
        let total = end.duration_since(start).as_secs_f64();
        let column = |time: Timestamp| (time.duration_since(start).as_secs_f64() / total * WIDTH).round() as usize;
        let names = bars.iter().map(|bar| bar.0.len()).max().unwrap_or_default();
        let mut text = format!("Timeline, {total:.1} s in all:\n");
        for (name, from, to, is_done) in &bars {
            let (left, length) = (column(*from), (column(*to) - column(*from)).max(1));
            let bar = look.paint(if *is_done { AnsiColor::Green } else { AnsiColor::Yellow }, &"█".repeat(length));
            let (right, seconds) =
                ((WIDTH as usize + 1).saturating_sub(left + length), to.duration_since(*from).as_secs_f64());
            text += &format!(
                "  {name:names$}  {:left$}{bar}{:right$}{seconds:6.1} s{}\n",
                "",
                "",
                if *is_done { "" } else { " so far" }
            );
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::{super::tests::resource, *};
    use crate::{catalog::KSERVE, plan::Finding};

    #[test]
    fn each_bar_starts_where_the_last_ended() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let mut timeline = Timeline::default();
        for (done, second) in [(0, 0), (1, 6), (2, 9)] {
            let steps = ["MeshAvailable", "KnativeAvailable", DEPLOYMENTS].into_iter().enumerate();
            let findings =
                steps.map(
                    |(n, name)| if n < done { Finding::fine(name, "") } else { Finding::waiting("A", "").under(name) },
                );
            timeline.note(&[resource(&KSERVE.resource().kind, "", &findings.collect::<Vec<_>>(), second)], at(second));
        }
        let expected = [("mesh", 0, 6, true), ("Knative", 6, 9, true), ("rollout", 9, 10, false)];
        assert_eq!(
            timeline.bars(at(10)),
            expected.map(|(step, from, to, done)| (format!("Kserve: {step}"), at(from), at(to), done))
        );
        assert!(timeline.text(at(10), Look::PLAIN).contains(&format!("Kserve: mesh     {} ", "█".repeat(24))));
    }
}
