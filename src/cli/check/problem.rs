//! What `check` finds, and how it is printed.

use clap::builder::styling::AnsiColor;
use serde::Serialize;

use super::wording;
use crate::{
    cli::{input::Entry, output::Palette},
    platform::Remark,
    terminal::printable,
};

#[derive(Debug, Serialize)]
pub struct Problem {
    pub severity: Severity,
    pub file: String,
    pub line: Option<u64>,
    /// Such as `spec.components.kserve`. Empty for a whole object or file.
    pub path: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The API server would refuse the object, or the file cannot be read.
    Error,
    /// It would be stored, but may not do what was meant.
    Warning,
}

impl Problem {
    pub(super) fn new(severity: Severity, entry: &Entry, Remark { pointer, message }: Remark) -> Self {
        let line = Some(entry.line(&pointer));
        let path = wording::path(&pointer);
        Self { severity, file: entry.file.clone(), line, path, message }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// In the form of a compiler's message, which editors can jump to.
    pub(in crate::cli) fn text(&self, palette: Palette) -> String {
        let Self { severity, file, line, path, message } = self;
        let severity = match severity {
            Severity::Error => palette.paint(AnsiColor::Red, "error"),
            Severity::Warning => palette.paint(AnsiColor::Yellow, "warning"),
        };
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let separator = if path.is_empty() { "" } else { ": " };
        let [file, path, message] = [file, path, message].map(|text| printable(text));
        format!("{file}{line}: {severity}: {path}{separator}{message}\n")
    }
}
