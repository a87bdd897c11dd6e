//! The overview as lines of text.

use std::iter;

use clap::builder::styling::AnsiColor::{Green, Red, Yellow};
use jiff::{SignedDuration, Timestamp};

use super::{
    node::{Node, State},
    overview::Overview,
};
use crate::{
    cli::output::{Palette, wrapped},
    terminal::printable,
};

/// The width of a branch's prefix.
const INDENT: usize = 3;
const SPINNER: [&str; 10] = ["⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"];

/// `frame` counts the frames of an animation.
pub fn text(overview: &Overview, now: Timestamp, palette: Palette, frame: Option<usize>, columns: usize) -> String {
    let spinner = frame.map_or("…", |frame| SPINNER[frame % SPINNER.len()]);
    let trees = overview.resources.iter().flat_map(|node| lines(node, now, palette, spinner, columns));
    let absence = overview.absence.iter().flat_map(|message| wrapped(&warning(message, palette), columns));
    let mut text: String = absence.chain(trees).map(|line| line + "\n").collect();
    if let Some(next) = overview.next {
        let next = wrapped(&format!("Next: {next}"), columns).join("\n");
        text += &format!("{}{next}\n", if text.is_empty() { "" } else { "\n" });
    }
    text
}

fn lines(node: &Node, now: Timestamp, palette: Palette, spinner: &str, columns: usize) -> Vec<String> {
    let age = |prefix, since: Option<Timestamp>| {
        since.map(|since| format!("{prefix}{}", duration(now.duration_since(since)))).unwrap_or_default()
    };
    let (colour, sign, state) = match node.state {
        // The Ready message only repeats the `provided` lines, which are printed below.
        State::Ready if !node.provided.is_empty() => (Green, "✓", "ready".into()),
        State::Ready => (Green, "✓", format!("ready: {}", printable(&node.message))),
        State::Waiting => (Yellow, spinner, format!("waiting{}", age(" for ", node.since))),
        State::Stalled => (Red, "✗", format!("stalled{}", age(" for ", node.since))),
    };
    let mut branches = Vec::new();
    let inner = columns.saturating_sub(INDENT);
    for note in &node.provided {
        branches.push(wrapped(&format!("{} {}", palette.paint(Green, "✓"), printable(&note.message)), inner));
    }
    for note in &node.awaited {
        let line = format!("{}{}: {}", note.condition, age(", ", note.since), note.message);
        branches.push(wrapped(&printable(&line), inner));
    }
    for note in &node.warnings {
        branches.push(wrapped(&warning(&note.message, palette), inner));
    }
    if !node.skipped.is_empty() {
        let line = format!("skipped, as their kinds are missing: {}", printable(&node.skipped.join(", ")));
        branches.push(wrapped(&line, inner));
    }
    branches.extend(node.children.iter().map(|child| lines(child, now, palette, spinner, inner)));

    let sign = palette.paint(colour, sign);
    let state = palette.paint(colour, &state);
    let mut all = wrapped(&format!("{sign} {} {}  {state}", node.kind, printable(&node.name)), columns);
    for (index, branch) in branches.iter().enumerate() {
        let (first, rest) = if index + 1 == branches.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        let prefixes = iter::once(first).chain(iter::repeat(rest));
        all.extend(prefixes.zip(branch).map(|(prefix, line)| format!("{prefix}{line}")));
    }
    all
}

fn warning(message: &str, palette: Palette) -> String {
    format!("{}: {}", palette.paint(Yellow, "warning"), printable(message))
}

fn duration(span: SignedDuration) -> String {
    match span.as_secs().max(0) {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {}s", seconds / 60, seconds % 60),
        seconds @ ..86_400 => format!("{}h {}m", seconds / 3600, seconds / 60 % 60),
        seconds => format!("{}d {}h", seconds / 86_400, seconds / 3600 % 24),
    }
}
