//! A params file: lines of `key=value`, as kustomize reads them.

/// Without comments and empty lines.
pub fn lines(params: &str) -> impl Iterator<Item = &str> {
    let lines = params.trim_start_matches('\u{feff}').lines().map(str::trim_start);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// A line's key and value.
pub fn split(line: &str) -> (&str, &str) {
    line.split_once('=').unwrap_or((line, ""))
}
