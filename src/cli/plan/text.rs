//! A plan as lines of text.

use clap::builder::styling::AnsiColor::{Green, Red, Yellow};

use super::report::{Change, Note, Report, Resource, Restarts, Verb, level};
use crate::{cli::output::Palette, terminal::printable};

pub fn of(report: &Report, palette: Palette) -> String {
    let mut sections = Vec::new();
    if !report.files.is_empty() {
        sections.push(format!("Your files\n{}", changes(&report.files, palette)));
    }
    sections.extend(report.resources.iter().map(|each| resource(each, palette)));
    sections.extend(report.restarts.iter().map(|Restarts { count, names }| {
        format!("It restarts {count} {}: {}\n", if *count == 1 { "model" } else { "models" }, printable(names))
    }));
    sections.push(summary(report));
    sections.join("\n")
}

fn resource(resource: &Resource, palette: Palette) -> String {
    let mut text = format!("{} {}\n", resource.kind, printable(&resource.name));
    for Note { severity, message } in &resource.notes {
        text += &format!("  {}: {}\n", palette.paint(Yellow, level(*severity)), printable(message));
    }
    for stage in &resource.stages {
        text += &format!("  {}:\n{}", stage.name, changes(&stage.changes, palette));
    }
    text
}

fn changes(changes: &[Change], palette: Palette) -> String {
    let mut text = String::new();
    for Change { action, kind, namespace, name, diff } in changes {
        let action = match action {
            Verb::Create => palette.paint(Green, "+ create"),
            Verb::Change => palette.paint(Yellow, "~ change"),
            Verb::Delete => palette.paint(Red, "- delete"),
            Verb::Skip => "  skip  ".into(),
        };
        let separator = if namespace.is_empty() { "" } else { "/" };
        text += &format!("    {action} {}\n", printable(&format!("{kind} {namespace}{separator}{name}")));
        for line in diff.iter().flat_map(|diff| diff.lines()).map(printable) {
            let line = match line.chars().next() {
                Some('+') => palette.paint(Green, &line),
                Some('-') => palette.paint(Red, &line),
                _ => line,
            };
            text += &format!("        {line}\n");
        }
    }
    text
}

fn summary(report: &Report) -> String {
    let stages = report.resources.iter().flat_map(|resource| &resource.stages);
    let all = report.files.iter().chain(stages.flat_map(|stage| &stage.changes));
    let count = |action| all.clone().filter(|change| change.action == action).count();
    match [Verb::Create, Verb::Change, Verb::Delete].map(count) {
        [0, 0, 0] => "No changes.\n".into(),
        [created, changed, deleted] => format!("{created} to create, {changed} to change, {deleted} to delete.\n"),
    }
}
