//! Makes kube's errors fit to print.

use anyhow::anyhow;

/// Keeps only an error's first line. kube's errors already hold their causes there, and a YAML error goes on to quote
/// the file, credentials included. The parser's message for an exceeded limit is a dump of its own types, so it is put
/// into plain words.
pub fn one_line(error: impl ToString) -> anyhow::Error {
    let text = error.to_string();
    let line = text.lines().next().unwrap_or_default();
    match line.split_once("budget breached") {
        Some((start, _)) => anyhow!("{start}it is over a limit on size or nesting"),
        None => anyhow!("{line}"),
    }
}
