//! Where the time went: a bar for each wait of each component and service.

use std::collections::BTreeMap;

use clap::builder::styling::AnsiColor::{Green, Yellow};
use dsc_operator_api::{
    services::Prerequisites,
    status::{DEPLOYMENTS, PROVISIONING, READY, Status},
};
use dsc_operator_engine::{
    object::{gvk, status_of},
    prelude::*,
};
use jiff::Timestamp;

use super::overview::last_transition;
use crate::{cli::output::Palette, registry};

/// The width of the bars' area. It leaves room in 80 columns for the longest label and time.
const WIDTH: usize = 28;

/// The wait of each component and service, by its kind.
#[derive(Default)]
pub struct Timeline(BTreeMap<String, Wait>);

struct Wait {
    start: Timestamp,
    /// When each step ended, or `None` while it lasts. The key is the step's place in the usual order, and its title.
    steps: BTreeMap<(usize, &'static str), Option<Timestamp>>,
}

struct Bar {
    label: String,
    start: Timestamp,
    end: Timestamp,
    is_done: bool,
}

impl Timeline {
    pub fn record(&mut self, resources: &[DynamicObject], now: Timestamp) {
        let is_first = self.0.is_empty();
        let statuses: Vec<Status> = resources.iter().map(status_of).collect();
        let are_all_ready = statuses.iter().all(|status| status.is_true(READY));
        for (resource, status) in resources.iter().zip(&statuses) {
            let kind = resource.gvk().kind;
            let Some(steps) = steps(&kind).filter(|_| status.is_current(&resource.metadata)) else { continue };
            // A condition's own time has whole seconds only, so it is used just for what came before the first record.
            let changed = |type_| last_transition(status, type_).filter(|_| is_first).unwrap_or(now);
            let start = match status.is_true(READY) {
                false => changed(READY),
                true if are_all_ready && is_first => resource.creation_timestamp().map_or(now, |time| time.0),
                true if self.0.contains_key(&kind) => now,
                true => continue,
            };
            let wait = self.0.entry(kind).or_insert(Wait { start, steps: BTreeMap::new() });
            for (place, (type_, title)) in steps.into_iter().enumerate() {
                if status.is_true(type_) {
                    wait.steps.entry((place, title)).or_default().get_or_insert(changed(type_));
                } else if status.condition(type_).map(Severity::of) == Some(Severity::Waiting) {
                    wait.steps.insert((place, title), None);
                }
            }
        }
    }

    /// The steps of one resource overlap, so each bar starts where the one before it ended. Prerequisites start together.
    fn bars(&self, now: Timestamp) -> Vec<Bar> {
        let mut bars = Vec::new();
        for (kind, wait) in &self.0 {
            let mut steps = Vec::from_iter(&wait.steps);
            steps.sort_by_key(|(_, end)| end.unwrap_or(now));
            let mut start = wait.start;
            let are_parallel = *kind == gvk::<Prerequisites>().kind;
            for ((_, title), end) in steps {
                let is_done = end.is_some();
                let end = end.unwrap_or(now);
                if end > start {
                    bars.push(Bar { label: format!("{kind}: {title}"), start, end, is_done });
                    start = if are_parallel { start } else { end };
                }
            }
        }
        bars
    }

    pub fn text(&self, now: Timestamp, palette: Palette) -> String {
        let bars = self.bars(now);
        let span = bars.iter().map(|bar| bar.start).min().zip(bars.iter().map(|bar| bar.end).max());
        let Some((first, last)) = span else { return "Timeline: nothing took a measurable time.\n".into() };
        let total = last.duration_since(first).as_secs_f64();
        let column =
            |time: Timestamp| (time.duration_since(first).as_secs_f64() / total * WIDTH as f64).round() as usize;
        let label_width = bars.iter().map(|bar| bar.label.len()).max().unwrap_or_default();
        let mut text = format!("Timeline, {total:.1} s in all:\n");
        for Bar { label, start, end, is_done } in bars {
            let (colour, suffix) = if is_done { (Green, "") } else { (Yellow, " so far") };
            let left = column(start);
            let length = (column(end) - column(start)).max(1);
            let right = (WIDTH + 1).saturating_sub(left + length);
            let bar = " ".repeat(left) + &palette.paint(colour, &"█".repeat(length)) + &" ".repeat(right);
            let seconds = end.duration_since(start).as_secs_f64();
            text += &format!("  {label:label_width$}  {bar}{seconds:6.1} s{suffix}\n");
        }
        text
    }
}

/// The condition type and the title of each step of a component or service, in their usual order.
fn steps(kind: &str) -> Option<Vec<(&'static str, &'static str)>> {
    let (_, definition) = registry::definitions_of_both().into_iter().find(|(defined, _)| defined == kind)?;
    let prerequisites = definition.prerequisites.iter().map(|each| (each.condition, each.title));
    Some(prerequisites.chain([(PROVISIONING, "apply"), (DEPLOYMENTS, "rollout")]).collect())
}
