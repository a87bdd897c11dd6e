//! Makes kube's errors fit to print.

use anyhow::anyhow;

/// kube's errors already hold their causes, and a YAML error goes on to quote the file, credentials included. A
/// limit is given by the fields of the parser's types.
pub fn one_line(error: impl ToString) -> anyhow::Error {
    let text = error.to_string();
    let line = text.lines().next().unwrap_or_default();
    match line.split_once("budget breached") {
        Some((start, _)) => anyhow!("{start}it is over a limit on size or nesting"),
        None => anyhow!("{line}"),
    }
}
